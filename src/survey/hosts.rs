//! What devices and VMs have alike in NetBox.

use std::collections::BTreeSet;

use crate::{
    hcl::TfAddress,
    model::Host,
    netbox::{DEVICE_HOST, HostKind, VM_HOST, api::Record},
};

pub static HOST_KINDS: [&HostKind; 2] = [&DEVICE_HOST, &VM_HOST];

pub fn is_host(at: &TfAddress) -> bool {
    HOST_KINDS.iter().any(|kind| kind.host.is(at))
}

/// The field by which an interface names its host.
pub fn host_field(kind: &HostKind) -> &'static str {
    kind.interface.attr(kind.parent).map_or("", |attr| attr.field)
}

/// The ID of the host of this kind that an address sits on.
pub fn holder(kind: &HostKind, address: &Record) -> Option<u64> {
    address.fields["assigned_object"][host_field(kind)]["id"].as_u64()
}

/// Its name in NetBox, then those that it may still have there, the latest first.
pub fn netbox_names(host: &Host) -> impl Iterator<Item = &str> {
    // A host with a `name` keeps it through its file's renames.
    let earlier = host.renamed_from.iter().rev().filter(|_| host.name.is_none());
    [host.netbox_name()].into_iter().chain(earlier.map(|name| &**name))
}

/// Every name that NetBox may have the hosts of a kind under, as [`Record::folded_name`] spells it.
pub fn folded_names<'e>(kind: &HostKind, hosts: impl IntoIterator<Item = &'e Host>) -> BTreeSet<String> {
    let of_kind = hosts.into_iter().filter(|host| host.kind.host.resource == kind.host.resource);
    of_kind.flat_map(netbox_names).map(str::to_lowercase).collect()
}

/// Whether a host bears the context that ours have when their files add nothing to it, and no other.
pub fn is_made_by_us(host: &Record) -> bool {
    let context = &host.fields["local_context_data"];
    let mut keys = context.as_object().into_iter().flat_map(|context| context.keys());
    context["pxe"].is_boolean() && keys.all(|key| ["pxe", "provision", "hardware"].contains(&key.as_str()))
}
