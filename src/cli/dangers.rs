//! The dangers of a change, and those of them that the gate is known to refuse, for the hook and for `accept`.

use super::prelude::*;
use crate::{
    commands::diff::{self, Danger, Hazard},
    guard::{self, Refusal},
    model::lock::Lock,
};

/// Terraform cannot keep the order that these need, so nobody can accept them.
const UNORDERED: [Hazard; 5] = [
    Hazard::AddressPassed,
    Hazard::RangePassed,
    Hazard::AllocatedEarly,
    Hazard::PositionPassed,
    Hazard::AssetTagPassed,
];

pub struct Dangers {
    /// All that `diff` lists.
    pub dangers: Vec<Danger>,
    /// By unit: what has yet to be accepted.
    pub refusals: Vec<(DcId, Vec<Refusal>)>,
}

impl Dangers {
    pub fn has_unordered(&self) -> bool {
        self.dangers.iter().any(|danger| UNORDERED.contains(&danger.code))
    }
}

/// `new` is the estate in `after`. It gives `None` if the one in `before` is not valid.
pub fn between(before: &dyn Tree, new: &Estate, after: &dyn Tree) -> Result<Option<Dangers>> {
    let Some(old) = &compile(before)?.estate else { return Ok(None) };
    let report = diff::review((old, before), (new, after))?;
    let mut refusals = Vec::new();
    for dc in Lock::extended(old).dcs() {
        let name = dc.to_string();
        let destroys = report.units.iter().any(|plan| plan.unit == name && !plan.destroy.is_empty());
        if destroys || report.dangers.iter().any(|danger| danger.unit.as_ref() == Some(&name)) {
            refusals.push((dc.clone(), guard::foresee((old, before), (new, after), dc)?));
        }
    }
    refusals.retain(|(_, of_unit)| !of_unit.is_empty());
    Ok(Some(Dangers { dangers: report.dangers, refusals }))
}
