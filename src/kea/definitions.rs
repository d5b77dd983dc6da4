//! The options that Kea 2.2 defines.

use super::data::{Datum::*, Syntax, Syntax::*};

/// An option's code, name and format.
pub type Definition = (u64, &'static str, Syntax<'static>);

pub const STANDARD_SPACE: &str = "dhcp4";

/// The spaces whose options travel inside a standard option, each with that option's code and name.
pub const CARRIED_SPACES: [(&str, u64, &str); 2] = [
    ("vendor-encapsulated-options-space", 43, "vendor-encapsulated-options"),
    ("dhcp-agent-options-space", 82, "dhcp-agent-options"),
];

/// The standard options that Kea has defined since, up to 3.0.
#[rustfmt::skip]
pub const NEWER: &[(u64, &str)] = &[
    (121, "classless-static-route"), (122, "cablelabs-client-conf"), (143, "v4-sztp-redirect"), (151, "status-code"),
    (152, "base-time"), (153, "start-time-of-state"), (154, "query-start-time"), (155, "query-end-time"),
    (156, "dhcp-state"), (157, "data-source"), (162, "v4-dnr"),
];

/// `None` for a space that Kea does not have.
pub fn of_space(space: &str) -> Option<&'static [Definition]> {
    let is_vendors = space.strip_prefix("vendor-").is_some_and(|id| id.parse::<u32>().is_ok());
    match space {
        STANDARD_SPACE => Some(STANDARD),
        "vendor-4491" => Some(&[(1, "oro", Many(Unsigned(8))), (2, "tftp-servers", Many(Address))]),
        _ if is_vendors || CARRIED_SPACES.iter().any(|carried| carried.0 == space) => Some(&[]),
        _ => None,
    }
}

/// Where an option's value comes from, if Kea does not take it from the configuration.
pub fn filled_in(code: u64) -> Option<&'static str> {
    Some(match code {
        1 => "Kea sends the mask of the subnet's `prefix`",
        51 => "Kea sends the scope's `lease_time`",
        58 | 59 => "Kea works it out from the server's own timers",
        53 | 61 | 81 | 82 => "Kea makes it from the client's request",
        50 | 55 => "only clients send it",
        _ => return None,
    })
}

