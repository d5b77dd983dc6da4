//! What a unit's `imports.tf` has Terraform import or forget.

use rustc_hash::FxHashMap;

use super::prelude::*;
use crate::{
    Result,
    base::tree::Tree,
    model::lock::Lock,
    output::imports::{self, Waiting},
    plan::UnitPlans,
};

pub fn read(tree: &dyn Tree, lock: &Lock) -> Result<FxHashMap<DcId, Waiting>> {
    let mut files = FxHashMap::default();
    for (unit, text) in imports::read_all(tree, lock)? {
        let blocks = imports::outline(&unit, &text)?;
        files.insert(unit, Waiting::of(&blocks));
    }
    Ok(files)
}

/// Lists every block, even for a resource that the old estate has too: only the state could tell that it was applied.
pub fn review(files: &FxHashMap<DcId, Waiting>, notes: &mut Notes, units: &mut UnitPlans) {
    for (unit, Waiting { imported, forgotten }) in files {
        let mut details = Vec::new();
        for (verb, addresses) in [("import", imported), ("forget", forgotten)] {
            let mut addresses = Vec::from_iter(addresses);
            addresses.sort();
            if !addresses.is_empty() {
                details.push(format!("waits to {verb} {}", some(&addresses)));
            }
        }
        notes.change(Mark::Changed, Some(unit), "imports.tf", details);
        units.of(unit).import.extend(imported.iter().cloned());
    }
}
