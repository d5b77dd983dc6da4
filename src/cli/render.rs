use super::{hook, prelude::*};
use crate::{
    compile::render,
    output::{Comparison, Writer, local_state, rules::unsettled_import},
};

const EXAMPLES: &str = "\
Examples:
  infragen render                    write what has changed
  infragen render --check            fail if the output is stale, as in CI
  infragen render --check --staged   the same for what the next commit would hold
  infragen render --hook             what the pre-commit hook runs
  infragen render --prune            after an apply, drop what nothing uses any more";

/// A first render creates every file, and nobody reads that list.
const LISTED: usize = 50;

/// Validate config/, then write generated/, environments/ and infragen.lock
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Write nothing; list what is stale, and exit 1 if anything is
    #[arg(long)]
    check: bool,
    /// Judge git's index, not the work tree
    #[arg(long, requires = "check")]
    staged: bool,
    /// Render the staged config/, and exit 1 unless the output is staged too. Untracked drafts play no part
    #[arg(long, conflicts_with_all = ["check", "staged", "prune"])]
    hook: bool,
    /// Drop unused catalogue entries, deleted dcs, imports and accepted dangers. Apply the change that left them unused first
    #[arg(long)]
    prune: bool,
}

impl Args {
    pub(super) fn run(self, disk: &Disk) -> Result<Outcome> {
        if self.hook {
            return hook::run(disk);
        }
        if self.staged {
            return self.check_index(&Repository::around(disk.root())?);
        }
        let writer = (!self.check).then(|| super::estate::lock(disk)).transpose()?;
        let (compilation, comparison) = render::plan(disk, self.prune)?;
        terminal::diagnostics(&compilation);
        let is_unsettled = is_unsettled(&compilation);
        if let (Some(writer), Some(estate), Some(_)) = (&writer, &compilation.estate, &comparison) {
            writer.apply(local_state::ignore(disk, &estate.settings)?.as_slice())?;
        }
        // The process is about to end, so freeing a large estate piece by piece would be time wasted.
        std::mem::forget(compilation);
        let Some(comparison) = comparison else { return Ok(Outcome::Findings) };
        match writer {
            Some(writer) => {
                let counts = write(disk, &writer, &comparison)?;
                terminal::print(&(terminal::list_changes(&comparison.changes, LISTED) + &counts))
                    .map(|()| Outcome::Fine)
            }
            None => report_stale(&comparison, "`infragen render`")
                .map(|stale| if is_unsettled { Outcome::Findings } else { stale }),
        }
    }

    fn check_index(&self, repository: &Repository) -> Result<Outcome> {
        let index = repository.index()?;
        if index.list("config")?.is_empty() && index.list("generated")?.is_empty() {
            return terminal::print("Nothing in config/ is staged.\n").map(|()| Outcome::Fine);
        }
        let (compilation, comparison) = render::plan(&index, self.prune)?;
        terminal::diagnostics(&compilation);
        let outcome = match comparison {
            Some(comparison) => {
                let outcome = report_stale(&comparison, "`infragen render --hook`, then `git add`")?;
                hook::note_named_paths(repository, &comparison.changes);
                outcome
            }
            None => Outcome::Findings,
        };
        if outcome == Outcome::Findings {
            hook::note_drafts(repository)?;
        }
        Ok(if is_unsettled(&compilation) { Outcome::Findings } else { outcome })
    }
}

/// Output that is up to date is still not fit to apply while an adoption is ambiguous.
fn is_unsettled(compilation: &Compilation) -> bool {
    compilation.diagnostics.iter().any(|found| found.rule.name == unsettled_import::RULE.name)
}

/// Renders, and says how many files that touched. `None` if something is in the way, which it prints.
pub(super) fn after_edit(disk: &Disk, writer: &Writer) -> Result<Option<String>> {
    disk.forget_readings();
    let (mut compilation, comparison) = render::plan(disk, false)?;
    let (Some(estate), Some(comparison)) = (&compilation.estate, comparison) else {
        compilation.diagnostics.retain(|found| found.is_error());
        terminal::diagnostics(&compilation);
        return Ok(None);
    };
    writer.apply(local_state::ignore(disk, &estate.settings)?.as_slice())?;
    write(disk, writer, &comparison).map(Some)
}

/// Gives a line that counts the changes.
fn write(disk: &Disk, writer: &Writer, Comparison { changes, unchanged, .. }: &Comparison) -> Result<String> {
    disk.check_writable(changes.iter().map(FileChange::path))?;
    writer.apply(changes)?;
    let created = changes.iter().filter(|change| matches!(change, FileChange::Create(_))).count();
    let removed = changes.iter().filter(|change| matches!(change, FileChange::Remove(_))).count();
    Ok(match changes.len() - created - removed {
        _ if changes.is_empty() => up_to_date(*unchanged),
        changed => format!("{created} created, {changed} changed, {removed} removed, {unchanged} unchanged.\n"),
    })
}

fn report_stale(Comparison { changes, unchanged, has_crlf, .. }: &Comparison, remedy: &str) -> Result<Outcome> {
    if *has_crlf {
        terminal::note(
            "note: CRLF line endings change the text of a heredoc. To keep git from writing them, add \
             `/generated/** text eol=lf` to the estate's .gitattributes.",
        );
    }
    let summary = match changes.len() {
        0 => up_to_date(*unchanged),
        stale => format!("{}. Run {remedy}.\n", counted(stale, "stale file")),
    };
    terminal::print(&(terminal::list_changes(changes, usize::MAX) + &summary))?;
    Ok(Outcome::findings_if(!changes.is_empty()))
}

fn up_to_date(files: usize) -> String {
    format!("Up to date: {}.\n", counted(files, "file"))
}
