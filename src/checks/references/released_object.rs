use rustc_hash::FxHashMap;

use crate::{base::diagnostic::prelude::*, load::RELEASED, model::*};

rule! {
    /// An object is listed in `config/released.yaml`, and the estate has it again.
    ///
    /// NetBox still has the one that was released, so the apply cannot create it. And while the entry stands, deleting the file
    /// leaves the object in NetBox. Remove the entry, and `infragen adopt` takes the object over.
    Warning in References "released-object"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    if model.released.is_empty() {
        return;
    }
    let entries: FxHashMap<_, _> = model.released.iter().map(|entry| (entry.key(), entry)).collect();
    for object in model.objects() {
        if let Some(entry) = entries.get(&object.key()) {
            let warning =
                RULE.at(entry.span, format!("{} {} was released, and is back", entry.kind, quoted(&entry.name)));
            let help = format!("take its entry out of {RELEASED}; if NetBox still has it, run `infragen adopt` too");
            found.push(warning.also(object.origin().span, "it is here").help(help));
        }
    }
}
