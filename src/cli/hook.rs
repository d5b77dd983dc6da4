//! `render --hook`. A commit is made from the index, so that is what the hook compiles: drafts play no part.

use std::{collections::BTreeSet, fmt::Write};

use super::{dangers, prelude::*};
use crate::{
    base::source::Sources,
    commands::diff::{self, Hazard},
    compile::{HouseRules, render},
    guard,
    load::RELEASED,
    model::lock::{self, Lock},
    output::{Comparison, imports, text_at},
};

const LISTED: usize = 20;

pub(super) fn run(disk: &Disk) -> Result<Outcome> {
    let repository = Repository::around(disk.root())?;
    let outcome = judge(disk, &repository)?;
    if outcome == Outcome::Findings {
        note_drafts(&repository)?;
    }
    Ok(outcome)
}

/// A forgotten `git add` is the usual reason for an index that does not compile, or whose output is ahead of it.
pub(super) fn note_drafts(repository: &Repository) -> Result<()> {
    let drafts = repository.drafts()?;
    let mut note = String::from("Left out, because git does not track it:");
    note.extend(drafts.iter().take(LISTED).map(|path| format!("\n  {}", path.escape_debug())));
    if drafts.len() > LISTED {
        _ = write!(note, "\n  and {} more", drafts.len() - LISTED);
    }
    if !drafts.is_empty() {
        terminal::note(note);
    }
    Ok(())
}

/// Staging does not help a commit that takes only the paths that it names.
pub(super) fn note_named_paths(repository: &Repository, stale: &[FileChange]) {
    if repository.is_committing_named_paths() && !stale.is_empty() {
        let paths = to_stage(repository, stale);
        terminal::note(format_args!(
            "This commit takes only the paths that it names, so name the output too:\n  git commit <your paths> {paths}"
        ));
    }
}

fn judge(disk: &Disk, repository: &Repository) -> Result<Outcome> {
    let writer = super::estate::lock(disk)?;
    let index = repository.index()?;
    if index.list("config")?.is_empty() {
        // Rendering nothing would empty every unit in the work tree.
        let has_output = !index.list("generated")?.is_empty();
        terminal::print(if has_output {
            "generated/ is staged without config/. Stage both, or neither.\n"
        } else {
            "Nothing in config/ is staged.\n"
        })?;
        return Ok(Outcome::findings_if(has_output));
    }
    let mut compilation = render::validate(&index, HouseRules::Enforced)?;
    let changes = changes(&mut compilation, &index, disk, repository)?;
    terminal::diagnostics(&compilation);
    let Some(Changes { unstaged, written }) = changes else { return Ok(Outcome::Findings) };
    let is_refused = match &compilation.estate {
        Some(estate) => print_dangers(estate, &index, disk, repository)?,
        None => false,
    };
    if unstaged.is_empty() {
        return terminal::print("The staged output is up to date.\n").map(|()| Outcome::findings_if(is_refused));
    }
    disk.check_writable(written.iter().map(FileChange::path))?;
    writer.apply(&written)?;
    let (heading, listed) = if written.is_empty() {
        ("Rendered already, but not staged:", &unstaged)
    } else {
        ("Rendered from the staged config/:", &written)
    };
    let (list, paths) = (terminal::list_changes(listed, LISTED), to_stage(repository, &unstaged));
    terminal::print(&format!("{heading}\n{list}Review it, then commit again after:\n  git add {paths}\n"))?;
    note_named_paths(repository, &unstaged);
    Ok(Outcome::Findings)
}

