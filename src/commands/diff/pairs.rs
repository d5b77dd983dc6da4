//! Which object of the old estate is which of the new.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Subject, prelude::*};

/// Objects of one kind. Two are a pair if Terraform takes them for the same: by name, or by `renamed_from`.
pub struct Pairs<'e, T> {
    /// Old and new, in the new estate's order.
    pub kept: Vec<(&'e T, &'e T)>,
    pub removed: Vec<&'e T>,
    pub added: Vec<&'e T>,
    successors: Vec<Option<usize>>,
}

impl<'e, T: HasOrigin> Pairs<'e, T> {
    pub fn of(old: &'e [T], new: &'e [T], renamed_from: impl Fn(&T) -> &[Name]) -> Self {
        let key = |object: &'e T| (&object.origin().dc, &object.origin().name);
        let old_positions: FxHashMap<_, _> = old.iter().map(key).zip(0..).collect();
        let (mut kept, mut added, mut successors) = (Vec::new(), Vec::new(), vec![None; old.len()]);
        for (position, object) in new.iter().enumerate() {
            let (dc, name) = key(object);
            let mut names = [name].into_iter().chain(renamed_from(object).iter().rev());
            if let Some(&old_position) = names.find_map(|name| old_positions.get(&(dc, name))) {
                kept.push((&old[old_position], object));
                successors[old_position] = Some(position);
            } else {
                added.push(object);
            }
        }
        let removed = old.iter().zip(&successors).filter(|(_, next)| next.is_none()).map(|(it, _)| it).collect();
        Self { kept, removed, added, successors }
    }

    /// Turns an object's position in the old estate's list into its position in the new one's.
    pub fn successor(&self, position: usize) -> Option<usize> {
        self.successors[position]
    }

    pub fn unpaired(&self) -> Unpaired<'e, T> {
        Unpaired { lookalikes: Vec::new(), removed: self.removed.clone(), added: self.added.clone() }
    }
}

/// Removed and added objects, some of which may be one object that was renamed without `renamed_from`.
pub struct Unpaired<'e, T> {
    /// A removed object, an added one, and the word for what the two share.
    pub lookalikes: Vec<(&'e T, &'e T, &'static str)>,
    pub removed: Vec<&'e T>,
    pub added: Vec<&'e T>,
}

impl<'e, T: HasOrigin> Unpaired<'e, T> {
    /// Makes lookalikes of a removed and an added object that share a key which no other removed or added one has.
    pub fn pair_by<K: Hash + Eq>(
        &mut self,
        shared: &'static str,
        old_keys: impl Fn(&'e T) -> Vec<K>,
        new_keys: impl Fn(&'e T) -> Vec<K>,
    ) {
        if self.removed.is_empty() {
            return;
        }
        let (old_holders, new_holders) = (sole_holders(&self.removed, &old_keys), sole_holders(&self.added, &new_keys));
        let (mut paired_old, mut paired_new) = (FxHashSet::default(), FxHashSet::default());
        for &old in &self.removed {
            for key in old_keys(old) {
                if old_holders[&key].is_some()
                    && let Some(&Some(new)) = new_holders.get(&key)
                    && paired_new.insert(&new.origin().path)
                {
                    paired_old.insert(&old.origin().path);
                    self.lookalikes.push((old, new, shared));
                    break;
                }
            }
        }
        self.removed.retain(|object| !paired_old.contains(&object.origin().path));
        self.added.retain(|object| !paired_new.contains(&object.origin().path));
    }
}

/// The object that has each key, or `None` if several have it.
fn sole_holders<'e, T, K: Hash + Eq>(objects: &[&'e T], keys: impl Fn(&'e T) -> Vec<K>) -> FxHashMap<K, Option<&'e T>> {
    let mut holders = FxHashMap::default();
    for &object in objects {
        for key in keys(object) {
            let holder = holders.entry(key).or_insert(Some(object));
            if holder.is_some_and(|first| !std::ptr::eq(first, object)) {
                *holder = None;
            }
        }
    }
    holders
}

/// The danger for lookalikes in one dc. `renamed_from` is the new object's, and `harm` is what the apply would do.
pub fn looks_renamed<T: Subject>(old: &T, new: &T, renamed_from: &[Name], shared: &str, harm: &str) -> Danger {
    let (from, to, path) = (&old.origin().name, &new.origin().name, &new.origin().path);
    let help = if renamed_from.is_empty() {
        format!("If it is a rename, add `renamed_from: [{from}]` to `{path}`.")
    } else {
        format!("If it is a rename, write `renamed_from: [{}, {from}]` in `{path}`.", joined(renamed_from))
    };
    Hazard::LooksRenamed.about(old, format!("removed, and {to} is added with the same {shared}; {harm}")).help(help)
}

/// The danger for lookalikes in two dcs. `ending` is added to its message.
pub fn changes_dc<T: Subject>(review: &Review, old: &T, new: &T, ending: &str) -> Danger {
    let (from, to) = (old.origin(), new.origin());
    let name = if from.name == to.name { String::new() } else { format!(" as {}", to.name) };
    Hazard::ChangesDc
        .about(old, format!("moves to {}{name}; it is destroyed here and created there{ending}", to.dc))
        .help("Each dc has its own state, and NetBox refuses a duplicate. Apply the old dc first:")
        .run(apply_in_turn(review, &from.dc, &to.dc))
}

/// The commands that apply two dcs. They look their roles and tags up in NetBox, so a catalogue that grows goes first.
pub fn apply_in_turn(review: &Review, first: &DcId, second: &DcId) -> Vec<String> {
    let catalog = review.catalog_grows.then(DcId::catalog);
    catalog.iter().chain([first, second]).map(|unit| format!("(cd environments/{unit} && terragrunt apply)")).collect()
}
