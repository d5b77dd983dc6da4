use serde_json::json;

use super::{
    Outcome,
    netbox::{Dcs, Format, NetBoxUrl, compile_without_pulled},
    terminal,
};
use crate::{
    Result,
    base::{
        diagnostic::counted,
        http,
        tree::{Disk, Tree},
    },
    commands::{compile::compile, pull::pull},
    output::{Change, Writer},
};

const EXAMPLES: &str = "\
Examples:
  infragen pull            after an apply; commit the result
  infragen pull --check    in CI, fail if the record is stale

Exit status is 1 if the estate clashes with what was pulled, or with --check if a file would change.";

/// Record NetBox's allocations and other people's addresses in each dc's netbox-ips.yaml
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    netbox: NetBoxUrl,
    #[command(flatten)]
    dcs: Dcs,
    /// Write nothing, and exit 1 if a file would change
    #[arg(long)]
    check: bool,
    /// JSON has each dc's addresses
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
}

impl Args {
    pub(super) fn run(self, disk: &Disk) -> Result<Outcome> {
        let (servers, writer) = (self.netbox.servers()?, Writer::lock(disk.root())?);
        let Some(estate) = &compile_without_pulled(disk)?.estate else { return Ok(Outcome::Findings) };
        let pulled = http::block_on(pull(estate, servers, &self.dcs.of(estate)?))?;
        let mut changes = Vec::new();
        for dc in &pulled {
            let file = dc.file()?;
            match disk.read(&file.path, usize::MAX)? {
                // git may have given it CRLF.
                Some(old) if String::from_utf8_lossy(&old).lines().eq(file.text.lines()) => {}
                Some(_) => changes.push(Change::Replace(file)),
                None => changes.push(Change::Create(file)),
            }
        }
        if !self.check {
            writer.apply(&changes)?;
        }

        if self.format == Format::Json {
            terminal::print_json(
                &json!({"dcs": pulled, "changed": changes.iter().map(Change::path).collect::<Vec<_>>()}),
            )?;
        } else {
            let allocations = counted(pulled.iter().map(|dc| dc.allocations.len()).sum::<usize>(), "allocation");
            let others = counted(pulled.iter().map(|dc| dc.others.len()).sum::<usize>(), "address");
            let verdict = match (changes.is_empty(), self.check) {
                (true, _) => "The record is up to date.",
                (false, true) => "The record is stale: run `infragen pull`.",
                (false, false) => "Commit the record.",
            };
            let files = terminal::list_changes(&changes, usize::MAX);
            terminal::print(&format!(
                "{files}NetBox has {allocations} of ours, and {others} of other people's. {verdict}\n"
            ))?;
        }
        if self.check {
            return Ok(Outcome::findings_if(!changes.is_empty()));
        }
        // It is written even so: a clash that exists must be seen.
        let mut after = compile(disk)?;
        let is_pulled = |file| pulled.iter().any(|dc| *after.sources[file].path == dc.path);
        after.diagnostics.retain(|found| found.related.iter().any(|(span, _)| is_pulled(span.file)));
        terminal::diagnostics(&after);
        Ok(Outcome::findings_if(after.estate.is_none()))
    }
}
