use std::fmt::Write;

use super::{
    editing::{self, Done},
    netbox::{Dcs, NetBoxUrl},
    prelude::*,
    terminal::{RED, YELLOW},
};
use crate::commands::adopt::{Adopted, Adoption, Status, adopt};

const EXAMPLES: &str = "\
Examples:
  infragen adopt --dry-run    what would be taken over, and which values an apply would overwrite
  infragen adopt --url https://netbox.example.net
  infragen adopt              with NETBOX_SERVER_URL set, or endpoints.netbox in the settings

First set aside any old state in the same place: an apply would destroy what that state holds.
Exit status is 1 if anything is ambiguous.";

/// Find the estate's objects in NetBox, and write the imports that take them over
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    netbox: NetBoxUrl,
    #[command(flatten)]
    dcs: Dcs,
    /// Report, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// JSON has every resource
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
}

impl Args {
    pub(super) fn run(self, disk: &Disk) -> Result<Outcome> {
        let servers = self.netbox.servers()?;
        editing::run(disk, |estate, edit| {
            let units = adopt(estate, edit, servers, &self.dcs.of(estate)?)?;
            let resources = || units.iter().flat_map(|unit| &unit.resources);
            let is_ambiguous = resources().any(|it| matches!(it.status, Status::Ambiguous { .. }));
            edit.is_dry_run = self.dry_run;
            if !self.dry_run && resources().any(|it| matches!(it.status, Status::Matched { .. })) {
                let note = "Set aside any old state in the same place first: an apply would destroy what it holds.";
                edit.notes.push(note.into());
            }
            let outcome = Outcome::findings_if(is_ambiguous);
            if self.format == Format::Json {
                return Ok(Done::json(terminal::json(&units)?, outcome));
            }

            let mut summary: String = units.iter().map(report).collect();
            if let overwritten @ 1.. = resources().map(|it| it.overwrites.len()).sum::<usize>() {
                let values = counted(overwritten, "value");
                let advice = "To keep one, write it in config/, or list its object under `existing`.";
                _ = writeln!(summary, "An apply overwrites {values}. {advice}");
            }
            summary.push_str(match (is_ambiguous, self.dry_run) {
                (true, _) => "Do not apply yet: settle what is ambiguous, in NetBox or in config/, and adopt again.",
                (false, true) => "Nothing was written.",
                (false, false) => "An apply imports what is matched, and creates what is missing.",
            });
            let next = "run `infragen render`, read the plan, and apply.";
            Ok(Done { outcome, ..Done::new(summary, if is_ambiguous { "" } else { next }) })
        })
    }
}

fn report(adoption: &Adoption) -> String {
    let count = |is_so: fn(&Status) -> bool| adoption.resources.iter().filter(|it| is_so(&it.status)).count();
    let matched = count(|it| matches!(it, Status::Matched { .. }));
    let (missing, ambiguous) =
        (count(|it| matches!(it, Status::Missing)), count(|it| matches!(it, Status::Ambiguous { .. })));
    format!("{}: {matched} matched, {missing} missing, {ambiguous} ambiguous\n{}", adoption.unit, lines(adoption))
}

/// One for each resource that is not simply matched, and for each value that an apply overwrites.
pub(super) fn lines(adoption: &Adoption) -> String {
    let mut lines = String::new();
    for Adopted { resource, status, overwrites } in &adoption.resources {
        match status {
            Status::Missing => _ = writeln!(lines, "  {YELLOW}missing{YELLOW:#}    {resource}"),
            Status::Ambiguous { why } => _ = writeln!(lines, "  {RED}ambiguous{RED:#}  {resource}: {}", printable(why)),
            Status::Matched { .. } | Status::Set => {}
        }
        for change in overwrites {
            let [old, new] =
                [&change.netbox, &change.estate].map(|it| it.as_ref().map_or("nothing".into(), |it| format!("`{it}`")));
            let what = format!("{} {old} with {new}", change.field);
            _ = writeln!(lines, "  {RED}overwrites{RED:#} {resource}: {}", printable(&what));
        }
    }
    lines
}
