use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// More devices ask a subnet for the next available address than it has left.
    ///
    /// NetBox would answer HTTP 409 for the last of them. What is left is the `allocate` range, or else the whole
    /// subnet, less its router, its pools, and its static and managed addresses.
    Error in Plan "subnet-full"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for subnet in model.subnets.iter().filter(|subnet| is_full(model, subnet, false)) {
        let room = model.addresses.free_in(&subnet.vrf, subnet.window(), false);
        let (name, wanted) = (&subnet.origin.name, counted(subnet.allocations.len(), "next-available address"));
        let span = subnet.allocate.map_or(subnet.prefix.span, |range| range.span);
        let mistake = RULE.at(span, format!("{name} has room for {room}, and is asked for {wanted}"));
        let surplus = subnet.allocations.iter().copied().skip(room as usize);
        found.push(mistake.also_each(surplus, "there may be none left for this"));
    }
}

pub fn is_full(model: &Model, subnet: &Subnet, with_reality: bool) -> bool {
    let wanted = subnet.allocations.len() as u128;
    let overlaps_pool =
        || subnet.allocate.is_some_and(|range| model.addresses.pools_in(&subnet.vrf, *range).next().is_some());
    subnet.intact
        && wanted > 0
        && wanted > model.addresses.free_in(&subnet.vrf, subnet.window(), with_reality)
        && !overlaps_pool()
}
