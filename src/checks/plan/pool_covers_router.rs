use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A DHCP pool holds its subnet's router.
    ///
    /// Kea takes this without complaint, and sooner or later leases the gateway's address to a client.
    Error in Plan "pool-covers-router"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for (subnet, router) in model.subnets.iter().filter_map(|subnet| Some((subnet, subnet.router?))) {
        if let Some(pool) = subnet.pools().iter().find(|pool| pool.contains(*router)) {
            let message = format!("the pool {} holds the router, {}", **pool, *router);
            found.push(RULE.at(pool.span, message).also(router.span, "the router"));
        }
    }
}
