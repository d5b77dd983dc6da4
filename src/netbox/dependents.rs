//! What hangs on an object in NetBox, and what deleting that object does to it.

#[derive(Clone, Copy, Debug)]
pub struct Dependent {
    pub noun: &'static str,
    /// Its list, under `/api/`.
    pub list: &'static str,
    /// The filter of that list which takes the object's ID.
    pub filter: &'static str,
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

type List = (&'static str, &'static str);

const ADDRESSES: List = ("address", "ipam/ip-addresses");
const CABLES: List = ("cable", "dcim/cables");
const CLUSTERS: List = ("cluster", "virtualization/clusters");
const DEVICES: List = ("device", "dcim/devices");
const INTERFACES: List = ("interface", "dcim/interfaces");
const PREFIXES: List = ("prefix", "ipam/prefixes");
const RACKS: List = ("rack", "dcim/racks");
const RANGES: List = ("ip range", "ipam/ip-ranges");
const SERVICES: List = ("service", "ipam/services");
const VLANS: List = ("VLAN", "ipam/vlans");
const VM_INTERFACES: List = ("VM interface", "virtualization/interfaces");
const VMS: List = ("VM", "virtualization/virtual-machines");

const fn blocks((noun, list): List, filter: &'static str) -> Dependent {
    Dependent { noun, list, filter, fate: Fate::Blocks }
}

const fn deleted(list: List, filter: &'static str) -> Dependent {
    Dependent { fate: Fate::Deleted, ..blocks(list, filter) }
}

const fn detached(list: List, filter: &'static str) -> Dependent {
    Dependent { fate: Fate::Detached, ..blocks(list, filter) }
}

pub(super) const OF_SITE: &[Dependent] = &[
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
];
pub(super) const OF_CLUSTER: &[Dependent] = &[blocks(VMS, "cluster_id"), detached(DEVICES, "cluster_id")];
pub(super) const OF_VM: &[Dependent] = &[
    deleted(VM_INTERFACES, "virtual_machine_id"),
    deleted(ADDRESSES, "virtual_machine_id"),
    deleted(SERVICES, "virtual_machine_id"),
    deleted(("virtual disk", "virtualization/virtual-disks"), "virtual_machine_id"),
];
pub(super) const OF_VM_INTERFACE: &[Dependent] =
    &[blocks(VM_INTERFACES, "parent_id"), deleted(ADDRESSES, "vminterface_id")];
pub(super) const OF_DEVICE: &[Dependent] = &[
    blocks(VMS, "device_id"),
    blocks(("virtual device context", "dcim/virtual-device-contexts"), "device_id"),
    blocks(("virtual chassis", "dcim/virtual-chassis"), "master_id"),
    detached(CABLES, "device_id"),
    deleted(INTERFACES, "device_id"),
    deleted(ADDRESSES, "device_id"),
    deleted(SERVICES, "device_id"),
    deleted(("module", "dcim/modules"), "device_id"),
    deleted(("inventory item", "dcim/inventory-items"), "device_id"),
];
pub(super) const OF_INTERFACE: &[Dependent] = &[
    blocks(INTERFACES, "parent_id"),
    detached(CABLES, "interface_id"),
    detached(INTERFACES, "lag_id"),
    deleted(ADDRESSES, "interface_id"),
];
pub(super) const OF_ADDRESS: &[Dependent] =
    &[detached(ADDRESSES, "nat_inside_id"), detached(SERVICES, "ip_address_id")];
pub(super) const OF_VLAN: &[Dependent] = &[blocks(PREFIXES, "vlan_id")];
pub(super) const OF_VRF: &[Dependent] =
    &[blocks(PREFIXES, "vrf_id"), blocks(RANGES, "vrf_id"), blocks(ADDRESSES, "vrf_id")];
pub(super) const OF_TAG: &[Dependent] =
    &[detached(DEVICES, "tag_id"), detached(VMS, "tag_id"), detached(PREFIXES, "tag_id")];
pub(super) const OF_DEVICE_ROLE: &[Dependent] = &[blocks(DEVICES, "role_id"), blocks(VMS, "role_id")];
pub(super) const OF_IPAM_ROLE: &[Dependent] = &[detached(PREFIXES, "role_id"), detached(RANGES, "role_id")];
pub(super) const OF_PLATFORM: &[Dependent] = &[detached(DEVICES, "platform_id"), detached(VMS, "platform_id")];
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
pub(super) const OF_MANUFACTURER: &[Dependent] = &[blocks(("device type", "dcim/device-types"), "manufacturer_id")];
pub(super) const OF_DEVICE_TYPE: &[Dependent] = &[blocks(DEVICES, "device_type_id")];
