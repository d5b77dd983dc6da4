use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// One address is given twice, in any dc.
    ///
    /// NetBox refuses the second in the middle of an apply, whatever its mask. Routers, devices and managed addresses
    /// all count. One device may name its subnet's router, which makes it the gateway. Different VRFs may repeat an
    /// address, though not on one device. Hosts may share one of an interface's `addresses` if `reality.anycast_interfaces`
    /// names that interface.
    ///
    /// An address that floats between hosts belongs to none of them. A gateway's is its subnet's `router`, with a
    /// `router_role` such as `vrrp`. Any other goes in `managed-ips.yaml`, with `role: vip`.
    ///
    /// Bad:
    ///
    /// ```yaml
    /// # devices/web1.yaml
    /// role: server
    /// model_hint: r640
    /// networks: {mgmt: 198.18.15.14}
    /// ```
    ///
    /// Good:
    ///
    /// ```yaml
    /// # devices/web1.yaml
    /// role: server
    /// model_hint: r640
    /// networks: {mgmt: 198.18.15.20}
    /// ```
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
        let diagnostic = match last.holder {
            Holder::Static(id) => diagnostic.of_host(model[id].origin.span),
            _ => diagnostic,
        };
        found.push(diagnostic.help(advice(model, copies)));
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

/// Several hosts may hold an address on purpose, as two firewalls do their VIP.
fn advice(model: &Model, copies: &[Holding]) -> String {
    const FREE: &str = "`infragen ips --next 1` offers a free address";
    let (vrf, ip) = (&copies[0].vrf, copies[0].address.addr());
    let Some(subnet) = model.addresses.subnet_holding(vrf, ip).map(|id| &model[id]) else { return FREE.into() };
    let is_router = subnet.router.is_some_and(|router| *router == ip);
    let hosts: Vec<_> = (copies.iter())
        .filter_map(|held| if let Holder::Static(id) = held.holder { Some(&model[id]) } else { None })
        .collect();
    if hosts.len() + usize::from(is_router && subnet.gateway_host.is_some()) < 2 {
        return FREE.into();
    }
    if is_router {
        let role = format!("give {} `router_role: vrrp`, or `carp` or `hsrp`", subnet.origin.name);
        return format!("if it floats between these hosts, take it off them and {role}; if not, {FREE}");
    }
    let is_like_a_gateway = [subnet.prefix.hosts().first, subnet.prefix.hosts().last].contains(&ip)
        || subnet.networks.iter().any(|&id| model[id].gateway_in(subnet).is_some_and(|gateway| *gateway == ip));
    let has_others = |host: &&Host| host.attachments.len() > 1 || !host.further.is_empty();
    if is_like_a_gateway || hosts.iter().all(has_others) {
        format!("{FREE}; a VIP goes in managed-ips.yaml instead, or is the subnet's `router`, with a `router_role`")
    } else {
        FREE.into()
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
