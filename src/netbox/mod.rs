//! The table of all that infragen knows of NetBox and its provider, and the only place that spells a resource type.
//!
//! Each [`Kind`] is a row. Lowering fills in [`Object`]s of a kind, and the commands that read NetBox go by the same rows.

pub mod api;
mod catalog;
pub mod choices;
pub mod custom_fields;
mod dcim;
mod dependents;
pub mod dialect;
mod ipam;
mod kind;
mod object;
mod others;
#[cfg(test)]
mod page;
mod places;
mod port_types;
mod ports;
mod utilities;
mod versions;
mod virtualization;

use std::sync::LazyLock;

pub use self::{
    catalog::*,
    dcim::*,
    dependents::{Dependent, Fate},
    ipam::*,
    kind::{Attr, Kind, Owner, Shape, is_same},
    object::{Object, cable_end_value},
    others::*,
    places::*,
    ports::*,
    utilities::*,
    versions::{EMPTY_LISTS, provider_for, servers_of},
    virtualization::*,
};

/// Each kind comes after those that its keys refer to.
pub static KINDS: LazyLock<Vec<&Kind>> = LazyLock::new(|| [&[&TENANT], PLACES, UTILITIES, AFTER_PLACES].concat());

static AFTER_PLACES: &[&Kind] = &[
    &VRF,
    &TAG,
    &DEVICE_ROLE,
    &IPAM_ROLE,
    &PLATFORM,
    &MANUFACTURER,
    &MANUFACTURERS,
    &DEVICE_TYPE,
    &CLUSTER_TYPE,
    &CLUSTER,
    &CONFIG_CONTEXT,
    &VLAN_GROUP,
    &VLAN,
    &PREFIX,
    &RANGE,
    &DEVICE,
    &STACK,
    &INTERFACE,
    &REAR_PORT,
    &FRONT_PORT,
    &POWER_PORT,
    &OUTLET,
    &CONSOLE_PORT,
    &CONSOLE_SERVER_PORT,
    &CABLE,
    &VM,
    &VM_INTERFACE,
    &DISK,
    &SERVICE,
    &INVENTORY_ITEM,
    &MAC,
    &ADDRESS,
    &ROUTER_GROUP,
    &ROUTER_MEMBER,
    &ALLOCATION,
    &PRIMARY_IP,
    &OOB_IP,
    &PRIMARY_MAC,
    &VM_PRIMARY_IP,
    &VM_PRIMARY_MAC,
    &KEA_CLASS,
    &KEA_SUBNET,
    &TERRAFORM_DATA,
    &VAULT_SECRET,
];

/// Whether a resource's address, as Terraform spells it, is of a type that NetBox's provider serves.
pub fn is_of_provider(address: &str) -> bool {
    address.starts_with("netbox_")
}

#[cfg(test)]
mod tests;
