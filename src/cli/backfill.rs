use std::{ffi::OsString, fmt::Write, path::PathBuf, time::Duration};

use super::prelude::*;
use crate::{
    base::http,
    commands::backfill::{self, Backfill, FactFiles, Known, Pattern, Pdbmux, RealityUpdate},
    load::{Field, documents::SettingsFile},
    output::Writer,
};

const EXAMPLES: &str = "\
Examples:
  infragen backfill                            refresh every host that has a device or reality file
  infragen backfill prodnxsr0001               one host
  infragen backfill --site au/syd1 'prodnx*'   take in new hosts too; quote the pattern
  infragen backfill --check                    show what would change
  infragen backfill --from facts               read the files of Ansible's `setup --tree facts`

Exit status: 0 fine, 1 a host you named was skipped, a file is not facts or --check found a change, 2 could not run.";

/// Write each host's hardware to reality/, from Facter's or Ansible's facts, in PuppetDB or in files
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Short names, certnames or patterns [default: every host that has a device or reality file]
    #[arg(value_name = "HOST")]
    hosts: Vec<Pattern>,
    /// Ask no service: read a file for each host, from `facter --json` or Ansible's `setup`
    #[arg(long, value_name = "FOLDER")]
    from: Option<PathBuf>,
    /// The service's base URL [default: endpoints.pdbmux in config/infragen.yaml]
    // Not parsed by clap, whose message would repeat a password in it.
    #[arg(long, env = "PDBMUX_URL", hide_env_values = true)]
    url: Option<String>,
    /// The dc for hosts that have no files yet; with no HOST, the only dc to refresh
    #[arg(long, value_name = "REGION/DC")]
    site: Option<DcId>,
    /// Write nothing; print the diff, and exit 1 if there is one
    #[arg(long)]
    check: bool,
    /// How long one request may take
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u64).range(1..=3600))]
    timeout: u64,
    /// The PEM file of a private CA to trust, in place of the system's
    #[arg(long, env = "PDBMUX_CA_CERT_FILE", value_name = "FILE")]
    ca_cert: Option<OsString>,
    /// The PEM file of a client certificate, which a stock PuppetDB requires
    #[arg(long, env = "PDBMUX_CERT_FILE", value_name = "FILE")]
    cert: Option<OsString>,
    /// The PEM file of that certificate's private key [default: the same file]
    #[arg(long, env = "PDBMUX_KEY_FILE", value_name = "FILE")]
    key: Option<OsString>,
}

impl Args {
    pub(super) fn run(self, disk: &Disk) -> Result<Outcome> {
        let files = self.from.as_deref().map(FactFiles::read).transpose()?;
        let writer = (!self.check).then(|| super::estate::lock(disk)).transpose()?;
        let (outcomes, newcomers) = match &files {
            Some(files) => self.plan_from(disk, files)?,
            None => (Writer::aside(writer.as_ref(), || self.plan(disk))?, 0),
        };
        let updates = || outcomes.iter().filter_map(|host| host.result.as_ref().ok()).filter(|file| file.is_change());
        let change = |it: &RealityUpdate| FileChange::write(&it.path, it.after.clone(), it.before.is_some());
        match writer {
            Some(writer) => writer.apply(&updates().map(change).collect::<Vec<_>>())?,
            None => terminal::print(&updates().map(diff).collect::<String>())?,
        }
        terminal::print(&backfill::summary(&outcomes))?;

        let errors = files.map(|files| files.errors).unwrap_or_default();
        for error in &errors {
            terminal::error(error);
        }
        let skipped = || outcomes.iter().filter(|host| host.result.is_err());
        let (failed, is_stale) = (skipped().any(|host| host.required), self.check && updates().next().is_some());
        match format!("skipped {}; the summary says why", counted(skipped().count(), "host")) {
            message if failed => terminal::error(message),
            message if skipped().next().is_some() => terminal::warning(message),
            _ if outcomes.is_empty() => terminal::warning("no host has files yet; name the hosts, or give a pattern"),
            _ => {}
        }
        if newcomers > 0 {
            let hosts = counted(newcomers, "host");
            terminal::note(format!(
                "Passed over the facts of {hosts} with no files yet. The pattern '*' takes in all."
            ));
        }
        if is_stale {
            terminal::note("Nothing was written. Run it without --check to make these changes.");
        }
        Ok(Outcome::findings_if(failed || is_stale || !errors.is_empty()))
    }

