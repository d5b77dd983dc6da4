//! Which of NetBox's objects have been released. `release` works offline, so each is known by its names, not by an ID.

use ipnet::IpNet;
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::{prelude::*, record_identity};
use crate::{
    model::{Released, WHOLE_DC},
    netbox::{CIRCUIT, CIRCUIT_END, CONFIG_CONTEXT, DISK, FEED, PortKind, ROUTER_GROUP, SERVICE},
};

/// The `known_as` of a cable's entry. A host's ports of different kinds may share a name, so all but interfaces have their key.
pub fn cabled_port(kind: PortKind, name: &str) -> String {
    if kind == PortKind::Interface { name.into() } else { format!("{}/{name}", kind.key()) }
}

/// The `known_as` of a router group's entry.
pub fn router_group_identity(protocol: &str, id: u64) -> String {
    format!("{protocol} {id}")
}

/// Each entry's kind, its `within` and its `known_as`, the last two in lower case.
pub struct ReleasedObjects(FxHashSet<(String, String, String)>);

impl ReleasedObjects {
    pub fn of<'r>(entries: impl IntoIterator<Item = &'r Released>) -> Self {
        Self(
            entries
                .into_iter()
                .map(|it| (it.kind.clone(), it.within.to_lowercase(), it.known_as.to_lowercase()))
                .collect(),
        )
    }

    /// Whether the object was released, by itself or with its host, its subnet or its dc.
    pub fn covers(&self, kind: &Kind, record: &Record) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let is_scoped_to_site = record.text("/scope_type") == SITE.object_type;
        let site = record.text(if is_scoped_to_site { "/scope/slug" } else { "/site/slug" });
        let (name, vrf) = (record.text("/name"), record.text("/vrf/name"));
        let is_in_released_subnet = |pointer| {
            record
                .text(pointer)
                .parse()
                .is_ok_and(|address: IpNet| self.has("subnet", vrf, &address.trunc().to_string()))
        };
        if !site.is_empty() && self.has(WHOLE_DC, "", site) {
            true
        } else if *kind == PREFIX {
            self.has("subnet", vrf, record.text("/prefix"))
        } else if *kind == RANGE {
            let start = record.text("/start_address").split('/').next().unwrap_or_default();
            is_in_released_subnet("/start_address") || self.has("range", vrf, start)
        } else if *kind == ADDRESS {
            let is_listed =
                record.address().is_some_and(|address| self.has("address", vrf, &address.addr().to_string()));
            is_listed || is_in_released_subnet("/address") || self.covers_port(&record.fields["assigned_object"])
        } else if *kind == VLAN {
            let vid = record.fields["vid"].to_string();
            self.has("vlan", site, &vid)
                || record.id_in("group").is_some() && self.has("vlan", record.text("/group/slug"), &vid)
        } else if *kind == CABLE {
            ["a_terminations", "b_terminations"].iter().any(|side| self.covers_cable_at(&record.fields[side][0]))
        } else if *kind == VM_INTERFACE {
            self.covers_port(&record.fields)
        } else if let Some(kind) = PortKind::of(kind) {
            self.has(kind.slug(), host_name(&record.fields), name)
        } else if *kind == SERVICE || *kind == DISK {
            self.has(kind.noun, host_name(&record.fields), name)
        } else if *kind == ROUTER_GROUP {
            self.covers_router_group(record)
        } else if *kind == DEVICE {
            self.has(DEVICE.noun, site, &record_identity(record))
        } else if *kind == FEED {
            self.has(FEED.noun, record.text("/power_panel/name"), name)
        } else if *kind == CIRCUIT {
            self.has(CIRCUIT.noun, "", record.text("/cid"))
        } else if *kind == CIRCUIT_END {
            self.has(CIRCUIT.noun, "", record.text("/circuit/cid"))
        } else if *kind == CONFIG_CONTEXT {
            self.has("context", "", name)
        } else {
            self.has(&kind.noun.to_lowercase(), site, name)
        }
    }

    /// Whether the cable that has this termination was released, by itself or with the port.
    fn covers_cable_at(&self, end: &Value) -> bool {
        let (host, port) = (host_name(&end["object"]), text(&end["object"]["name"]));
        let kind = PortKind::ALL.into_iter().find(|kind| kind.row().object_type == text(&end["object_type"]));
        kind.is_some_and(|kind| self.has("cable", host, &cabled_port(kind, port)) || self.has(kind.slug(), host, port))
    }

    /// Groups on different links may be alike in all but their addresses.
    fn covers_router_group(&self, group: &Record) -> bool {
        let identity =
            router_group_identity(group.choice("protocol", &[]), group.id_at("/group_id").unwrap_or_default());
        let addresses = group.fields["ip_addresses"].as_array().into_iter().flatten();
        let mut addresses = addresses.filter_map(|it| text(&it["address"]).parse::<IpNet>().ok());
        addresses.any(|address| self.has("router-group", &address.addr().to_string(), &identity))
    }

    fn covers_port(&self, port: &Value) -> bool {
        port.is_object() && self.has("interface", host_name(port), text(&port["name"]))
    }

    fn has(&self, kind: &str, within: &str, known_as: &str) -> bool {
        self.0.contains(&(kind.into(), within.to_lowercase(), known_as.to_lowercase()))
    }
}

fn host_name(port: &Value) -> &str {
    let host = if port["device"].is_object() { "device" } else { "virtual_machine" };
    text(&port[host]["name"])
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
