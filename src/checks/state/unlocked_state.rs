use crate::{base::diagnostic::prelude::*, model::Model};

rule! {
    /// The backend locks a state only when it is told to.
    ///
    /// Of two applies at once, the later overwrites the other's record, and NetBox is left with objects that no state
    /// knows. `s3` takes `use_lockfile: true`, and `http` takes `lock_address` and `unlock_address`.
    Warning in State "unlocked-state"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let Some((state, known)) = model.settings.state.as_ref().and_then(|it| Some((it, it.known()?))) else { return };
    let is_set = |name: &&str| state.argument(name).is_some_and(|argument| argument.value != false);
    if let Some(usual) = known.locks.first().filter(|_| !known.locks.iter().any(is_set)) {
        let unlocked = RULE.at(state.backend.span, "nothing keeps two applies from writing one state at once");
        found.push(unlocked.help(format!("set `{usual}` under `config`")));
    }
}
