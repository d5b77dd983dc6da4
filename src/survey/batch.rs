//! Asks NetBox once for what several units want, and hands each its own part of the answer.

use std::{
    collections::{BTreeMap, BTreeSet},
    net::IpAddr,
    rc::Rc,
};

use ipnet::IpNet;
use rustc_hash::FxHashMap;

use super::hosts::{HOST_KINDS, holder, host_field};
use crate::{
    Result,
    netbox::{
        INTERFACE,
        api::{NetBox, Query, Record, Records},
    },
};

/// What one unit wants of one list.
pub struct Want {
    pub list: &'static str,
    pub fields: BTreeSet<&'static str>,
    /// NetBox's filter, and the values that it may have.
    pub filter: &'static str,
    pub values: Vec<String>,
    /// How to tell the objects of this answer among those of other units.
    pub marks: Vec<Mark>,
}

/// Something that an object bears.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    Id(u64),
    /// In lower case.
    Name(String),
    Site(u64),
    Address(IpAddr),
    Within(IpNet),
    /// The host or the interface that it belongs to. Each has the type of that kind of host's interfaces.
    Host(&'static str, u64),
    Interface(&'static str, u64),
}

/// Each unit's records, by list. `wants` has an item for each unit.
pub async fn read(netbox: &mut NetBox, wants: Vec<Vec<Want>>) -> Result<Vec<Vec<(&'static str, Records)>>> {
    let mut answers = vec![Vec::new(); wants.len()];
    let (mut groups, mut fields) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, BTreeSet<_>>::new());
    for (unit, wants) in wants.into_iter().enumerate() {
        for want in wants.into_iter().filter(|want| !want.values.is_empty()) {
            fields.entry(want.list).or_default().extend(want.fields.iter().copied());
            groups.entry((want.list, want.filter)).or_default().push((unit, want));
        }
    }
    let queries = |&(list, filter): &(&'static str, &'static str), group: &[(usize, Want)]| {
        let values = group.iter().flat_map(|(_, want)| &want.values);
        Query::of(list).fields(fields[list].iter().copied()).any_of(filter, values)
    };
    // All go out together, and each group then finds its own answered.
    netbox.read(groups.iter().flat_map(|(key, group)| queries(key, group)).collect()).await?;
    for (key @ (list, _), group) in &groups {
        let records = netbox.read(queries(key, group)).await?.remove(list).unwrap_or_default();
        for ((unit, _), records) in group.iter().zip(share(records, group)) {
            answers[*unit].push((*list, records));
        }
    }
    Ok(answers)
}

/// The records of each of `group`'s wants.
fn share(records: Records, group: &[(usize, Want)]) -> Vec<Records> {
    if group.len() == 1 {
        return vec![records];
    }
    let mut wanted_by = FxHashMap::<_, Vec<_>>::default();
    for (at, (_, want)) in group.iter().enumerate() {
        for mark in &want.marks {
            wanted_by.entry(mark).or_default().push(at);
        }
    }
    let mask = |mark: &&Mark| if let Mark::Within(prefix) = mark { Some(prefix.prefix_len()) } else { None };
    let masks: BTreeSet<_> = wanted_by.keys().filter_map(mask).collect();
    let mut shares = vec![Records::new(); group.len()];
    for record in records {
        let marks = marks_of(&record, &masks);
        let mut takers: Vec<_> = marks.iter().filter_map(|mark| wanted_by.get(mark)).flatten().collect();
        takers.sort();
        takers.dedup();
        for &at in takers {
            shares[at].push(Rc::clone(&record));
        }
    }
    shares
}

fn marks_of(record: &Record, masks: &BTreeSet<u8>) -> Vec<Mark> {
    let mut marks = vec![Mark::Id(record.id), Mark::Name(record.folded_name())];
    marks.extend(record.id_in("site").map(Mark::Site));
    if let Some(ip) = record.address().map(|address| address.addr()) {
        marks.push(Mark::Address(ip));
        marks.extend(masks.iter().filter_map(|&mask| Some(Mark::Within(IpNet::new(ip, mask).ok()?.trunc()))));
    }
    for kind in HOST_KINDS {
        let host = record.id_in(host_field(kind)).or_else(|| holder(kind, record));
        marks.extend(host.map(|id| Mark::Host(kind.object_type, id)));
        if record.text("/assigned_object_type") == kind.object_type {
            marks.extend(record.id_at("/assigned_object_id").map(|id| Mark::Interface(kind.object_type, id)));
        }
    }
    for end in ["a_terminations", "b_terminations"].iter().filter_map(|side| record.fields[side].as_array()).flatten() {
        if end["object_type"] == INTERFACE.object_type {
            marks.extend(end["object_id"].as_u64().map(|id| Mark::Interface(INTERFACE.object_type, id)));
        }
    }
    marks
}
