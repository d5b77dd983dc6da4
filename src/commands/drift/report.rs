//! What `drift` found. Its fields are the JSON format.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::{hcl::TfAddress, netbox::Kind, survey::compare::Difference};

#[derive(Debug, Default, Serialize)]
pub struct DriftReport {
    /// What a plan would change, and what its apply would fail on or lose.
    pub findings: Vec<DriftEntry>,
    /// What is amiss, though no plan would show it.
    pub warnings: Vec<DriftEntry>,
    /// Hosts and addresses in our sites and prefixes that are not ours.
    pub foreign: Vec<DriftEntry>,
    /// How many resources were looked for.
    pub compared: usize,
    #[serde(skip)]
    pub notes: BTreeSet<String>,
}

/// The worst first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum DriftCode {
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
    #[default]
    Changed,
    Missing,
    /// Several objects fit one resource. From here on, none is a finding.
    Unclear,
    /// Someone has emptied a field, and the provider does not notice.
    Unseen,
    InPool,
    ProviderUntested,
    Foreign,
}

impl DriftCode {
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

impl Serialize for DriftCode {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.word())
    }
}

#[derive(Debug, Default, Serialize)]
pub struct DriftEntry {
    pub code: DriftCode,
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
    /// The command that writes NetBox's value in the estate.
    pub command: Option<String>,
    #[serde(skip)]
    pub(super) object_type: &'static str,
    /// The values that an apply may have given the field, the likeliest first.
    #[serde(skip)]
    pub(super) applied: Vec<serde_json::Value>,
}

impl DriftEntry {
    pub(super) fn new(code: DriftCode, subject: impl Into<String>, message: impl Into<String>) -> Self {
        Self { code, subject: subject.into(), message: message.into(), ..Self::default() }
    }

    pub(super) fn in_terraform(self, resource: Option<&TfAddress>) -> Self {
        Self { resource: resource.map(ToString::to_string), ..self }
    }

    pub(super) fn in_netbox(self, kind: &Kind, id: u64) -> Self {
        Self { list: kind.api, id: Some(id), object_type: kind.object_type, ..self }
    }
}

impl DriftReport {
    pub(super) fn extend(&mut self, entries: impl IntoIterator<Item = DriftEntry>) {
        for entry in entries {
            match entry.code {
                DriftCode::Foreign => self.foreign.push(entry),
                code if code >= DriftCode::Unclear => self.warnings.push(entry),
                _ => self.findings.push(entry),
            }
        }
    }
}