    /// Also counts the hosts that were left out for being new.
    fn plan_from(&self, disk: &Disk, files: &FactFiles) -> Result<(Vec<backfill::HostOutcome>, usize)> {
        let (known, _) = Known::load(disk)?;
        if let Some(site) = &self.site {
            known.check_site(site)?;
        }
        let request = Backfill { tree: disk, known: &known, hosts: &self.hosts, site: self.site.as_ref() };
        let newcomers = if self.hosts.is_empty() { backfill::newcomers(&known, files) } else { 0 };
        Ok((backfill::plan_from(&request, files)?, newcomers))
    }

    fn plan(&self, disk: &Disk) -> Result<Vec<backfill::HostOutcome>> {
        let (known, settings) = Known::load(disk)?;
        let endpoint = self.endpoint(&settings)?;
        self.site.iter().try_for_each(|site| known.check_site(site))?;
        let pdbmux = Pdbmux(http::Client::with_tls(endpoint, Duration::from_secs(self.timeout), None, &self.tls()?)?);
        let request = Backfill { tree: disk, known: &known, hosts: &self.hosts, site: self.site.as_ref() };
        let planned = http::block_on(backfill::plan(&request, &pdbmux, progress_bar()?));
        planned.map_err(|error| Error::new(format!("{error}; nothing was written")))
    }

    fn tls(&self) -> Result<http::Tls> {
        // As with the URL, an empty variable is one that nobody set.
        let path = |given: &Option<OsString>| given.as_ref().filter(|path| !path.is_empty()).map(PathBuf::from);
        let client = match (path(&self.cert), path(&self.key)) {
            (None, Some(_)) => return Err(Error::new("a key needs its certificate: give --cert or PDBMUX_CERT_FILE")),
            (None, None) => None,
            (Some(cert_file), key_file) => {
                Some(http::ClientCertificate { key_file: key_file.unwrap_or_else(|| cert_file.clone()), cert_file })
            }
        };
        Ok(http::Tls { ca_file: path(&self.ca_cert), client, trusts_any_server: false })
    }

    fn endpoint(&self, settings: &Field<SettingsFile>) -> Result<Endpoint> {
        // CI systems turn a variable that nobody set into an empty one.
        if let Some(url) = self.url.as_deref().map(trim).filter(|url| !url.is_empty()) {
            return url.parse().map_err(|invalid| Error::new(format!("--url or PDBMUX_URL: {invalid}")));
        }
        let endpoints = settings.get().map(|settings| &settings.endpoints);
        let pdbmux = endpoints.and_then(Field::get).map(|endpoints| &endpoints.pdbmux);
        let is_broken =
            settings.is_broken() || endpoints.is_some_and(Field::is_broken) || pdbmux.is_some_and(Field::is_broken);
        pdbmux.and_then(Field::value).ok_or_else(|| {
            Error::new(if is_broken {
                "cannot read endpoints.pdbmux in config/infragen.yaml; `infragen check` shows why"
            } else {
                "no URL for pdbmux: give --url, set PDBMUX_URL, or set endpoints.pdbmux in config/infragen.yaml. Without Puppet, give --from FOLDER"
            })
        })
    }
}

fn progress_bar() -> Result<impl Fn(usize, usize)> {
    let bar = terminal::progress_bar("Reading facts", "hosts")?;
    bar.unset_length();
    bar.enable_steady_tick(Duration::from_millis(100));
    Ok(move |done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    })
}

fn diff(RealityUpdate { path, before, after, .. }: &RealityUpdate) -> String {
    let old = if before.is_some() { format!("a/{path}") } else { "/dev/null".into() };
    let (before, new) = (before.as_deref().unwrap_or_default(), format!("b/{path}"));
    let unified = similar::udiff::unified_diff(Default::default(), before, after, 3, Some((&old, &new)));
    let mut text = String::new();
    for line in unified.split_terminator('\n') {
        let style = match line.as_bytes().first() {
            Some(b'+') => terminal::GREEN,
            Some(b'-') => terminal::RED,
            _ => anstyle::Style::new(),
        };
        _ = writeln!(text, "{style}{line}{style:#}");
    }
    text
}
