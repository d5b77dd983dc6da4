//! The kinds that are unique across NetBox, which the catalogue owns and the dcs look up.

use super::{
    dependents::*,
    kind::{Shape::*, *},
};
use crate::base::value::Version;

/// NetBox would refuse a second with either the name or the slug.
const NAMED: Kind = Kind { keys: &[&["name"], &["slug"]], looked_up_by: Some("name"), ..Kind::PLAIN };

/// Other tools name their groups by it, Ansible among them.
const FIRST_SLUG: Attr = SLUG.create_only();
const COLOR: Attr = Attr::text("color_hex").field("color").unset("9e9e9e");

pub static TAG: Kind = Kind {
    resource: "netbox_tag",
    api: Some("extras/tags"),
    object_type: "extras.tag",
    noun: "tag",
    attrs: &[
        NAME,
        FIRST_SLUG.except("ours on a network's tag, which its config context names by slug"),
        COLOR.people(),
        DESCRIPTION.people(),
    ],
    dependents: &[
        detached(DEVICES, "tag").one_at_a_time(),
        detached(VMS, "tag").one_at_a_time(),
        detached(PREFIXES, "tag").one_at_a_time(),
    ],
    ..NAMED
};

pub static DEVICE_ROLE: Kind = Kind {
    resource: "netbox_device_role",
    api: Some("dcim/device-roles"),
    object_type: "dcim.devicerole",
    noun: "role",
    attrs: &[
        NAME,
        FIRST_SLUG,
        COLOR.create_only(),
        Attr::new("vm_role", Bool).create_only(),
        DESCRIPTION.people(),
        TAGS.people(),
    ],
    dependents: &[blocks(DEVICES, "role_id"), blocks(VMS, "role_id")],
    ..NAMED
};

pub static IPAM_ROLE: Kind = Kind {
    resource: "netbox_ipam_role",
    api: Some("ipam/roles"),
    object_type: "ipam.role",
    noun: "ipam role",
    attrs: &[NAME, FIRST_SLUG, Attr::new("weight", Number).create_only(), DESCRIPTION.people()],
    dependents: &[detached(PREFIXES, "role_id"), detached(RANGES, "role_id"), detached(VLANS, "role_id")],
    ..NAMED
};

pub static PLATFORM: Kind = Kind {
    resource: "netbox_platform",
    api: Some("dcim/platforms"),
    object_type: "dcim.platform",
    noun: "platform",
    attrs: &[NAME, FIRST_SLUG, DESCRIPTION.people().since(5, 8), MANUFACTURER_ID.people(), TAGS.people().since(5, 8)],
    dependents: &[
        detached(DEVICES, "platform_id"),
        detached(VMS, "platform_id"),
        detached(("device type", "dcim/device-types"), "default_platform_id"),
    ],
    ..NAMED
};

pub static TENANT: Kind = Kind {
    resource: "netbox_tenant",
    api: Some("tenancy/tenants"),
    object_type: "tenancy.tenant",
    noun: "tenant",
    attrs: &[NAME, FIRST_SLUG, DESCRIPTION.people(), Attr::reference("group_id", "group").people()],
    dependents: &[
        blocks(("site", "dcim/sites"), "tenant_id"),
        blocks(RACK_LIST, "tenant_id"),
        blocks(DEVICES, "tenant_id"),
        blocks(CLUSTERS, "tenant_id"),
        blocks(VMS, "tenant_id"),
        blocks(VLANS, "tenant_id"),
        blocks(PREFIXES, "tenant_id"),
        blocks(ADDRESSES, "tenant_id"),
        blocks(("vrf", "ipam/vrfs"), "tenant_id"),
        blocks(("circuit", "circuits/circuits"), "tenant_id"),
    ],
    ..NAMED
};

pub static CLUSTER_TYPE: Kind = Kind {
    resource: "netbox_cluster_type",
    api: Some("virtualization/cluster-types"),
    object_type: "virtualization.clustertype",
    noun: "cluster type",
    attrs: &[NAME, FIRST_SLUG],
    dependents: &[blocks(CLUSTERS, "type_id")],
    ..NAMED
};

pub static MANUFACTURER: Kind = Kind {
    resource: "netbox_manufacturer",
    api: Some("dcim/manufacturers"),
    object_type: "dcim.manufacturer",
    noun: "manufacturer",
    attrs: &[NAME, FIRST_SLUG],
    looked_up_by: None,
    dependents: &[
        blocks(("device type", "dcim/device-types"), "manufacturer_id"),
        blocks(("module type", "dcim/module-types"), "manufacturer_id"),
        blocks(("platform", "dcim/platforms"), "manufacturer_id"),
        blocks(("inventory item", "dcim/inventory-items"), "manufacturer_id"),
    ],
    ..NAMED
};

/// The only way to look a manufacturer up: a filtered list.
pub static MANUFACTURERS: Kind = Kind {
    resource: "netbox_manufacturers",
    api: MANUFACTURER.api,
    noun: "manufacturer",
    since: Version(5, 7, 0),
    ..Kind::PLAIN
};

pub static DEVICE_TYPE: Kind = Kind {
    resource: "netbox_device_type",
    api: Some("dcim/device-types"),
    object_type: "dcim.devicetype",
    noun: "device type",
    attrs: &[
        Attr::text("model").create_only(),
        FIRST_SLUG,
        MANUFACTURER_ID,
        CUSTOM_FIELDS.since(5, 5),
        flag("is_full_depth").if_set(),
        Attr::text("part_number").if_set(),
        Attr::new("subdevice_role", Choice).people(),
        TAGS.people(),
        Attr::new("u_height", Number).unset("1.0").if_set(),
    ],
    keys: &[&["slug", "manufacturer_id"], &["slug"], &["model"]],
    looked_up_by: Some("slug"),
    dependents: &[
        blocks(DEVICES, "device_type_id"),
        template(("interface template", "dcim/interface-templates"), "interface_template_count"),
        template(("power port template", "dcim/power-port-templates"), "power_port_template_count"),
        template(("console port template", "dcim/console-port-templates"), "console_port_template_count"),
        JOURNAL,
    ],
    ..Kind::PLAIN
};

pub static VRF: Kind = Kind {
    resource: "netbox_vrf",
    api: Some("ipam/vrfs"),
    object_type: "ipam.vrf",
    noun: "vrf",
    attrs: &[
        NAME,
        Attr::new("enforce_unique", Bool).create_only(),
        Attr::text("rd").nullable().if_set(),
        DESCRIPTION.if_set(),
        TENANT_ID.if_set(),
    ],
    keys: &[&["name"]],
    dependents: &[blocks(PREFIXES, "vrf_id"), blocks(RANGES, "vrf_id"), blocks(ADDRESSES, "vrf_id")],
    ..NAMED
};
