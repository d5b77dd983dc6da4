use std::path::PathBuf;

use super::{Outcome, terminal};
use crate::{
    Result,
    base::{diagnostic::counted, tree::Disk, value::printable},
    commands::changed::{self, UnitScope},
    git::Repository,
};

const EXAMPLES: &str = "\
Examples:
  infragen changed --base origin/main   the units to plan, and how much of each
  infragen changed --format json        with every target

`make plan-changed BASE=origin/main` plans just those, for `make apply`.";

/// Say which units and resources Terraform has to plan since a commit
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The commit to compare the rendered output with: the one that was last applied
    #[arg(long, value_name = "REF", default_value = "HEAD")]
    base: String,
    /// JSON lists every target
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    /// Also write what `make plan-changed` needs into this folder
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Human,
    Json,
}

impl Args {
    pub(super) fn run(self, disk: &Disk) -> Result<Outcome> {
        let scopes = changed::scopes(&Repository::around(disk.root())?.at(&self.base)?, disk)?;
        if let Some(folder) = &self.save {
            changed::save(&scopes, folder)?;
        }
        match self.format {
            Format::Json => terminal::print_json(&scopes)?,
            Format::Human if scopes.is_empty() => {
                terminal::print(&format!("There is nothing to plan since {}.\n", printable(&self.base)))?;
            }
            Format::Human => terminal::print(&scopes.iter().map(line).collect::<String>())?,
        }
        Ok(Outcome::Fine)
    }
}

fn line(scope: &UnitScope) -> String {
    let unit = printable(&scope.unit);
    match &scope.whole {
        Some(why) => format!("{unit}: all of it, since {why}\n"),
        None => format!("{unit}: {}\n", counted(scope.targets.len(), "target")),
    }
}
