//! The order in which presets count. Each counts once, and before all that it extends, so a base that two presets share
//! undoes the override of neither.

use rustc_hash::{FxHashMap, FxHashSet};

use super::*;

/// Positions among the presets, the strongest first.
pub type Lineage = Vec<usize>;

pub struct Lineages<'p> {
    presets: &'p [Document<HostFile>],
    /// For each preset: itself, then all that it extends. `None` if one of those is missing or unreadable.
    of_presets: Vec<Option<Lineage>>,
}

pub fn position(presets: &[Document<HostFile>], name: &Name) -> Option<usize> {
    presets.binary_search_by(|preset| preset.origin.name.cmp(name)).ok()
}

pub fn parents(document: &Document<HostFile>) -> &[Spanned<Name>] {
    document.body.as_ref().map_or(&[], |file| file.extends.items())
}

impl<'p> Lineages<'p> {
    /// Works each preset's out, depth first, and reports circles.
    pub fn new(presets: &'p [Document<HostFile>], found: &mut Vec<Diagnostic>) -> Self {
        let mut all = Self { presets, of_presets: vec![None; presets.len()] };
        let mut is_done = vec![false; presets.len()];
        for start in 0..presets.len() {
            let mut path = Vec::from_iter((!is_done[start]).then_some(start));
            while let Some(&at) = path.last() {
                let named = parents(&presets[at]).iter();
                let mut named = named.filter_map(|name| Some((name.span, position(presets, name)?)));
                if let Some((span, parent)) = named.find(|&(_, parent)| !is_done[parent]) {
                    let Some(first) = path.iter().position(|&it| it == parent) else {
                        path.push(parent);
                        continue;
                    };
                    let circle = [&at].into_iter().chain(&path[first..]).map(|&it| &*presets[it].origin.name);
                    found.push(preset_cycle::found(span, &circle.collect::<Vec<_>>()));
                } else if let Some(above) = presets[at].body.as_ref().and_then(|file| all.above(file)) {
                    all.of_presets[at] = Some([vec![at], above].concat());
                }
                is_done[at] = true;
                path.pop();
            }
        }
        all
    }

    /// All that a file extends. `None` if a preset is missing or unreadable, which is reported.
    pub fn above(&self, file: &HostFile) -> Option<Lineage> {
        if file.extends.is_broken() {
            return None;
        }
        let named = file.extends.items().iter().rev().map(|name| position(self.presets, name));
        let named: Lineage = named.collect::<Option<_>>()?;
        let mut orders: Vec<_> = named.iter().map(|&at| self.of_presets[at].as_deref()).collect::<Option<_>>()?;
        if let [only] = orders[..] {
            return Some(only.to_vec());
        }
        orders.push(&named);
        Some(merged(orders))
    }
}

/// One order that keeps each of `orders`: the C3 linearisation. Where they contradict each other, the first holds.
fn merged(mut orders: Vec<&[usize]>) -> Lineage {
    // For each preset, how many of the orders have another that must come before it.
    let mut waiting = FxHashMap::<usize, usize>::default();
    for &preset in orders.iter().flat_map(|order| order.iter().skip(1)) {
        *waiting.entry(preset).or_default() += 1;
    }
    let (mut lineage, mut placed) = (Vec::new(), FxHashSet::default());
    loop {
        let mut heads = orders.iter().filter_map(|order| order.first().copied());
        let free = heads.clone().find(|head| waiting.get(head).is_none_or(|&count| count == 0));
        let Some(next) = free.or_else(|| heads.next()) else { return lineage };
        lineage.push(next);
        placed.insert(next);
        for order in &mut orders {
            while let [head, rest @ ..] = *order
                && placed.contains(head)
            {
                *order = rest;
                if let Some(count) = rest.first().and_then(|head| waiting.get_mut(head)) {
                    *count -= 1;
                }
            }
        }
    }
}
