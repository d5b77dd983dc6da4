//! The lists that NetBox is asked for whole. Each is read once, however many units want it.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::{
    Result,
    hcl::{Block, Expr},
    netbox::{
        Attr, CONFIG_CONTEXT, Kind, PREFIX, RANGE, SITE,
        api::{NetBox, Query, Records},
    },
};

/// Each dc has its own of these, so a unit is given only those that could be its own.
static NARROWED: [&Kind; 4] = [&SITE, &PREFIX, &RANGE, &CONFIG_CONTEXT];

#[derive(Default)]
pub struct ShortLists {
    whole: BTreeMap<&'static str, Records>,
    /// By list, and by how any one of its keys starts.
    by_key: FxHashMap<(&'static str, String), Records>,
}

impl ShortLists {
    pub async fn read(&mut self, netbox: &mut NetBox, mut queries: Vec<(&'static str, Query)>) -> Result<()> {
        queries.retain(|(list, _)| !self.whole.contains_key(list));
        for (list, records) in netbox.read(queries.into_iter().map(|(_, query)| query).collect()).await? {
            for attr in NARROWED.iter().filter(|kind| kind.api == Some(list)).flat_map(|kind| key_starts(kind)) {
                for record in &records {
                    self.by_key.entry((list, attr.identity(&record.value(attr)))).or_default().push(record.clone());
                }
            }
            self.whole.insert(list, records);
        }
        Ok(())
    }

    /// At least those of a kind's objects that the blocks could stand for.
    pub fn candidates<'b>(&self, kind: &Kind, blocks: impl Iterator<Item = &'b Block>) -> Records {
        let list = kind.api.unwrap_or_default();
        let whole = || self.whole.get(list).cloned().unwrap_or_default();
        if !NARROWED.contains(&kind) {
            return whole();
        }
        let mut records = Records::new();
        for block in blocks {
            for attr in key_starts(kind) {
                let Some(Expr::Text(text)) = block.attribute(attr.name) else { return whole() };
                let key = (list, attr.identity(&attr.normal(text.as_str().into())));
                records.extend(self.by_key.get(&key).into_iter().flatten().cloned());
            }
        }
        records
    }
}

fn key_starts(kind: &Kind) -> impl Iterator<Item = &'static Attr> {
    kind.keys.iter().filter_map(|key| kind.attr(key.first()?))
}
