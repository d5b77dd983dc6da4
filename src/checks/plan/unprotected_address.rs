use std::net::IpAddr;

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
    for subnet in &model.subnets {
        let Some(drawn_from) = model.addresses.likely_allocated(subnet) else { continue };
        let mistake = |address: Spanned<IpAddr>| {
            RULE.at(address.span, format!("{} could be allocated to a device of {}", *address, subnet.origin.dc))
                .also(subnet.allocations[0], format!("allocations are drawn from {drawn_from}"))
                .help(format!("give {} an `allocate` range that leaves it out", subnet.origin.name))
        };
        fold(exposed(model, subnet, false).into_iter().map(mistake).collect(), found);
    }
}

/// The addresses that allocations could take, with or without being pushed up by those that hosts report.
pub fn exposed(model: &Model, subnet: &Subnet, with_reality: bool) -> Vec<Spanned<IpAddr>> {
    let drawn_from = if subnet.intact { model.addresses.drawn_from(subnet, with_reality) } else { None };
    let Some(drawn_from) = drawn_from else { return Vec::new() };
    let held = model.addresses.held_in(&subnet.vrf, drawn_from);
    let foreign = held.iter().filter(|held| {
        !matches!(held.holder, Holder::Observed(_)) && model.origin_of(held.holder).dc != subnet.origin.dc
    });
    let gateways = subnet.networks.iter().filter_map(|&network| model[network].gateway_in(subnet));
    let gateways = gateways
        .filter(|gateway| drawn_from.contains(**gateway) && held.iter().all(|held| held.address.addr() != **gateway));
    foreign.map(|held| held.address.span.holding(held.address.addr())).chain(gateways).collect()
}
