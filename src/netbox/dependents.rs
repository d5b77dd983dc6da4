//! What hangs on an object in NetBox, and what deleting that object does to it.

#[derive(Clone, Copy, Debug)]
pub struct Dependent {
    pub noun: &'static str,
    /// Its list, under `/api/`.
    pub list: &'static str,
    /// The filter of that list which takes the object's ID, or a tag's slug.
    pub filter: &'static str,
    /// Whether that filter takes only one object: several tags would mean "all of them".
    pub is_single: bool,
    /// The filter that takes the object's type, where it can hang on objects of many.
    pub type_filter: Option<&'static str>,
    /// The object's field that says how many it has, which may save the search.
    pub counted_in: Option<&'static str>,
    /// For a part of a device: the list of the templates that make such parts.
    pub templates: Option<&'static str>,
    pub fate: Fate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// NetBox refuses to delete the object.
    Blocks,
    Deleted,
    /// It stays, and no longer refers to the object.
    Detached,
}

pub(super) type List = (&'static str, &'static str);

pub(super) const ADDRESSES: List = ("address", "ipam/ip-addresses");
pub(super) const CABLES: List = ("cable", "dcim/cables");
pub(super) const CLUSTERS: List = ("cluster", "virtualization/clusters");
pub(super) const DEVICES: List = ("device", "dcim/devices");
pub(super) const INTERFACES: List = ("interface", "dcim/interfaces");
pub(super) const PREFIXES: List = ("prefix", "ipam/prefixes");
pub(super) const RACKS: List = ("rack", "dcim/racks");
pub(super) const RANGES: List = ("ip range", "ipam/ip-ranges");
pub(super) const SERVICES: List = ("service", "ipam/services");
pub(super) const VLANS: List = ("VLAN", "ipam/vlans");
pub(super) const VM_INTERFACES: List = ("VM interface", "virtualization/interfaces");
pub(super) const VMS: List = ("VM", "virtualization/virtual-machines");

pub(super) const fn blocks((noun, list): List, filter: &'static str) -> Dependent {
    Dependent {
        noun,
        list,
        filter,
        is_single: false,
        type_filter: None,
        counted_in: None,
        templates: None,
        fate: Fate::Blocks,
    }
}

pub(super) const fn deleted(list: List, filter: &'static str) -> Dependent {
    Dependent { fate: Fate::Deleted, ..blocks(list, filter) }
}

pub(super) const fn detached(list: List, filter: &'static str) -> Dependent {
    Dependent { fate: Fate::Detached, ..blocks(list, filter) }
}

impl Dependent {
    const fn one_at_a_time(self) -> Self {
        Self { is_single: true, ..self }
    }
}

const fn on_any(list: List, filter: &'static str, type_filter: &'static str) -> Dependent {
    Dependent { type_filter: Some(type_filter), ..deleted(list, filter) }
}

const fn part(list: List, counted_in: &'static str, templates: &'static str) -> Dependent {
    Dependent { counted_in: Some(counted_in), templates: Some(templates), ..deleted(list, "device_id") }
}

const fn template(list: List, counted_in: &'static str) -> Dependent {
    Dependent { counted_in: Some(counted_in), ..deleted(list, "device_type_id") }
}

pub(super) const JOURNAL: Dependent =
    on_any(("journal entry", "extras/journal-entries"), "assigned_object_id", "assigned_object_type");
pub(super) const CONTACTS: Dependent = on_any(("contact", "tenancy/contact-assignments"), "object_id", "object_type");
pub(super) const IMAGES: Dependent = on_any(("image", "extras/image-attachments"), "object_id", "object_type");
pub(super) const MACS: List = ("MAC", "dcim/mac-addresses");
pub(super) const FHRP: Dependent = Dependent {
    counted_in: Some("count_fhrp_groups"),
    ..on_any(("FHRP membership", "ipam/fhrp-group-assignments"), "interface_id", "interface_type")
};
const L2VPNS: List = ("L2VPN termination", "vpn/l2vpn-terminations");
pub(super) const TUNNELS: List = ("tunnel termination", "vpn/tunnel-terminations");

/// For the kinds on which nothing else hangs.
pub(super) const OF_ANY: &[Dependent] = &[JOURNAL];
pub(super) const OF_SITE: &[Dependent] = &[
    JOURNAL,
    CONTACTS,
    IMAGES,
    deleted(("circuit termination", "circuits/circuit-terminations"), "site_id"),
    blocks(DEVICES, "site_id"),
    blocks(RACKS, "site_id"),
    blocks(VLANS, "site_id"),
    blocks(VMS, "site_id"),
    blocks(("power panel", "dcim/power-panels"), "site_id"),
    deleted(("location", "dcim/locations"), "site_id"),
    deleted(CLUSTERS, "site_id"),
    deleted(PREFIXES, "site_id"),
];
pub(super) const OF_RACK: &[Dependent] = &[
    blocks(DEVICES, "rack_id"),
    blocks(("power feed", "dcim/power-feeds"), "rack_id"),
    deleted(("rack reservation", "dcim/rack-reservations"), "rack_id"),
    JOURNAL,
    CONTACTS,
    IMAGES,
];
pub(super) const OF_CLUSTER: &[Dependent] =
    &[blocks(VMS, "cluster_id"), detached(DEVICES, "cluster_id"), JOURNAL, CONTACTS];
