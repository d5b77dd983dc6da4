//! Mistakes that come in numbers: finding them, and reporting them as one.

use std::{collections::BTreeMap, hash::Hash};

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

/// Folds the mistakes of each cause.
pub fn fold_each<K>(by_cause: BTreeMap<K, Vec<Diagnostic>>, found: &mut Vec<Diagnostic>) {
    for alike in by_cause.into_values() {
        fold(alike, found);
    }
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

/// Suggestions for one kind of missing name. A guess weighs every candidate, so only the first few mistakes get one:
/// guessing for each of thousands would be quadratic.
#[derive(Default)]
pub struct Guesses(usize);

impl Guesses {
    /// Whether there is room for one more guess, which is then counted.
    pub fn take(&mut self) -> bool {
        const MOST: usize = 100;
        self.0 += 1;
        self.0 <= MOST
    }

    pub fn suggest<'a>(&mut self, found: Diagnostic, typed: &str, known: impl Iterator<Item = &'a str>) -> Diagnostic {
        if self.take() { found.suggest(typed, known) } else { found }
    }
}

impl Rule {
    /// One diagnostic for a value that stands in several places: at the last, pointing at each of the others.
    pub fn repeated(&'static self, spans: impl IntoIterator<Item = Span>, message: String) -> Diagnostic {
        let mut spans: Vec<_> = spans.into_iter().collect();
        self.at(spans.pop().unwrap_or_default(), message).also_each(spans, "also here")
    }

    /// The same for a value of hosts: each place comes with its host's file, which is shown too if the place is a preset.
    pub fn repeated_among_hosts(&'static self, uses: &[(Span, Span)], message: String) -> Diagnostic {
        let mut places: Vec<_> = uses.iter().map(|&(place, _)| place).collect();
        places.dedup();
        let heirs = uses.iter().filter(|(place, host)| place.file != host.file).map(|&(_, host)| host);
        self.repeated(places, message).also_each(heirs, "this host takes it")
    }
}
