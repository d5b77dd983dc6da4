use crate::{base::diagnostic::prelude::*, model::Model};

rule! {
    /// `state.config` does not name the bucket or the container that its backend needs.
    ///
    /// Every unit's `init` fails, unless you give it there by `-backend-config`. If you do, silence this warning.
    Warning in State "missing-store"
}

/// Their backends have no default for these, and read them from no variable.
const NEEDED: [&str; 3] = ["bucket", "storage_account_name", "container_name"];

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let Some((state, known)) = model.settings.state.as_ref().and_then(|it| Some((it, it.known()?))) else { return };
    for name in known.store.iter().filter(|name| NEEDED.contains(name)) {
        // A slip in its name is `invalid-state-argument`.
        if state.arguments.iter().all(|argument| strsim::osa_distance(&argument.name, name) > 1) {
            let missing = RULE.at(state.backend.span, format!("the backend `{}` needs `{name}`", known.name));
            found.push(missing.help("add it under `config`"));
        }
    }
}
