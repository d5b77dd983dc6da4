use ipnet::IpNet;

use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A host reports an address inside a DHCP pool.
    ///
    /// It is a lease, which will change, so it is not recorded. The host has probably not been given its own
    /// address yet.
    Warning in Reality "reported-lease"
}

pub fn found(host: &Host, reported: &Spanned<IpNet>, pool: &Pool) -> Diagnostic {
    let message = format!("{} reports {}, a DHCP lease, which is not recorded", host.origin.name, reported.addr());
    RULE.at(reported.span, message).also(pool.range.span, format!("the pool is {}", *pool.range))
}
