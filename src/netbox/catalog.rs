//! The kinds that are unique across NetBox, which the catalogue owns and the dcs look up.

use super::kind::{Shape::*, *};
use crate::base::value::Version;

/// NetBox would refuse a second with either the name or the slug.
const NAMED: Kind = Kind { keys: &[&["name"], &["slug"]], looked_up_by: Some("name"), ..Kind::PLAIN };

pub static TAG: Kind =
    Kind { resource: "netbox_tag", api: Some("extras/tags"), noun: "tag", attrs: &[NAME, SLUG], ..NAMED };

pub static DEVICE_ROLE: Kind = Kind {
    resource: "netbox_device_role",
    api: Some("dcim/device-roles"),
    noun: "role",
    attrs: &[NAME, SLUG, Attr::text("color_hex").field("color"), Attr::new("vm_role", Bool)],
    ..NAMED
};

pub static IPAM_ROLE: Kind = Kind {
    resource: "netbox_ipam_role",
    api: Some("ipam/roles"),
    noun: "ipam role",
    attrs: &[NAME, SLUG, Attr::new("weight", Number)],
    ..NAMED
};

pub static PLATFORM: Kind =
    Kind { resource: "netbox_platform", api: Some("dcim/platforms"), noun: "platform", attrs: &[NAME, SLUG], ..NAMED };

pub static MANUFACTURER: Kind = Kind {
    resource: "netbox_manufacturer",
    api: Some("dcim/manufacturers"),
    noun: "manufacturer",
    attrs: &[NAME, SLUG],
    looked_up_by: None,
    ..NAMED
};

/// The only way to look a manufacturer up: a filtered list.
pub static MANUFACTURERS: Kind =
    Kind { resource: "netbox_manufacturers", noun: "manufacturer", since: Version(5, 7, 0), ..Kind::PLAIN };

pub static DEVICE_TYPE: Kind = Kind {
    resource: "netbox_device_type",
    api: Some("dcim/device-types"),
    noun: "device type",
    attrs: &[Attr::text("model"), SLUG, Attr::reference("manufacturer_id", "manufacturer"), CUSTOM_FIELDS.since(5, 5)],
    keys: &[&["slug", "manufacturer_id"], &["slug"], &["model"]],
    looked_up_by: Some("slug"),
    ..Kind::PLAIN
};

pub static VRF: Kind = Kind {
    resource: "netbox_vrf",
    api: Some("ipam/vrfs"),
    noun: "vrf",
    attrs: &[NAME, Attr::new("enforce_unique", Bool)],
    keys: &[&["name"]],
    ..NAMED
};
