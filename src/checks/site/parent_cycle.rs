use rustc_hash::FxHashMap;

use crate::{base::diagnostic::prelude::*, kinds::SPECS, model::*};

rule! {
    /// An object lies within itself, by way of its parents.
    ///
    /// NetBox keeps such objects in a tree, and Terraform could create none of them first.
    Error in Site "parent-cycle"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for spec in SPECS {
        let Some(key) = spec.parent_key() else { continue };
        // Each walk goes up from one object, and stops at a file that any walk has reached.
        let mut reached_by = FxHashMap::default();
        for (walk, mut instance) in model.instances(spec).iter().enumerate() {
            while let Some(given) = instance.plain.get(key.name)
                && let Some(parent) = model.referent(spec, &instance.origin.dc, given)
            {
                match reached_by.insert(instance.origin.span, walk) {
                    None => instance = parent,
                    Some(earlier) if earlier != walk => break,
                    Some(_) => {
                        let message = format!("the {} `{}` lies within itself", spec.noun(), instance.origin.name);
                        found.push(RULE.at(given.span, message));
                        break;
                    }
                }
            }
        }
    }
}
