//! What `drift` found. Its fields are the JSON format.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::{hcl::TfAddress, netbox::Kind, survey::Difference};

#[derive(Debug, Default, Serialize)]
pub struct Report {
    /// What a plan would change, and what its apply would fail on or lose.
    pub findings: Vec<Entry>,
    /// What is amiss, though no plan would show it.
    pub warnings: Vec<Entry>,
    /// Hosts and addresses in our sites and prefixes that are not ours.
    pub foreign: Vec<Entry>,
    /// How many resources were looked for.
    pub compared: usize,
    #[serde(skip)]
    pub notes: BTreeSet<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sort {
    /// The apply fails, since NetBox has the name or the address already.
    Taken,
    /// The plan fails, since a lookup finds nothing.
    NotFound,
    /// NetBox refuses a removal.
    Blocked,
    ProviderTooNew,
    /// The apply takes something of people's with it.
    Lost,
    Removed,
    Changed,
    Missing,
    Unclear,
    Unseen,
    InPool,
    ProviderUntested,
    Foreign,
}

impl Sort {
    pub fn word(self) -> &'static str {
        match self {
            Self::Taken => "taken",
            Self::NotFound => "not-found",
            Self::Blocked => "blocked",
            Self::ProviderTooNew | Self::ProviderUntested => "provider",
            Self::Lost => "lost",
            Self::Removed => "removed",
            Self::Changed => "changed",
            Self::Missing => "missing",
            Self::Unclear => "unclear",
            Self::Unseen => "unseen",
            Self::InPool => "in-pool",
            Self::Foreign => "foreign",
        }
    }
}

impl Serialize for Sort {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.word())
    }
}

#[derive(Debug, Serialize)]
pub struct Entry {
    pub code: Sort,
    /// `None` if it concerns the whole estate.
    pub unit: Option<String>,
    pub subject: String,
    pub message: String,
    /// Its address in Terraform, where that is known.
    pub resource: Option<String>,
    /// The object's list, under `/api/`, and its ID there.
    pub list: Option<&'static str>,
    pub id: Option<u64>,
    #[serde(flatten)]
    pub difference: Option<Difference>,
    /// Who last changed the field, and when, by NetBox's change log.
    pub changed_by: Option<String>,
    pub changed_at: Option<String>,
    #[serde(skip)]
    pub(super) object_type: &'static str,
    /// The values that an apply may have given the field, the likeliest first.
    #[serde(skip)]
    pub(super) applied: Vec<serde_json::Value>,
}

impl Entry {
    pub(super) fn new(code: Sort, subject: impl Into<String>, message: impl Into<String>) -> Self {
        let (unit, resource, list, id, difference, changed_by, changed_at, object_type, applied) = Default::default();
        let (subject, message) = (subject.into(), message.into());
        Self {
            code,
            unit,
            subject,
            message,
            resource,
            list,
            id,
            difference,
            changed_by,
            changed_at,
            object_type,
            applied,
        }
    }

    pub(super) fn at(self, resource: impl Into<Option<TfAddress>>) -> Self {
        Self { resource: resource.into().map(|at| at.to_string()), ..self }
    }

    pub(super) fn of(self, kind: &Kind, id: u64) -> Self {
        Self { list: kind.api, id: Some(id), object_type: kind.object_type, ..self }
    }
}

impl Report {
    pub(super) fn add(&mut self, entry: Entry) {
        let list = match entry.code {
            Sort::Foreign => &mut self.foreign,
            code if code >= Sort::Unclear => &mut self.warnings,
            _ => &mut self.findings,
        };
        list.push(entry);
    }
}
