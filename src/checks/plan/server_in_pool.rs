use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A DHCP pool holds an address that is named as a server or a gateway.
    ///
    /// Kea would lease it to a client, which then answers in the server's place. `dns`, `next_server`, `gateway` and
    /// the addresses in DHCP options all count. Move the server, or shrink the pool.
    Warning in Plan "server-in-pool"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let mut pooled = std::collections::BTreeMap::<_, Vec<_>>::new();
    for mention in model.mentions() {
        // An address that something holds is `ip-in-pool` or `pool-covers-router`.
        let vrf = model.vrf_of(&mention).filter(|vrf| model.addresses.held_in(vrf, mention.ip.into()).is_empty());
        if let Some(pool) = vrf.and_then(|vrf| model.addresses.pool_holding(vrf, mention.ip)) {
            pooled.entry((pool.range.span, *pool.range, mention.ip)).or_default().push(mention);
        }
    }
    for ((span, pool, ip), mentions) in pooled {
        let message = format!("the pool {pool} holds {ip}, the {}", mentions[0].place());
        let elsewhere = mentions.iter().map(|it| it.origin.span).filter(|it| it.file != span.file);
        found.push(RULE.at(span, message).also_each(elsewhere, "this file names it"));
    }
}
