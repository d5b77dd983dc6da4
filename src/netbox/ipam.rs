//! VLANs, prefixes, ranges and addresses.

use super::{
    dependents::*,
    kind::{Shape::*, *},
};
use crate::base::value::Version;

/// It is only ever looked up.
pub static VLAN_GROUP: Kind = Kind {
    resource: "netbox_vlan_group",
    api: Some("ipam/vlan-groups"),
    noun: "VLAN group",
    attrs: &[SLUG],
    keys: &[&["slug"]],
    looked_up_by: Some("slug"),
    ..Kind::PLAIN
};

pub static VLAN: Kind = Kind {
    resource: "netbox_vlan",
    api: Some("ipam/vlans"),
    object_type: "ipam.vlan",
    noun: "VLAN",
    attrs: &[
        Attr::new("vid", Number),
        NAME,
        // The site is in the label, so it never changes. A VLAN that is adopted from a group has none.
        SITE_ID.create_only(),
        STATUS.claimed_if_set(),
        CUSTOM_FIELDS.since(5, 7),
        DESCRIPTION.if_set(),
        Attr::reference("group_id", "group").if_set(),
        ROLE_ID.people(),
        TAGS.people(),
        TENANT_ID.if_set(),
    ],
    keys: &[&["vid", "site_id"]],
    // NetBox will not delete a VLAN until its prefixes have moved on.
    create_before_destroy: true,
    dependents: &[
        blocks(PREFIXES, "vlan_id"),
        blocks(("wireless LAN", "wireless/wireless-lans"), "vlan_id"),
        detached(INTERFACES, "vlan_id").one_at_a_time(),
        detached(VM_INTERFACES, "vlan_id").one_at_a_time(),
        deleted(L2VPNS, "vlan_id"),
        JOURNAL,
    ],
    ..Kind::PLAIN
};

pub static PREFIX: Kind = Kind {
    resource: "netbox_prefix",
    api: Some("ipam/prefixes"),
    object_type: "ipam.prefix",
    noun: "prefix",
    attrs: &[
        Attr::text("prefix"),
        VRF_ID,
        scope("site_id", "dcim.site"),
        scope("location_id", "dcim.location").if_set(),
        Attr::reference("vlan_id", "vlan"),
        STATUS,
        DESCRIPTION,
        TAGS,
        CUSTOM_FIELDS,
        flag("is_pool").if_set(),
        flag("mark_utilized").people(),
        scope("region_id", "dcim.region").people(),
        scope("site_group_id", "dcim.sitegroup").people(),
        ROLE_ID.if_set(),
        TENANT_ID.if_set(),
    ],
    keys: &[&["prefix", "vrf_id"]],
    dependents: &[JOURNAL, CONTACTS],
    ..Kind::PLAIN
};

/// Keeps allocations out of a range.
pub const MARK_POPULATED: Attr = flag("mark_populated").since(5, 6).if_set();

pub static RANGE: Kind = Kind {
    resource: "netbox_ip_range",
    api: Some("ipam/ip-ranges"),
    object_type: "ipam.iprange",
    noun: "ip range",
    attrs: &[
        Attr::new("start_address", Address),
        Attr::new("end_address", Address),
        VRF_ID.missing_clearing(),
        STATUS.create_only(),
        DESCRIPTION.claimed_if_set(),
        ROLE_ID.create_only(),
        MARK_POPULATED,
        CUSTOM_FIELDS.since(5, 3),
        flag("mark_utilized").since(5, 6).people(),
        TAGS.people(),
        TENANT_ID,
    ],
    // Ranges cannot overlap, so one that shares an end is this one, resized.
    keys: &[&["start_address", "vrf_id"], &["end_address", "vrf_id"]],
    dependents: &[JOURNAL, CONTACTS],
    ..Kind::PLAIN
};

/// The first provider that sees what an address is assigned to, where we do not assign it.
const SEES_ASSIGNMENTS: Version = Version(5, 1, 0);

const DNS_NAME: Attr = Attr::new("dns_name", Caseless).missing_clearing().if_set();
const WHEN_MANAGED: &str = "ours in `managed-ips.yaml`";

