use std::path::PathBuf;

use super::{Outcome, terminal};
use crate::{
    Error, Result,
    base::tree::Disk,
    commands::edit::starter::{self, Starter},
    output::{Change, Writer},
};

const EXAMPLES: &str = "\
Examples:
  infragen init             start an estate here, or add the tooling to the one that is here
  infragen -C infra init    start one in infra/";

/// Write a starter estate, with its Makefile, pre-commit hook and editor schemas. Nothing is overwritten
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {}

impl Args {
    pub(super) fn run(self, root: Option<PathBuf>) -> Result<Outcome> {
        let disk = Disk::new(root.unwrap_or(".".into()));
        std::fs::create_dir_all(disk.root()).map_err(Error::io("create", disk.root().display()))?;
        let writer = Writer::lock(disk.root())?;
        let Starter { missing, kept, has_sample } = starter::plan(&disk)?;
        let changes: Vec<_> = missing.into_iter().map(Change::Create).collect();
        writer.apply(&changes)?;
        for path in kept {
            terminal::note(format_args!(
                "note: {path} was kept, and differs from what `init` writes in an empty folder."
            ));
        }
        let next = match has_sample {
            _ if changes.is_empty() => "Nothing to add.\n",
            true => {
                "Next: make config/au/lab1 your own region and dc, then run `infragen render` and `pre-commit install`.\n"
            }
            false => "Next: run `infragen render` and `pre-commit install`.\n",
        };
        terminal::print(&(terminal::list_changes(&changes, usize::MAX) + next)).map(|()| Outcome::Fine)
    }
}
