//! The result of a comparison. Its fields are the JSON format.

use serde::Serialize;

use super::Hazard;
use crate::base::value::DcId;

#[derive(Debug, Default, Serialize)]
pub struct Report {
    /// The worst kinds first.
    pub dangers: Vec<Danger>,
    /// The estate's own first, then by unit.
    pub changes: Vec<Change>,
    /// The units whose plan is not empty.
    pub units: Vec<UnitPlan>,
}

#[derive(Debug, Serialize)]
pub struct Danger {
    pub code: Hazard,
    /// `None` if it concerns the whole estate.
    pub unit: Option<String>,
    pub subject: String,
    pub message: String,
    /// The way out. Backticks mark code, and it holds no free text of the user's.
    pub help: String,
    /// To run from the estate's root.
    pub commands: Vec<String>,
}

impl Hazard {
    pub(super) fn at(self, dc: Option<&DcId>, subject: impl ToString, message: impl Into<String>) -> Danger {
        let (unit, subject) = (dc.map(DcId::to_string), subject.to_string());
        Danger { code: self, unit, subject, message: message.into(), help: String::new(), commands: Vec::new() }
    }
}

impl Danger {
    pub(super) fn help(self, help: impl Into<String>) -> Self {
        Self { help: help.into(), ..self }
    }

    pub(super) fn run(mut self, commands: impl IntoIterator<Item = String>) -> Self {
        self.commands.extend(commands);
        self
    }
}

#[derive(Debug, Serialize)]
pub struct Change {
    /// `None` for the settings.
    pub unit: Option<String>,
    #[serde(rename = "action")]
    pub mark: Mark,
    pub subject: String,
    pub details: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    Added,
    Changed,
    Removed,
}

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
    pub(super) fn among<'u>(units: &'u mut Vec<Self>, unit: &DcId) -> &'u mut Self {
        let unit = unit.to_string();
        let at = units.binary_search_by(|it| it.unit.cmp(&unit)).unwrap_or_else(|at| {
            units.insert(at, Self { unit, ..Self::default() });
            at
        });
        &mut units[at]
    }

    pub(super) fn absorb(&mut self, other: Self) {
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

impl Report {
    pub(super) fn new(mut dangers: Vec<Danger>, mut changes: Vec<Change>, units: Vec<UnitPlan>) -> Self {
        dangers.sort_by(|a, b| (a.code, &a.unit).cmp(&(b.code, &b.unit)));
        changes.sort_by(|a, b| a.unit.cmp(&b.unit));
        Self { dangers, changes, units }
    }
}
