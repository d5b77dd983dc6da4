//! Mistakes that come in numbers: finding them, and reporting them as one.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::Rule;
use crate::base::{diagnostic::Diagnostic, source::Span};

/// Reports a few mistakes singly. Many that share a cause become the first, which points at the rest.
pub fn fold(mut alike: Vec<Diagnostic>, found: &mut Vec<Diagnostic>) {
    const FEW: usize = 3;
    if alike.len() > FEW {
        let rest = alike.split_off(1);
        alike[0].related.extend(rest.iter().map(|other| (other.span, "likewise".to_owned())));
    }
    found.append(&mut alike);
}

/// The groups of two or more items that share a key, each in the order given.
pub fn repeats<K: Eq + Hash, T>(items: impl IntoIterator<Item = (K, T)>) -> impl Iterator<Item = Vec<T>> {
    let mut groups: FxHashMap<K, (T, Vec<T>)> = FxHashMap::default();
    for (key, item) in items {
        match groups.get_mut(&key) {
            Some((_, others)) => others.push(item),
            None => _ = groups.insert(key, (item, Vec::new())),
        }
    }
    let repeated = groups.into_values().filter(|(_, others)| !others.is_empty());
    repeated.map(|(first, others)| std::iter::once(first).chain(others).collect())
}

impl Rule {
    /// One diagnostic for a value that stands in several places: at the last, pointing at each of the others.
    pub fn repeated(&'static self, spans: impl IntoIterator<Item = Span>, message: String) -> Diagnostic {
        let mut spans: Vec<_> = spans.into_iter().collect();
        self.at(spans.pop().unwrap_or_default(), message).also_each(spans, "also here")
    }
}
