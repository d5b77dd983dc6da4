//! The files that an estate renders to, how they differ from what is there, and how they are written.

mod compare;
pub mod header;
mod readme;
mod terragrunt;
mod write;

use rayon::prelude::*;

pub use self::{
    compare::{Change, Comparison, compare},
    readme::escape as escape_markdown,
    write::Writer,
};
use crate::{
    Error, Result,
    estate::Estate,
    hcl,
    lock::{self, Lock},
    lower::{self, TfFile},
    targets,
};

/// A file's path from the estate's root, and what it should hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    pub path: String,
    pub text: String,
}

/// Everything that a render writes, given the lock that it is to leave behind.
pub fn files<'e>(estate: &'e Estate, lock: &'e Lock) -> Result<impl ParallelIterator<Item = File>> {
    let note = "# Every dc and catalogue entry used so far. `infragen render --prune` drops the unused ones.";
    let mut files = vec![File { path: lock::PATH.into(), text: format!("{}\n{note}\n{lock}", header::line("config")) }];
    let (templates, units) = (templates()?, lower::units(lock));
    files.extend(terragrunt::files(&templates, &estate.settings, &units).map_err(Error::new)?);
    for unit in &units {
        files.push(readme::file(&templates, estate, unit, lock).map_err(Error::new)?);
        files.extend(estate.targets.get(&unit.id).into_iter().flat_map(|module| module.files.iter().cloned()));
    }
    let print = move |file: TfFile| {
        let has_pins = file.name == "versions.tf" && lock.pins().any(|(dc, _)| *dc == file.unit);
        match has_pins.then(|| units.iter().find(|unit| unit.id == file.unit)).flatten() {
            Some(unit) => targets::with_pins(file, &targets::pins_of(unit, &estate.settings, lock)),
            None => print(&file),
        }
    };
    Ok(files.into_par_iter().chain(lower::files(estate, lock).map(print)))
}

pub fn print(file: &TfFile) -> File {
    let mut text = String::with_capacity(4096);
    text.push_str(&header::line(&file.source));
    text.push('\n');
    hcl::print(&file.blocks, &mut text);
    File { path: ["generated", &file.unit.region, &file.unit.name, &file.name].join("/"), text }
}

fn templates() -> Result<minijinja::Environment<'static>> {
    let mut templates = minijinja::Environment::new();
    let syntax = minijinja::syntax::SyntaxConfig::builder().trim_blocks(true).keep_trailing_newline(true).build();
    templates.set_syntax(syntax.map_err(Error::new)?);
    templates.set_undefined_behavior(minijinja::UndefinedBehavior::Strict);
    templates.add_filter("hcl", |text: &str| hcl::Expr::from(text).to_string());
    templates.add_filter("markdown", readme::escape);
    for (name, source) in [
        ("root", include_str!("../../templates/root.hcl.j2")),
        ("unit", include_str!("../../templates/terragrunt.hcl.j2")),
        ("readme", include_str!("../../templates/README.md.j2")),
    ] {
        templates.add_template(name, source).map_err(Error::new)?;
    }
    Ok(templates)
}
