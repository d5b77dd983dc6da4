//! Names that look like a slip of the finger.

use std::{cmp::Reverse, collections::BTreeSet};

use rustc_hash::FxHashMap;

use super::*;

impl Model {
    /// Each new role that is one typo away from an older or a commoner one in use, with that one.
    pub fn mistyped_roles(&self, is_new: impl Fn(&Title) -> bool) -> Vec<(&Title, &Title)> {
        mistyped(self.hosts.iter().flat_map(|host| &host.role), is_new)
    }
}

/// Each new name that is one typo away from an older or a commoner one, with that one. `uses` has a name for each use.
pub fn mistyped<'n>(
    uses: impl Iterator<Item = &'n Title>,
    is_new: impl Fn(&Title) -> bool,
) -> Vec<(&'n Title, &'n Title)> {
    let mut counts = FxHashMap::<_, usize>::default();
    for name in uses {
        *counts.entry(name).or_default() += 1;
    }
    let mut names: Vec<_> = counts.into_iter().map(|(name, uses)| (is_new(name), Reverse(uses), name)).collect();
    names.sort();
    // Two names that are one typo apart are the same once each has lost a character at most.
    let mut by_remainder = FxHashMap::<String, Vec<&Title>>::default();
    let mut mistyped = Vec::new();
    for (is_new, _, name) in names {
        let mut meant = None;
        for remainder in remainders(name) {
            let alike = by_remainder.entry(remainder).or_default();
            if is_new && meant.is_none() {
                meant = alike.iter().copied().find(|other| is_typo(name, other));
            }
            alike.push(name);
        }
        mistyped.extend(meant.map(|meant| (name, meant)));
    }
    mistyped
}

/// Each only once: in a run of one letter, every loss leaves the same.
fn remainders(name: &str) -> BTreeSet<String> {
    let without = |(at, lost): (usize, char)| [&name[..at], &name[at + lost.len_utf8()..]].concat();
    name.char_indices().map(without).chain([name.to_owned()]).collect()
}

/// Numbered names are a series, and words as short as `db` and `lb` differ on purpose. Names that differ only in case
/// or punctuation are `duplicate-slug`.
fn is_typo(typed: &str, meant: &str) -> bool {
    let letters = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
    let has_long_word_of_its_own = |name: &str, other: &str| {
        let is_break = |c: char| !c.is_alphanumeric();
        name.split(is_break).any(|word| word.chars().count() > 2 && !other.split(is_break).any(|it| it == word))
    };
    strsim::osa_distance(typed, meant) == 1
        && letters(typed) != letters(meant)
        && (has_long_word_of_its_own(typed, meant) || has_long_word_of_its_own(meant, typed))
}
