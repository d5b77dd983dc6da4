//! Asks NetBox once for what several units want, and hands each its own part of the answer.

use std::{
    collections::{BTreeMap, BTreeSet},
    net::IpAddr,
};

use ipnet::IpNet;
use rustc_hash::FxHashMap;

use crate::survey::{
    hosts::{HOST_KINDS, host_field, host_id_of},
    prelude::*,
};

/// What one unit wants of one list.
pub struct UnitQuery {
    pub list: &'static str,
    pub fields: BTreeSet<&'static str>,
    /// NetBox's filter, and the values that it may have.
    pub filter: &'static str,
    pub values: Vec<String>,
    /// An object of the shared answer is this unit's if it meets any of these.
    pub criteria: Vec<Criterion>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Criterion {
    Id(u64),
    /// In lower case.
    Name(String),
    Site(u64),
    Address(IpAddr),
    Within(IpNet),
    /// The host or the interface that it belongs to. The text is the type of that kind of host's interfaces.
    Host(&'static str, u64),
    Interface(&'static str, u64),
}

/// Each unit's records, by list. `by_unit` has each unit's queries.
pub async fn read(netbox: &mut NetBox, by_unit: Vec<Vec<UnitQuery>>) -> Result<Vec<Vec<(&'static str, Records)>>> {
    let mut answers = vec![Vec::new(); by_unit.len()];
    let (mut groups, mut fields) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, BTreeSet<_>>::new());
    for (unit, queries) in by_unit.into_iter().enumerate() {
        for query in queries.into_iter().filter(|query| !query.values.is_empty()) {
            fields.entry(query.list).or_default().extend(query.fields.iter().copied());
            groups.entry((query.list, query.filter)).or_default().push((unit, query));
        }
    }
    let merged = |&(list, filter): &(&'static str, &'static str), group: &[(usize, UnitQuery)]| {
        let values = group.iter().flat_map(|(_, query)| &query.values);
        Query::of(list).fields(fields[list].iter().copied()).any_of(filter, values)
    };
    // All go out together, and each group is then answered from what `netbox` remembers.
    netbox.read(groups.iter().flat_map(|(key, group)| merged(key, group)).collect()).await?;
    for (key @ (list, _), group) in &groups {
        let records = netbox.read(merged(key, group)).await?.remove(list).unwrap_or_default();
        for ((unit, _), records) in group.iter().zip(share_out(records, group)) {
            answers[*unit].push((*list, records));
        }
    }
    Ok(answers)
}

/// The records of each of `group`'s queries.
fn share_out(records: Records, group: &[(usize, UnitQuery)]) -> Vec<Records> {
    if group.len() == 1 {
        return vec![records];
    }
    let (mut positions, mut masks) = (FxHashMap::<_, Vec<_>>::default(), BTreeSet::new());
    for (position, (_, query)) in group.iter().enumerate() {
        for criterion in &query.criteria {
            positions.entry(criterion).or_default().push(position);
            if let Criterion::Within(prefix) = criterion {
                masks.insert(prefix.prefix_len());
            }
        }
    }
    let mut shares = vec![Records::new(); group.len()];
    for record in records {
        let criteria = criteria_met(&record, &masks);
        for &position in BTreeSet::from_iter(criteria.iter().filter_map(|it| positions.get(it)).flatten()) {
            shares[position].push(record.clone());
        }
    }
    shares
}

/// Of the prefixes around an address, it gives only those with one of `masks`.
fn criteria_met(record: &Record, masks: &BTreeSet<u8>) -> Vec<Criterion> {
    let mut met = vec![Criterion::Id(record.id), Criterion::Name(record.folded_name())];
    met.extend(record.id_in("site").map(Criterion::Site));
    if let Some(ip) = record.address().map(|address| address.addr()) {
        met.push(Criterion::Address(ip));
        met.extend(masks.iter().filter_map(|&mask| Some(Criterion::Within(IpNet::new(ip, mask).ok()?.trunc()))));
    }
    for kind in HOST_KINDS {
        let host = record.id_in(host_field(kind)).or_else(|| host_id_of(kind, record));
        met.extend(host.map(|id| Criterion::Host(kind.object_type, id)));
        if record.text("/assigned_object_type") == kind.object_type {
            met.extend(record.id_at("/assigned_object_id").map(|id| Criterion::Interface(kind.object_type, id)));
        }
    }
    for end in ["a_terminations", "b_terminations"].iter().filter_map(|side| record.fields[side].as_array()).flatten() {
        met.extend(end["object"]["device"]["id"].as_u64().map(|id| Criterion::Host(DEVICE_HOST.object_type, id)));
    }
    met
}
