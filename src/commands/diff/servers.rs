//! Addresses that are given up while hosts are still sent to them.

use std::{collections::BTreeMap, net::IpAddr};

use rustc_hash::FxHashMap;

use super::{
    attachments::{is_allocation, resource},
    prelude::*,
};

pub fn review(review: &Review, notes: &mut Notes) {
    let freed = freed_allocations(review);
    let mut stale_mentions = BTreeMap::<_, Vec<_>>::new();
    for mention in review.new.mentions() {
        if let Some(holder) = given_up_by(review, &freed, &mention) {
            stale_mentions.entry((&mention.origin.dc, mention.ip, holder)).or_default().push(mention.place());
        }
    }
    for ((dc, ip, holder), places) in stale_mentions {
        let message = format!("is given up by {holder}, but is still the {}", some(&places));
        let help = "Change what names it first. If the server stays, keep its address in `managed-ips.yaml`.";
        notes.dangers.push(Hazard::ServerRemoved.at(Some(dc), ip, message).help(help));
    }
}

/// The name of the host that had each address.
type Freed<'e> = FxHashMap<(&'e Vrf, IpAddr), &'e Name>;

/// The allocations that the apply destroys, as far as their hosts have reported them.
fn freed_allocations<'e>(review: &Review<'e>) -> Freed<'e> {
    let (old, mut freed) = (review.old.estate, Freed::default());
    for (host, report) in old.reported_hosts() {
        for attachment in host.attachments.iter().filter(|it| is_allocation(it)) {
            if review.plan.destroys(&resource(old, host, attachment)) {
                let (vrf, likely) = (&old.subnet_of(attachment).vrf, old.reported_allocations(attachment, report));
                freed.extend(likely.first().map(|(_, ip)| ((vrf, ip.addr()), &host.origin.name)));
            }
        }
    }
    freed
}

/// Who had the address, if nothing has it now.
fn given_up_by(review: &Review, freed: &Freed, mention: &Mention) -> Option<String> {
    let (Review { old, new, .. }, ip) = (review, mention.ip);
    let [before, after] = [old, new]
        .map(|side| mention.vrfs.iter().find_map(|vrf| Some(side.addresses.held_in(vrf, ip.into()).first()?.holder)));
    match (before, after) {
        // A gateway that stays behind when the router moves is `router-changed`.
        (Some(Holder::Gateway(_)), None) if mention.key == "gateway" => None,
        (Some(holder), None) => Some(old.describe(holder)),
        // A host goes on reporting its old address until it is reconfigured.
        (Some(Holder::Static(was)), Some(Holder::Observed(is))) => {
            (review.hosts.successor(was.0) == Some(is.0)).then(|| old[was].origin.name.to_string())
        }
        (None, None) => mention.vrfs.iter().find_map(|&vrf| freed.get(&(vrf, ip))).map(ToString::to_string),
        (_, Some(_)) => None,
    }
}
