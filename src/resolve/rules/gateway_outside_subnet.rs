use std::net::IpAddr;

use crate::{base::diagnostic::prelude::*, model::*, resolve::rules::mask_mismatch};

rule! {
    /// A network's `gateway` is not a host of its subnet.
    ///
    /// Its devices would be installed with a gateway that they cannot reach. An IPv6 subnet may also have a
    /// link-local gateway, such as `fe80::1`.
    Error in Plan "gateway-outside-subnet"
}

pub fn gateway(written: &Spanned<Address>, subnet: &Subnet) -> Result<Spanned<IpAddr>, Diagnostic> {
    let ip = written.ip;
    if matches!(ip, IpAddr::V6(ip) if ip.is_unicast_link_local() && !subnet.prefix.is_ipv4()) {
        return Ok(written.span.holding(ip));
    }
    if !subnet.prefix.hosts().contains(ip) {
        let message = format!("the gateway {ip} is not a host of {}", subnet.prefix.value);
        return Err(RULE.at(written.span, message).also(subnet.prefix.span, "the network's subnet"));
    }
    mask_mismatch::require_same(*written, subnet).map(|()| written.span.holding(ip))
}
