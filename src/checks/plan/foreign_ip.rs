use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// An address or a DHCP pool lies on an address that someone else has put in NetBox.
    ///
    /// `netbox-ips.yaml` records it. NetBox refuses a second copy, and a pool leases it to another machine. Take another
    /// address, or run `infragen adopt` to take the record over. If the file is stale, run `infragen pull`.
    Warning in Plan "foreign-ip"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for pulled in model.pulled.all() {
        let ip = *pulled.ip;
        for held in model.addresses.held_in(&pulled.vrf, ip.into()) {
            let whose = match (&pulled.holder, held.holder) {
                (PulledHolder::Other(_), Holder::Observed(id))
                    if model[id].observed.iter().any(|it| it.anycast && it.address.addr() == ip) =>
                {
                    continue;
                }
                (PulledHolder::Other(holder), _) => on(holder),
                // What a machine wrote never fails a render, so this one is not `ip-on-allocation`.
                (PulledHolder::Allocation(host, _), Holder::Observed(_)) => {
                    format!(", allocated to {}", model[*host].origin.name)
                }
                (PulledHolder::Allocation(..), _) => continue,
            };
            let diagnostic = RULE.at(held.address.span, format!("NetBox already has {ip}{whose}"));
            found.push(diagnostic.also(pulled.ip.span, "as last pulled"));
        }
    }
    for (subnet, pool) in model.subnets.iter().flat_map(|subnet| subnet.pools().iter().map(move |pool| (subnet, pool)))
    {
        let mut others = model.pulled.within(&subnet.vrf, **pool).iter().filter_map(|pulled| match &pulled.holder {
            PulledHolder::Other(holder) => Some((pulled.ip, holder)),
            PulledHolder::Allocation(..) => None,
        });
        if let Some((ip, holder)) = others.next() {
            let more = match others.count() {
                0 => String::new(),
                count => format!(", and {}", counted(count, "other address")),
            };
            let diagnostic =
                RULE.at(pool.span, format!("the pool covers {}, which NetBox has{}{more}", *ip, on(holder)));
            found.push(diagnostic.also(ip.span, "as last pulled"));
        }
    }
}

fn on(holder: &Option<String>) -> String {
    holder.as_deref().map(|holder| format!(" for {}", quoted(holder))).unwrap_or_default()
}
