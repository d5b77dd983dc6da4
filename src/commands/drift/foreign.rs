//! Hosts and addresses in our sites and prefixes that are not ours. They are listed, and are no finding.

use std::collections::BTreeSet;

use super::{Entry, Sort, removals::Removed};
use crate::{
    netbox::{ADDRESS, Kind, api::Record},
    survey::{HOST_KINDS, Survey},
};

/// `names` are those of all the estate's hosts, by kind: another dc may have hosts at the same site.
pub fn of(survey: &Survey, removed: &Removed, names: &[BTreeSet<String>]) -> Vec<Entry> {
    let is_removed =
        |kind: &Kind, record: &Record| kind.api.is_some_and(|list| removed.contains_key(&(list, record.id)));
    let entry = |kind: &Kind, record: &Record, message: String| {
        Entry::new(Sort::Foreign, format!("{} {}", kind.noun, record.title()), message).of(kind, record.id)
    };
    let mut hosts = Vec::new();
    for (kind, names) in HOST_KINDS.into_iter().zip(names) {
        let others = survey.contents.of(kind.host).iter().filter(|host| {
            survey.contents.is_at_our_site(host)
                && survey.is_free(kind.host, host)
                && !is_removed(kind.host, host)
                && !names.contains(&host.folded_name())
        });
        hosts.extend(others.map(|host| entry(kind.host, host, format!("at {}", host.text("/site/name")))));
    }
    let addresses = survey.foreign_addresses().into_iter().filter(|(_, address)| !is_removed(&ADDRESS, address));
    let addresses = addresses.map(|(subnet, address)| {
        let holder = address.holder().map(|holder| format!(", on {holder}")).unwrap_or_default();
        entry(&ADDRESS, address, format!("in {}{holder}", subnet.origin.name))
    });
    hosts.into_iter().chain(addresses).collect()
}
