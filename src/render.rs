//! From a tree of files to the changes that bring its output up to date.

use crate::{
    Result,
    compile::{Compilation, compile},
    diagnostic,
    lock::Lock,
    output::{self, Comparison},
    rules::file_in_the_way,
    source::{Source, Span},
    tree::Tree,
};

/// Compiles `tree` and compares the result with the output that it holds. There is no comparison after an error.
pub fn plan(tree: &dyn Tree, prune: bool) -> Result<(Compilation, Option<Comparison>)> {
    let mut compilation = compile(tree)?;
    let Some(estate) = &compilation.estate else { return Ok((compilation, None)) };
    let lock = if prune { Lock::in_use(estate) } else { Lock::extended(estate) };
    let comparison = output::compare(tree, output::files(estate, &lock)?)?;
    for (path, what) in &comparison.obstacles {
        let file = compilation.sources.add(Source::new(path.as_str().into(), String::new()));
        compilation.diagnostics.push(file_in_the_way::found(Span::of_file(file), path, what));
    }
    diagnostic::sort(&mut compilation.diagnostics, &compilation.sources);
    Ok((compilation, comparison.obstacles.is_empty().then_some(comparison)))
}
