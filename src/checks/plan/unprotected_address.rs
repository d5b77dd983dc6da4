use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A next-available address could be one that something else needs, and nothing makes NetBox skip it.
    ///
    /// Allocations wait for the fixed addresses of their own dc. They cannot wait for another dc's, and NetBox never
    /// hears of a `gateway` that is not a router or a managed address. Move the address out of their way, or give
    /// the subnet an `allocate` range that leaves it out.
    Error in Plan "unprotected-address"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for subnet in model.subnets.iter().filter(|subnet| subnet.intact) {
        let Some(likely_allocated) = model.addresses.likely_allocated(subnet) else { continue };
        let held = model.addresses.held_in(&subnet.vrf, likely_allocated);
        let foreign = held.iter().filter(|held| {
            !matches!(held.holder, Holder::Observed(_)) && model.origin_of(held.holder).dc != subnet.origin.dc
        });
        let gateways = subnet.networks.iter().filter_map(|&network| model[network].gateway);
        let gateways = gateways.filter(|gateway| {
            likely_allocated.contains(**gateway) && held.iter().all(|held| held.address.addr() != **gateway)
        });
        let mistake = |address: Spanned<std::net::IpAddr>| {
            RULE.at(address.span, format!("{} could be allocated to a device of {}", *address, subnet.origin.dc))
                .also(subnet.allocations[0], format!("allocations are drawn from {likely_allocated}"))
                .help(format!("give {} an `allocate` range that leaves it out", subnet.origin.name))
        };
        fold(
            foreign.map(|held| held.address.span.holding(held.address.addr())).chain(gateways).map(mistake).collect(),
            found,
        );
    }
}
