use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// One address is given twice, in any dc.
    ///
    /// NetBox refuses the second in the middle of an apply, whatever its mask. Routers, devices and managed addresses
    /// all count. One device may name its subnet's router, which makes it the gateway. Different VRFs may repeat an
    /// address, though not on one device.
    Error in Plan "duplicate-ip"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for copies in model.addresses.holdings().chunk_by(Holding::is_same_address) {
        let [others @ .., last] = copies else { continue };
        if others.is_empty() || matches!(last.holder, Holder::Observed(_)) {
            continue;
        }
        let diagnostic =
            RULE.at(last.address.span, format!("{} is given {}", last.address.addr(), times(copies.len())));
        let holds = |held: &Holding| format!("already held by {}", model.describe(held.holder));
        let diagnostic =
            others.iter().fold(diagnostic, |diagnostic, held| diagnostic.also(held.address.span, holds(held)));
        found.push(diagnostic.help("`infragen ips --next 1` offers a free address"));
    }
    // A static address's label is its host and its address, with no VRF.
    for host in model.hosts.iter().filter(|host| host.attachments.len() > 1) {
        for twins in repeats(host.attachments.iter().filter_map(|own| Some((own.address.fixed()?.addr(), own)))) {
            if twins.iter().any(|own| model.subnet_of(own).vrf != model.subnet_of(twins[0]).vrf) {
                let message = format!("{} has the same address in more than one VRF", host.origin.name);
                found.push(RULE.repeated(twins.iter().map(|own| own.address.span), message));
            }
        }
    }
}

fn times(count: usize) -> String {
    if count == 2 { "twice".into() } else { format!("{count} times") }
}
