use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A static address, a router or a DHCP pool lies on an address that NetBox has allocated to a host.
    ///
    /// `netbox-ips.yaml` records the allocation. NetBox would refuse a second copy, and Kea would lease the address to
    /// another machine. Take another address or keep the pool clear of it. If the file is stale, run `infragen pull`.
    Error in Plan "ip-on-allocation"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let mut in_pools = std::collections::BTreeMap::<_, Vec<_>>::new();
    for pulled in model.pulled.all() {
        let PulledHolder::Allocation(host, _) = pulled.holder else { continue };
        let (ip, host) = (*pulled.ip, &model[host].origin.name);
        let held = model.addresses.held_in(&pulled.vrf, ip.into()).iter();
        for held in held.filter(|held| !matches!(held.holder, Holder::Observed(_))) {
            let diagnostic = RULE.at(held.address.span, format!("NetBox has allocated {ip} to {host}"));
            let help = "`infragen ips --next 1` offers a free address";
            found.push(diagnostic.also(pulled.ip.span, "as last pulled").help(help));
        }
        if let Some(pool) = model.addresses.pool_holding(&pulled.vrf, ip) {
            in_pools.entry(pool.range.span).or_default().push((pulled.ip, host));
        }
    }
    for (pool, covered) in in_pools {
        let ((ip, host), others) = (covered[0], covered.len() - 1);
        let more = if others > 0 { format!(", and {}", counted(others, "other allocation")) } else { String::new() };
        let diagnostic = RULE.at(pool, format!("the pool covers {}, which NetBox has allocated to {host}{more}", *ip));
        let help = "keep the pool clear of it, or give that host a static address outside the pool";
        found.push(diagnostic.also(ip.span, "as last pulled").help(help));
    }
}
