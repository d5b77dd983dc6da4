use ipnet::IpNet;

use crate::rules::prelude::*;

rule! {
    /// A host reports an address inside a DHCP pool.
    ///
    /// It is a lease, which will change, so it is not recorded. The host has probably not been given its own
    /// address yet.
    Warning "reported-lease"
}

pub fn found(device: &Device, reported: &Spanned<IpNet>, pool: &Pool) -> Diagnostic {
    RULE.at(reported.span, format!("{} reports {}, a DHCP lease, which is not recorded", device.origin.name, reported.addr()))
        .also(pool.range.span, format!("the pool is {}", *pool.range))
}
