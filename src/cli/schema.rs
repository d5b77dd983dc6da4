use clap::builder::PossibleValuesParser;

use super::prelude::*;
use crate::{
    hcl::File,
    load::{Schema, schemas},
    output::text_at,
};

const EXAMPLES: &str = "\
Examples:
  infragen schema          write schemas/*.schema.json, which .vscode/settings.json refers to
  infragen schema device   print one";

/// Write JSON Schemas for editors to schemas/
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Print this kind of file's schema, and write nothing
    #[arg(value_parser = PossibleValuesParser::new(Schema::names()))]
    kind: Option<String>,
}

impl Args {
    pub(super) fn run(self, estate: impl FnOnce() -> Result<Disk>) -> Result<Outcome> {
        if let Some(schema) = schemas().find(|schema| Some(schema.name) == self.kind.as_deref()) {
            return terminal::print(&schema.text()).map(|()| Outcome::Fine);
        }
        let disk = estate()?;
        let writer = super::estate::lock(&disk)?;
        let mut changes = Vec::new();
        for schema in schemas() {
            let file = File { path: schema.path(), text: schema.text() };
            match text_at(&disk, &file.path)? {
                None => changes.push(FileChange::Create(file)),
                Some(old) if old == file.text => {}
                Some(old) if old.contains(Schema::MARK) => changes.push(FileChange::Replace(file)),
                Some(_) => return Err(Error::new(format!("{} is not a generated file, and is in the way", file.path))),
            }
        }
        writer.apply(&changes)?;
        terminal::print(&(terminal::list_changes(&changes, usize::MAX) + "The schemas in schemas/ are up to date.\n"))?;
        Ok(Outcome::Fine)
    }
}
