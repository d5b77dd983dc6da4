//! Which object of the old side is which of the new.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Danger, Hazard, Review, fields::joined};
use crate::{
    base::value::{DcId, Name},
    model::{Declared, Origin},
};

/// Objects of one kind. Two are a pair if Terraform takes them for the same: by name, or by `renamed_from`.
pub struct Pairs<'e, T> {
    /// In the new side's order.
    pub kept: Vec<(&'e T, &'e T)>,
    pub removed: Vec<&'e T>,
    pub added: Vec<&'e T>,
    /// By position on the old side.
    successors: Vec<Option<usize>>,
}

impl<'e, T: Declared> Pairs<'e, T> {
    pub fn of(old: &'e [T], new: &'e [T], renamed_from: impl Fn(&T) -> &[Name]) -> Self {
        let key = |object: &'e T| (&object.origin().dc, &object.origin().name);
        let positions: FxHashMap<_, _> = old.iter().map(key).zip(0..).collect();
        let mut pairs =
            Self { kept: Vec::new(), removed: Vec::new(), added: Vec::new(), successors: vec![None; old.len()] };
        for (position, object) in new.iter().enumerate() {
            let (dc, name) = key(object);
            let mut names = [name].into_iter().chain(renamed_from(object).iter().rev());
            match names.find_map(|name| positions.get(&(dc, name))) {
                Some(&before) => {
                    pairs.kept.push((&old[before], object));
                    pairs.successors[before] = Some(position);
                }
                None => pairs.added.push(object),
            }
        }
        pairs.removed.extend(old.iter().zip(&pairs.successors).filter(|(_, next)| next.is_none()).map(|(it, _)| it));
        pairs
    }

    /// The position on the new side of the object at this one on the old.
    pub fn successor(&self, position: usize) -> Option<usize> {
        self.successors[position]
    }

    pub fn unpaired(&self) -> Unpaired<'e, T> {
        Unpaired { alike: Vec::new(), removed: self.removed.clone(), added: self.added.clone() }
    }
}

/// Removed and added objects, among which some may be one object to the operator.
pub struct Unpaired<'e, T> {
    /// Each with what the two share.
    pub alike: Vec<(&'e T, &'e T, &'static str)>,
    pub removed: Vec<&'e T>,
    pub added: Vec<&'e T>,
}

impl<'e, T: Declared> Unpaired<'e, T> {
    /// Pairs up those that have a key in common which nothing else on either side has.
    pub fn sharing<K: Hash + Eq>(
        mut self,
        what: &'static str,
        old_keys: impl Fn(&'e T) -> Vec<K>,
        new_keys: impl Fn(&'e T) -> Vec<K>,
    ) -> Self {
        if self.removed.is_empty() {
            return self;
        }
        let (old, new) = (sole_holders(&self.removed, &old_keys), sole_holders(&self.added, &new_keys));
        let (mut old_taken, mut new_taken) = (FxHashSet::default(), FxHashSet::default());
        for &before in &self.removed {
            let keys = old_keys(before);
            let mut matches = keys.iter().filter(|key| old[*key].is_some()).filter_map(|key| *new.get(key)?);
            if let Some(after) = matches.find(|after| new_taken.insert(&after.origin().path)) {
                old_taken.insert(&before.origin().path);
                self.alike.push((before, after, what));
            }
        }
        self.removed.retain(|object| !old_taken.contains(&object.origin().path));
        self.added.retain(|object| !new_taken.contains(&object.origin().path));
        self
    }
}

fn sole_holders<'e, T, K: Hash + Eq>(objects: &[&'e T], keys: impl Fn(&'e T) -> Vec<K>) -> FxHashMap<K, Option<&'e T>> {
    let mut holders = FxHashMap::default();
    for &object in objects {
        for key in keys(object) {
            let holder = holders.entry(key).or_insert(Some(object));
            *holder = holder.filter(|first| std::ptr::eq(*first, object));
        }
    }
    holders
}

/// `noun` is empty for a host, else ends in a space. `earlier` is the new object's `renamed_from`, and `loss` says what
/// happens if it is left so.
pub fn looks_renamed(noun: &str, old: &Origin, (new, earlier): (&Origin, &[Name]), shared: &str, loss: &str) -> Danger {
    let (from, to) = (&old.name, &new.name);
    let message = format!("removed, and {to} is added with the same {shared}; {loss}");
    let help = match earlier {
        [] => format!("If it is a rename, add `renamed_from: [{from}]` to `{}`.", new.path),
        _ => format!("If it is a rename, write `renamed_from: [{}, {from}]` in `{}`.", joined(earlier), new.path),
    };
    Hazard::LooksRenamed.at(Some(&old.dc), format!("{noun}{from}"), message).help(help)
}

pub fn changes_dc(review: &Review, noun: &str, old: &Origin, new: &Origin, loss: &str) -> Danger {
    let name = if old.name == new.name { String::new() } else { format!(" as {}", new.name) };
    let message = format!("moves to {}{name}; it is destroyed here and created there{loss}", new.dc);
    Hazard::ChangesDc
        .at(Some(&old.dc), format!("{noun}{}", old.name), message)
        .help("Each dc has its own state, and NetBox refuses a duplicate. Apply the old dc first:")
        .run(apply_in_turn(review, &old.dc, &new.dc))
}

/// A dc looks its roles and tags up in NetBox, so the catalogue goes before both if it has new ones.
pub fn apply_in_turn(review: &Review, first: &DcId, second: &DcId) -> Vec<String> {
    let catalog = review.catalog_grows.then(DcId::catalog);
    catalog.iter().chain([first, second]).map(apply).collect()
}

/// The command that applies one unit.
fn apply(dc: &DcId) -> String {
    format!("(cd environments/{dc} && terragrunt apply)")
}
