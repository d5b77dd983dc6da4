use std::net::Ipv4Addr;

use crate::base::value::{Domain, Invalid, Line, nearest, quoted};

/// One entry of a subnet's or class's `option_data`.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct DhcpOption {
    pub name: Option<Line<100>>,
    pub code: Option<u64>,
    pub space: Option<Line<100>>,
    pub data: Line<1024>,
}

impl DhcpOption {
    /// Checks the option as Kea would, and gives its code if it is in the standard space.
    ///
    /// Other spaces are defined on the server, which a render cannot see.
    pub fn check(&self) -> Result<Option<u64>, Invalid> {
        let named = |name: &str| STANDARD.iter().find(|(_, known, _)| *known == name).ok_or_else(|| unknown(name));
        let (code, format) = match (&self.name, self.code) {
            (None, None) => return Err(Invalid::new("the option has neither `name` nor `code`")),
            _ if self.space.as_deref().is_some_and(|space| space != "dhcp4") => return Ok(None),
            (Some(name), given) => match (named(name)?, given) {
                ((code, ..), Some(given)) if *code != given => {
                    return Err(
                        Invalid::new(format!("`{name}` is option {code}, not {given}")).help("give only one of them")
                    );
                }
                (&(code, _, format), _) => (code, format),
            },
            (None, Some(code)) => match STANDARD.iter().find(|known| known.0 == code) {
                Some(known) => (code, known.2),
                None => return Err(Invalid::new(format!("Kea has no definition of option {code}"))),
            },
        };
        if format.accepts(&self.data) {
            return Ok(Some(code));
        }
        Err(Invalid::new(format!("option {code} takes {}, not {}", format.describe(), quoted(&self.data))))
    }
}

/// Checks an option as a class's test names it: by code or by name.
pub fn check_reference(option: &str) -> Result<(), Invalid> {
    if option.parse::<u8>().is_ok() || STANDARD.iter().any(|known| known.1 == option) {
        Ok(())
    } else {
        Err(unknown(option))
    }
}

fn unknown(name: &str) -> Invalid {
    let invalid = Invalid::not(name, "a DHCP option that Kea knows");
    match nearest(name, STANDARD.iter().map(|known| known.1)) {
        Some(meant) => invalid.help(format!("did you mean `{meant}`?")),
        None => invalid,
    }
}

#[derive(Clone, Copy)]
enum Format {
    Address,
    Addresses,
    Boolean,
    Unsigned(u32),
    Numbers,
    Signed,
    Text,
    Domains,
    Hex,
    /// Kea or the client sets it, or its fields cannot be checked. A class's test may still read it.
    Closed,
}
use Format::*;

impl Format {
    fn accepts(self, data: &str) -> bool {
        let mut items = data.split(',').map(str::trim);
        match self {
            Address => data.parse::<Ipv4Addr>().is_ok(),
            Addresses => items.all(|item| item.parse::<Ipv4Addr>().is_ok()),
            Boolean => matches!(data, "true" | "false" | "0" | "1"),
            Unsigned(bits) => data.parse::<u64>().is_ok_and(|number| number >> bits == 0),
            Numbers => items.all(|item| item.parse::<u16>().is_ok()),
            Signed => data.parse::<i32>().is_ok(),
            Text => !data.replace("\\,", "").contains(','),
            Domains => items.all(|item| item.parse::<Domain>().is_ok()),
            Hex => data.len().is_multiple_of(2) && data.bytes().all(|digit| digit.is_ascii_hexdigit()),
            Closed => false,
        }
    }

    fn describe(self) -> String {
        match self {
            Address => "one IPv4 address".into(),
            Addresses => "IPv4 addresses joined by commas".into(),
            Boolean => "`true` or `false`".into(),
            Unsigned(bits) => format!("a number from 0 to {}", (1_u64 << bits) - 1),
            Numbers => "numbers joined by commas".into(),
            Signed => "a whole number".into(),
            Text => "text with each comma written `\\,`".into(),
            Domains => "domain names joined by commas".into(),
            Hex => "pairs of hex digits".into(),
            Closed => "no value that can be set here".into(),
        }
    }
}

