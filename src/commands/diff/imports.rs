//! What a unit's `imports.tf` has Terraform import or forget.

use rustc_hash::{FxHashMap, FxHashSet};

use super::prelude::*;
use crate::{
    Result,
    base::tree::Tree,
    hcl,
    model::lock::Lock,
    output::imports::{self, Waiting},
    plan::UnitPlans,
};

/// The blocks that the change adds. Those that the old tree has too are taken as applied, like the rest of it.
pub fn added(before: &dyn Tree, after: &dyn Tree, lock: &Lock) -> Result<FxHashMap<DcId, Waiting>> {
    let mut files = FxHashMap::default();
    for (unit, text) in imports::read_all(after, lock)? {
        let earlier = imports::read(before, &unit)?.unwrap_or_default();
        if earlier != text {
            let (old, new) = (hcl::outline(&earlier).unwrap_or_default(), imports::outline(&unit, &text)?);
            let applied: FxHashSet<_> = old.iter().map(|block| &earlier[block.bytes.clone()]).collect();
            let added = new.iter().filter(|block| !applied.contains(&text[block.bytes.clone()]));
            files.insert(unit, Waiting::of(added));
        }
    }
    Ok(files)
}

/// Lists every such block, even for a resource that the old estate has too: only the state could tell that it was applied.
pub fn review(files: &FxHashMap<DcId, Waiting>, notes: &mut Notes, units: &mut UnitPlans) {
    for (unit, Waiting { imported, forgotten }) in files {
        // A render has an import follow its resource's rename.
        let imported = imported - &units.of(unit).moved.iter().cloned().collect();
        let mut details = Vec::new();
        for (verb, addresses) in [("import", &imported), ("forget", forgotten)] {
            let mut addresses = Vec::from_iter(addresses);
            addresses.sort();
            if !addresses.is_empty() {
                details.push(format!("waits to {verb} {}", some(&addresses)));
            }
        }
        notes.change(Mark::Changed, Some(unit), "imports.tf", details);
        units.of(unit).import.extend(imported);
    }
}
