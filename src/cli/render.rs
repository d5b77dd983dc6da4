use super::{Outcome, terminal};
use crate::{
    Result,
    diagnostic::counted,
    output::{Change, Comparison, Writer},
    render,
    tree::Disk,
};

const EXAMPLES: &str = "\
Examples:
  infragen render           write what has changed
  infragen render --check   fail if the output is stale, as in CI
  infragen render --prune   after an apply, drop what nothing uses any more";

/// A first render creates every file, and nobody reads that list.
const LISTED: usize = 50;

/// Validate config/, then write generated/, environments/ and infragen.lock
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Write nothing; list what is stale, and exit 1 if anything is
    #[arg(long)]
    check: bool,
    /// Drop unused catalogue entries and deleted dcs. Apply the change that left them unused first
    #[arg(long)]
    prune: bool,
}

impl Args {
    pub(super) fn run(self, disk: &Disk) -> Result<Outcome> {
        let writer = (!self.check).then(|| Writer::lock(disk.root())).transpose()?;
        let (compilation, comparison) = render::plan(disk, self.prune)?;
        terminal::diagnostics(&compilation);
        // The process is about to end, and freeing a large estate takes a tenth of the run.
        std::mem::forget(compilation);
        let Some(comparison) = comparison else { return Ok(Outcome::Findings) };
        match writer {
            Some(writer) => write(&writer, &comparison),
            None => report_stale(&comparison),
        }
    }
}

fn write(writer: &Writer, comparison: &Comparison) -> Result<Outcome> {
    let Comparison { changes, unchanged, litter, .. } = comparison;
    litter.iter().try_for_each(|path| writer.remove(path))?;
    writer.apply(changes)?;
    let created = changes.iter().filter(|change| matches!(change, Change::Create(_))).count();
    let removed = changes.iter().filter(|change| matches!(change, Change::Remove(_))).count();
    let summary = match changes.len() - created - removed {
        _ if changes.is_empty() => up_to_date(*unchanged),
        changed => format!("{created} created, {changed} changed, {removed} removed, {unchanged} unchanged.\n"),
    };
    terminal::print(&(terminal::list_changes(changes, LISTED) + &summary))?;
    Ok(Outcome::Fine)
}

fn report_stale(Comparison { changes, unchanged, .. }: &Comparison) -> Result<Outcome> {
    let summary = match changes.len() {
        0 => up_to_date(*unchanged),
        stale => format!("{}. Run `infragen render`.\n", counted(stale, "stale file")),
    };
    terminal::print(&(terminal::list_changes(changes, usize::MAX) + &summary))?;
    Ok(Outcome::findings_if(!changes.is_empty()))
}

fn up_to_date(files: usize) -> String {
    format!("Up to date: {}.\n", counted(files, "file"))
}
