//! DNS servers of the other IP version that a scope would offer.

pub use crate::resolve::rules::wrong_dhcp_family::RULE;
use crate::{base::diagnostic::prelude::*, model::*};

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for subnet in model.subnets.iter().filter(|subnet| model.scope_of(subnet).is_some()) {
        let (ours, theirs) = if subnet.prefix.is_ipv4() { (4, 6) } else { (6, 4) };
        for server in subnet.dns.iter().filter(|server| server.is_ipv4() != subnet.prefix.is_ipv4()) {
            let message = format!("DHCPv{ours} cannot offer the IPv{theirs} DNS server {}", server.value);
            found.push(RULE.at(server.span, message).help("list it in the network's `dns` instead"));
        }
    }
}
