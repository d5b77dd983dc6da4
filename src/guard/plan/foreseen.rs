//! The plan that one version of a unit gives after another has been applied, as far as it is known offline.

use serde_json::{Value, json};

use super::{Action, Plan, PlannedChange, Recorded};
use crate::{
    guard::module::{Generated, Module},
    hcl::{Mode, Moves, TfAddress},
};

impl Plan {
    /// It has the creates and the deletes. Whatever stays is kept, even where it changes.
    pub fn foreseen(old: &Module, new: &Module) -> Self {
        let (mut plan, mut moves) = (Self::default(), new.moves.clone());
        let state = moves.apply(resources(old).map(|(address, _)| address.clone()).collect());
        for (from, declared) in resources(old) {
            let address = moves.follow(from);
            let mut before = attributes(old, declared, &moves);
            before["id"] = address.as_str().into();
            // All that is known of an allocation is the prefix that it lies in.
            if let Some((_, own)) = old.allocations.get(from) {
                before["prefix"] = json!(old.estate.subnet_of(own).prefix.to_string());
            }
            let (action, after) = match new.declared.get(address) {
                Some(kept) => (Action::Keep, attributes(new, kept, &moves)),
                None if moves.forgotten.contains(address) => (Action::Forget, Value::Null),
                None => (Action::Delete, Value::Null),
            };
            let kind = declared.kind;
            let recorded =
                Recorded { kind, attributes: Value::Null, dependencies: Vec::new(), is_destroyed_last: false };
            plan.state.insert(address.clone(), recorded);
            plan.add(address, declared, action, before, after);
        }
        for (address, declared) in resources(new) {
            if !state.contains(address) && !new.imports.contains_key(address) {
                plan.add(address, declared, Action::Create, Value::Null, attributes(new, declared, &moves));
            }
        }
        plan.index();
        plan
    }

    fn add(&mut self, address: &str, declared: &Generated, action: Action, before: Value, after: Value) {
        let (address, kind, is_generated) = (address.into(), declared.kind, !after.is_null());
        let (is_imported, reason) = (false, String::new());
        self.changes.push(PlannedChange { address, kind, action, is_generated, is_imported, reason, before, after });
    }
}

fn resources<'m>(module: &'m Module) -> impl Iterator<Item = (&'m String, &'m Generated)> {
    module.declared.iter().filter(|(_, it)| it.block.address().is_some_and(|at| at.mode == Mode::Resource))
}

/// No ID is known offline, so a reference evaluates to the address that its resource has after the `moves`.
fn attributes(module: &Module, declared: &Generated, moves: &Moves<String>) -> Value {
    let id_of = |at: &TfAddress| moves.follow(&at.to_string()).as_str().into();
    declared.block.attributes().map(|(name, expr)| (name, module.evaluate(expr, &id_of))).collect()
}
