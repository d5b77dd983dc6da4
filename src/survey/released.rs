//! Which of NetBox's objects have been released. `release` works offline, so each is known by its names, not by an ID.

use ipnet::IpNet;
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::prelude::*;
use crate::model::{Released, WHOLE_DC};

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
            is_in_released_subnet("/start_address")
        } else if *kind == ADDRESS {
            let is_listed =
                record.address().is_some_and(|address| self.has("address", vrf, &address.addr().to_string()));
            is_listed || is_in_released_subnet("/address") || self.covers_port(&record.fields["assigned_object"])
        } else if *kind == VLAN {
            let vid = record.fields["vid"].to_string();
            self.has("vlan", site, &vid)
                || record.id_in("group").is_some() && self.has("vlan", record.text("/group/slug"), &vid)
        } else if *kind == CABLE {
            let mut ends = ["a_terminations", "b_terminations"].iter().map(|side| &record.fields[side][0]["object"]);
            ends.any(|port| self.has("cable", text(&port["device"]["name"]), text(&port["name"])))
        } else if *kind == INTERFACE || *kind == VM_INTERFACE {
            self.has("interface", host_name(&record.fields), name)
        } else {
            self.has(&kind.noun.to_lowercase(), site, name)
        }
    }

    fn covers_port(&self, port: &Value) -> bool {
        port.is_object() && self.has("interface", host_name(port), text(&port["name"]))
    }

    fn has(&self, kind: &str, within: &str, known_as: &str) -> bool {
        self.0.contains(&(kind.into(), within.to_lowercase(), known_as.to_lowercase()))
    }
}

fn host_name(port: &Value) -> &str {
    text(&port.get("device").unwrap_or(&port["virtual_machine"])["name"])
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