pub(super) const OF_VM: &[Dependent] = &[
    deleted(VM_INTERFACES, "virtual_machine_id"),
    deleted(ADDRESSES, "virtual_machine_id"),
    deleted(SERVICES, "virtual_machine_id"),
    deleted(("virtual disk", "virtualization/virtual-disks"), "virtual_machine_id"),
    JOURNAL,
    CONTACTS,
    IMAGES,
];
pub(super) const OF_VM_INTERFACE: &[Dependent] = &[
    blocks(VM_INTERFACES, "parent_id"),
    deleted(ADDRESSES, "vminterface_id"),
    deleted(MACS, "vminterface_id"),
    deleted(L2VPNS, "vminterface_id"),
    deleted(TUNNELS, "vminterface_id"),
    FHRP,
    JOURNAL,
];
pub(super) const OF_DEVICE: &[Dependent] = &[
    blocks(VMS, "device_id"),
    blocks(("virtual device context", "dcim/virtual-device-contexts"), "device_id"),
    blocks(("virtual chassis", "dcim/virtual-chassis"), "master_id"),
    detached(CABLES, "device_id"),
    deleted(ADDRESSES, "device_id"),
    deleted(SERVICES, "device_id"),
    Dependent { counted_in: Some("module_bay_count"), ..deleted(("module", "dcim/modules"), "device_id") },
    part(INTERFACES, "interface_count", "dcim/interface-templates"),
    part(("inventory item", "dcim/inventory-items"), "inventory_item_count", "dcim/inventory-item-templates"),
    part(("console port", "dcim/console-ports"), "console_port_count", "dcim/console-port-templates"),
    part(
        ("console server port", "dcim/console-server-ports"),
        "console_server_port_count",
        "dcim/console-server-port-templates",
    ),
    part(("power port", "dcim/power-ports"), "power_port_count", "dcim/power-port-templates"),
    part(("outlet", "dcim/power-outlets"), "power_outlet_count", "dcim/power-outlet-templates"),
    part(("front port", "dcim/front-ports"), "front_port_count", "dcim/front-port-templates"),
    part(("rear port", "dcim/rear-ports"), "rear_port_count", "dcim/rear-port-templates"),
    part(("device bay", "dcim/device-bays"), "device_bay_count", "dcim/device-bay-templates"),
    part(("module bay", "dcim/module-bays"), "module_bay_count", "dcim/module-bay-templates"),
    JOURNAL,
    CONTACTS,
    IMAGES,
];
pub(super) const OF_INTERFACE: &[Dependent] = &[
    blocks(INTERFACES, "parent_id"),
    detached(CABLES, "interface_id"),
    detached(INTERFACES, "lag_id"),
    deleted(ADDRESSES, "interface_id"),
    deleted(MACS, "interface_id"),
    deleted(L2VPNS, "interface_id"),
    deleted(TUNNELS, "interface_id"),
    FHRP,
    JOURNAL,
];
pub(super) const OF_ADDRESS: &[Dependent] =
    &[detached(ADDRESSES, "nat_inside_id"), detached(SERVICES, "ip_address_id"), JOURNAL, CONTACTS];
pub(super) const OF_PREFIX: &[Dependent] = &[JOURNAL, CONTACTS];
pub(super) const OF_VLAN: &[Dependent] = &[
    blocks(PREFIXES, "vlan_id"),
    blocks(("wireless LAN", "wireless/wireless-lans"), "vlan_id"),
    detached(INTERFACES, "vlan_id").one_at_a_time(),
    detached(VM_INTERFACES, "vlan_id").one_at_a_time(),
    deleted(L2VPNS, "vlan_id"),
    JOURNAL,
];
pub(super) const OF_VRF: &[Dependent] =
    &[blocks(PREFIXES, "vrf_id"), blocks(RANGES, "vrf_id"), blocks(ADDRESSES, "vrf_id")];
pub(super) const OF_TAG: &[Dependent] = &[
    detached(DEVICES, "tag").one_at_a_time(),
    detached(VMS, "tag").one_at_a_time(),
    detached(PREFIXES, "tag").one_at_a_time(),
];
pub(super) const OF_DEVICE_ROLE: &[Dependent] = &[blocks(DEVICES, "role_id"), blocks(VMS, "role_id")];
pub(super) const OF_IPAM_ROLE: &[Dependent] =
    &[detached(PREFIXES, "role_id"), detached(RANGES, "role_id"), detached(VLANS, "role_id")];
pub(super) const OF_PLATFORM: &[Dependent] = &[
    detached(DEVICES, "platform_id"),
    detached(VMS, "platform_id"),
    detached(("device type", "dcim/device-types"), "default_platform_id"),
];
pub(super) const OF_TENANT: &[Dependent] = &[
    blocks(("site", "dcim/sites"), "tenant_id"),
    blocks(RACKS, "tenant_id"),
    blocks(DEVICES, "tenant_id"),
    blocks(CLUSTERS, "tenant_id"),
    blocks(VMS, "tenant_id"),
    blocks(VLANS, "tenant_id"),
    blocks(PREFIXES, "tenant_id"),
    blocks(ADDRESSES, "tenant_id"),
];
pub(super) const OF_CLUSTER_TYPE: &[Dependent] = &[blocks(CLUSTERS, "type_id")];
pub(super) const OF_MANUFACTURER: &[Dependent] = &[
    blocks(("device type", "dcim/device-types"), "manufacturer_id"),
    blocks(("module type", "dcim/module-types"), "manufacturer_id"),
    blocks(("platform", "dcim/platforms"), "manufacturer_id"),
    blocks(("inventory item", "dcim/inventory-items"), "manufacturer_id"),
];
pub(super) const OF_DEVICE_TYPE: &[Dependent] = &[
    blocks(DEVICES, "device_type_id"),
    template(("interface template", "dcim/interface-templates"), "interface_template_count"),
    template(("power port template", "dcim/power-port-templates"), "power_port_template_count"),
    template(("console port template", "dcim/console-port-templates"), "console_port_template_count"),
    JOURNAL,
];
