//! What has been read of NetBox's lists.

use std::{collections::BTreeMap, rc::Rc};

use super::{Record, Records};
use crate::netbox::Kind;

/// By list, under `/api/`.
#[derive(Debug, Default)]
pub struct Lists(BTreeMap<&'static str, Records>);

impl Lists {
    pub fn of(&self, kind: &Kind) -> &[Rc<Record>] {
        self.named(kind.api.unwrap_or_default())
    }

    pub fn named(&self, list: &str) -> &[Rc<Record>] {
        self.0.get(list).map_or(&[], Vec::as_slice)
    }

    pub fn get(&self, kind: &Kind, id: u64) -> Option<&Rc<Record>> {
        self.find(kind.api?, id)
    }

    pub fn find(&self, list: &str, id: u64) -> Option<&Rc<Record>> {
        let records = self.named(list);
        records.binary_search_by_key(&id, |record| record.id).ok().map(|at| &records[at])
    }

    /// The object of `kind` that a field of `record` refers to.
    pub fn referent(&self, record: &Record, field: &str, kind: &Kind) -> Option<&Rc<Record>> {
        self.get(kind, record.id_in(field)?)
    }

    /// A record takes the place of an earlier one with its ID.
    pub fn add(&mut self, more: impl IntoIterator<Item = (&'static str, Records)>) {
        for (list, mut records) in more {
            records.extend(self.0.remove(list).unwrap_or_default());
            records.sort_by_key(|record| record.id);
            records.dedup_by_key(|record| record.id);
            self.0.insert(list, records);
        }
    }
}
