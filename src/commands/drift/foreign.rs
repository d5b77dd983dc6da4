//! Hosts and addresses in our sites and prefixes that are not ours. They are listed, and are no finding.

use super::{DriftCode, DriftEntry, Removals};
use crate::{
    model::Estate,
    survey::{HostNames, ownership, prelude::*, released::ReleasedObjects, renames::Renames},
};

/// What no resource matches, and yet is neither foreign nor removed.
pub struct Accounted {
    /// Of every dc, since another may have hosts at the same site.
    named: HostNames,
    /// The hosts that have been released, or that someone has renamed.
    passed_over: HostNames,
    released: ReleasedObjects,
}

impl Accounted {
    pub fn of(estate: &Estate, renames: &[Renames]) -> Self {
        let mut passed_over = HostNames::default();
        for kind in HOST_KINDS {
            for entry in estate.released.iter().filter(|entry| entry.kind.eq_ignore_ascii_case(kind.host.noun)) {
                passed_over.insert(kind, &entry.known_as);
            }
            for (_, host) in renames.iter().flatten().filter(|(at, _)| kind.host.is(at)) {
                passed_over.insert(kind, host.text("/name"));
            }
        }
        Self { named: HostNames::of(&estate.hosts), passed_over, released: ReleasedObjects::of(&estate.released) }
    }

    pub fn has_host(&self, kind: &HostKind, host: &Record) -> bool {
        let is_named = !host.text("/name").is_empty() && self.named.contains(kind, host);
        is_named || self.passed_over.contains(kind, host) || self.has(kind.host, host)
    }

    pub fn has(&self, kind: &Kind, record: &Record) -> bool {
        self.released.covers(kind, record) || self.passed_over.hold(record)
    }
}

pub fn entries(survey: &Survey, removals: &Removals, accounted: &Accounted) -> Vec<DriftEntry> {
    let mut entries = Vec::new();
    let mut add = |kind: &Kind, record: &Record, message: String| {
        if !removals.contains(kind, record.id) && !accounted.has(kind, record) {
            let subject = format!("{} {}", kind.noun, record.title());
            entries.push(DriftEntry::new(DriftCode::Foreign, subject, message).in_netbox(kind, record.id));
        }
    };
    for kind in HOST_KINDS {
        for host in survey.records(kind.host).iter().filter(|host| survey.contents.is_at_our_site(host)) {
            if survey.matches.is_unclaimed(kind.host, host.id) && !accounted.has_host(kind, host) {
                add(kind.host, host, format!("at {}", host.text("/site/name")));
            }
        }
    }
    for (subnet, address) in ownership::foreign_addresses(survey) {
        let holder = address.holder().map(|holder| format!(", on {holder}")).unwrap_or_default();
        add(&ADDRESS, address, format!("in {}{holder}", subnet.origin.name));
    }
    entries
}
