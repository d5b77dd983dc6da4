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
    checks,
    house::{RuleBook, Views},
    load,
    model::{Estate, LockEntry, Model, lock::Lock},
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

/// Whether an estate is held to its own rules. Only a command that renders, or says if a render would work, does that.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HouseRules {
    Enforced,
    Ignored,
}

/// Compiles without the house rules, so that none of them keeps anyone from reading or mending the estate.
pub fn compile(tree: &dyn Tree) -> Result<Compilation> {
    compile_with(tree, HouseRules::Ignored)
}

pub fn compile_with(tree: &dyn Tree, house_rules: HouseRules) -> Result<Compilation> {
    compile_for(tree, false, house_rules)
}

/// The ports that only the lock keeps are part of the estate, so a prune has to leave them out from the start.
fn compile_for(tree: &dyn Tree, prune: bool, house_rules: HouseRules) -> Result<Compilation> {
    let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
    let mut config = load::load(tree, &mut sources, &mut diagnostics)?;
    let lock_file = sources.next_id();
    let (mut lock, nics) = Lock::read(tree, &mut sources, &mut diagnostics)?;
    if prune {
        lock.0.retain(|entry| !matches!(entry, LockEntry::Mirrored(..)));
    }
    let (book, is_enforced) = (RuleBook::read(tree, &mut sources, rules::all())?, house_rules == HouseRules::Enforced);
    let known = book.all_rules();
    let intent = if is_enforced && book.has_errors() { config.intent() } else { None };
    let intent = intent.map(|config| (config, lock.clone()));
    // Some rules stay quiet about a file that has a mistake in it, and a warning is none.
    let warnings: Vec<_> = diagnostics.extract_if(.., |diagnostic| !diagnostic.is_error()).collect();
    let (model, intent) = rayon::join(
        || resolve::resolve(config, lock, &nics, &known, &mut diagnostics),
        || intent.map(|(config, lock)| resolve::resolve(config, lock, &nics, &known, &mut Vec::new())),
    );
    let mut of_house = Vec::new();
    if is_enforced {
        let views = Views { whole: &model, intent: intent.as_ref().unwrap_or(&model) };
        book.enforce(views, &diagnostics, &sources, &mut of_house);
    }
    rayon::spawn(move || drop(intent));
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
    diagnostics.extend(of_house);
    diagnostics.retain(|diagnostic| !silenced.contains(diagnostic.rule.name));
    diagnostic::sort(&mut diagnostics, &sources);
    let (estate, rejected) = match model.and_then(|model| Estate::accept(model, &diagnostics)) {
        Ok(estate) => (Some(estate), Box::default()),
        Err(model) => (None, model),
    };
    Ok(Compilation { sources, diagnostics, estate, rejected })
}
