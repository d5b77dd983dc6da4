//! The kinds that are unique across NetBox, which the catalogue owns and the dcs look up.

use super::{
    dependents,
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
    dependents: dependents::OF_TAG,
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
    dependents: dependents::OF_DEVICE_ROLE,
    ..NAMED
};

pub static IPAM_ROLE: Kind = Kind {
    resource: "netbox_ipam_role",
    api: Some("ipam/roles"),
    object_type: "ipam.role",
    noun: "ipam role",
    attrs: &[NAME, FIRST_SLUG, Attr::new("weight", Number).create_only(), DESCRIPTION.people()],
    dependents: dependents::OF_IPAM_ROLE,
    ..NAMED
};

pub static PLATFORM: Kind = Kind {
    resource: "netbox_platform",
    api: Some("dcim/platforms"),
    object_type: "dcim.platform",
    noun: "platform",
    attrs: &[NAME, FIRST_SLUG, DESCRIPTION.people().since(5, 8), MANUFACTURER_ID.people(), TAGS.people().since(5, 8)],
    dependents: dependents::OF_PLATFORM,
    ..NAMED
};

pub static TENANT: Kind = Kind {
    resource: "netbox_tenant",
    api: Some("tenancy/tenants"),
    object_type: "tenancy.tenant",
    noun: "tenant",
    attrs: &[NAME, FIRST_SLUG, DESCRIPTION.people(), Attr::reference("group_id", "group").people()],
    dependents: dependents::OF_TENANT,
    ..NAMED
};

pub static CLUSTER_TYPE: Kind = Kind {
    resource: "netbox_cluster_type",
    api: Some("virtualization/cluster-types"),
    object_type: "virtualization.clustertype",
    noun: "cluster type",
    attrs: &[NAME, FIRST_SLUG],
    dependents: dependents::OF_CLUSTER_TYPE,
    ..NAMED
};

pub static MANUFACTURER: Kind = Kind {
    resource: "netbox_manufacturer",
    api: Some("dcim/manufacturers"),
    object_type: "dcim.manufacturer",
    noun: "manufacturer",
    attrs: &[NAME, FIRST_SLUG],
    looked_up_by: None,
    dependents: dependents::OF_MANUFACTURER,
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
    dependents: dependents::OF_DEVICE_TYPE,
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
        DESCRIPTION.people(),
        Attr::text("rd").people(),
        TENANT_ID,
    ],
    keys: &[&["name"]],
    dependents: dependents::OF_VRF,
    ..NAMED
};
