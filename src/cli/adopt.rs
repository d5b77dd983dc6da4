use std::fmt::Write;

use super::{
    Outcome,
    editing::{self, Done, NetBoxUrl},
    terminal::{RED, YELLOW},
};
use crate::{
    Result,
    base::{tree::Disk, value::DcId},
    commands::adopt::{Verdict, Verdicts, adopt},
};

const EXAMPLES: &str = "\
Examples:
  infragen adopt --url https://netbox.example.net
  infragen adopt    with NETBOX_SERVER_URL set, or endpoints.netbox in the settings

First set aside any old state at the same Consul path: an apply would destroy what that state holds.
Exit status is 1 if anything is ambiguous.";

/// Find the estate's objects in NetBox, and write the imports that take them over
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    netbox: NetBoxUrl,
}

impl Args {
    pub(super) fn run(self, disk: &Disk) -> Result<Outcome> {
        let servers = self.netbox.servers()?;
        editing::run(disk, |estate, edit| {
            let units = adopt(estate, edit, servers)?;
            let mut summary: String = units.iter().map(|(unit, verdicts)| report(unit, verdicts)).collect();
            let verdicts = || units.values().flat_map(Verdicts::values);
            let is_ambiguous = verdicts().any(|verdict| matches!(verdict, Verdict::Ambiguous(_)));
            if verdicts().any(|verdict| verdict.object().is_some()) {
                let note =
                    "Set aside any old state at the same Consul path first: an apply would destroy what it holds.";
                edit.notes.push(note.into());
            }
            if is_ambiguous {
                summary
                    .push_str("Do not apply yet: settle what is ambiguous, in NetBox or in config/, and adopt again.");
                return Ok(Done { summary, next: "", outcome: Outcome::Findings });
            }
            summary.push_str("An apply imports what is matched, and creates what is missing.");
            Ok(Done::new(summary, "run `infragen render`, read the plan, apply, then delete each imports.tf."))
        })
    }
}

fn report(unit: &DcId, verdicts: &Verdicts) -> String {
    let (mut lines, mut missing, mut ambiguous) = (String::new(), 0, 0);
    for (at, verdict) in verdicts {
        match verdict {
            Verdict::Matched(_) => {}
            Verdict::Missing => {
                missing += 1;
                _ = writeln!(lines, "  {YELLOW}missing{YELLOW:#}    {at}");
            }
            Verdict::Ambiguous(why) => {
                ambiguous += 1;
                _ = writeln!(lines, "  {RED}ambiguous{RED:#}  {at}: {why}");
            }
        }
    }
    let matched = verdicts.len() - missing - ambiguous;
    format!("{unit}: {matched} matched, {missing} missing, {ambiguous} ambiguous\n{lines}")
}
