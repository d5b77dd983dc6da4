//! The lists that NetBox is asked for whole. Each is read once, however many units want it.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::{hcl::Block, survey::prelude::*};

#[derive(Default)]
pub struct ShortLists {
    whole: BTreeMap<&'static str, Records>,
    /// By list, and by the value of any one of its [`naming_attrs`].
    by_name: FxHashMap<(&'static str, String), Records>,
}

impl ShortLists {
    pub async fn read(&mut self, netbox: &mut NetBox, mut queries: Vec<Query>) -> Result<()> {
        queries.retain(|query| !self.whole.contains_key(query.list));
        for (list, records) in netbox.read(queries).await? {
            for attr in naming_attrs(list).unwrap_or_default() {
                for record in &records {
                    self.by_name.entry((list, attr.identity(&record.value(attr)))).or_default().push(record.clone());
                }
            }
            self.whole.insert(list, records);
        }
        Ok(())
    }

    /// At least those of a list's objects that the blocks could stand for. Few of a list may be one dc's own.
    pub fn candidates(&self, list: &'static str, blocks: &[&Block]) -> Records {
        self.with_names_of(list, blocks).or_else(|| self.whole.get(list).cloned()).unwrap_or_default()
    }

    /// `None` if any block does not spell out its names as text.
    fn with_names_of(&self, list: &'static str, blocks: &[&Block]) -> Option<Records> {
        let mut records = Records::new();
        for attr in naming_attrs(list)? {
            for block in blocks {
                let Expr::Text(text) = block.attribute(attr.name)? else { return None };
                let name = attr.identity(&attr.normal(text.as_str().into()));
                records.extend(self.by_name.get(&(list, name)).into_iter().flatten().cloned());
            }
        }
        Some(records)
    }
}

/// An attribute of each of a list's keys that is text, such as a name or a prefix. `None` if a key has none.
fn naming_attrs(list: &str) -> Option<Vec<&'static Attr>> {
    let kind = Kind::of_list(list)?;
    let is_text = |attr: &&Attr| matches!(attr.shape, Shape::Text | Shape::Address);
    let attrs = kind.keys.iter().map(|key| key.iter().filter_map(|name| kind.attr(name)).find(is_text));
    if kind.keys.is_empty() { None } else { attrs.collect() }
}
