//! Changes to address space that NetBox takes in one order only, and that Terraform cannot be made to order.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::{Hazard, Notes, Review, attachments::counterpart, fields::some};
use crate::{
    base::value::IpRange,
    model::{Assignment, Attachment, Estate, Subnet, SubnetId, Vrf},
    netbox::MARK_POPULATED,
};

pub fn review(review: &Review, notes: &mut Notes) {
    early_allocations(review, notes);
    passed_ranges(review, notes);
}

/// NetBox picks within a VRF, so it cannot see an allocation that has yet to arrive there.
fn early_allocations(review: &Review, notes: &mut Notes) {
    let Review { old, new, .. } = review;
    let allocates = |attachment: &&Attachment| *attachment.address == Assignment::NextAvailable;
    let (mut kept, mut arriving) = (FxHashSet::default(), BTreeSet::new());
    for &(before, after) in review.hosts.kept.iter().filter(|(host, _)| old.settings.dc(&host.origin.dc).netbox) {
        for from in before.attachments.iter().filter(allocates) {
            let Some(to) = counterpart(review, from, after).filter(allocates) else { continue };
            kept.insert((&after.origin.path, to.network.0));
            let (left, entered) = (old.subnet_of(from), new.subnet_of(to));
            arriving.extend((left.vrf != entered.vrf).then(|| (&entered.vrf, left.window())));
        }
    }
    let mut newcomers = BTreeMap::<_, Vec<_>>::new();
    for host in new.hosts.iter().filter(|host| new.settings.dc(&host.origin.dc).netbox) {
        for attachment in host.attachments.iter().filter(allocates) {
            let subnet = new.subnet_of(attachment);
            let is_at_risk =
                |(vrf, range): &(&Vrf, IpRange)| **vrf == subnet.vrf && range.overlap(subnet.window()).is_some();
            if !kept.contains(&(&host.origin.path, attachment.network.0)) && arriving.iter().any(is_at_risk) {
                newcomers
                    .entry((&subnet.origin.dc, &subnet.origin.name))
                    .or_default()
                    .push(host.origin.name.to_string());
            }
        }
    }
    for ((dc, subnet), hosts) in newcomers {
        let message = format!("its allocations change VRF, and {} may be given one of their addresses", some(&hosts));
        let help = "Apply the change of VRF alone. Add the hosts on `\"\"` in the next change.";
        notes.dangers.push(Hazard::AllocatedEarly.at(Some(dc), format!("subnet {subnet}"), message).help(help));
    }
}

/// One of a subnet's ranges in NetBox.
#[derive(Clone, Copy)]
struct Range<'e> {
    subnet: &'e Subnet,
    id: SubnetId,
    span: IpRange,
    is_pool: bool,
}

/// The output orders a subnet's pools among themselves and before its fixed addresses, and nothing beyond that.
fn passed_ranges(review: &Review, notes: &mut Notes) {
    let Review { old, new, .. } = review;
    let now = ranges(new);
    let were_closed = old.settings.supports(MARK_POPULATED.since);
    for before in ranges(old).into_iter().filter(|it| !review.gone.contains(&it.subnet.origin.dc)) {
        let (vrf, heir) = (&before.subnet.vrf, review.subnets.successor(before.id.0).map(SubnetId));
        // The same prefix under another name or in another dc is a danger already.
        let is_told = |subnet: &Subnet| heir.is_none() && *subnet.prefix == *before.subnet.prefix;
        let rivals = overlapping(&now, vrf, before.span)
            .filter(|after| (Some(after.id), after.is_pool) != (heir, before.is_pool) && !is_told(after.subnet))
            .map(|after| (&after.subnet.origin.dc, after.describe()));

        let is_closed = were_closed && before.is_pool;
        let held = if is_closed { new.addresses.held_in(vrf, before.span) } else { &[] };
        let settlers = held.iter().filter_map(|held| {
            let (dc, ip) = (&new.origin_of(held.holder).dc, held.address.addr());
            let waits =
                heir.is_some() && new.addresses.subnet_holding(vrf, ip) == heir && *dc == before.subnet.origin.dc;
            (!waits && new.settings.dc(dc).netbox).then(|| (dc, ip.to_string()))
        });

        let (dcs, takers): (Vec<_>, Vec<_>) = rivals.chain(settlers).unzip();
        if let Some(dc) = dcs.first() {
            let message = format!("gives way to {}, which NetBox refuses while it stands", some(&takers));
            let help = "Free the space in one change and take it in the next. \
                        Or apply again after the failure, which mends all but a swap.";
            notes.dangers.push(Hazard::RangePassed.at(Some(dc), before.describe(), message).help(help));
        }
    }
}

/// Sorted by VRF, then address. None overlaps another.
fn ranges(estate: &Estate) -> Vec<Range<'_>> {
    let mut ranges = Vec::new();
    for (index, subnet) in estate.subnets.iter().enumerate() {
        if estate.settings.dc(&subnet.origin.dc).netbox {
            let pools = subnet.pools().iter().map(|pool| (pool.value, true));
            let all = pools.chain(subnet.allocate.map(|window| (window.value, false)));
            ranges.extend(all.map(|(span, is_pool)| Range { subnet, id: SubnetId(index), span, is_pool }));
        }
    }
    ranges.sort_by_key(|range| (&range.subnet.vrf, range.span));
    ranges
}

fn overlapping<'r, 'e>(ranges: &'r [Range<'e>], vrf: &Vrf, span: IpRange) -> impl Iterator<Item = &'r Range<'e>> {
    let rest = &ranges[ranges.partition_point(|it| (&it.subnet.vrf, it.span.last) < (vrf, span.first))..];
    rest[..rest.partition_point(|it| (&it.subnet.vrf, it.span.first) <= (vrf, span.last))].iter()
}

impl Range<'_> {
    fn describe(&self) -> String {
        let noun = if self.is_pool { "pool" } else { "allocate range" };
        format!("{noun} {} of {}", self.span.short(), self.subnet.origin.name)
    }
}
