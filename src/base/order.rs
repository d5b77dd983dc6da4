//! Sorting, compiled once. The standard library compiles its sort anew for each `sort_by`, and for each `collect` into
//! a `BTreeMap` or `BTreeSet`, which lengthens the install.

use std::{
    cmp::Ordering,
    collections::{BTreeMap, BTreeSet},
};

/// Stable sorts, like the slice's own.
pub trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }

    /// Works each key out only once.
    fn order_by_cached_key<K: Ord>(&mut self, key: impl Fn(&T) -> K);

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        for (to, from) in swaps(self.len(), &|a, b| compare(&self[a], &self[b])) {
            self.swap(to, from);
        }
    }

    fn order_by_cached_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        let keys: Vec<_> = self.iter().map(key).collect();
        for (to, from) in swaps(self.len(), &|a, b| keys[a].cmp(&keys[b])) {
            self.swap(to, from);
        }
    }
}

/// The swaps that put `len` items in order, given how those at two positions compare.
fn swaps(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    if (1..len).all(|next| compare(next - 1, next).is_le()) {
        return Vec::new();
    }
    let mut sources = Vec::from_iter(0..len);
    sources.sort_by(|&a, &b| compare(a, b));
    let mut swaps = Vec::new();
    // Each cycle is walked once: its first item is carried along to where it belongs.
    for start in 0..len {
        let mut to = start;
        loop {
            let from = std::mem::replace(&mut sources[to], to);
            if from == start || from == to {
                break;
            }
            swaps.push((to, from));
            to = from;
        }
    }
    swaps
}

pub trait Gather: Iterator + Sized {
    /// `collect` for a `BTreeMap` or `BTreeSet`. It inserts one by one, and so needs no sort.
    fn gather<C: Sorted<Self::Item>>(self) -> C {
        let mut all = C::default();
        all.extend(self);
        all
    }
}

impl<I: Iterator> Gather for I {}

/// What `gather` can fill.
pub trait Sorted<T>: Default + Extend<T> {}

impl<T: Ord> Sorted<T> for BTreeSet<T> {}
impl<K: Ord, V> Sorted<(K, V)> for BTreeMap<K, V> {}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Order;

    proptest! {
        #[test]
        fn the_order_is_that_of_a_stable_sort(keys in prop::collection::vec(0..20, 0..100)) {
            let items: Vec<_> = keys.into_iter().enumerate().collect();
            let (mut expected, mut by_key, mut by_cached_key) = (items.clone(), items.clone(), items);
            expected.sort_by_key(|item| item.1);
            by_key.order_by_key(|item| item.1);
            by_cached_key.order_by_cached_key(|item| item.1);
            prop_assert_eq!(&by_key, &expected);
            prop_assert_eq!(&by_cached_key, &expected);
        }
    }
}
