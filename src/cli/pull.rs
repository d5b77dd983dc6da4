use std::collections::BTreeMap;

use serde_json::json;

use super::{
    netbox::{Dcs, NetBoxUrl, compile_without_pulled},
    prelude::*,
};
use crate::{
    base::http,
    commands::pull::pull,
    output::{Writer, text_at},
    survey::pulled::{self, PulledDc},
};

const EXAMPLES: &str = "\
Examples:
  infragen pull            after an apply; commit the result
  infragen pull --check    in CI, fail if the record is stale

Exit status is 1 if the estate clashes with what was pulled, or with --check if a file would change.";

/// Record NetBox's allocations and other people's addresses, prefixes and VLANs in each dc's netbox-ips.yaml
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
    /// JSON has each dc's record
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
}

impl Args {
    pub(super) fn run(self, disk: &Disk) -> Result<Outcome> {
        let servers = self.netbox.servers()?;
        let writer = (!self.check).then(|| super::estate::lock(disk)).transpose()?;
        let Some(estate) = &compile_without_pulled(disk)?.estate else { return Ok(Outcome::Findings) };
        let (dcs, mut before) = (self.dcs.of(estate)?, BTreeMap::new());
        // A record that another pull writes meanwhile may be the newer one.
        for path in dcs.iter().map(pulled::path) {
            before.extend(text_at(disk, &path)?.map(|text| (path, text)));
        }
        let (pulled, notes) = Writer::aside(writer.as_ref(), || http::block_on(pull(estate, servers, &dcs)))?;
        terminal::notes(notes);
        let mut changes = Vec::new();
        for dc in &pulled {
            let file = dc.file()?;
            match before.get(&file.path) {
                // git may have given it CRLF.
                Some(old) if old.lines().eq(file.text.lines()) => {}
                Some(_) => changes.push(FileChange::Replace(file)),
                None => changes.push(FileChange::Create(file)),
            }
        }
        if let Some(writer) = &writer {
            writer.apply(&changes)?;
        }

        if self.format == Format::Json {
            let changed: Vec<_> = changes.iter().map(FileChange::path).collect();
            terminal::print_json(&json!({"dcs": pulled, "changed": changed}))?;
        } else {
            let allocations = counted(pulled.iter().map(|dc| dc.allocations.len()).sum::<usize>(), "allocation");
            let others = others(&pulled);
            let verdict = match (changes.is_empty(), self.check) {
                (true, _) => "The record is up to date.",
                (false, true) => "The record is stale: run `infragen pull`.",
                (false, false) => "Commit the record.",
            };
            let files = terminal::list_changes(&changes, usize::MAX);
            let counts = format!("NetBox has {allocations} of ours, and {others} of other people's.");
            terminal::print(&format!("{files}{counts} {verdict}\n"))?;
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

/// Such as "3 addresses, 1 prefix and 2 VLANs".
fn others(pulled: &[PulledDc]) -> String {
    let total = |count: fn(&PulledDc) -> usize| pulled.iter().map(count).sum::<usize>();
    let addresses = counted(total(|dc| dc.others.len()), "address");
    match (total(|dc| dc.prefixes.prefixes.len()), total(|dc| dc.vlans.as_ref().map_or(0, |it| it.vlans.len()))) {
        (0, 0) => addresses,
        (prefixes, 0) => format!("{addresses} and {}", counted(prefixes, "prefix")),
        (0, vlans) => format!("{addresses} and {}", counted(vlans, "VLAN")),
        (prefixes, vlans) => format!("{addresses}, {} and {}", counted(prefixes, "prefix"), counted(vlans, "VLAN")),
    }
}
