use std::collections::BTreeSet;

use super::invalid_state_argument::why_invalid;
use crate::{
    base::diagnostic::prelude::*,
    model::{Model, state::*},
};

rule! {
    /// Two units would have one state, or one lock.
    ///
    /// Each dc has a state of its own, and so has the catalogue. With one between them, each apply would destroy what
    /// the other made. Put `{unit}` or `{unit_slug}` in the argument that names the state:
    ///
    /// ```yaml
    /// state:
    ///   backend: s3
    ///   config: {bucket: tf, key: "infragen/{unit}.tfstate", use_lockfile: true}
    /// ```
    Error in State "shared-state"
}

/// PostgreSQL cuts a name to this length.
const PG_NAME_BYTES: usize = 63;

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let Some(state) = &model.settings.state else { return };
    if state.arguments.iter().any(|argument| why_invalid(argument).is_some()) {
        return;
    }
    let varies = |argument: &Argument| [UNIT, UNIT_SLUG].iter().any(|it| argument.text().contains(it));
    let Some(varying) = state.place().find(|argument| varies(argument)) else {
        let span =
            state.known().and_then(|known| state.argument(known.own[0])).map_or(state.backend.span, |it| it.span);
        let help = match state.known() {
            Some(Backend { own, example, .. }) => format!("write `{}: \"{example}\"` under `config`", own[0]),
            None => "put `{unit}` or `{unit_slug}` in the argument that names the state".into(),
        };
        return found.push(RULE.at(span, "every unit would have the same state").help(help));
    };
    for lock in ["lock_address", "unlock_address"].iter().filter_map(|name| state.argument(name)) {
        let help = "put `{unit}` or `{unit_slug}` in it, as in `address`";
        found.extend((!varies(lock)).then(|| RULE.at(lock.span, "every unit would have the same lock").help(help)));
    }

    let catalog = DcId::catalog();
    let units: BTreeSet<_> = model.dcs.iter().chain(model.lock.dcs()).chain([&catalog]).collect();
    let stored = |argument: &Argument, unit| {
        let is_cut = &**state.backend == "pg" && argument.name.ends_with("_name");
        argument.of_unit(unit).bytes().take(if is_cut { PG_NAME_BYTES } else { usize::MAX }).collect::<Vec<_>>()
    };
    let places = units.into_iter().map(|unit| (state.place().map(|it| stored(it, unit)).collect::<Vec<_>>(), unit));
    for twins in repeats(places) {
        let message = format!("{} and {} would have the same state", twins[0], twins[1]);
        let help = if varying.of_unit(twins[0]) == varying.of_unit(twins[1]) {
            "write `{unit}`, which keeps the `/`, or rename a dc"
        } else {
            "shorten it: PostgreSQL keeps 63 bytes of a name"
        };
        found.push(RULE.at(varying.span, message).help(help));
    }
}
