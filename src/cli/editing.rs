//! What the commands that edit share: all or nothing.

use super::{Outcome, terminal};
use crate::{
    Error, Result,
    base::tree::Disk,
    commands::{
        adopt::Servers,
        compile::compile,
        edit::{Attempt, Edit, Refusal},
    },
    model::Estate,
    output::{Change, Writer},
};

/// What a command says once its edit is written.
pub struct Done {
    pub summary: String,
    /// Left out if no file changed.
    pub next: &'static str,
    pub outcome: Outcome,
}

impl Done {
    pub fn new(summary: String, next: &'static str) -> Self {
        Self { summary, next, outcome: Outcome::Fine }
    }
}

#[derive(clap::Args)]
pub struct NetBoxUrl {
    /// NetBox's URL, without /api [default: endpoints.netbox in the settings]. The token is NETBOX_API_TOKEN
    #[arg(long, env = "NETBOX_SERVER_URL", hide_env_values = true)]
    url: Option<String>,
}

impl NetBoxUrl {
    /// The URL is parsed here, since clap would repeat one that holds a password.
    pub fn servers(&self) -> Result<Servers> {
        let given = self.url.as_deref().filter(|url| !url.is_empty()).map(str::parse).transpose();
        given.map(Servers::new).map_err(Error::new)
    }
}

/// Writes what `gather` asks for, if the estate is valid both before and after.
pub fn run(disk: &Disk, gather: impl FnOnce(&Estate, &mut Edit) -> Attempt<Done>) -> Result<Outcome> {
    let writer = Writer::lock(disk.root())?;
    let before = compile(disk)?;
    let Some(estate) = &before.estate else {
        terminal::diagnostics(&before);
        terminal::note("Nothing was changed: the estate has to be valid first.");
        return Ok(Outcome::Findings);
    };
    let mut edit = Edit::new(disk, &before.sources);
    let (Done { summary, next, outcome }, after) =
        match gather(estate, &mut edit).and_then(|done| Ok((done, edit.validate()?))) {
            Ok(sound) => sound,
            Err(refusal) => return refuse(refusal, &edit.passed_over),
        };
    let changes = edit.changes();
    disk.require_checked_out(changes.iter().map(Change::path))?;
    writer.edit(&changes, &edit.moves)?;
    terminal::diagnostics(&after);
    print_notes(&edit.passed_over);
    print_notes(&edit.notes);
    let next = if changes.is_empty() || next.is_empty() { String::new() } else { format!("Next: {next}\n") };
    terminal::print(&format!("{}{summary}\n{next}", terminal::list_changes(&changes, usize::MAX)))?;
    Ok(outcome)
}

fn print_notes(notes: &[String]) {
    notes.iter().for_each(|note| terminal::note(format_args!("note: {note}")));
}

fn refuse(refusal: Refusal, passed_over: &[String]) -> Result<Outcome> {
    match refusal {
        Refusal::Failed(error) => return Err(error),
        Refusal::Because(why) => terminal::error(why),
        Refusal::Invalid(compilation) => terminal::diagnostics(&compilation),
    }
    print_notes(passed_over);
    terminal::note("Nothing was changed.");
    Ok(Outcome::Findings)
}
