use std::collections::BTreeSet;

use super::{dangers, guard, prelude::*};
use crate::{
    load::{ACCEPTED, as_block},
    model::Acceptance,
};

const EXAMPLES: &str = "\
Examples:
  infragen accept                                    each danger of the uncommitted changes
  infragen accept --base origin/main                 each danger of this branch
  infragen accept --unit au/mel1 dc-removed au/mel1  one that a refusal has named";

const HEADING: &str = "# Dangers that the gate lets through. `infragen render --prune` removes this file.\n";

/// Record in config/accepted.yaml that a dangerous change is meant, so that the gate lets it through
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The commit to compare with: the one that was last applied
    #[arg(long, value_name = "REF", default_value = "HEAD", conflicts_with = "unit")]
    base: String,
    /// The unit that a refusal names: region/dc, or global/catalog
    #[arg(long, value_parser = guard::unit, requires = "danger")]
    unit: Option<DcId>,
    /// The kind of danger
    #[arg(requires_all = ["unit", "subjects"], value_parser = Acceptable::WORDS.to_vec())]
    danger: Option<String>,
    /// What it is about, as the refusal spells it
    subjects: Vec<String>,
}

impl Args {
    pub(super) fn run(self, disk: &Disk) -> Result<Outcome> {
        let writer = super::estate::lock(disk)?;
        let compilation = compile(disk)?;
        let Some(estate) = &compilation.estate else {
            terminal::diagnostics(&compilation);
            return Ok(Outcome::Findings);
        };
        let mut wanted = BTreeSet::new();
        if let (Some(unit), Some(danger)) = (&self.unit, &self.danger) {
            let danger = danger.parse().map_err(Error::new)?;
            wanted.extend(self.subjects.iter().map(|subject| Acceptance::new(unit, danger, subject)));
        } else {
            let base = Repository::around(disk.root())?.at(&self.base)?;
            let Some(found) = dangers::between(&base, estate, disk)? else {
                return Err(Error::new(format!("the estate at {} is not valid; name another with --base", self.base)));
            };
            wanted.extend(found.refusals.into_iter().flat_map(|(_, refusals)| refusals).filter_map(|it| it.acceptance));
        }
        let new = &wanted - &estate.accepted;
        if new.is_empty() {
            return terminal::print("Nothing more needs accepting.\n").map(|()| Outcome::Fine);
        }

        let text =
            HEADING.to_owned() + &as_block(&serde_json::to_value(&estate.accepted | &new).map_err(Error::new)?, 0);
        writer.apply(&[FileChange::write(ACCEPTED, text, disk.read(ACCEPTED, 0)?.is_some())])?;
        let mut said = String::new();
        for Acceptance { unit, danger, subject } in &new {
            said += &format!("accepted[{danger}] {} ({unit})\n", printable(subject));
        }
        said += &format!("{} added to {ACCEPTED}. ", counted(new.len(), "danger"));
        terminal::print(&(said + "Run `infragen render`, and commit it with the change.\n")).map(|()| Outcome::Fine)
    }
}
