//! Other people's prefixes in the estate's containers. Their space is not ours to offer.

use std::collections::{BTreeMap, BTreeSet};

use ipnet::IpNet;
use serde::Serialize;

use super::prelude::*;
use crate::{
    base::value::{DcId, Prefix, PrefixStatus, printable},
    model::{Model, Vrf},
};

/// What [`by_dc`] reads of a prefix.
pub const FIELDS: [&str; 5] = ["prefix", "vrf", "status", "role", "description"];

/// One dc's, as `netbox-ips.yaml` lists them.
#[derive(Debug, Default, Serialize)]
pub struct ListedPrefixes {
    pub containers: Vec<ListedPrefix>,
    pub prefixes: Vec<ListedPrefix>,
}

#[derive(Debug, Serialize)]
pub struct ListedPrefix {
    prefix: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    vrf: Vrf,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    container: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    holder: Option<String>,
}

/// Each dc's containers, and the prefixes in them that no dc has, lowest first.
///
/// A prefix in nested containers is listed by each of their dcs, so that a pull of any one is complete.
pub fn by_dc<'m>(model: &'m Model, records: &Records) -> BTreeMap<&'m DcId, ListedPrefixes> {
    let (mut ours, mut containers) = (BTreeSet::new(), BTreeMap::new());
    for subnet in &model.subnets {
        ours.insert((subnet.vrf.clone(), *subnet.prefix));
        if *subnet.status == PrefixStatus::Container {
            containers.insert((subnet.vrf.clone(), *subnet.prefix), &subnet.origin.dc);
        }
    }
    let mut foreign = BTreeMap::new();
    for record in records {
        let Ok(prefix) = record.text("/prefix").parse::<Prefix>() else { continue };
        let vrf: Vrf = record.text("/vrf/name").parse().ok();
        // A VRF whose name no file could give is still not the global table.
        let is_named = vrf.is_some() || record.fields["vrf"].is_null();
        if is_named && !ours.contains(&(vrf.clone(), prefix)) {
            foreign.entry((vrf, prefix)).or_insert(record);
        }
    }

    let mut found = BTreeMap::<_, ListedPrefixes>::new();
    for ((vrf, prefix), &dc) in &containers {
        let listed = ListedPrefix { prefix: prefix.to_string(), vrf: vrf.clone(), container: false, holder: None };
        found.entry(dc).or_default().containers.push(listed);
    }
    for ((vrf, prefix), record) in foreign {
        let around = (0..prefix.prefix_len()).filter_map(|mask| IpNet::new(prefix.addr(), mask).ok());
        let dcs: BTreeSet<_> = around.filter_map(|outer| containers.get(&(vrf.clone(), Prefix::of(outer)))).collect();
        for &dc in dcs {
            let holder = record.shown("description").or_else(|| record.shown("role"));
            found.entry(dc).or_default().prefixes.push(ListedPrefix {
                prefix: prefix.to_string(),
                vrf: vrf.clone(),
                container: record.text("/status/value") == PrefixStatus::Container.as_str(),
                holder: holder.map(|holder| printable(&holder).to_string()),
            });
        }
    }
    found
}
