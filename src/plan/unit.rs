//! Each unit's plan, as lists of addresses.

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::base::value::DcId;

/// Part of `diff`'s JSON. A resource that is replaced is in both `add` and `destroy`, as Terraform counts it.
#[derive(Debug, Default, Serialize)]
pub struct UnitPlan {
    pub unit: String,
    pub add: Vec<String>,
    pub change: Vec<String>,
    pub destroy: Vec<String>,
    /// By their new addresses.
    #[serde(rename = "move")]
    pub moved: Vec<String>,
    pub import: Vec<String>,
    /// Dropped from the state, and left in NetBox.
    pub forget: Vec<String>,
}

impl UnitPlan {
    pub fn merge(&mut self, mut other: Self) {
        for (list, more) in self.lists().into_iter().zip(other.lists()) {
            list.append(more);
        }
    }

    fn lists(&mut self) -> [&mut Vec<String>; 6] {
        [&mut self.add, &mut self.change, &mut self.destroy, &mut self.moved, &mut self.import, &mut self.forget]
    }
}

#[derive(Default)]
pub struct UnitPlans(FxHashMap<DcId, UnitPlan>);

impl UnitPlans {
    pub fn of(&mut self, unit: &DcId) -> &mut UnitPlan {
        self.0.entry(unit.clone()).or_insert_with(|| UnitPlan { unit: unit.to_string(), ..UnitPlan::default() })
    }

    /// The plans that are not empty, sorted by unit, each with its lists sorted.
    pub fn into_sorted(self) -> Vec<UnitPlan> {
        let mut plans = Vec::new();
        for mut plan in self.0.into_values() {
            for list in plan.lists() {
                list.sort();
                list.dedup();
            }
            if plan.lists().iter().any(|list| !list.is_empty()) {
                plans.push(plan);
            }
        }
        plans.sort_by(|a, b| a.unit.cmp(&b.unit));
        plans
    }
}
