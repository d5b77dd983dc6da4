//! `managed-ips.yaml`.

use std::{collections::BTreeMap, net::IpAddr};

use super::{
    Hazard, Mark, Notes, Review,
    fields::{Fields, prose},
    subnets::vrf_change,
};
use crate::{lower::names, model::ManagedIp, netbox::ADDRESS};

pub fn review(review: &Review, notes: &mut Notes) {
    let mut both = BTreeMap::<(_, IpAddr, _), [Option<&ManagedIp>; 2]>::new();
    let is_told = |ip: &&ManagedIp| !review.gone.contains(&ip.origin.dc);
    for old in review.old.estate.managed.iter().filter(is_told) {
        both.entry((&old.origin.dc, old.address.addr(), names::managed_ip(old))).or_default()[0] = Some(old);
    }
    // Terraform follows a move only to an address that the state does not have.
    for key in Vec::from_iter(both.keys().cloned()) {
        let to = (key.0, key.1, review.plan.follow(key.0, &key.2).clone());
        if !both.contains_key(&to) {
            let sides = both.remove(&key).unwrap_or_default();
            both.insert(to, sides);
        }
    }
    for new in review.new.estate.managed.iter().filter(is_told) {
        both.entry((&new.origin.dc, new.address.addr(), names::managed_ip(new))).or_default()[1] = Some(new);
    }
    for ((dc, ip, _), sides) in both {
        let subject = format!("managed {ip}");
        let (mark, details) = match sides {
            [Some(old), Some(new)] => {
                let is_alone = review.was_in_netbox(dc) && !follows_its_subnet(review, old, new);
                if let Some(message) = vrf_change(&old.vrf, &new.vrf).filter(|_| is_alone) {
                    let help = "It is then free in the old one: check that nothing there still answers on it.";
                    notes.dangers.push(Hazard::VrfChanged.at(Some(dc), &subject, message).help(help));
                }
                (Mark::Changed, differences(old, new))
            }
            [Some(old), None] => (Mark::Removed, about(old)),
            [None, new] => (Mark::Added, new.map(about).unwrap_or_default()),
        };
        notes.change(mark, Some(dc), subject, details);
    }
}

/// If it does, the subnet's danger covers it.
fn follows_its_subnet(review: &Review, old: &ManagedIp, new: &ManagedIp) -> bool {
    let subnet = review.old.addresses.subnet_holding(&old.vrf, old.address.addr());
    subnet.and_then(|id| review.subnets.successor(id.0)).is_some_and(|at| review.new.subnets[at].vrf == new.vrf)
}

fn about(ip: &ManagedIp) -> Vec<String> {
    let vrf = ip.vrf.as_ref().filter(|_| ip.needs_vrf).map(|vrf| format!("in {vrf}"));
    let name = ip.dns_name.as_ref().map(ToString::to_string);
    [vrf, name, ip.description.as_deref().and_then(prose)].into_iter().flatten().collect()
}

fn differences(old: &ManagedIp, new: &ManagedIp) -> Vec<String> {
    let mut fields = Fields::default();
    fields.value("mask", old.address.prefix_len(), new.address.prefix_len());
    fields.optional("vrf", old.vrf.as_ref(), new.vrf.as_ref());
    fields.attribute("dns_name", (&ADDRESS, "dns_name"), old.dns_name.as_ref(), new.dns_name.as_ref());
    fields.value("status", old.status.as_str(), new.status.as_str());
    fields.attribute("role", (&ADDRESS, "role"), old.role.map(|it| it.as_str()), new.role.map(|it| it.as_str()));
    let [from, to] = [old, new].map(|ip| ip.description.as_deref().and_then(prose));
    fields.attribute("description", (&ADDRESS, "description"), from, to);
    fields.0
}
