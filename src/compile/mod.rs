//! The front half of every command: load, resolve, judge, and run the targets.

pub mod render;
pub mod rules;

use crate::{
    Result,
    base::{
        diagnostic::{self, Diagnostic, Finding},
        source::Sources,
        tree::Tree,
    },
    checks, load,
    model::{Estate, Model, lock::Lock},
    resolve, targets,
};

/// An estate, and what the rules say of it.
#[derive(Debug)]
pub struct Compilation {
    pub sources: Sources,
    /// In reading order, without the silenced warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// `None` if any diagnostic is an error.
    pub estate: Option<Estate>,
    /// Empty if there is an estate.
    rejected: Box<Model>,
}

impl Compilation {
    /// Mistakes in an input that is not the estate, such as a sheet.
    pub fn refused(sources: Sources, diagnostics: Vec<Diagnostic>) -> Self {
        Self { sources, diagnostics, estate: None, rejected: Box::default() }
    }

    /// The estate, or as much of it as could be resolved.
    pub fn model(&self) -> &Model {
        self.estate.as_deref().unwrap_or(&self.rejected)
    }

    pub fn findings(&self) -> Vec<Finding> {
        self.diagnostics.iter().map(|diagnostic| Finding::of(diagnostic, &self.sources)).collect()
    }
}

pub fn compile(tree: &dyn Tree) -> Result<Compilation> {
    let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
    let config = load::load(tree, &mut sources, &mut diagnostics)?;
    let lock_file = sources.next_id();
    let (lock, nics) = Lock::read(tree, &mut sources, &mut diagnostics)?;
    // Some rules stay quiet about a file that has a mistake in it, and a warning is none.
    let warnings: Vec<_> = diagnostics.extract_if(.., |diagnostic| !diagnostic.is_error()).collect();
    let model = resolve::resolve(config, lock, &nics, &rules::all(), &mut diagnostics);
    diagnostics.extend(warnings);
    checks::run(&model, &mut diagnostics);
    let library = targets::Library::read(tree, &model.settings, &mut sources, &mut diagnostics)?;
    let silenced = model.settings.silenced.clone();
    let model = Estate::accept(model, &diagnostics).map(|estate| {
        let targets = targets::render(&library, &estate, &mut diagnostics);
        let model = Model { targets, ..estate.into_model() };
        targets::rules::retired_provider::check(&model, &sources, lock_file, &mut diagnostics);
        model
    });
    diagnostics.retain(|diagnostic| !silenced.contains(diagnostic.rule.name));
    diagnostic::sort(&mut diagnostics, &sources);
    let (estate, rejected) = match model.and_then(|model| Estate::accept(model, &diagnostics)) {
        Ok(estate) => (Some(estate), Box::default()),
        Err(model) => (None, model),
    };
    Ok(Compilation { sources, diagnostics, estate, rejected })
}
