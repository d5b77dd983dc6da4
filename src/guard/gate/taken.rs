//! Names, slugs, prefixes and addresses that NetBox has already, and allows only once.

use std::collections::HashMap;

use serde_json::Value;

use super::{Gate, get};
use crate::{
    Result,
    guard::plan::PlannedChange,
    netbox::{api::Record, *},
};

/// NetBox lets addresses repeat where every copy has one of these roles.
const SHARED_ROLES: [&str; 6] = ["anycast", "vip", "vrrp", "hsrp", "glbp", "carp"];

/// The sets of attributes that no two objects may share. NetBox is searched by the first of each.
fn unique_keys(kind: &'static Kind) -> &'static [&'static [&'static str]] {
    let particular: [(&Kind, &'static [&'static [&'static str]]); 12] = [
        (&DEVICE, &[&["name", "site_id"], &["asset_tag"]]),
        (&VM, &[&["name", "site_id"]]),
        (&SITE, &[&["slug"], &["name"]]),
        (&RACK, &[&["name", "site_id"]]),
        (&DEVICE_TYPE, &[&["slug"], &["model", "manufacturer_id"]]),
        (&VLAN, &[&["vid", "site_id", "group_id"], &["vid", "group_id"], &["name", "group_id"]]),
        (&VM_INTERFACE, &[&["virtual_machine_id", "name"]]),
        (&SERVICE, &[&["device_id", "name"], &["virtual_machine_id", "name"]]),
        // NetBox takes any number of these.
        (&STACK, &[]),
        (&MAC, &[]),
        (&INVENTORY_ITEM, &[]),
        // Only an overlap matters, which is judged with the rest of the address space.
        (&RANGE, &[]),
    ];
    let has_own_check = PortKind::of(kind).is_some() || kind == &CABLE;
    let keys = if has_own_check { &[] } else { kind.keys };
    particular.into_iter().find(|(row, _)| *row == kind).map_or(keys, |(_, keys)| keys)
}

impl Gate<'_> {
    pub(super) async fn taken_keys(&mut self) -> Result<()> {
        for kind in KINDS.iter().filter(|kind| kind.api.is_some()) {
            let mut judged = Vec::new();
            for names in unique_keys(kind) {
                judged.extend(self.taken_key(kind, names, &judged).await?);
            }
        }
        Ok(())
    }

    /// It gives each pair of a resource and an object that it has judged, and passes over those in `judged`.
    async fn taken_key(&mut self, kind: &Kind, names: &[&str], judged: &[(String, u64)]) -> Result<Vec<(String, u64)>> {
        let key: Vec<_> = names.iter().filter_map(|name| kind.attr(name)).collect();
        let Some(first) = key.first() else { return Ok(Vec::new()) };
        let plan = self.plan;
        let takers: Vec<_> = plan.written(kind).filter(|it| it.sets_any(names) && is_bound_by(it, names)).collect();
        let mut searched = Vec::new();
        for taker in &takers {
            match (taker.new_value(first.name), first.shape) {
                (Value::String(_), Shape::Ref) | (Value::Null, _) => {}
                (value @ Value::String(_), Shape::Address) => searched.push(first.identity(&value)),
                (Value::String(text), _) => searched.push(text),
                (value, _) => searched.push(value.to_string()),
            }
        }
        let filter = if first.shape == Shape::Ref { first.name } else { first.field };
        let mut holders = HashMap::<Vec<_>, Vec<_>>::new();
        for record in self.select(kind.api, &[], filter, searched).await?.into_values() {
            holders
                .entry(key.iter().map(|attr| attr.identity(&record.value(attr))).collect())
                .or_default()
                .push(record);
        }
        let of_holders = holders.values().flatten().map(|record| record.fields["vrf"]["id"].clone());
        let vrfs = self.by_id(&VRF, &["enforce_unique"], Vec::from_iter(of_holders)).await?;

        let identity =
            |change: &PlannedChange| Vec::from_iter(key.iter().map(|attr| attr.identity(&change.new_value(attr.name))));
        let mut pairs = Vec::new();
        for taker in takers {
            for holder in holders.get(&identity(taker)).into_iter().flatten() {
                let pair = (taker.address.clone(), holder.id);
                let is_itself = !taker.creates() && taker.old_id() == holder.id;
                let may_repeat =
                    get(&vrfs, &holder.fields["vrf"]["id"]).is_some_and(|vrf| vrf.fields["enforce_unique"] == false);
                if is_itself || may_repeat || judged.contains(&pair) || self.may_coexist(taker, holder) {
                    continue;
                }
                let named = key.iter().find(|attr| attr.shape != Shape::Ref).unwrap_or(first);
                let what = format!("that {}", named.field.replace('_', " "));
                let gives_up = |it: &PlannedChange| {
                    it.kind != &ALLOCATION && identity(it) != identity(taker) || it.sets_any(&["vrf_id"])
                };
                self.contend(taker, (kind, holder), &what, gives_up);
                pairs.push(pair);
            }
        }
        Ok(pairs)
    }

    fn may_coexist(&self, taker: &PlannedChange, holder: &Record) -> bool {
        let is_shared = |role: &Value| role.as_str().is_some_and(|role| SHARED_ROLES.contains(&role));
        let differs = |name| taker.kind.attr(name).is_some_and(|attr| taker.new_value(name) != holder.value(attr));
        let is_namesake = taker.title().is_some_and(|name| name.to_lowercase() == holder.folded_name());
        if taker.kind.is_shared {
            // The relay takes it over.
            taker.creates() && taker.after["name"] == holder.fields["name"]
        } else if taker.kind == &ADDRESS {
            is_shared(&taker.new_value("role")) && is_shared(&holder.fields["role"]["value"])
        } else if is_namesake && self.plan.has(taker.kind, holder.id) {
            // The estate may have namesakes that NetBox tells apart. One that is not ours is likelier the same machine.
            differs("tenant_id") || taker.kind == &VM && differs("cluster_id") || taker.kind == &RACK
        } else {
            taker.kind == &VM
                && differs("cluster_id")
                && holder.id_in("cluster").is_some()
                && !taker.new_value("cluster_id").is_null()
        }
    }
}

/// A VLAN's ID and name are unique only within a group. At a site, a second VLAN with one ID is legal, but is a mistake.
fn is_bound_by(change: &PlannedChange, key: &[&str]) -> bool {
    let is_grouped = !change.new_value("group_id").is_null();
    if change.kind != &VLAN {
        true
    } else if key.contains(&"site_id") {
        !is_grouped && !change.new_value("site_id").is_null()
    } else {
        is_grouped
    }
}
