use clap::builder::PossibleValuesParser;

use super::prelude::*;
use crate::{editor::schemas_for, hcl::File, load::Schema, model::Model, output::text_at};

const EXAMPLES: &str = "\
Examples:
  infragen schema          write schemas/*.schema.json, which .vscode/settings.json refers to
  infragen schema device   print one";

/// Write JSON Schemas for editors to schemas/, with the estate's presets, networks and other names in them
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Print this kind of file's schema, and write nothing
    #[arg(value_parser = PossibleValuesParser::new(Schema::names()))]
    kind: Option<String>,
}

impl Args {
    pub(super) fn run(self, estate: impl FnOnce() -> Result<Disk>) -> Result<Outcome> {
        let disk = match (estate(), &self.kind) {
            (Err(_), Some(kind)) => return print(&schemas_for(&Model::default()), kind),
            (disk, _) => disk?,
        };
        let compilation = compile(&disk)?;
        terminal::despite_errors(&compilation);
        let schemas = schemas_for(compilation.model());
        if let Some(kind) = &self.kind {
            return print(&schemas, kind);
        }
        let writer = super::estate::lock(&disk)?;
        let mut changes = Vec::new();
        for schema in schemas {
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

fn print(schemas: &[Schema], kind: &str) -> Result<Outcome> {
    let text: String = schemas.iter().filter(|schema| schema.name == kind).map(Schema::text).collect();
    terminal::print(&text).map(|()| Outcome::Fine)
}
