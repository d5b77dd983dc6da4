//! The plan that one version of a unit gives after another has been applied, as far as it is known offline.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{Action, Change, Plan, Recorded};
use crate::{
    guard::module::{Declared, Module},
    hcl::{Mode, TfAddress},
};

impl Plan {
    /// It has the creates and the deletes. Whatever stays is kept, even where it changes.
    pub fn foreseen(old: &Module, new: &Module) -> Self {
        let mut plan = Self::default();
        let mut staying = HashSet::new();
        for (address, declared) in resources(old) {
            let moved = new.moves.follow(address);
            let mut before = attributes(old, declared, new);
            before["id"] = moved.as_str().into();
            // All that is known of an allocation is the prefix that it lies in.
            if let Some((_, own)) = old.allocations.get(address) {
                before["prefix"] = json!(old.estate.subnet_of(own).prefix.to_string());
            }
            let (action, after) = match new.declared.get(moved) {
                Some(kept) => (Action::Keep, attributes(new, kept, new)),
                None if new.moves.forgotten.contains(moved) => (Action::Forget, Value::Null),
                None => (Action::Delete, Value::Null),
            };
            let kind = declared.kind;
            let recorded =
                Recorded { kind, attributes: Value::Null, dependencies: Vec::new(), is_destroyed_last: false };
            plan.state.insert(moved.into(), recorded);
            plan.add(moved, declared, action, [before, after]);
            staying.insert(moved);
        }
        for (address, declared) in resources(new) {
            if !staying.contains(address) && !new.imports.contains_key(address) {
                plan.add(address, declared, Action::Create, [Value::Null, attributes(new, declared, new)]);
            }
        }
        plan.index();
        plan
    }

    fn add(&mut self, address: &str, declared: &Declared, action: Action, [before, after]: [Value; 2]) {
        let (address, kind, is_generated) = (address.into(), declared.kind, !after.is_null());
        let reason = String::new();
        self.changes.push(Change { address, kind, action, is_generated, is_imported: false, reason, before, after });
    }
}

fn resources<'m>(module: &'m Module) -> impl Iterator<Item = (&'m String, &'m Declared)> {
    module.declared.iter().filter(|(_, it)| it.block.address().is_some_and(|at| at.mode == Mode::Resource))
}

/// An ID is the address that its resource has in `newest`.
fn attributes(module: &Module, declared: &Declared, newest: &Module) -> Value {
    let id_of = |at: &TfAddress| newest.moves.follow(&at.to_string()).as_str().into();
    declared.block.attributes().map(|(name, expr)| (name, module.evaluate(expr, &id_of))).collect()
}
