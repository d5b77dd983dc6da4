//! Where the states are kept, and how to carry them to another place.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::prelude::*;
use crate::{lower, model::state::Argument};

struct StateStore<'s> {
    backend: &'s str,
    arguments: BTreeMap<&'s str, String>,
    /// The names of the arguments that say where a state is.
    place: BTreeSet<&'s str>,
}

impl<'s> StateStore<'s> {
    fn of(settings: &'s Settings) -> Self {
        let Some(state) = &settings.state else {
            let path = format!("{}/{{unit}}/state", settings.consul_path.trim_matches('/'));
            return Self { backend: "consul", arguments: [("path", path)].into(), place: ["path"].into() };
        };
        let shown = |argument: &'s Argument| (&*argument.name, printable(&argument.text()).to_string());
        let place = state.place().map(|argument| &*argument.name).collect();
        Self { backend: &state.backend, arguments: state.arguments.iter().map(shown).collect(), place }
    }
}

pub fn review(review: &Review, fields: &mut FieldDiff, notes: &mut Notes) {
    let sides = [&review.old.settings, &review.new.settings];
    let ([old, new], mut relocations) = (sides.map(StateStore::of), FieldDiff::default());
    if sides.iter().all(|side| side.state.is_none()) {
        let [from, to] = sides.map(|side| side.consul_path.trim_matches('/'));
        relocations.value("consul.path", from, to);
    } else if old.backend != new.backend {
        relocations.value("state backend", old.backend, new.backend);
    } else {
        for name in old.arguments.keys().chain(new.arguments.keys()).collect::<BTreeSet<_>>() {
            let list =
                if old.place.contains(name) || new.place.contains(name) { &mut relocations } else { &mut *fields };
            list.optional(&format!("state {}", printable(name)), old.arguments.get(name), new.arguments.get(name));
        }
    }
    if !relocations.0.is_empty() {
        let message =
            format!("{}; every unit would start empty and try to create all it has", relocations.0.join(", "));
        let help = "Put it back, or carry the states over before anyone plans. Set `BASE` to the commit that was applied \
                    last, have both backends' credentials at hand, and run:";
        notes.dangers.push(Hazard::StateOrphaned.at(None, "settings", message).help(help).run([migration(review)]));
    }
}

/// `state push` takes the lock, and refuses to overwrite another state or a newer one. The old states stay as they are.
fn migration(review: &Review) -> String {
    let kept: FxHashSet<_> = lower::units(review.new.lock).into_iter().map(|unit| unit.id).collect();
    let units = lower::units(review.old.lock).into_iter().filter(|unit| kept.contains(&unit.id));
    let units: Vec<_> = units.map(|unit| unit.id.to_string()).collect();
    let units = units.join(" ");
    [
        r#"(set -e; states=$(mktemp -d); git restore --source "${BASE:?}" environments/root.hcl"#,
        r#"trap 'infragen render; rm -r "$states"' EXIT"#,
        &format!("for unit in {units}; do ("),
        r#"  cd "environments/$unit"; terragrunt init -reconfigure; mkdir -p "$states/$unit""#,
        r#"  terragrunt state pull >"$states/$unit/state""#,
        "); done",
        "infragen render",
        &format!("for unit in {units}; do ("),
        r#"  cd "environments/$unit"; terragrunt init -reconfigure"#,
        r#"  terragrunt state push "$states/$unit/state""#,
        "); done)",
    ]
    .join("\n")
}
