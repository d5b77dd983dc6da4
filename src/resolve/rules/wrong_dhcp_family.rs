use crate::{
    base::diagnostic::prelude::*,
    load::{Field, documents::*},
};

rule! {
    /// A DHCP scope has a key or a DNS server of the other IP version.
    ///
    /// `boot_file`, `next_server`, `options` and `client_classes` are for an IPv4 subnet, and `boot_url` and `interface`
    /// for an IPv6 one. A scope offers DNS servers of its own version only; a network's `dns` may hold both.
    Error in Dhcp "wrong-dhcp-family"
}

/// For a subnet whose scope is enabled.
pub fn check_keys(file: &SubnetFile, dhcp: &DhcpBlock, prefix: Prefix, found: &mut Vec<Diagnostic>) {
    let of_ipv4 = [
        ("boot_file", span(&dhcp.boot_file), "use `boot_url`"),
        ("next_server", span(&file.next_server), "remove it, and name the server in `dhcp.boot_url`"),
        (
            "options",
            span(&dhcp.options),
            "remove it, and set them under `option-data` in the server's own configuration",
        ),
        ("client_classes", span(&dhcp.client_classes), "remove it: the dc's classes are DHCPv4's"),
    ];
    let of_ipv6 = [
        ("boot_url", span(&dhcp.boot_url), "use `boot_file`"),
        ("interface", span(&dhcp.interface), "remove it: Kea finds an IPv4 scope by its own address on the link"),
    ];
    let (foreign, theirs, ours) = if prefix.is_ipv4() { (&of_ipv6[..], 6, 4) } else { (&of_ipv4[..], 4, 6) };
    for &(key, span, help) in foreign {
        if let Some(span) = span {
            let message = format!("`{key}` is for an IPv{theirs} scope, and {prefix} is IPv{ours}");
            found.push(RULE.at(span, message).help(help));
        }
    }
}

fn span<T>(field: &Field<T>) -> Option<Span> {
    field.given().map(|given| given.span)
}
