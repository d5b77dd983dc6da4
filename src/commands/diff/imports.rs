//! What a unit takes over or lets go of, without creating or destroying it.

use rustc_hash::FxHashMap;

use super::{Mark, Notes, fields::some};
use crate::{
    Result,
    base::{tree::Tree, value::DcId},
    model::lock::Lock,
    output::imports::{self, Waiting},
    plan::UnitPlan,
};

/// What each unit's `imports.tf` says.
pub fn read(tree: &dyn Tree, lock: &Lock) -> Result<FxHashMap<DcId, Waiting>> {
    let of_unit = |(unit, text): (DcId, String)| {
        let blocks = imports::outline(&unit, &text)?;
        Ok((unit, Waiting::of(&blocks)))
    };
    imports::read_all(tree, lock)?.into_iter().map(of_unit).collect()
}

/// Lists every block that is waiting. Only the state can tell that one has been applied, so that goes for a resource
/// that the base has too.
pub fn review(files: &FxHashMap<DcId, Waiting>, notes: &mut Notes, units: &mut Vec<UnitPlan>) {
    for (unit, Waiting { imported, forgotten }) in files {
        let [import, forget] = [imported, forgotten].map(|addresses| {
            let mut addresses = Vec::from_iter(addresses.iter().cloned());
            addresses.sort();
            addresses
        });
        let waiting = [("import", &import), ("forget", &forget)].into_iter().filter(|(_, list)| !list.is_empty());
        let details = waiting.map(|(verb, list)| format!("waits to {verb} {}", some(list))).collect();
        notes.change(Mark::Changed, Some(unit), "imports.tf", details);
        if !import.is_empty() {
            UnitPlan::among(units, unit).absorb(UnitPlan { import, ..UnitPlan::default() });
        }
    }
}
