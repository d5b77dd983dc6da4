//! A list is read by ranges of IDs. An offset would skip an object whenever an earlier one is deleted meanwhile.

use super::Record;

/// The IDs of a list that are still to be read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ids {
    after: Option<u64>,
    up_to: Option<u64>,
}

#[derive(serde::Deserialize)]
pub struct ListPage {
    /// Of all the objects that the filters select.
    pub count: usize,
    pub results: Vec<Record>,
}

impl Ids {
    pub fn filters(self) -> Vec<(&'static str, String)> {
        let bounds = [("id__gt", self.after), ("id__lte", self.up_to)];
        bounds.into_iter().filter_map(|(filter, id)| Some((filter, id?.to_string()))).collect()
    }

    /// What is left once `page` has come; `None` if it is no answer to these IDs.
    ///
    /// A long list is cut into up to `readers` ranges, by how closely its first IDs lie. The last range has no end, so
    /// a wrong guess costs only time.
    pub fn rest(self, page: &ListPage, readers: u64) -> Option<Vec<Self>> {
        let (Some(first), Some(last)) = (page.results.first(), page.results.last()) else {
            return (page.count == 0).then(Vec::new);
        };
        if Some(first.id) <= self.after || !page.results.is_sorted_by_key(|record| record.id) {
            return None;
        }
        if page.results.len() >= page.count || self.up_to.is_some_and(|end| last.id >= end) {
            return Some(Vec::new());
        }
        let (mut ranges, mut after) = (Vec::new(), last.id);
        if self.after.is_none() {
            let pages = (page.count.div_ceil(page.results.len()) - 1) as u64;
            let pages_each = pages.div_ceil(readers);
            let width = (last.id - first.id).saturating_add(1).saturating_mul(pages_each);
            for _ in 1..pages.div_ceil(pages_each) {
                let end = after.saturating_add(width);
                ranges.push(Self { after: Some(after), up_to: Some(end) });
                after = end;
            }
        }
        ranges.push(Self { after: Some(after), up_to: self.up_to });
        Some(ranges)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn every_object_that_stays_is_read_once_while_others_are_deleted(
            stay in prop::collection::btree_set(1..500_u64, 0..60),
            mut go in prop::collection::vec(1..500_u64, 0..20),
            length in 1..8_usize,
        ) {
            let (mut waiting, mut read) = (vec![Ids::default()], Vec::new());
            while let Some(ids) = waiting.pop() {
                let all: BTreeSet<_> = stay.iter().chain(&go).copied().collect();
                let selected: Vec<_> =
                    all.into_iter().filter(|&id| Some(id) > ids.after && id <= ids.up_to.unwrap_or(u64::MAX)).collect();
                let results = selected.iter().take(length).map(|&id| Record { id, fields: ().into() }).collect();
                let page = ListPage { count: selected.len(), results };
                waiting.extend(ids.rest(&page, 4).unwrap());
                read.extend(page.results.iter().map(|record| record.id).filter(|id| stay.contains(id)));
                go.pop();
            }
            read.sort_unstable();
            prop_assert_eq!(read, Vec::from_iter(stay));
        }
    }
}
