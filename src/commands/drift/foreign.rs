//! Hosts and addresses in our sites and prefixes that are not ours. They are listed, and are no finding.

use super::{Entry, Sort, removals::Removed};
use crate::{
    commands::survey::{Survey, folded_names},
    netbox::{ADDRESS, DEVICE, Kind, api::Record},
};

pub fn of(survey: &Survey, removed: &Removed) -> Vec<Entry> {
    let is_removed =
        |kind: &Kind, record: &Record| kind.api.is_some_and(|list| removed.contains_key(&(list, record.id)));
    let entry = |kind: &Kind, record: &Record, message: String| {
        Entry::new(Sort::Foreign, format!("{} {}", kind.noun, record.title()), message).of(kind, record.id)
    };
    // Another dc may have hosts at the same site.
    let names = folded_names(&survey.view.estate.hosts);
    let devices = survey.contents.of(&DEVICE).iter().filter(|device| {
        survey.contents.is_at_our_site(device)
            && survey.is_free(&DEVICE, device)
            && !is_removed(&DEVICE, device)
            && !names.contains(&device.folded_name())
    });
    let devices = devices.map(|device| entry(&DEVICE, device, format!("at {}", device.text("/site/name"))));
    let addresses = survey.foreign_addresses().into_iter().filter(|(_, address)| !is_removed(&ADDRESS, address));
    let addresses = addresses.map(|(subnet, address)| {
        let holder = address.holder().map(|holder| format!(", on {holder}")).unwrap_or_default();
        entry(&ADDRESS, address, format!("in {}{holder}", subnet.origin.name))
    });
    devices.chain(addresses).collect()
}
