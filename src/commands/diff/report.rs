//! The result of a comparison. Its fields are the JSON format.

use serde::Serialize;

use super::{Hazard, Pictures};
use crate::{base::value::DcId, plan::UnitPlan};

#[derive(Debug, Default, Serialize)]
pub struct Diff {
    /// The worst kinds first.
    pub dangers: Vec<Danger>,
    /// The estate's own first, then by unit.
    pub changes: Vec<ObjectChange>,
    /// The units whose plan is not empty.
    pub units: Vec<UnitPlan>,
    #[serde(skip)]
    pub pictures: Pictures,
}

#[derive(Clone, Debug, Serialize)]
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

/// An object that is added, changed or removed, in the words of its file.
#[derive(Debug, Serialize)]
pub struct ObjectChange {
    /// `None` for the settings.
    pub unit: Option<String>,
    #[serde(rename = "action")]
    pub mark: Mark,
    pub subject: String,
    pub details: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    Added,
    Changed,
    Removed,
}

impl Diff {
    pub(super) fn new(
        mut dangers: Vec<Danger>,
        mut changes: Vec<ObjectChange>,
        units: Vec<UnitPlan>,
        pictures: Pictures,
    ) -> Self {
        dangers.sort_by(|a, b| (a.code, &a.unit).cmp(&(b.code, &b.unit)));
        changes.sort_by(|a, b| a.unit.cmp(&b.unit));
        Self { dangers, changes, units, pictures }
    }
}
