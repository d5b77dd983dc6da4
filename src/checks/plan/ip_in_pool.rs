use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A device's or a managed address lies in a DHCP pool.
    ///
    /// Kea would lease it to another machine. Move the address, or shrink the pool.
    ///
    /// Bad:
    ///
    /// ```yaml
    /// # devices/web1.yaml
    /// role: server
    /// model_hint: r640
    /// networks: {mgmt: 205}
    /// ```
    ///
    /// Good:
    ///
    /// ```yaml
    /// # devices/web1.yaml
    /// role: server
    /// model_hint: r640
    /// networks: {mgmt: 20}
    /// ```
    Error in Plan "ip-in-pool"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for subnet in &model.subnets {
        for pool in subnet.pools() {
            let inside = model.addresses.held_in(&subnet.vrf, **pool).iter();
            // The subnet's own router is `pool-covers-router`.
            let inside = inside.filter(|held| subnet.router.is_none_or(|router| router.span != held.address.span));
            let mistake = |held: &Holding| {
                let message = format!("{} is in the DHCP pool of {}", held.address.addr(), subnet.origin.name);
                RULE.at(held.address.span, message).also(pool.span, format!("the pool is {}", **pool))
            };
            fold(inside.map(mistake).collect(), found);
        }
    }
}
