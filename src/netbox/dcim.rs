//! Devices, and what a device has.

use super::{
    PortKind,
    dependents::*,
    kind::{Shape::*, *},
};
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

pub static DEVICE: Kind = Kind {
    resource: "netbox_device",
    api: Some("dcim/devices"),
    object_type: "dcim.device",
    noun: "device",
    attrs: &[
        Attr::new("name", HostName).nullable(),
        SITE_ID,
        ROLE_ID,
        Attr::reference("device_type_id", "device_type"),
        // The provider cannot clear a platform, so a removed one would show as a change for ever.
        Attr::reference("platform_id", "platform").if_set(),
        STATUS,
        DESCRIPTION,
        Attr::text("serial").if_set(),
        Attr::text("asset_tag").nullable(),
        LOCATION_ID,
        Attr::reference("rack_id", "rack").if_set(),
        Attr::new("rack_position", Number).field("position").if_set(),
        Attr::new("rack_face", Choice).field("face").if_set(),
        TENANT_ID.if_set(),
        Attr::reference("cluster_id", "cluster").if_set(),
        Attr::reference("virtual_chassis_id", "virtual_chassis").if_set(),
        Attr::new("virtual_chassis_position", Number).field("vc_position").if_set(),
        Attr::new("virtual_chassis_master", IsMaster).field("virtual_chassis").claimed_if_set(),
        TAGS,
        Attr::new("local_context_data", Json).after_gap(),
        CUSTOM_FIELDS,
        COMMENTS,
        Attr::reference("config_template_id", "config_template").people(),
        Attr::new("virtual_chassis_priority", Number).field("vc_priority").people(),
    ],
    keys: &[&["site_id", "name"]],
    within: Some("site_id"),
    create_before_destroy: true,
    dependents: &[
        blocks(VMS, "device_id"),
        blocks(("virtual device context", "dcim/virtual-device-contexts"), "device_id"),
        blocks(("virtual chassis", "dcim/virtual-chassis"), "master_id"),
        detached(CABLES, "device_id"),
        deleted(ADDRESSES, "device_id"),
        deleted(SERVICES, "device_id"),
        Dependent { counted_in: Some("module_bay_count"), ..deleted(("module", "dcim/modules"), "device_id") },
        part(INTERFACES, "interface_count", PortKind::Interface.templates()),
        part(("inventory item", "dcim/inventory-items"), "inventory_item_count", "dcim/inventory-item-templates"),
        part(("console port", "dcim/console-ports"), "console_port_count", PortKind::Console.templates()),
        part(
            ("console server port", "dcim/console-server-ports"),
            "console_server_port_count",
            PortKind::ConsoleServer.templates(),
        ),
        part(("power port", "dcim/power-ports"), "power_port_count", PortKind::Power.templates()),
        part(("outlet", "dcim/power-outlets"), "power_outlet_count", PortKind::Outlet.templates()),
        part(("front port", "dcim/front-ports"), "front_port_count", PortKind::Front.templates()),
        part(("rear port", "dcim/rear-ports"), "rear_port_count", PortKind::Rear.templates()),
        part(("device bay", "dcim/device-bays"), "device_bay_count", "dcim/device-bay-templates"),
        part(("module bay", "dcim/module-bays"), "module_bay_count", "dcim/module-bay-templates"),
        JOURNAL,
        CONTACTS,
        IMAGES,
    ],
    ..Kind::PLAIN
};

/// A virtual chassis. Its members name it, and its master is set by way of that device's resource.
pub static STACK: Kind = Kind {
    resource: "netbox_virtual_chassis",
    api: Some("dcim/virtual-chassis"),
    object_type: "dcim.virtualchassis",
    noun: "stack",
    attrs: &[NAME, Attr::text("domain").if_set(), DESCRIPTION.if_set(), CUSTOM_FIELDS, COMMENTS, TAGS.people()],
    keys: &[&["name"]],
    dependents: &[detached(DEVICES, "virtual_chassis_id"), JOURNAL],
    ..Kind::PLAIN
};

pub(super) const OF_DEVICE: Kind = Kind { keys: &[&["device_id", "name"]], within: Some("device_id"), ..Kind::PLAIN };

// What a VM's interface has too.
pub(super) const ENABLED: Attr = flag("enabled").unset("true").if_set();
pub(super) const MTU: Attr = Attr::new("mtu", Number).if_set();
pub(super) const MODE: Attr = Attr::new("mode", Choice).missing_clearing().if_set();
pub(super) const UNTAGGED_VLAN: Attr = Attr::new("untagged_vlan", Ref).missing_clearing().if_set();
pub(super) const TAGGED_VLANS: Attr = Attr::new("tagged_vlans", Refs).if_set();

pub static INTERFACE: Kind = Kind {
    resource: "netbox_device_interface",
    api: Some("dcim/interfaces"),
    object_type: "dcim.interface",
    noun: "interface",
    attrs: &[
        NAME,
        DEVICE_ID,
        Attr::new("type", Choice).claimed_if_set(),
        DESCRIPTION.if_set(),
        ENABLED,
        flag("mgmtonly").field("mgmt_only").if_set(),
        Attr::reference("lag_device_interface_id", "lag").missing_clearing().if_set(),
        Attr::reference("parent_device_interface_id", "parent").missing_clearing().if_set(),
        MTU,
        MODE,
        UNTAGGED_VLAN,
        TAGGED_VLANS,
        Attr::text("label").people(),
        Attr::reference("module_id", "module").since(5, 7).people(),
        Attr::new("speed", Number).people(),
        TAGS.people(),
        VRF_ID.since(5, 4).people(),
    ],
    dependents: &[
        blocks(INTERFACES, "parent_id"),
        detached(CABLES, "interface_id"),
        detached(INTERFACES, "lag_id"),
        deleted(ADDRESSES, "interface_id"),
        deleted(MACS, "interface_id"),
        deleted(L2VPNS, "interface_id"),
        deleted(TUNNELS, "interface_id"),
        FHRP,
        JOURNAL,
    ],
    // NetBox deletes an interface's addresses with it.
    create_before_destroy: true,
    ..OF_DEVICE
};

