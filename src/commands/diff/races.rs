//! Changes to address space that NetBox takes in one order only, and that Terraform cannot be made to order.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::{
    attachments::{KeptAttachment, all_kept, is_allocation},
    prelude::*,
};
use crate::{hcl::TfAddress, netbox::MARK_POPULATED};

pub fn review(review: &Review, notes: &mut Notes) {
    early_allocations(review, notes);
    passed_ranges(review, notes);
}

/// NetBox picks a free address within a VRF, so it may pick that of an allocation which has yet to move into the VRF.
fn early_allocations(review: &Review, notes: &mut Notes) {
    let Review { old, new, .. } = review;
    let (mut existing, mut arriving) = (FxHashSet::default(), BTreeSet::new());
    for KeptAttachment { new_host, from, to, .. } in all_kept(review) {
        if is_allocation(from) && is_allocation(to) && review.was_in_netbox(&new_host.origin.dc) {
            existing.insert((&new_host.origin.path, to.network));
            if old.subnet_of(from).vrf != new.subnet_of(to).vrf {
                arriving.insert((&new.subnet_of(to).vrf, old.subnet_of(from).window()));
            }
        }
    }
    let mut newcomers = BTreeMap::<_, Vec<_>>::new();
    for host in new.hosts.iter().filter(|host| review.is_in_netbox(&host.origin.dc)) {
        for attachment in host.attachments.iter().filter(|it| is_allocation(it)) {
            let subnet = new.subnet_of(attachment);
            let is_at_risk =
                arriving.iter().any(|(vrf, range)| **vrf == subnet.vrf && range.overlap(subnet.window()).is_some());
            if is_at_risk && !existing.contains(&(&host.origin.path, attachment.network)) {
                newcomers.entry((&subnet.origin.dc, &subnet.origin.name)).or_default().push(&host.origin.name);
            }
        }
    }
    for ((dc, subnet), hosts) in newcomers {
        let message = format!("its allocations change VRF, and {} may be given one of their addresses", some(&hosts));
        let help = "Apply the change of VRF alone. Add the hosts on `\"\"` in the next change.";
        notes.dangers.push(Hazard::AllocatedEarly.at(Some(dc), format!("subnet {subnet}"), message).help(help));
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Pool,
    Allocate,
    SetAside,
}

/// A subnet's pool, its `allocate` or one of its `ranges`, each of which is an IP range in NetBox.
struct SubnetRange<'e> {
    subnet: &'e Subnet,
    id: SubnetId,
    span: IpRange,
    purpose: Purpose,
    address: TfAddress,
}

/// Finds the old ranges whose space something else takes, in an order that the output leaves open.
fn passed_ranges(review: &Review, notes: &mut Notes) {
    let Review { old, new, .. } = review;
    let new_ranges = ranges(new);
    for range in ranges(old).into_iter().filter(|range| !review.is_in_removed_dc(range.subnet)) {
        let (vrf, successor) = (&range.subnet.vrf, review.subnets.successor(range.id.0).map(SubnetId));
        let mut takers = Vec::new();
        for other in overlapping(&new_ranges, vrf, range.span) {
            let is_in_order = Some(other.id) == successor && goes_first(review, &range, other);
            // The same prefix under another name or in another dc is a danger already.
            let is_lookalike = successor.is_none() && *other.subnet.prefix == *range.subnet.prefix;
            if !is_in_order && !is_lookalike {
                takers.push((&other.subnet.origin.dc, other.describe()));
            }
        }
        // NetBox refuses an address inside a pool that is marked as populated.
        if range.purpose == Purpose::Pool && old.settings.supports(MARK_POPULATED.since) {
            for holding in new.addresses.held_in(vrf, range.span) {
                let (dc, ip) = (&new.origin_of(holding.holder).dc, holding.address.addr());
                let is_in_same_subnet = successor.is_some() && new.addresses.subnet_holding(vrf, ip) == successor;
                // An IPv6 subnet's addresses stop waiting when its scope goes.
                let is_ordered = successor.is_some_and(|id| new[id].prefix.is_ipv4() || new[id].dhcp.is_some());
                let waits_for_pool = is_in_same_subnet && is_ordered && *dc == range.subnet.origin.dc;
                if !waits_for_pool && review.is_in_netbox(dc) {
                    takers.push((dc, ip.to_string()));
                }
            }
        }
        let (dcs, takers): (Vec<_>, Vec<_>) = takers.into_iter().unzip();
        if let Some(dc) = dcs.first() {
            let message = format!("gives way to {}, which NetBox refuses while it stands", some(&takers));
            let mut help = "Free the space in one change and take it in the next.".to_owned();
            // One of `ranges` waits for its subnet's pools, so a pool that fails on it fails every time.
            if range.purpose != Purpose::SetAside {
                help += " Or apply again after the failure, which mends all but a swap.";
            }
            notes.dangers.push(Hazard::RangePassed.at(Some(dc), range.describe(), message).help(help));
        }
    }
}

/// Whether the output has an old range make way before a new one of the same subnet is written.
fn goes_first(review: &Review, old: &SubnetRange, new: &SubnetRange) -> bool {
    let is_destroyed = || review.plan.destroys(&(old.subnet.origin.dc.clone(), old.address.clone()));
    match (old.purpose, new.purpose) {
        // Two that are resized in place are in no order.
        (Purpose::SetAside, Purpose::SetAside) => old.span.first == new.span.first || is_destroyed(),
        // It waits for the pools and the `allocate` range that its subnet still has.
        (_, Purpose::SetAside) => !is_destroyed(),
        (from, to) => from == to,
    }
}

/// Sorted by VRF, then address. None overlaps another.
fn ranges(estate: &Estate) -> Vec<SubnetRange<'_>> {
    let mut ranges = Vec::new();
    for (index, subnet) in estate.subnets.iter().enumerate() {
        if estate.settings.dc(&subnet.origin.dc).netbox {
            let mut add = |span, purpose, address| {
                ranges.push(SubnetRange { subnet, id: SubnetId(index), span, purpose, address });
            };
            for (pool, address) in subnet.pools().iter().zip(names::pools(subnet)) {
                add(pool.value, Purpose::Pool, address);
            }
            if let Some(window) = subnet.allocate {
                add(window.value, Purpose::Allocate, names::allocate_range(subnet));
            }
            for SetAside { range, .. } in estate.ranges(subnet) {
                add(range.value, Purpose::SetAside, names::range(subnet, names::set_aside_label(subnet, range.value)));
            }
        }
    }
    ranges.sort_by_key(|range| (&range.subnet.vrf, range.span));
    ranges
}

fn overlapping<'r, 'e>(ranges: &'r [SubnetRange<'e>], vrf: &Vrf, span: IpRange) -> &'r [SubnetRange<'e>] {
    let rest = &ranges[ranges.partition_point(|it| (&it.subnet.vrf, it.span.last) < (vrf, span.first))..];
    &rest[..rest.partition_point(|it| (&it.subnet.vrf, it.span.first) <= (vrf, span.last))]
}

impl SubnetRange<'_> {
    fn describe(&self) -> String {
        let noun = match self.purpose {
            Purpose::Pool => "pool",
            Purpose::Allocate => "allocate range",
            Purpose::SetAside => "range",
        };
        format!("{noun} {} of {}", self.span.short(), self.subnet.origin.name)
    }
}
