use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// One address is given twice, in any dc.
    ///
    /// NetBox refuses the second in the middle of an apply, whatever its mask. Routers, devices and managed addresses
    /// all count. One device may name its subnet's router, which makes it the gateway. Different VRFs may repeat an
    /// address, though not on one device. Hosts may share one of an interface's `addresses` if `reality.anycast_interfaces`
    /// names that interface.
    Error in Plan "duplicate-ip"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for copies in model.addresses.holdings().chunk_by(Holding::is_same_address) {
        let [others @ .., last] = copies else { continue };
        if others.is_empty() || matches!(last.holder, Holder::Observed(_)) || is_shared(model, copies) {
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
    for host in model.hosts.iter().filter(|host| host.attachments.len() + host.further.len() > 1) {
        let joined = host.attachments.iter();
        let joined =
            joined.filter_map(|own| Some((own.address.fixed()?.addr(), (&model.subnet_of(own).vrf, own.address.span))));
        for twins in repeats(joined.chain(host.further.iter().map(|own| (own.address.addr(), (&own.vrf, own.span))))) {
            if twins.iter().any(|(vrf, _)| *vrf != twins[0].0) {
                let message = format!("{} has the same address in more than one VRF", host.origin.name);
                found.push(RULE.repeated(twins.iter().map(|(_, span)| *span), message));
            }
        }
    }
}

/// Whether each copy is another host's, on an anycast interface.
fn is_shared(model: &Model, copies: &[Holding]) -> bool {
    let is_anycast = |held: &Holding| match held.holder {
        Holder::Static(id) => model[id].further.iter().any(|own| own.anycast && own.span == held.address.span),
        _ => false,
    };
    copies.iter().all(is_anycast) && copies.windows(2).all(|pair| pair[0].holder != pair[1].holder)
}

fn times(count: usize) -> String {
    if count == 2 { "twice".into() } else { format!("{count} times") }
}
