use crate::base::diagnostic::prelude::*;

rule! {
    /// A DHCP scope is on an IPv6 subnet, or offers an IPv6 DNS server.
    ///
    /// Kea serves DHCPv6 too, but infragen configures only its DHCPv4 server. An IPv6 subnet is recorded in NetBox
    /// alone, and a network's `dns` may hold IPv6 servers.
    Error in Dhcp "dhcp-on-ipv6"
}

pub fn require_ipv4(dhcp: Span, prefix: Spanned<Prefix>) -> Result<(), Diagnostic> {
    if prefix.is_ipv4() {
        return Ok(());
    }
    Err(RULE.at(dhcp, format!("{} is IPv6, and infragen writes only DHCPv4", *prefix)).help("remove `dhcp`"))
}
