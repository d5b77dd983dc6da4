//! The dangers and changes that have been found so far, and what they account for.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{ObjectChange, prelude::*};
use crate::{hcl::TfAddress, plan::ResourceId};

/// An object that a change or a danger can be about.
pub trait Subject: HasOrigin {
    /// What is printed before its name.
    const PREFIX: &str = "";

    fn subject(&self) -> String {
        format!("{}{}", Self::PREFIX, self.origin().name)
    }
}

impl Subject for Host {}
impl Subject for Subnet {
    const PREFIX: &str = "subnet ";
}
impl Subject for Network {
    const PREFIX: &str = "network ";
}
impl Subject for Class {
    const PREFIX: &str = "class ";
}
impl Subject for ConfigContext {
    const PREFIX: &str = "context ";
}
impl Subject for VrfDetails {
    const PREFIX: &str = "VRF file ";
}
impl Subject for LoneVlan {
    const PREFIX: &str = "VLAN ";
}

impl Hazard {
    pub(super) fn about(self, object: &impl Subject, message: impl Into<String>) -> Danger {
        self.at(Some(&object.origin().dc), object.subject(), message)
    }
}

#[derive(Default)]
pub struct Notes {
    pub dangers: Vec<Danger>,
    pub changes: Vec<ObjectChange>,
    /// The units whose destroyed resources need no further danger.
    pub explained_units: FxHashSet<DcId>,
    /// The same for all that was made from these input files of the old estate.
    pub explained_files: FxHashSet<Arc<str>>,
    /// The same for single resources.
    pub explained_resources: FxHashSet<ResourceId>,
    /// The files of a removed and an added host that a danger already says are one machine.
    pub handovers: FxHashSet<(Arc<str>, Arc<str>)>,
    /// The new files of the hosts in which `""` was replaced by an address without `infragen pin`.
    pub pinned_by_hand: FxHashSet<Arc<str>>,
}

impl Notes {
    /// `Mark::Changed` with no details is dropped, so callers need not check that anything differs.
    pub fn change(&mut self, mark: Mark, dc: Option<&DcId>, subject: impl ToString, details: Vec<String>) {
        if mark != Mark::Changed || !details.is_empty() {
            let (unit, subject) = (dc.map(DcId::to_string), subject.to_string());
            self.changes.push(ObjectChange { unit, mark, subject, details });
        }
    }

    pub fn object(&mut self, mark: Mark, object: &impl Subject, details: Vec<String>) {
        self.change(mark, Some(&object.origin().dc), object.subject(), details);
    }

    pub fn explain_file(&mut self, origin: &Origin) {
        self.explained_files.insert(origin.path.clone());
    }

    pub fn explain(&mut self, dc: &DcId, address: TfAddress) {
        self.explained_resources.insert((dc.clone(), address));
    }

    pub fn is_handover(&self, old: &Origin, new: &Origin) -> bool {
        self.handovers.contains(&(old.path.clone(), new.path.clone()))
    }
}
