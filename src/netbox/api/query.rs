//! What to ask one of NetBox's lists for.

use std::collections::BTreeSet;

use crate::netbox::dialect::later_fields;

/// Bytes of filters in one URL, which keeps it under the 4 KB that gunicorn accepts.
const FILTER_BYTES: usize = 3000;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Query {
    /// Under `/api/`.
    pub list: &'static str,
    filters: Vec<(&'static str, String)>,
}

impl Query {
    /// Every object of a list, with every field but a device's merged context, which is slow to work out.
    pub fn of(list: &'static str) -> Self {
        // `omit` is the newer spelling, from NetBox 4.5.2. `fields` comes before it, and an unknown filter is ignored.
        Self { list, filters: vec![("exclude", "config_context".into()), ("omit", "config_context".into())] }
    }

    pub fn fields<'f>(self, fields: impl IntoIterator<Item = &'f str>) -> Self {
        let fields: BTreeSet<_> =
            fields.into_iter().chain(later_fields(self.list).iter().copied()).chain(["id"]).collect();
        self.with("fields", Vec::from_iter(fields).join(","))
    }

    pub fn with(mut self, filter: &'static str, value: impl ToString) -> Self {
        self.filters.push((filter, value.to_string()));
        self
    }

    /// The queries for the objects whose `filter` is any of `values`: as few as fit, and none for no value.
    pub fn any_of(&self, filter: &'static str, values: impl IntoIterator<Item = impl ToString>) -> Vec<Self> {
        let (mut queries, mut room) = (Vec::<Self>::new(), 0);
        for value in values.into_iter().map(|value| value.to_string()).collect::<BTreeSet<_>>() {
            let escaped = value.bytes().filter(|byte| !byte.is_ascii_alphanumeric() && !b".-_".contains(byte)).count();
            let bytes = filter.len() + value.len() + 2 * escaped + 2;
            if bytes > room {
                queries.push(self.clone());
                room = FILTER_BYTES;
            }
            room = room.saturating_sub(bytes);
            if let Some(query) = queries.last_mut() {
                query.filters.push((filter, value));
            }
        }
        queries
    }

    pub(super) fn path(&self) -> String {
        format!("/api/{}/", self.list)
    }

    pub(super) fn pairs<'p>(&'p self, paging: &[(&'p str, &'p str)]) -> Vec<(&'p str, &'p str)> {
        self.filters.iter().map(|(name, value)| (*name, value.as_str())).chain(paging.iter().copied()).collect()
    }
}
