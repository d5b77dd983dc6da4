use crate::{
    base::diagnostic::prelude::*,
    checks::plan::{allocation_reaches_pool::reached, subnet_full::is_full},
    model::*,
};

rule! {
    /// Intent alone fits a subnet, but with the addresses that hosts report, its allocations no longer do.
    ///
    /// A new allocation could fail, or land in the DHCP pool. See `subnet-full` and `allocation-reaches-pool` for
    /// the ways out.
    Warning in Reality "reality-crowds-allocations"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for subnet in &model.subnets {
        let overflows =
            |with_reality| is_full(model, subnet, with_reality) || reached(model, subnet, with_reality).is_some();
        if overflows(true) && !overflows(false) {
            let held = model.addresses.held_in(&subnet.vrf, subnet.window()).iter();
            let reported = held.filter(|held| matches!(held.holder, Holder::Observed(_))).map(|held| held.address.span);
            let outcome = if is_full(model, subnet, true) { "no longer fit" } else { "could reach the DHCP pool" };
            let message =
                format!("with the addresses that hosts report, the allocations in {} {outcome}", subnet.origin.name);
            found.push(RULE.at(subnet.prefix.span, message).also_each(reported, "reported here"));
        }
    }
}