/// A port holds one cable, so either end tells it from another.
pub static CABLE: Kind = Kind {
    resource: "netbox_cable",
    api: Some("dcim/cables"),
    object_type: "dcim.cable",
    noun: "cable",
    attrs: &[
        STATUS.claimed_if_set(),
        Attr::text("label").if_set(),
        Attr::text("type").if_set(),
        Attr::text("color_hex").field("color").if_set(),
        Attr::new("length", Number).if_set(),
        Attr::new("length_unit", Choice).if_set(),
        DESCRIPTION.if_set(),
        Attr::new("a_termination", CableEnd).field("a_terminations"),
        Attr::new("b_termination", CableEnd).field("b_terminations"),
        COMMENTS,
        CUSTOM_FIELDS,
        TAGS.people(),
        TENANT_ID,
    ],
    keys: &[&["a_termination"], &["b_termination"]],
    dependents: &[JOURNAL],
    ..OF_DEVICE
};

pub static INVENTORY_ITEM: Kind = Kind {
    resource: "netbox_inventory_item",
    api: Some("dcim/inventory-items"),
    object_type: "dcim.inventoryitem",
    noun: "inventory item",
    attrs: &[
        NAME,
        DEVICE_ID,
        DESCRIPTION,
        Attr::text("serial").if_set(),
        flag("discovered").create_only(),
        Attr::text("asset_tag").people(),
        Attr::new("component_id", Ref).people(),
        Attr::text("component_type").people(),
        CUSTOM_FIELDS.people(),
        Attr::text("label").people(),
        MANUFACTURER_ID.people(),
        Attr::reference("parent_id", "parent").people(),
        Attr::text("part_id").people(),
        ROLE_ID.people(),
        TAGS.people(),
    ],
    ..OF_DEVICE
};

pub static MAC: Kind = Kind {
    resource: "netbox_mac_address",
    api: Some("dcim/mac-addresses"),
    object_type: "dcim.macaddress",
    noun: "MAC",
    attrs: &[
        Attr::new("mac_address", Caseless),
        OBJECT_TYPE,
        INTERFACE_ID,
        COMMENTS,
        CUSTOM_FIELDS.people(),
        DESCRIPTION.people(),
        TAGS.people(),
    ],
    keys: &[&["mac_address", "object_type", "interface_id"]],
    within: Some("device_id"),
    ..Kind::PLAIN
};

/// A field of the device. Setting it again is harmless, so it has no keys and is never imported.
pub static PRIMARY_IP: Kind = Kind {
    resource: "netbox_device_primary_ip",
    noun: "primary address",
    is_plumbing: true,
    attrs: &[DEVICE_ID, Attr::reference("ip_address_id", "primary_ip4"), Attr::new("ip_address_version", Number)],
    field_of: Some("device_id"),
    ..Kind::PLAIN
};

/// A field of the device too. Destroying it leaves the field set.
pub static OOB_IP: Kind = Kind {
    resource: "netbox_device_oob_ip",
    noun: "out-of-band address",
    since: Version(5, 7, 0),
    attrs: &[DEVICE_ID, Attr::reference("ip_address_id", "oob_ip")],
    ..PRIMARY_IP
};

/// A field of the interface, in the same way.
pub static PRIMARY_MAC: Kind = Kind {
    resource: "netbox_device_interface_primary_mac_address",
    noun: "primary MAC",
    is_plumbing: true,
    since: Version(5, 4, 0),
    attrs: &[Attr::new("interface_id", Ref), Attr::reference("mac_address_id", "primary_mac_address")],
    field_of: Some("interface_id"),
    // The provider unsets the primary MAC with every update of an interface.
    renewed_with: Some("interface_id"),
    ..Kind::PLAIN
};

pub static CONFIG_CONTEXT: Kind = Kind {
    resource: "netbox_config_context",
    api: Some("extras/config-contexts"),
    object_type: "extras.configcontext",
    noun: "config context",
    is_plumbing: true,
    // Its tags are slugs, and select the devices that it is for.
    attrs: &[
        NAME,
        Attr::new("sites", Refs),
        Attr::new("tags", List),
        Attr::new("roles", Refs).if_set(),
        Attr::new("platforms", Refs).if_set(),
        Attr::new("weight", Number).unset("1000").if_set(),
        DESCRIPTION.if_set(),
        Attr::new("data", Json).after_gap(),
        Attr::new("cluster_groups", Refs).people(),
        Attr::new("cluster_types", Refs).people(),
        Attr::new("clusters", Refs).people(),
        Attr::new("device_types", Refs).people(),
        Attr::new("locations", Refs).people(),
        Attr::new("regions", Refs).people(),
        Attr::new("site_groups", Refs).people(),
        Attr::new("tenant_groups", Refs).people(),
        Attr::new("tenants", Refs).people(),
    ],
    keys: &[&["name"]],
    ..Kind::PLAIN
};
