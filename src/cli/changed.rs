use std::path::PathBuf;

use super::prelude::*;
use crate::commands::changed::{self, ChangedUnit};

const EXAMPLES: &str = "\
Examples:
  infragen changed --base origin/main   each unit to plan, and why

`make plan-changed BASE=origin/main` plans just those, for `make apply`.";

/// Say which units Terraform has to plan since a commit
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The commit to compare the rendered output with: the one that was last applied
    #[arg(long, value_name = "REF", default_value = "HEAD")]
    base: String,
    /// How to print them
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    /// Also write what `make plan-changed` needs into this folder
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
}

impl Args {
    pub(super) fn run(self, disk: &Disk) -> Result<Outcome> {
        let units = changed::units(&Repository::around(disk.root())?.at(&self.base)?, disk)?;
        if let Some(folder) = &self.save {
            changed::save(&units, folder)?;
        }
        match self.format {
            Format::Json => terminal::print_json(&units)?,
            Format::Human if units.is_empty() => {
                terminal::print(&format!("There is nothing to plan since {}.\n", printable(&self.base)))?;
            }
            Format::Human => terminal::print(&units.iter().map(line).collect::<String>())?,
        }
        Ok(Outcome::Fine)
    }
}

fn line(changed: &ChangedUnit) -> String {
    format!("{}, since {}\n", printable(&changed.unit), changed.why)
}
