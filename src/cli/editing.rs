//! What the commands that edit share: all or nothing.

use super::prelude::*;
use crate::edit::{Attempt, Edit, EditRefusal};

/// What a command says once its edit is written.
pub struct Done {
    pub summary: String,
    /// Left out if no file changed.
    pub next: &'static str,
    pub outcome: Outcome,
    /// Whether the summary is for a program, and so must be all that is printed.
    pub is_json: bool,
    /// How many of the changed files are named.
    pub most_listed: usize,
    /// Whether the output is rendered too, so that a plan can follow at once.
    pub renders: bool,
}

impl Done {
    pub fn new(summary: String, next: &'static str) -> Self {
        Self { summary, next, outcome: Outcome::Fine, is_json: false, most_listed: usize::MAX, renders: false }
    }

    pub fn json(summary: String, outcome: Outcome) -> Self {
        Self { summary, next: "", outcome, is_json: true, most_listed: 0, renders: false }
    }
}

/// Writes what `gather` asks for, if the estate is valid both before and after.
pub fn run(disk: &Disk, gather: impl FnOnce(&Estate, &mut Edit) -> Attempt<Done>) -> Result<Outcome> {
    let writer = super::estate::lock(disk)?;
    let before = compile(disk)?;
    let Some(estate) = &before.estate else {
        terminal::diagnostics(&before);
        terminal::note("Nothing was changed: the estate has to be valid first.");
        return Ok(Outcome::Findings);
    };
    let mut edit = Edit::new(disk).under(&writer);
    let (Done { summary, next, mut outcome, is_json, most_listed, renders }, after) =
        match gather(estate, &mut edit).and_then(|done| Ok((done, edit.validate()?))) {
            Ok(sound) => sound,
            Err(refusal) => return refuse(refusal, &edit.passed_over),
        };
    let changes = if edit.is_dry_run { Vec::new() } else { edit.changes() };
    let violations = if renders { None } else { edit.violations()? };
    disk.check_writable(changes.iter().map(FileChange::path))?;
    writer.edit(&changes, &edit.moves)?;
    terminal::diagnostics(&after);
    if let Some(violations) = &violations {
        terminal::diagnostics(violations);
        if violations.diagnostics.iter().any(|found| found.is_error()) {
            terminal::notes(["a house rule refuses no edit, but `infragen render` will fail until it is met."]);
        }
    }
    terminal::notes(&edit.passed_over);
    terminal::notes(&edit.notes);
    let mut rendered = String::new();
    if renders && !changes.is_empty() {
        match super::render::after_edit(disk, &writer)? {
            Some(counts) if !is_json => rendered = format!("Output: {counts}"),
            Some(_) => {}
            None => outcome = Outcome::Findings,
        }
    }
    let next = if changes.is_empty() || next.is_empty() { String::new() } else { format!("Next: {next}\n") };
    let files = if is_json { String::new() } else { terminal::list_changes(&changes, most_listed) };
    terminal::print(&format!("{files}{summary}\n{rendered}{next}"))?;
    Ok(outcome)
}

fn refuse(refusal: EditRefusal, passed_over: &[String]) -> Result<Outcome> {
    match refusal {
        EditRefusal::Failed(error) => return Err(error),
        EditRefusal::Because(why) => terminal::error(why),
        EditRefusal::Invalid(compilation) => terminal::diagnostics(&compilation),
    }
    terminal::notes(passed_over);
    terminal::note("Nothing was changed.");
    Ok(Outcome::Findings)
}
