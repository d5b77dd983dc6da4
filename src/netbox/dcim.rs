//! Sites, devices, and what a device has.

use super::kind::{Owner::*, Shape::*, *};
use crate::base::value::Version;

/// The kinds that one sort of host is made of.
#[derive(Debug)]
pub struct HostKind {
    pub host: &'static Kind,
    pub interface: &'static Kind,
    pub primary_ip: &'static Kind,
    pub primary_mac: &'static Kind,
    /// The attribute by which its parts refer to it.
    pub parent: &'static str,
    /// What an address or a MAC calls one of its interfaces.
    pub object_type: &'static str,
}

pub static DEVICE_HOST: HostKind = HostKind {
    host: &DEVICE,
    interface: &INTERFACE,
    primary_ip: &PRIMARY_IP,
    primary_mac: &PRIMARY_MAC,
    parent: "device_id",
    object_type: "dcim.interface",
};

pub static SITE: Kind = Kind {
    resource: "netbox_site",
    api: Some("dcim/sites"),
    noun: "site",
    attrs: &[SLUG],
    keys: &[&["slug"]],
    looked_up_by: Some("slug"),
    ..Kind::PLAIN
};

pub static DEVICE: Kind = Kind {
    resource: "netbox_device",
    api: Some("dcim/devices"),
    noun: "device",
    attrs: &[
        Attr::new("name", Caseless),
        SITE_ID,
        ROLE_ID,
        Attr::reference("device_type_id", "device_type"),
        // The provider cannot clear a platform, so a removed one would show as a change for ever.
        Attr::reference("platform_id", "platform").owner(OursIfSet),
        STATUS,
        DESCRIPTION,
        Attr::text("serial"),
        Attr::text("asset_tag"),
        TAGS,
        Attr::new("local_context_data", Json).after_gap(),
        CUSTOM_FIELDS,
        Attr::reference("location_id", "location").owner(People),
        Attr::new("rack_face", Choice).field("face").owner(People),
        Attr::reference("rack_id", "rack").owner(People),
        Attr::new("rack_position", Number).field("position").owner(People),
        TENANT_ID,
    ],
    keys: &[&["site_id", "name"]],
    within: Some("site_id"),
    create_before_destroy: true,
    ignore_note: Some("People may set these in NetBox."),
    ..Kind::PLAIN
};

const OF_DEVICE: Kind = Kind { keys: &[&["device_id", "name"]], within: Some("device_id"), ..Kind::PLAIN };

pub static INTERFACE: Kind = Kind {
    resource: "netbox_device_interface",
    api: Some("dcim/interfaces"),
    noun: "interface",
    attrs: &[NAME, DEVICE_ID, Attr::new("type", Choice)],
    // NetBox deletes an interface's addresses with it.
    create_before_destroy: true,
    ..OF_DEVICE
};

pub static INVENTORY_ITEM: Kind = Kind {
    resource: "netbox_inventory_item",
    api: Some("dcim/inventory-items"),
    noun: "inventory item",
    attrs: &[NAME, DEVICE_ID, DESCRIPTION, Attr::text("serial"), Attr::new("discovered", Bool), CUSTOM_FIELDS],
    ..OF_DEVICE
};

pub static MAC: Kind = Kind {
    resource: "netbox_mac_address",
    api: Some("dcim/mac-addresses"),
    noun: "MAC",
    attrs: &[Attr::new("mac_address", Caseless), OBJECT_TYPE, INTERFACE_ID, CUSTOM_FIELDS],
    keys: &[&["mac_address", "object_type", "interface_id"]],
    ..Kind::PLAIN
};

/// A field of the device. Setting it again is harmless, so it has no keys and is never imported.
pub static PRIMARY_IP: Kind = Kind {
    resource: "netbox_device_primary_ip",
    noun: "primary address",
    is_plumbing: true,
    attrs: &[DEVICE_ID, Attr::reference("ip_address_id", "primary_ip4"), Attr::new("ip_address_version", Number)],
    ..Kind::PLAIN
};

/// A field of the interface, in the same way.
pub static PRIMARY_MAC: Kind = Kind {
    resource: "netbox_device_interface_primary_mac_address",
    noun: "primary MAC",
    is_plumbing: true,
    since: Version(5, 4, 0),
    attrs: &[Attr::new("interface_id", Ref), Attr::reference("mac_address_id", "primary_mac_address")],
    ..Kind::PLAIN
};

pub static CONFIG_CONTEXT: Kind = Kind {
    resource: "netbox_config_context",
    api: Some("extras/config-contexts"),
    noun: "config context",
    is_plumbing: true,
    // Its tags are slugs, and select the devices that it is for.
    attrs: &[NAME, Attr::new("sites", Refs), Attr::new("tags", List), Attr::new("data", Json).after_gap()],
    keys: &[&["name"]],
    ..Kind::PLAIN
};
