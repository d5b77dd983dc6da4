//! VLANs, prefixes, ranges and addresses.

use super::kind::{Owner::*, Shape::*, *};

pub static VLAN: Kind = Kind {
    resource: "netbox_vlan",
    api: Some("ipam/vlans"),
    noun: "VLAN",
    attrs: &[Attr::new("vid", Number), NAME, SITE_ID, STATUS, CUSTOM_FIELDS.since(5, 7)],
    keys: &[&["vid", "site_id"]],
    // NetBox will not delete a VLAN until its prefixes have moved on.
    create_before_destroy: true,
    ..Kind::PLAIN
};

pub static PREFIX: Kind = Kind {
    resource: "netbox_prefix",
    api: Some("ipam/prefixes"),
    noun: "prefix",
    attrs: &[
        Attr::text("prefix"),
        VRF_ID,
        SITE_ID.field("scope"),
        Attr::reference("vlan_id", "vlan"),
        STATUS,
        DESCRIPTION,
        TAGS,
        CUSTOM_FIELDS,
    ],
    keys: &[&["prefix", "vrf_id"]],
    ..Kind::PLAIN
};

/// Keeps allocations out of a range.
pub const MARK_POPULATED: Attr = Attr::new("mark_populated", Bool).since(5, 6);

pub static RANGE: Kind = Kind {
    resource: "netbox_ip_range",
    api: Some("ipam/ip-ranges"),
    noun: "ip range",
    attrs: &[
        Attr::new("start_address", Address),
        Attr::new("end_address", Address),
        VRF_ID,
        STATUS,
        DESCRIPTION,
        ROLE_ID,
        MARK_POPULATED,
        CUSTOM_FIELDS.since(5, 3),
    ],
    // Ranges cannot overlap, so one that shares an end is this one, resized.
    keys: &[&["start_address", "vrf_id"], &["end_address", "vrf_id"]],
    ..Kind::PLAIN
};

pub static ADDRESS: Kind = Kind {
    resource: "netbox_ip_address",
    api: Some("ipam/ip-addresses"),
    noun: "address",
    attrs: &[
        Attr::new("ip_address", Address).field("address"),
        VRF_ID,
        STATUS,
        Attr::new("role", Choice),
        Attr::new("dns_name", Caseless),
        DESCRIPTION,
        OBJECT_TYPE,
        INTERFACE_ID,
        CUSTOM_FIELDS,
    ],
    keys: &[&["ip_address", "vrf_id"]],
    ..Kind::PLAIN
};

/// An address that NetBox picks. It has no keys, since the estate does not know which address it is.
pub static ALLOCATION: Kind = Kind {
    resource: "netbox_available_ip_address",
    api: ADDRESS.api,
    noun: "allocation",
    attrs: &[
        // From provider 5.2.0 on, a change to either of these would give the host another address.
        Attr::new("prefix_id", Ref).owner(CreateOnly),
        Attr::new("ip_range_id", Ref).owner(CreateOnly),
        VRF_ID,
        STATUS,
        OBJECT_TYPE,
        INTERFACE_ID,
        CUSTOM_FIELDS.since(5, 3),
    ],
    ..Kind::PLAIN
};
