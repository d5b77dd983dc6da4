//! The changes as people read them: like ones said once, and rare ones first.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{ObjectChange, prelude::*};

/// A phrase that this many objects share gets a line of its own.
const SEVERAL: usize = 3;

/// What is said of one object, or alike of several.
pub struct ChangeLine<'d> {
    pub mark: Mark,
    pub objects: Vec<&'d ObjectChange>,
    pub details: Vec<&'d str>,
    /// How many objects have a change of this sort, with these numbers or others.
    pub commonness: usize,
}

/// Where a line is listed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope<'d> {
    EveryUnit,
    Unit(&'d str),
    SeveralUnits,
}

/// Within a scope, the rarest come first.
pub fn lines(changes: &[ObjectChange]) -> BTreeMap<Scope<'_>, Vec<ChangeLine<'_>>> {
    let (mut holders, mut sorts) = (FxHashMap::<&str, Vec<usize>>::default(), FxHashMap::<_, usize>::default());
    for (at, change) in changes.iter().enumerate() {
        for detail in change.details.iter().filter(|_| change.mark == Mark::Changed) {
            holders.entry(detail).or_default().push(at);
        }
        for sort in sorts_of(change.mark, change.details.iter().map(String::as_str)) {
            *sorts.entry(sort).or_default() += 1;
        }
    }
    let (mut lines, mut own_lines, mut shared_lines) = (Vec::new(), FxHashMap::default(), FxHashMap::default());
    for (at, change) in changes.iter().enumerate() {
        let mut own = Vec::new();
        for detail in &change.details {
            match holders.get(&**detail) {
                Some(all) if all.len() >= SEVERAL && change.mark == Mark::Changed => {
                    if all[0] == at {
                        let objects = all.iter().map(|&at| &changes[at]).collect();
                        let line = *shared_lines.entry(all).or_insert_with(|| add(&mut lines, change.mark, objects));
                        lines[line].details.push(detail);
                    }
                }
                _ => own.push(&**detail),
            }
        }
        if !own.is_empty() || change.mark != Mark::Changed {
            let kind = change.subject.split_once(' ').map(|(noun, _)| noun);
            let key = (&change.unit, change.mark, kind, own.clone());
            let line = *own_lines.entry(key).or_insert_with(|| add(&mut lines, change.mark, Vec::new()));
            lines[line].objects.push(change);
            lines[line].details = own;
        }
    }
    let mut by_scope = BTreeMap::<_, Vec<_>>::new();
    for mut line in lines {
        let rarest =
            sorts_of(line.mark, line.details.iter().copied()).iter().filter_map(|it| sorts.get(it)).min().copied();
        line.commonness = if line.objects.len() >= SEVERAL { line.objects.len() } else { rarest.unwrap_or(1) };
        by_scope.entry(line.scope()).or_default().push(line);
    }
    for lines in by_scope.values_mut() {
        // The few keep their order, in which a cause comes before its effects.
        lines.sort_by_key(|line| line.commonness.max(SEVERAL - 1));
    }
    by_scope
}

/// Gives the new line's position.
fn add<'d>(lines: &mut Vec<ChangeLine<'d>>, mark: Mark, objects: Vec<&'d ObjectChange>) -> usize {
    lines.push(ChangeLine { mark, objects, details: Vec::new(), commonness: 0 });
    lines.len() - 1
}

/// What a change has in common with others of its sort: each phrase without its numbers, or only that it comes or goes.
fn sorts_of<'d>(mark: Mark, details: impl Iterator<Item = &'d str>) -> Vec<(Mark, String)> {
    if mark != Mark::Changed {
        return vec![(mark, String::new())];
    }
    let mut sorts = Vec::from_iter(details.map(|it| (mark, it.replace(|c: char| c.is_ascii_digit(), ""))));
    sorts.sort_by(|a, b| a.1.cmp(&b.1));
    sorts.dedup();
    sorts
}

impl<'d> ChangeLine<'d> {
    fn scope(&self) -> Scope<'d> {
        let first = self.objects[0];
        if self.objects.iter().any(|object| object.unit != first.unit) {
            return Scope::SeveralUnits;
        }
        first.unit.as_deref().map_or(Scope::EveryUnit, Scope::Unit)
    }

    /// Its objects' names, in about `room` bytes at most.
    pub fn subjects(&self, room: usize) -> String {
        let units = Vec::from_iter(self.objects.chunk_by(|a, b| a.unit == b.unit));
        let mut parts = Vec::new();
        for of_unit in &units {
            let names = short_names(of_unit.iter().map(|object| &*object.subject), room / units.len());
            parts.push(match &of_unit[0].unit {
                Some(unit) if units.len() > 1 => format!("{names} in {unit}"),
                _ => names,
            });
        }
        let (shown, is_whole) = within(&parts, "; ", room);
        format!("{shown}{}{}", if is_whole { "" } else { "; and others" }, total(self.objects.len()))
    }
}

/// As many as fit in `room` bytes.
pub fn short_names<'n>(names: impl Iterator<Item = &'n str>, room: usize) -> String {
    let (shown, is_whole) = within(&in_runs(names), ", ", room);
    if is_whole { shown } else { shown + " and others" }
}

/// What follows a list of names, if their number is not plain to see.
pub fn total(count: usize) -> String {
    if count >= SEVERAL { format!(" ({count} in all)") } else { String::new() }
}

/// The first item, and as many more as fit in `room` bytes; and whether those are all.
pub fn within(items: &[impl AsRef<str>], separator: &str, room: usize) -> (String, bool) {
    let mut text = String::new();
    for (at, item) in items.iter().enumerate() {
        if at > 0 && text.len() + item.as_ref().len() > room {
            return (text, false);
        }
        text.extend([if at > 0 { separator } else { "" }, item.as_ref()]);
    }
    (text, true)
}
