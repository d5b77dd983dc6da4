use crate::{
    base::diagnostic::prelude::*,
    checks::plan::{allocation_reaches_pool::reached, subnet_full::is_full, unprotected_address::exposed},
    model::*,
};

rule! {
    /// Intent alone fits a subnet, but with the addresses that hosts report, its allocations no longer do.
    ///
    /// A new allocation could fail, land in the DHCP pool, or take an address that something else needs. See
    /// `subnet-full`, `allocation-reaches-pool` and `unprotected-address` for the ways out.
    Warning in Reality "reality-crowds-allocations"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for subnet in &model.subnets {
        let harm = |with_reality| {
            if is_full(model, subnet, with_reality) {
                Some("no longer fit".into())
            } else if reached(model, subnet, with_reality).is_some() {
                Some("could reach the DHCP pool".into())
            } else {
                exposed(model, subnet, with_reality).first().map(|address| format!("could take {}", **address))
            }
        };
        if let Some(outcome) = harm(true)
            && harm(false).is_none()
        {
            let held = model.addresses.held_in(&subnet.vrf, subnet.window()).iter();
            let reported = held.filter(|held| matches!(held.holder, Holder::Observed(_))).map(|held| held.address.span);
            let message =
                format!("with the addresses that hosts report, the allocations in {} {outcome}", subnet.origin.name);
            found.push(RULE.at(subnet.prefix.span, message).also_each(reported, "reported here"));
        }
    }
}