pub static ADDRESS: Kind = Kind {
    resource: "netbox_ip_address",
    api: Some("ipam/ip-addresses"),
    object_type: "ipam.ipaddress",
    noun: "address",
    attrs: &[
        Attr::new("ip_address", Address).field("address"),
        VRF_ID,
        STATUS.create_only().except(WHEN_MANAGED),
        Attr::new("role", Choice).if_set().except("ours in `managed-ips.yaml` and on a gateway"),
        DNS_NAME.except(WHEN_MANAGED),
        DESCRIPTION.create_only().except(WHEN_MANAGED),
        Attr { read_since: SEES_ASSIGNMENTS, ..OBJECT_TYPE.if_set() },
        Attr { read_since: SEES_ASSIGNMENTS, ..INTERFACE_ID.if_set() },
        CUSTOM_FIELDS,
        Attr::reference("nat_inside_address_id", "nat_inside").people(),
        TAGS.people(),
        TENANT_ID,
    ],
    keys: &[&["ip_address", "vrf_id"]],
    dependents: &[detached(ADDRESSES, "nat_inside_id"), detached(SERVICES, "ip_address_id"), JOURNAL, CONTACTS],
    ..Kind::PLAIN
};

/// An address that NetBox picks. It has no keys, since the estate does not know which address it is.
pub static ALLOCATION: Kind = Kind {
    resource: "netbox_available_ip_address",
    noun: "allocation",
    attrs: &[
        // From provider 5.2.0 on, a change to either of these would give the host another address.
        Attr::new("prefix_id", Ref).create_only(),
        Attr::new("ip_range_id", Ref).create_only(),
        VRF_ID,
        STATUS.create_only(),
        OBJECT_TYPE,
        INTERFACE_ID,
        CUSTOM_FIELDS.since(5, 3),
        DESCRIPTION.people(),
        DNS_NAME,
        TAGS.people(),
        TENANT_ID,
    ],
    keys: &[],
    ..ADDRESS
};

/// An FHRP group. Nothing in it is unique, so it is known as the one that holds its subnet's gateway.
pub static ROUTER_GROUP: Kind = Kind {
    resource: "netbox_fhrp_group",
    api: Some("ipam/fhrp-groups"),
    object_type: "ipam.fhrpgroup",
    noun: "router group",
    since: Version(5, 5, 0),
    attrs: &[
        Attr::new("group_id", Number),
        Attr::text("protocol"),
        NAME.if_set(),
        DESCRIPTION.if_set(),
        Attr::text("auth_key").people(),
        Attr::text("auth_type").people(),
        COMMENTS,
        TAGS.people(),
    ],
    // NetBox deletes a group's addresses with it.
    create_before_destroy: true,
    dependents: &[
        deleted(ADDRESSES, "fhrpgroup_id"),
        deleted(("FHRP membership", "ipam/fhrp-group-assignments"), "group_id"),
        JOURNAL,
    ],
    ..Kind::PLAIN
};

pub static ROUTER_MEMBER: Kind = Kind {
    resource: "netbox_fhrp_group_assignment",
    api: Some("ipam/fhrp-group-assignments"),
    object_type: "ipam.fhrpgroupassignment",
    noun: "router group member",
    since: ROUTER_GROUP.since,
    attrs: &[
        Attr::reference("group_id", "group"),
        Attr::text("interface_type"),
        Attr::new("interface_id", Ref),
        Attr::new("priority", Number),
    ],
    keys: &[&["group_id", "interface_type", "interface_id"]],
    ..Kind::PLAIN
};

pub static SERVICE: Kind = Kind {
    resource: "netbox_service",
    api: Some("ipam/services"),
    object_type: "ipam.service",
    noun: "service",
    attrs: &[
        NAME,
        DEVICE_ID,
        Attr::reference("virtual_machine_id", "virtual_machine"),
        Attr::new("protocol", Choice),
        Attr::new("ports", List),
        CUSTOM_FIELDS.people(),
        DESCRIPTION.people(),
        TAGS.people(),
    ],
    keys: &[&["name", "device_id", "virtual_machine_id"]],
    dependents: &[JOURNAL, CONTACTS],
    ..Kind::PLAIN
};
