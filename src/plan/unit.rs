//! One unit's plan, as lists of addresses. Its fields are part of `diff`'s JSON.

use serde::Serialize;

use crate::base::value::DcId;

/// Resource addresses, sorted. A resource that is replaced is in both `add` and `destroy`, as Terraform counts it.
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
    /// The plan of `unit` in a sorted list, which gets an empty one if it has none.
    pub fn among<'u>(units: &'u mut Vec<Self>, unit: &DcId) -> &'u mut Self {
        let unit = unit.to_string();
        let at = units.binary_search_by(|it| it.unit.cmp(&unit)).unwrap_or_else(|at| {
            units.insert(at, Self { unit, ..Self::default() });
            at
        });
        &mut units[at]
    }

    pub fn absorb(&mut self, other: Self) {
        for (list, more) in [
            (&mut self.add, other.add),
            (&mut self.change, other.change),
            (&mut self.destroy, other.destroy),
            (&mut self.moved, other.moved),
            (&mut self.import, other.import),
            (&mut self.forget, other.forget),
        ] {
            list.extend(more);
            list.sort();
            list.dedup();
        }
    }
}
