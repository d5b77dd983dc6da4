//! Routers and gateways that move away from under running hosts.

use std::net::IpAddr;

use rustc_hash::FxHashSet;

use super::{Subject, prelude::*};

pub fn review(review: &Review, notes: &mut Notes) {
    let mut moved_routers = FxHashSet::default();
    let in_effect = review.subnets.kept.iter().filter(|(old, _)| review.subnet_takes_effect(old));
    for &(old, new) in in_effect.filter(|(old, new)| overlap(old, new)) {
        let Some(from) = old.router.map(|ip| *ip) else { continue };
        let to = new.router.map(|ip| *ip);
        if to != Some(from) {
            changed(notes, new, "router", from, to);
            notes.explain(&old.origin.dc, names::gateway(old));
            moved_routers.insert((&new.origin.path, from));
        }
    }
    // `sites` is empty if the network has no host.
    for &(old, new) in review.networks.kept.iter().filter(|(old, _)| !old.sites.is_empty()) {
        let ipv6 = old.subnet6.zip(new.subnet6).map(|subnets| ("gateway6", subnets));
        for (key, (was, is)) in [("gateway", (old.subnet, new.subnet))].into_iter().chain(ipv6) {
            let (was, is) = (&review.old[was], &review.new[is]);
            let Some(from) = old.gateway_in(was).map(|ip| *ip) else { continue };
            let to = new.gateway_in(is).map(|ip| *ip);
            let is_own_change = overlap(was, is) && !moved_routers.contains(&(&is.origin.path, from));
            if to != Some(from) && is_own_change && review.hosts_take_effect(&new.origin.dc) {
                changed(notes, new, key, from, to);
            }
        }
    }
}

/// If two prefixes do not overlap, every host is renumbered, which is a danger of its own.
fn overlap(old: &Subnet, new: &Subnet) -> bool {
    old.prefix.span().overlap(new.prefix.span()).is_some()
}

fn changed(notes: &mut Notes, object: &impl Subject, key: &str, from: IpAddr, to: Option<IpAddr>) {
    let (message, help) = match to {
        Some(to) => (
            format!("{key} {}, but running hosts still send their traffic to {from}", from_to(from, to)),
            "Have the router answer on both addresses until every host is reconfigured or has renewed its lease.",
        ),
        None => (
            format!("{key} {from} is removed, so a host that is installed or renews its lease gets no default route"),
            "Keep the key, unless nothing here has to reach another subnet.",
        ),
    };
    notes.dangers.push(Hazard::RouterChanged.about(object, message).help(help));
}
