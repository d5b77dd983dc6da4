use crate::rules::prelude::*;

rule! {
    /// A DHCP scope is on an IPv6 subnet, or offers an IPv6 DNS server.
    ///
    /// The Kea provider manages DHCPv4 only. An IPv6 subnet is recorded in NetBox alone, and a network's `dns` may
    /// hold IPv6 servers.
    Error "dhcp-on-ipv6"
}

pub fn require_ipv4(dhcp: Span, prefix: Spanned<Prefix>) -> Result<(), Diagnostic> {
    if prefix.is_ipv4() {
        return Ok(());
    }
    Err(RULE.at(dhcp, format!("{} is IPv6, and Kea's DHCP is IPv4 only", *prefix)).help("remove `dhcp`"))
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let offered = model.subnets.iter().filter(|subnet| model.scope_of(subnet).is_some()).flat_map(|subnet| &subnet.dns);
    for server in offered.filter(|server| server.is_ipv6()) {
        let diagnostic = RULE.at(server.span, format!("DHCPv4 cannot offer the IPv6 DNS server {}", server.value));
        found.push(diagnostic.help("list it in the network's `dns` instead"));
    }
}
