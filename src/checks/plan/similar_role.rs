use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A new role is one typo away from one that is in use.
    ///
    /// The catalogue would create it without complaint, and whatever picks hosts by role would miss this one. A role
    /// is new until a render has put it in `infragen.lock`, so one that is meant is warned of only once. Roles that
    /// differ in a digit, or in a word of two letters, pass.
    Warning in References "similar-role"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let is_new = |role: &Title| !model.lock.0.contains(&LockEntry::Catalog(CatalogKind::Role, role.clone()));
    let span = |role: &Title| model.uses.get(&(CatalogKind::Role, role.clone())).copied();
    for (typed, meant) in model.mistyped_roles(is_new) {
        let message = format!("the new role {} is one typo away from {}", quoted(typed), quoted(meant));
        found.extend(span(typed).map(|at| RULE.at(at, message).also_each(span(meant), "in use here")));
    }
}
