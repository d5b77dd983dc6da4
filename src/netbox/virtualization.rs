//! Clusters, virtual machines, and what a virtual machine has.

use super::{
    dcim::*,
    dependents::*,
    kind::{Shape::*, *},
};
use crate::base::value::Version;

pub static VM_HOST: HostKind = HostKind {
    host: &VM,
    interface: &VM_INTERFACE,
    primary_ip: &VM_PRIMARY_IP,
    primary_mac: &VM_PRIMARY_MAC,
    parent: VM_ID.name,
    object_type: "virtualization.vminterface",
};

const VM_ID: Attr = Attr::reference("virtual_machine_id", "virtual_machine");

pub static CLUSTER: Kind = Kind {
    resource: "netbox_cluster",
    api: Some("virtualization/clusters"),
    object_type: "virtualization.cluster",
    noun: "cluster",
    attrs: &[
        NAME,
        Attr::reference("cluster_type_id", "type"),
        scope("site_id", "dcim.site"),
        Attr::reference("cluster_group_id", "group").people(),
        COMMENTS,
        DESCRIPTION.people(),
        scope("location_id", "dcim.location").people(),
        scope("region_id", "dcim.region").people(),
        scope("site_group_id", "dcim.sitegroup").people(),
        TAGS.people(),
        TENANT_ID,
    ],
    keys: &[&["name", "site_id"]],
    looked_up_by: Some("name"),
    // NetBox will not delete a cluster until its VMs have moved on.
    create_before_destroy: true,
    dependents: &[blocks(VMS, "cluster_id"), detached(DEVICES, "cluster_id"), JOURNAL, CONTACTS],
    ..Kind::PLAIN
};

pub static VM: Kind = Kind {
    resource: "netbox_virtual_machine",
    api: Some("virtualization/virtual-machines"),
    object_type: "virtualization.virtualmachine",
    noun: "VM",
    attrs: &[
        Attr::new("name", HostName),
        SITE_ID,
        Attr::reference("cluster_id", "cluster").if_set(),
        DEVICE_ID.if_set(),
        ROLE_ID.if_set(),
        Attr::reference("platform_id", "platform").if_set(),
        STATUS,
        DESCRIPTION,
        Attr::new("vcpus", Number).if_set(),
        Attr::new("memory_mb", Number).field("memory").if_set(),
        Attr::new("disk_size_mb", Number).field("disk").if_set(),
        TENANT_ID.if_set(),
        TAGS,
        Attr::new("local_context_data", Json).after_gap(),
        CUSTOM_FIELDS,
        COMMENTS,
    ],
    keys: &[&["site_id", "name"]],
    within: Some("site_id"),
    create_before_destroy: true,
    dependents: &[
        deleted(VM_INTERFACES, "virtual_machine_id"),
        deleted(ADDRESSES, "virtual_machine_id"),
        deleted(SERVICES, "virtual_machine_id"),
        deleted(("virtual disk", "virtualization/virtual-disks"), "virtual_machine_id"),
        JOURNAL,
        CONTACTS,
        IMAGES,
    ],
    ..Kind::PLAIN
};

pub static VM_INTERFACE: Kind = Kind {
    resource: "netbox_interface",
    api: Some("virtualization/interfaces"),
    object_type: "virtualization.vminterface",
    noun: "VM interface",
    attrs: &[
        NAME,
        VM_ID,
        DESCRIPTION.if_set(),
        ENABLED,
        MTU,
        MODE,
        UNTAGGED_VLAN,
        TAGGED_VLANS,
        Attr::reference("bridge_interface_id", "bridge").since(5, 3).people(),
        // It shows the primary MAC, which an older provider would try to unset.
        Attr { until: Some(VM_PRIMARY_MAC.since), ..Attr::new("mac_address", Caseless).people() },
        TAGS.people(),
    ],
    keys: &[&["virtual_machine_id", "name"]],
    within: Some("virtual_machine_id"),
    // NetBox deletes an interface's addresses with it.
    create_before_destroy: true,
    dependents: &[
        blocks(VM_INTERFACES, "parent_id"),
        deleted(ADDRESSES, "vminterface_id"),
        deleted(MACS, "vminterface_id"),
        deleted(L2VPNS, "vminterface_id"),
        deleted(TUNNELS, "vminterface_id"),
        FHRP,
        JOURNAL,
    ],
    ..Kind::PLAIN
};

pub static DISK: Kind = Kind {
    resource: "netbox_virtual_disk",
    api: Some("virtualization/virtual-disks"),
    object_type: "virtualization.virtualdisk",
    noun: "disk",
    attrs: &[
        NAME,
        VM_ID,
        Attr::new("size_mb", Number).field("size"),
        CUSTOM_FIELDS.people(),
        DESCRIPTION.people(),
        TAGS.people(),
    ],
    keys: &[&["virtual_machine_id", "name"]],
    within: Some("virtual_machine_id"),
    dependents: &[JOURNAL],
    ..Kind::PLAIN
};

pub static VM_PRIMARY_IP: Kind = Kind {
    resource: "netbox_primary_ip",
    attrs: &[VM_ID, Attr::reference("ip_address_id", "primary_ip4"), Attr::new("ip_address_version", Number)],
    field_of: Some(VM_ID.name),
    ..PRIMARY_IP
};

pub static VM_PRIMARY_MAC: Kind =
    Kind { resource: "netbox_virtual_machine_interface_primary_mac_address", since: Version(5, 4, 0), ..PRIMARY_MAC };
