//! Hosts and addresses in our sites and prefixes that are not ours. They are listed, and are no finding.

use super::{DriftCode, DriftEntry, Removals};
use crate::survey::{HostNames, ownership, prelude::*};

pub fn entries(survey: &Survey, removals: &Removals, host_names: &HostNames) -> Vec<DriftEntry> {
    let mut entries = Vec::new();
    let mut add = |kind: &Kind, record: &Record, message: String| {
        if !removals.contains(kind, record.id) {
            let subject = format!("{} {}", kind.noun, record.title());
            entries.push(DriftEntry::new(DriftCode::Foreign, subject, message).in_netbox(kind, record.id));
        }
    };
    for kind in HOST_KINDS {
        for host in survey.records(kind.host).iter().filter(|host| survey.contents.is_at_our_site(host)) {
            if survey.matches.is_unclaimed(kind.host, host.id) && !host_names.contains(kind, host) {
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
