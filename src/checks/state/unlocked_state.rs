use crate::{base::diagnostic::prelude::*, model::Model};

rule! {
    /// The backend locks a state only when it is told to, or is not told how to release the lock.
    ///
    /// Of two applies at once, the later overwrites the other's record, and NetBox is left with objects that no state
    /// knows. `s3` takes `use_lockfile: true`, and `http` takes `lock_address` and `unlock_address`.
    Warning in State "unlocked-state"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let Some((state, known)) = model.settings.state.as_ref().and_then(|it| Some((it, it.known()?))) else { return };
    let is_set =
        |name: &str| state.argument(name).is_some_and(|argument| argument.value != false && argument.value != "");
    let unlocked = |span| RULE.at(span, "nothing keeps two applies from writing one state at once");
    if let Some(usual) = known.locks.first()
        && !known.locks.iter().any(|name| is_set(name))
    {
        found.push(unlocked(state.backend.span).help(format!("set `{usual}` under `config`")));
    } else if let Some(off) = state.argument("lock").filter(|lock| lock.value == false) {
        found.push(unlocked(off.span).help("remove `lock`"));
    } else if let Some(lock) = state.argument("lock_address")
        && !is_set("unlock_address")
    {
        let stuck = RULE.at(lock.span, "the lock is never released, so the second plan finds the state locked");
        found.push(stuck.help("set `unlock_address` under `config`; it is usually the same as `lock_address`"));
    }
}
