//! The files that an estate renders to, how they differ from what is there, and how they are written.

pub mod by_hand;
mod compare;
pub mod imports;
mod journal;
pub mod kea;
mod litter;
pub mod local_state;
mod readme;
pub mod rules;
mod signals;
mod terragrunt;
mod write;

use rayon::prelude::*;

pub use self::{
    compare::{Comparison, FileChange, compare},
    journal::PATH as JOURNAL,
    write::Writer,
};
use crate::{
    Error, Result,
    base::{markdown, tree::Tree},
    hcl::{self, File, header},
    lower,
    model::{
        Estate,
        lock::{self, Lock},
    },
};

/// What `then` makes of each file that a render writes, given the lock that it is to leave behind.
pub fn files<R: Send>(estate: &Estate, lock: &Lock, then: impl Fn(File) -> R + Sync) -> Result<Vec<R>> {
    let note = "# Every dc and catalogue entry used so far. `infragen render --prune` drops the unused ones.";
    let mut files = vec![File {
        path: lock::PATH.into(),
        text: format!("{}\n{note}\n{lock}{}", header::line("config"), lock::nics::lines(estate)),
    }];
    let (templates, units) = (templates()?, lower::units(lock));
    files.extend(terragrunt::files(&templates, &estate.settings, &units).map_err(Error::new)?);
    files.extend(kea::files(estate));
    for unit in &units {
        files.push(readme::file(&templates, estate, unit, lock).map_err(Error::new)?);
        files.extend(estate.targets.get(&unit.id).into_iter().flat_map(|module| module.files.iter().cloned()));
    }
    let mut results: Vec<_> = files.into_par_iter().map(&then).collect();
    results.extend(lower::files(estate, lock, |file| then(file.print())));
    Ok(results)
}

fn templates() -> Result<minijinja::Environment<'static>> {
    let mut templates = minijinja::Environment::new();
    let syntax = minijinja::syntax::SyntaxConfig::builder().trim_blocks(true).keep_trailing_newline(true).build();
    templates.set_syntax(syntax.map_err(Error::new)?);
    templates.set_undefined_behavior(minijinja::UndefinedBehavior::Strict);
    templates.add_filter("hcl", |text: &str| hcl::Expr::from(text).to_string());
    templates.add_filter("markdown", markdown::escape);
    for (name, source) in [
        ("root", include_str!("../../templates/root.hcl.j2")),
        ("unit", include_str!("../../templates/terragrunt.hcl.j2")),
        ("readme", include_str!("../../templates/README.md.j2")),
    ] {
        templates.add_template(name, source).map_err(Error::new)?;
    }
    Ok(templates)
}

/// A whole file as text, if it exists.
pub fn text_at(tree: &dyn Tree, path: &str) -> Result<Option<String>> {
    Ok(tree.read(path, usize::MAX)?.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
}
