use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// Two ranges share an address: any two of the DHCP pools, the `allocate` ranges and the other `ranges`.
    ///
    /// NetBox refuses overlapping ranges in one VRF, and Kea refuses its whole configuration for overlapping pools.
    Error in Plan "overlapping-ranges"
}

struct Range<'m> {
    subnet: &'m Subnet,
    addresses: Spanned<IpRange>,
    is_pool: bool,
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let mut ranges = Vec::new();
    for subnet in &model.subnets {
        ranges.extend(subnet.pools().iter().map(|&addresses| Range { subnet, addresses, is_pool: true }));
        ranges.extend(model.ranges(subnet).iter().map(|it| Range { subnet, addresses: it.range, is_pool: false }));
        ranges.extend(subnet.allocate.map(|addresses| Range { subnet, addresses, is_pool: false }));
    }
    ranges.sort_by_key(|range| (&range.subnet.vrf, range.addresses.value));
    let mut highest: Option<&Range> = None;
    for range in &ranges {
        let earlier = highest.filter(|earlier| earlier.subnet.vrf == range.subnet.vrf);
        if let Some(earlier) = earlier.filter(|earlier| earlier.addresses.last >= range.addresses.first) {
            // Pools of two subnets are `nested-dhcp`.
            if std::ptr::eq(earlier.subnet, range.subnet) || !(earlier.is_pool && range.is_pool) {
                let message = format!("{} overlaps {}", *range.addresses, *earlier.addresses);
                found.push(RULE.at(range.addresses.span, message).also(earlier.addresses.span, "the other range"));
            }
        }
        highest = earlier.filter(|earlier| earlier.addresses.last >= range.addresses.last).or(Some(range));
    }
    check_across_vrfs(&ranges, found);
}

/// The provider creates every range in the global table, and only then moves it to its VRF.
fn check_across_vrfs(sorted: &[Range], found: &mut Vec<Diagnostic>) {
    let (global, in_vrfs) = sorted.split_at(sorted.partition_point(|range| range.subnet.vrf.is_none()));
    for range in in_vrfs {
        let next = global.get(global.partition_point(|other| other.addresses.last < range.addresses.first));
        if let Some(other) = next.filter(|other| other.addresses.overlap(*range.addresses).is_some()) {
            let message = format!("{} overlaps {}, which is in no VRF", *range.addresses, *other.addresses);
            let help = "the provider creates a range outside its VRF first; put the other subnet in a VRF too";
            found.push(RULE.at(range.addresses.span, message).also(other.addresses.span, "the other range").help(help));
        }
    }
}