/// The options of Kea 2.2's `dhcp4` space. It refuses any other, since the provider cannot mark data as raw.
#[rustfmt::skip]
const STANDARD: &[(u64, &str, Format)] = &[
    (1, "subnet-mask", Address), (2, "time-offset", Signed), (3, "routers", Addresses), (4, "time-servers", Addresses),
    (5, "name-servers", Addresses), (6, "domain-name-servers", Addresses), (7, "log-servers", Addresses),
    (8, "cookie-servers", Addresses), (9, "lpr-servers", Addresses), (10, "impress-servers", Addresses),
    (11, "resource-location-servers", Addresses), (12, "host-name", Text), (13, "boot-size", Unsigned(16)),
    (14, "merit-dump", Text), (15, "domain-name", Text), (16, "swap-server", Address), (17, "root-path", Text),
    (18, "extensions-path", Text), (19, "ip-forwarding", Boolean), (20, "non-local-source-routing", Boolean),
    (21, "policy-filter", Addresses), (22, "max-dgram-reassembly", Unsigned(16)), (23, "default-ip-ttl", Unsigned(8)),
    (24, "path-mtu-aging-timeout", Unsigned(32)), (25, "path-mtu-plateau-table", Numbers),
    (26, "interface-mtu", Unsigned(16)), (27, "all-subnets-local", Boolean), (28, "broadcast-address", Address),
    (29, "perform-mask-discovery", Boolean), (30, "mask-supplier", Boolean), (31, "router-discovery", Boolean),
    (32, "router-solicitation-address", Address), (33, "static-routes", Addresses),
    (34, "trailer-encapsulation", Boolean), (35, "arp-cache-timeout", Unsigned(32)),
    (36, "ieee802-3-encapsulation", Boolean), (37, "default-tcp-ttl", Unsigned(8)),
    (38, "tcp-keepalive-interval", Unsigned(32)), (39, "tcp-keepalive-garbage", Boolean), (40, "nis-domain", Text),
    (41, "nis-servers", Addresses), (42, "ntp-servers", Addresses), (43, "vendor-encapsulated-options", Closed),
    (44, "netbios-name-servers", Addresses), (45, "netbios-dd-server", Addresses),
    (46, "netbios-node-type", Unsigned(8)), (47, "netbios-scope", Text), (48, "font-servers", Addresses),
    (49, "x-display-manager", Addresses), (50, "dhcp-requested-address", Closed), (51, "dhcp-lease-time", Closed),
    (52, "dhcp-option-overload", Unsigned(8)), (53, "dhcp-message-type", Closed),
    (54, "dhcp-server-identifier", Address), (55, "dhcp-parameter-request-list", Closed), (56, "dhcp-message", Text),
    (57, "dhcp-max-message-size", Unsigned(16)), (58, "dhcp-renewal-time", Closed), (59, "dhcp-rebinding-time", Closed),
    (60, "vendor-class-identifier", Text), (61, "dhcp-client-identifier", Closed), (62, "nwip-domain-name", Text),
    (63, "nwip-suboptions", Hex), (64, "nisplus-domain-name", Text), (65, "nisplus-servers", Addresses),
    (66, "tftp-server-name", Text), (67, "boot-file-name", Text), (68, "mobile-ip-home-agent", Addresses),
    (69, "smtp-server", Addresses), (70, "pop-server", Addresses), (71, "nntp-server", Addresses),
    (72, "www-server", Addresses), (73, "finger-server", Addresses), (74, "irc-server", Addresses),
    (75, "streettalk-server", Addresses), (76, "streettalk-directory-assistance-server", Addresses),
    (77, "user-class", Hex), (78, "slp-directory-agent", Closed), (79, "slp-service-scope", Closed),
    (81, "fqdn", Closed), (82, "dhcp-agent-options", Closed), (85, "nds-servers", Addresses),
    (86, "nds-tree-name", Text), (87, "nds-context", Text), (88, "bcms-controller-names", Domains),
    (89, "bcms-controller-address", Addresses), (93, "client-system", Numbers), (94, "client-ndi", Closed),
    (97, "uuid-guid", Closed), (98, "uap-servers", Text), (99, "geoconf-civic", Hex), (100, "pcode", Text),
    (101, "tcode", Text), (108, "v6-only-preferred", Unsigned(32)), (112, "netinfo-server-address", Addresses),
    (113, "netinfo-server-tag", Text), (114, "v4-captive-portal", Text), (116, "auto-config", Unsigned(8)),
    (117, "name-service-search", Numbers), (118, "subnet-selection", Closed), (119, "domain-search", Domains),
    (124, "vivco-suboptions", Closed), (125, "vivso-suboptions", Unsigned(32)), (136, "pana-agent", Addresses),
    (137, "v4-lost", Domains), (138, "capwap-ac-v4", Addresses), (141, "sip-ua-cs-domains", Domains),
    (146, "rdnss-selection", Closed), (159, "v4-portparams", Closed), (212, "option-6rd", Closed),
    (213, "v4-access-domain", Domains),
];