#[rustfmt::skip]
pub const STANDARD: &[Definition] = &[
    (1, "subnet-mask", One(Address)), (2, "time-offset", One(Signed(32))), (3, "routers", Many(Address)),
    (4, "time-servers", Many(Address)), (5, "name-servers", Many(Address)), (6, "domain-name-servers", Many(Address)),
    (7, "log-servers", Many(Address)), (8, "cookie-servers", Many(Address)), (9, "lpr-servers", Many(Address)),
    (10, "impress-servers", Many(Address)), (11, "resource-location-servers", Many(Address)),
    (12, "host-name", One(Text)), (13, "boot-size", One(Unsigned(16))), (14, "merit-dump", One(Text)),
    (15, "domain-name", One(Text)), (16, "swap-server", One(Address)), (17, "root-path", One(Text)),
    (18, "extensions-path", One(Text)), (19, "ip-forwarding", One(Boolean)),
    (20, "non-local-source-routing", One(Boolean)), (21, "policy-filter", Many(Address)),
    (22, "max-dgram-reassembly", One(Unsigned(16))), (23, "default-ip-ttl", One(Unsigned(8))),
    (24, "path-mtu-aging-timeout", One(Unsigned(32))), (25, "path-mtu-plateau-table", Many(Unsigned(16))),
    (26, "interface-mtu", One(Unsigned(16))), (27, "all-subnets-local", One(Boolean)),
    (28, "broadcast-address", One(Address)), (29, "perform-mask-discovery", One(Boolean)),
    (30, "mask-supplier", One(Boolean)), (31, "router-discovery", One(Boolean)),
    (32, "router-solicitation-address", One(Address)), (33, "static-routes", Many(Address)),
    (34, "trailer-encapsulation", One(Boolean)), (35, "arp-cache-timeout", One(Unsigned(32))),
    (36, "ieee802-3-encapsulation", One(Boolean)), (37, "default-tcp-ttl", One(Unsigned(8))),
    (38, "tcp-keepalive-interval", One(Unsigned(32))), (39, "tcp-keepalive-garbage", One(Boolean)),
    (40, "nis-domain", One(Text)), (41, "nis-servers", Many(Address)), (42, "ntp-servers", Many(Address)),
    (43, "vendor-encapsulated-options", Container), (44, "netbios-name-servers", Many(Address)),
    (45, "netbios-dd-server", Many(Address)), (46, "netbios-node-type", One(Unsigned(8))),
    (47, "netbios-scope", One(Text)), (48, "font-servers", Many(Address)), (49, "x-display-manager", Many(Address)),
    (50, "dhcp-requested-address", One(Address)), (51, "dhcp-lease-time", One(Unsigned(32))),
    (52, "dhcp-option-overload", One(Unsigned(8))), (53, "dhcp-message-type", One(Unsigned(8))),
    (54, "dhcp-server-identifier", One(Address)), (55, "dhcp-parameter-request-list", Many(Unsigned(8))),
    (56, "dhcp-message", One(Text)), (57, "dhcp-max-message-size", One(Unsigned(16))),
    (58, "dhcp-renewal-time", One(Unsigned(32))), (59, "dhcp-rebinding-time", One(Unsigned(32))),
    (60, "vendor-class-identifier", One(Text)), (61, "dhcp-client-identifier", One(Hex)),
    (62, "nwip-domain-name", One(Text)), (63, "nwip-suboptions", One(Hex)), (64, "nisplus-domain-name", One(Text)),
    (65, "nisplus-servers", Many(Address)), (66, "tftp-server-name", One(Text)), (67, "boot-file-name", One(Text)),
    (68, "mobile-ip-home-agent", Many(Address)), (69, "smtp-server", Many(Address)), (70, "pop-server", Many(Address)),
    (71, "nntp-server", Many(Address)), (72, "www-server", Many(Address)), (73, "finger-server", Many(Address)),
    (74, "irc-server", Many(Address)), (75, "streettalk-server", Many(Address)),
    (76, "streettalk-directory-assistance-server", Many(Address)), (77, "user-class", One(Hex)),
    (78, "slp-directory-agent", OpenRecord(&[Boolean, Address])), (79, "slp-service-scope", Record(&[Boolean, Text])),
    (81, "fqdn", Record(&[FqdnFlags, Unsigned(8), Unsigned(8), Domain])), (82, "dhcp-agent-options", Container),
    (85, "nds-servers", Many(Address)), (86, "nds-tree-name", One(Text)), (87, "nds-context", One(Text)),
    (88, "bcms-controller-names", Many(Domain)), (89, "bcms-controller-address", Many(Address)),
    (90, "authenticate", One(Hex)), (91, "client-last-transaction-time", One(Unsigned(32))),
    (92, "associated-ip", Many(Address)), (93, "client-system", Many(Unsigned(16))),
    (94, "client-ndi", Record(&[Unsigned(8); 3])), (97, "uuid-guid", Record(&[Unsigned(8), Hex])),
    (98, "uap-servers", One(Text)), (99, "geoconf-civic", One(Hex)), (100, "pcode", One(Text)),
    (101, "tcode", One(Text)), (108, "v6-only-preferred", One(Unsigned(32))),
    (112, "netinfo-server-address", Many(Address)), (113, "netinfo-server-tag", One(Text)),
    (114, "v4-captive-portal", One(Text)), (116, "auto-config", One(Unsigned(8))),
    (117, "name-service-search", Many(Unsigned(16))), (118, "subnet-selection", One(Address)),
    (119, "domain-search", Many(Domain)), (124, "vivco-suboptions", Record(&[Unsigned(32), VendorClasses])),
    (125, "vivso-suboptions", One(Unsigned(32))), (136, "pana-agent", Many(Address)), (137, "v4-lost", One(Domain)),
    (138, "capwap-ac-v4", Many(Address)), (141, "sip-ua-cs-domains", Many(Domain)),
    (146, "rdnss-selection", OpenRecord(&[Unsigned(8), Address, Address, Domain])),
    (159, "v4-portparams", Record(&[Unsigned(8), PortSet])),
    (212, "option-6rd", OpenRecord(&[Unsigned(8), Unsigned(8), Address6, Address])),
    (213, "v4-access-domain", One(Domain)),
];
