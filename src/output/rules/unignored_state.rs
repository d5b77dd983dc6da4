use crate::{
    Result,
    base::{diagnostic::prelude::*, tree::Tree},
    model::{Estate, state},
};

rule! {
    /// A state of the `local` backend lies in the estate, and no `.gitignore` there keeps it out of git.
    ///
    /// A committed state goes back in time with every checkout, and cannot be merged. `infragen render` has git ignore
    /// states that have a folder of their own. For others, add their names to the estate's `.gitignore`. A state that
    /// is committed already stays in git until `git rm --cached` takes it out; copy it first on other machines, since
    /// their next pull deletes it.
    Warning in State "unignored-state"
}

pub fn check(tree: &dyn Tree, estate: &Estate) -> Result<Option<Diagnostic>> {
    let Some(state) = &estate.settings.state else { return Ok(None) };
    let Some(pattern) = state.path_in_estate() else { return Ok(None) };
    for unit in estate.dcs.iter().chain([&DcId::catalog()]) {
        let path = state::filled_in(&pattern, unit);
        if tree.read(&path, 0)?.is_some() && !is_ignored(tree, &path)? {
            let warning = RULE.at(state.backend.span, format!("nothing keeps the state {} out of git", quoted(&path)));
            let help = "run `infragen render`, or add it to .gitignore; if it is committed, `git rm --cached` it too";
            return Ok(Some(warning.help(help)));
        }
    }
    Ok(None)
}

/// Whether a `.gitignore` in a folder above the file has a pattern for it, or for a folder on the way to it.
fn is_ignored(tree: &dyn Tree, path: &str) -> Result<bool> {
    let ends: Vec<_> = path.match_indices('/').map(|(at, _)| at).chain([path.len()]).collect();
    for start in [0].into_iter().chain(ends.iter().map(|end| end + 1)).filter(|&start| start < path.len()) {
        let list = tree.read(&format!("{}.gitignore", &path[..start]), usize::MAX)?.unwrap_or_default();
        for line in String::from_utf8_lossy(&list).lines() {
            let Ok(pattern) = line.trim().trim_matches('/').parse::<Glob>() else { continue };
            let mut below = ends.iter().filter(|&&end| end > start).map(|&end| &path[start..end]);
            if below.any(|inner| pattern.matches(inner) || inner.split('/').any(|name| pattern.matches(name))) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
