use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A subnet that is in use lies inside another that is in use, in any dc.
    ///
    /// A subnet is in use if it has a router, DHCP or a network. The outer one's hosts take the inner one's addresses
    /// for their own link's, and its pool may lease them. Usually a mask is mistyped. A subnet that only groups others
    /// has `status: container`, and subnets of different VRFs do not meet.
    Warning in Plan "nested-subnet"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let is_live = |subnet: &&Subnet| subnet.is_in_use();
    for outer in model.subnets.iter().filter(is_live) {
        let mut alike = Vec::new();
        for inner in model.addresses.children(outer).map(|id| &model[id]).filter(is_live) {
            // These are `nested-dhcp` and `cannot-allocate`.
            let is_drawn_from = !outer.allocations.is_empty() && inner.prefix.span().overlap(outer.window()).is_some();
            if outer.dhcp.is_some() && inner.dhcp.is_some() || is_drawn_from {
                continue;
            }
            let Origin { dc, name, .. } = &outer.origin;
            let message = format!("{} lies inside {name} of {dc}, and both are in use", inner.prefix.value);
            let covered = outer.pools().iter().filter(|pool| pool.overlap(inner.prefix.span()).is_some());
            alike.push(
                RULE.at(inner.prefix.span, message)
                    .also(outer.prefix.span, "the outer subnet")
                    .also_each(covered.map(|pool| pool.span), "its pool leases addresses of the inner one")
                    .help("check both masks; if they are separate networks, give one a `vrf`"),
            );
        }
        fold(alike, found);
    }
}
