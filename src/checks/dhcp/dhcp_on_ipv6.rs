//! IPv6 servers that a scope would offer.

pub use crate::resolve::rules::dhcp_on_ipv6::RULE;
use crate::{base::diagnostic::prelude::*, model::*};

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let offered = model.subnets.iter().filter(|subnet| model.scope_of(subnet).is_some()).flat_map(|subnet| &subnet.dns);
    for server in offered.filter(|server| server.is_ipv6()) {
        let diagnostic = RULE.at(server.span, format!("DHCPv4 cannot offer the IPv6 DNS server {}", server.value));
        found.push(diagnostic.help("list it in the network's `dns` instead"));
    }
}
