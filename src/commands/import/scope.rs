//! Which of NetBox's objects an import may add: none that was released, and where it is given names, only those.

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::prelude::*;
use crate::{
    edit::{Attempt, Edit, EditRefusal},
    kinds::SPECS,
    load::RELEASED,
    model::{Released, WHOLE_DC},
    survey::{RecordKey, released::ReleasedObjects},
};

pub const WAS_RELEASED: &str = "it was released; `infragen import NAME` takes it back";

pub struct Scope {
    /// `None` for all.
    named: Option<FxHashSet<RecordKey>>,
    pub released: Vec<Part>,
    /// The positions in `released.yaml` of the entries that are named.
    taken_back: Vec<usize>,
}

impl Scope {
    pub fn of(fetched: &Fetched, estate: &Estate, names: &[String]) -> Attempt<Self> {
        let (mut named, mut taken_back) = (FxHashSet::default(), Vec::new());
        for name in names {
            let entries = entries_named(&estate.released, name);
            let mut parts = covered(fetched, entries.iter().map(|&at| &estate.released[at]));
            if entries.is_empty() {
                parts.extend(
                    records(fetched)
                        .filter(|(kind, it)| is_called(kind, it, name))
                        .map(|(kind, it)| Part::of(kind, it)),
                );
            }
            if parts.is_empty() && entries.is_empty() {
                let kinds = "host, rack, location, stack, feed, circuit, VLAN, prefix, address or context";
                return Err(EditRefusal::Because(format!(
                    "nothing released is called {}, and no {kinds} in NetBox",
                    quoted(name)
                )));
            }
            named.extend(parts.iter().map(|part| (part.list, part.id)));
            taken_back.extend(entries);
        }
        let staying = estate.released.iter().enumerate().filter(|(at, _)| !taken_back.contains(at));
        let mut released = covered(fetched, staying.map(|(_, entry)| entry));
        released.retain(|part| !named.contains(&(part.list, part.id)));
        Ok(Self { named: (!names.is_empty()).then_some(named), released, taken_back })
    }

    /// Whether the object may be added, or its silent keys filled in.
    pub fn wants(&self, part: Part) -> bool {
        self.named.as_ref().is_none_or(|named| named.contains(&(part.list, part.id)))
    }

    pub fn is_by_name(&self) -> bool {
        self.named.is_some()
    }

    /// Takes the named entries out of `released.yaml`, and says whether there was any.
    pub fn take_back(&self, edit: &mut Edit) -> Attempt<bool> {
        if self.taken_back.is_empty() {
            return Ok(false);
        }
        let mut is_emptied = false;
        edit.rewrite_at(RELEASED, |file| {
            file.edit(|list| {
                let entries = list.as_array().into_iter().flatten().enumerate();
                let kept: Vec<Value> =
                    entries.filter(|(at, _)| !self.taken_back.contains(at)).map(|(_, it)| it.clone()).collect();
                is_emptied = kept.is_empty();
                if !is_emptied {
                    *list = kept.into();
                }
            })
        })?;
        if is_emptied {
            edit.write(RELEASED, None)?;
        }
        Ok(true)
    }
}

/// Their positions. A dc comes with all that was released from it, and before a site that has its name.
fn entries_named(entries: &[Released], name: &str) -> Vec<usize> {
    let is_named = |entry: &Released| entry.spellings().iter().any(|spelling| spelling == name);
    let dc = entries.iter().find(|entry| entry.kind == WHOLE_DC && is_named(entry)).map(|entry| &entry.dc);
    (0..entries.len()).filter(|&at| is_named(&entries[at]) || Some(&entries[at].dc) == dc).collect()
}

/// The objects that some entries stand for. A prefix brings its VLAN.
fn covered<'r>(fetched: &Fetched, entries: impl Iterator<Item = &'r Released>) -> Vec<Part> {
    let (released, mut parts) = (ReleasedObjects::of(entries), Vec::new());
    for (kind, record) in records(fetched).filter(|(kind, record)| released.covers(kind, record)) {
        parts.push(Part::of(kind, record));
        if *kind == PREFIX {
            parts.extend(fetched.referent(record, "vlan", &VLAN).map(|vlan| Part::of(&VLAN, vlan)));
        }
    }
    parts
}

/// The kinds that a command line can name, beside the simple ones.
static NAMED: [&Kind; 6] = [&DEVICE, &VM, &PREFIX, &VLAN, &ADDRESS, &CONFIG_CONTEXT];

fn records(fetched: &Fetched) -> impl Iterator<Item = (&'static Kind, &Record)> {
    let simple = SPECS.iter().filter(|spec| spec.is_imported).map(|spec| spec.row);
    let parts = [&VM_INTERFACE, &CABLE, &RANGE, &SERVICE, &DISK, &ROUTER_GROUP];
    let kinds = NAMED.into_iter().chain(simple).chain(parts).chain(PortKind::ALL.map(PortKind::row));
    kinds.flat_map(|kind| fetched.of(kind).iter().map(move |record| (kind, &**record)))
}

fn is_called(kind: &Kind, record: &Record, name: &str) -> bool {
    let is_named = NAMED.contains(&kind) || SPECS.iter().any(|spec| spec.row == kind);
    let is_its_address = record.address().is_some_and(|address| name.parse() == Ok(address.addr()));
    is_named && (record.title().eq_ignore_ascii_case(name) || is_its_address)
}
