//! From a tree of files to the changes that bring its output up to date.

use super::{Compilation, HouseRules, compile_for};
use crate::{
    Result,
    base::{
        diagnostic::{self, Diagnostic},
        source::{Source, Span},
        tree::Tree,
    },
    load::ACCEPTED,
    model::lock::Lock,
    output::{
        self, Comparison, FileChange,
        by_hand::{self, Dangling, HandWritten},
        imports,
        rules::{dangling_reference, file_in_the_way, ignored_remote_state, unignored_state},
    },
};

/// Compiles `tree`, and checks the hand-written files beside its output.
pub fn validate(tree: &dyn Tree, house_rules: HouseRules) -> Result<Compilation> {
    validate_with(tree, false, house_rules).map(|(compilation, _)| compilation)
}

/// Validates `tree` and compares the result with the output that it holds. There is no comparison after an error.
pub fn plan(tree: &dyn Tree, prune: bool) -> Result<(Compilation, Option<Comparison>)> {
    plan_with(tree, prune, HouseRules::Enforced)
}

pub fn plan_with(tree: &dyn Tree, prune: bool, house_rules: HouseRules) -> Result<(Compilation, Option<Comparison>)> {
    let (mut compilation, lock) = validate_with(tree, prune, house_rules)?;
    let mut comparison = compare(&mut compilation, &lock, tree)?;
    if let (Some(estate), Some(Comparison { changes, .. })) = (&compilation.estate, &mut comparison) {
        changes.extend(imports::upkeep(tree, estate, &lock, prune)?);
        changes.sort_by(|a, b| a.path().cmp(b.path()));
    }
    if prune
        && tree.read(ACCEPTED, 0)?.is_some()
        && let Some(comparison) = &mut comparison
    {
        comparison.changes.insert(0, FileChange::Remove(ACCEPTED.into()));
    }
    Ok((compilation, comparison))
}

/// How the output that `tree` holds differs from the estate's. What is in the way joins the diagnostics.
pub fn compare(compilation: &mut Compilation, lock: &Lock, tree: &dyn Tree) -> Result<Option<Comparison>> {
    let Some(estate) = &compilation.estate else { return Ok(None) };
    let comparison = output::compare(tree, estate, lock)?;
    for (path, what) in &comparison.obstacles {
        let file = compilation.sources.add(Source::new(path.as_str().into(), String::new()));
        compilation.diagnostics.push(file_in_the_way::found(Span::of_file(file), path, what));
    }
    diagnostic::sort(&mut compilation.diagnostics, &compilation.sources);
    Ok(comparison.obstacles.is_empty().then_some(comparison))
}

/// Also gives the lock that a render would leave.
fn validate_with(tree: &dyn Tree, prune: bool, house_rules: HouseRules) -> Result<(Compilation, Lock)> {
    let mut compilation = compile_for(tree, prune, house_rules)?;
    let Some(estate) = &compilation.estate else { return Ok((compilation, Lock::default())) };
    let lock = if prune { Lock::in_use(estate) } else { Lock::extended(estate) };
    let mut found = imports::check(tree, &lock, &mut compilation.sources)?;
    let ignored = ignored_remote_state::check(tree, &mut compilation.sources)?;
    let of_state = ignored.into_iter().chain(unignored_state::check(tree, estate)?);
    found.extend(of_state.filter(|it| !estate.settings.silenced.contains(it.rule.name)));
    if !estate.settings.silenced.contains(dangling_reference::RULE.name) {
        for HandWritten { path, text, dangling } in by_hand::with_dangling_references(tree, estate, &lock) {
            let file = compilation.sources.add(Source::new(path.into(), text));
            for Dangling { bytes, moved_to } in dangling {
                let address = &compilation.sources[file].text[bytes.clone()];
                found.push(dangling_reference::found(Span::new(file, bytes), address, moved_to.as_deref()));
            }
        }
    }
    if found.iter().any(Diagnostic::is_error) {
        compilation.estate = None;
    }
    compilation.diagnostics.extend(found);
    Ok((compilation, lock))
}
