//! What devices and VMs have alike in NetBox.

use rustc_hash::FxHashSet;

use super::prelude::*;
use crate::{
    model::{Host, Instance, Model},
    netbox::api::{Lists, whole},
};

pub static HOST_KINDS: [&HostKind; 2] = [&DEVICE_HOST, &VM_HOST];

/// It is in no key, but it tells apart hosts that have one name at one site.
pub const CLUSTER_ID: &str = "cluster_id";

/// The field by which an interface names its host.
pub fn host_field(kind: &HostKind) -> &'static str {
    kind.interface.attr(kind.parent).map_or("", |attr| attr.field)
}

/// The ID of the host of this kind that an address sits on.
pub fn host_id_of(kind: &HostKind, address: &Record) -> Option<u64> {
    address.fields["assigned_object"][host_field(kind)]["id"].as_u64()
}

/// Its name in NetBox, then those that it may still have there, the latest first.
pub fn netbox_names(host: &Host) -> impl Iterator<Item = &str> {
    // A host with a `name` keeps it through its file's renames.
    let earlier = if host.name.is_some() { &[] } else { &host.renamed_from[..] };
    [host.netbox_name()].into_iter().chain(earlier.iter().rev().map(|name| &**name))
}

/// What tells a host from the others at its site: its name in NetBox, or with none its place, such as `r1 U20 front`.
pub fn host_identity(model: &Model, host: &Host) -> String {
    let (Some(position), true) = (host.mount.position.get(), host.is_nameless()) else {
        return host.netbox_name().into();
    };
    let rack = model.rack_of(host).map(Instance::netbox_name).or(host.plain.text("rack")).unwrap_or_default();
    format!("{rack} U{} {}", position.number(), host.mount.face().get().map_or("", |face| face.as_str()))
}

/// The same for one of NetBox's. It is empty if that has neither.
pub fn record_identity(host: &Record) -> String {
    let (name, position) = (host.text("/name"), whole(&host.fields["position"]));
    if name.is_empty() && position.is_number() {
        format!("{} U{position} {}", host.text("/rack/name"), host.text("/face/value"))
    } else {
        name.into()
    }
}

/// Every name that NetBox may have some hosts under.
#[derive(Default)]
pub struct HostNames(FxHashSet<(&'static str, String)>);

impl HostNames {
    pub fn of<'e>(hosts: impl IntoIterator<Item = &'e Host>) -> Self {
        let names = |host: &'e Host| netbox_names(host).map(|name| (host.kind.object_type, name.to_lowercase()));
        Self(hosts.into_iter().flat_map(names).collect())
    }

    pub fn insert(&mut self, kind: &HostKind, name: &str) {
        self.0.insert((kind.object_type, name.to_lowercase()));
    }

    /// Whether an address is on one of these hosts.
    pub fn hold(&self, address: &Record) -> bool {
        HOST_KINDS.iter().any(|kind| {
            let name = address.fields["assigned_object"][host_field(kind)]["name"].as_str();
            name.is_some_and(|name| self.0.contains(&(kind.object_type, name.to_lowercase())))
        })
    }

    pub fn contains(&self, kind: &HostKind, host: &Record) -> bool {
        self.0.contains(&(kind.object_type, host.folded_name()))
    }
}

/// The interface that an address or a MAC is on, if that has been read.
pub fn interface_of<'l>(lists: &'l Lists, address: &Record) -> Option<&'l Record> {
    let kind = HOST_KINDS.iter().find(|kind| kind.object_type == address.text("/assigned_object_type"))?;
    Some(lists.get(kind.interface, address.id_at("/assigned_object_id")?)?)
}
