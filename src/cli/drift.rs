use super::{
    Outcome,
    netbox::{Dcs, NetBoxUrl, compile_without_pulled},
    terminal,
};
use crate::{
    Error, Result,
    base::{http, tree::Disk, value::quoted},
    commands::{drift, pull::WithoutPulled},
    compile::compile,
    git::Repository,
    model::Estate,
};

const EXAMPLES: &str = "\
Examples:
  infragen drift                        what people have changed, and what an apply would lose
  infragen drift --base origin/main     before applying a branch that removes things
  infragen drift --format markdown      a scheduled job's summary

Exit status is 1 if there is a finding. Objects that are not ours, and warnings, are listed and are none.";

/// Compare NetBox with the estate, without state or Terraform
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    netbox: NetBoxUrl,
    #[command(flatten)]
    dcs: Dcs,
    /// The commit that was last applied, which tells what is being removed [default: HEAD, if there is one]
    #[arg(long, value_name = "REF")]
    base: Option<String>,
    /// Markdown is a comment or a job's summary
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Human,
    Markdown,
    Json,
}

impl Args {
    pub(super) fn run(self, disk: &Disk) -> Result<Outcome> {
        let servers = self.netbox.servers()?;
        let Some(estate) = &compile_without_pulled(disk)?.estate else { return Ok(Outcome::Findings) };
        let earlier = match &self.base {
            Some(base) => Some(estate_at(disk, base)?),
            None => estate_at(disk, "HEAD").ok().filter(|earlier| !earlier.dcs.is_empty()),
        };
        let report = http::block_on(drift::drift(estate, earlier.as_ref(), disk, servers, &self.dcs.of(estate)?))?;
        report.notes.iter().for_each(|note| terminal::note(format_args!("note: {note}")));
        match self.format {
            Format::Human => terminal::print(&drift::human(&report))?,
            Format::Markdown => terminal::print(&drift::markdown(&report))?,
            Format::Json => terminal::print_json(&report)?,
        }
        Ok(Outcome::findings_if(!report.findings.is_empty()))
    }
}

fn estate_at(disk: &Disk, commit: &str) -> Result<Estate> {
    let compilation = compile(&WithoutPulled(&Repository::around(disk.root())?.at(commit)?))?;
    compilation
        .estate
        .ok_or_else(|| Error::new(format!("the estate at {} has errors, so it was never applied", quoted(commit))))
}