/// Those of this commit. It says whether the gate is known to refuse one.
fn print_dangers(staged: &Estate, index: &dyn Tree, disk: &Disk, repository: &Repository) -> Result<bool> {
    let Some(found) = dangers::between(&repository.at("HEAD")?, staged, index)? else { return Ok(false) };
    let mut text = diff::dangers(&found.dangers);
    let mut is_refused = false;
    if staged.settings.guard {
        for (unit, refusals) in &found.refusals {
            text += &guard::describe(unit, refusals);
        }
        if !found.refusals.is_empty() {
            text += "The gate will refuse this change. If all of it is meant, run `infragen accept` and stage the result.\n";
        }
        if found.has_unordered() {
            text += "The gate will refuse this change, since Terraform cannot keep its order. Make it two, as said above.\n\
                     If the last commit was never applied, `git commit --no-verify` goes ahead.\n";
        }
        is_refused = !found.refusals.is_empty() || found.has_unordered();
    }
    let destroys = found.dangers.iter().any(|danger| [Hazard::Destroyed, Hazard::DcRemoved].contains(&danger.code));
    if destroys && !is_staged(RELEASED, index, disk) {
        let path = repository.path(RELEASED);
        text += &format!("{path} is not staged, and without it what was released is destroyed. Stage it too.\n");
        is_refused = true;
    }
    terminal::print(&text)?;
    Ok(is_refused)
}

/// What the index lacks, and what the work tree must be given for that to be staged.
#[derive(Default)]
struct Changes {
    unstaged: Vec<FileChange>,
    written: Vec<FileChange>,
}

/// `None` after an error, which `staged` then holds.
fn changes(staged: &mut Compilation, index: &dyn Tree, disk: &Disk, git: &Repository) -> Result<Option<Changes>> {
    let Some(estate) = &staged.estate else { return Ok(None) };
    let lock = without_drafts(estate, disk, git)?;
    let mut upkeep = imports::upkeep(index, estate, &lock, false)?;
    let Some(Comparison { changes: mut unstaged, .. }) = render::compare(staged, &lock, index)? else {
        return Ok(None);
    };
    unstaged.extend(upkeep.iter().cloned());
    if unstaged.is_empty() {
        return Ok(Some(Changes::default()));
    }
    // All of the output follows the index, so that whole folders can be staged without a draft's files.
    let Some(on_disk) = render::compare(staged, &lock, disk)? else { return Ok(None) };
    // An `imports.tf` that is not as it was staged may hold a draft's imports.
    upkeep.retain(|change| is_staged(change.path(), index, disk));
    Ok(Some(Changes { unstaged, written: [on_disk.changes, upkeep].concat() }))
}

fn is_staged(path: &str, index: &dyn Tree, disk: &Disk) -> bool {
    let lines = |tree| text_at(tree, path).ok().flatten().map(|text| text.replace("\r\n", "\n"));
    lines(index) == lines(disk)
}

/// The lock never forgets, so a render with a draft in the work tree leaves the draft's role or dc in it.
///
/// This drops what only unstaged files use, unless it was committed before and so may have been applied.
fn without_drafts(staged: &Estate, disk: &Disk, repository: &Repository) -> Result<Lock> {
    let mut lock = Lock::extended(staged);
    let mut unused = &lock.0 - &Lock::in_use(staged).0;
    if !unused.is_empty() {
        unused = &unused - &Lock::read(&repository.at("HEAD")?, &mut Sources::default(), &mut Vec::new())?.0.0;
    }
    if !unused.is_empty() {
        let drafted: BTreeSet<lock::LockEntry> = &unused & &Lock::in_use(compile(disk)?.model()).0;
        let kept = Lock(&lock.0 - &drafted);
        // A device type that stays needs its manufacturer, whoever else uses it.
        let makers: Vec<_> = kept.makers(&staged.settings).collect();
        lock.0.retain(|entry| {
            kept.0.contains(entry) || matches!(entry, lock::LockEntry::Catalog(_, name) if makers.contains(name))
        });
    }
    Ok(lock)
}

/// The top-level names that hold the changes, as a shell reads them.
fn to_stage(repository: &Repository, changes: &[FileChange]) -> String {
    let names: BTreeSet<_> = changes.iter().filter_map(|change| change.path().split('/').next()).collect();
    let word = |name| match repository.path(name) {
        path if path.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c)) => path,
        path => format!("'{}'", path.replace('\'', r"'\''")),
    };
    names.into_iter().map(word).collect::<Vec<_>>().join(" ")
}
