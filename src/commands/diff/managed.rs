//! `managed-ips.yaml`.

use std::collections::BTreeMap;

use super::{fields::prose, prelude::*, subnets::vrf_change};
use crate::netbox::ADDRESS;

pub fn review(review: &Review, notes: &mut Notes) {
    // An old and a new entry are the same if they have the same resource after the apply.
    let mut pairs = BTreeMap::<_, (Option<&ManagedIp>, Option<&ManagedIp>)>::new();
    for old in review.old.managed.iter().filter(|old| !review.removed_dcs.contains(&old.origin.dc)) {
        let resource = review.plan.follow(&old.origin.dc, &names::managed_ip(old)).clone();
        pairs.entry((&old.origin.dc, old.address.addr(), resource)).or_default().0 = Some(old);
    }
    for new in &review.new.managed {
        pairs.entry((&new.origin.dc, new.address.addr(), names::managed_ip(new))).or_default().1 = Some(new);
    }
    for ((dc, ip, _), pair) in pairs {
        let subject = format!("managed {ip}");
        match pair {
            (Some(old), Some(new)) => {
                if let Some(message) = vrf_change(&old.vrf, &new.vrf)
                    && review.was_in_netbox(dc)
                    && !follows_its_subnet(review, old, new)
                {
                    let help = "It is then free in the old one: check that nothing there still answers on it.";
                    notes.dangers.push(Hazard::VrfChanged.at(Some(dc), &subject, message).help(help));
                }
                notes.change(Mark::Changed, Some(dc), subject, differences(old, new));
            }
            (Some(old), None) if review.is_released(EstateObject::Address(old)) => {}
            (Some(old), None) => notes.change(Mark::Removed, Some(dc), subject, summary(old)),
            (None, Some(new)) => notes.change(Mark::Added, Some(dc), subject, summary(new)),
            (None, None) => {}
        }
    }
}

/// Whether its subnet moves to the same VRF, in which case the subnet's danger covers it.
fn follows_its_subnet(review: &Review, old: &ManagedIp, new: &ManagedIp) -> bool {
    let subnet = review.old.addresses.subnet_holding(&old.vrf, old.address.addr());
    subnet.and_then(|id| review.subnets.successor(id.0)).is_some_and(|at| review.new.subnets[at].vrf == new.vrf)
}

fn summary(ip: &ManagedIp) -> Vec<String> {
    let vrf = if ip.needs_vrf { ip.vrf.as_ref().map(|vrf| format!("in {vrf}")) } else { None };
    let name = ip.dns_name.as_ref().map(ToString::to_string);
    [vrf, name, ip.description.as_deref().and_then(prose)].into_iter().flatten().collect()
}

fn differences(old: &ManagedIp, new: &ManagedIp) -> Vec<String> {
    let mut fields = FieldDiff::default();
    fields.value("mask", old.address.prefix_len(), new.address.prefix_len());
    fields.optional("vrf", old.vrf.as_ref(), new.vrf.as_ref());
    fields.attribute("dns_name", (&ADDRESS, "dns_name"), old.dns_name.as_ref(), new.dns_name.as_ref());
    fields.value("status", old.status.as_str(), new.status.as_str());
    fields.attribute("role", (&ADDRESS, "role"), old.role.map(|it| it.as_str()), new.role.map(|it| it.as_str()));
    let [from, to] = [old, new].map(|ip| ip.description.as_deref().and_then(prose));
    fields.attribute("description", (&ADDRESS, "description"), from, to);
    fields.custom_fields("", &old.custom_fields, &new.custom_fields);
    fields.0
}
