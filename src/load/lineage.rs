//! The order in which presets count. Each counts once, and before all that it extends, so a base that two presets share
//! undoes the override of neither.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::*;

/// Positions among the presets' files, the strongest first.
pub type Lineage = Vec<usize>;

/// The presets as one dc sees them: the catalogue's, each under the dc's own file of that name.
pub struct Lineages<'p> {
    /// Sorted by name.
    presets: Vec<Layered<'p>>,
    /// For each of those: itself, then all that it extends. `None` if one of them is missing or unreadable.
    orders: Vec<Option<Vec<usize>>>,
}

/// The one or two files of a preset's name.
struct Layered<'p> {
    name: &'p Name,
    files: Lineage,
    /// What they extend, the weakest first.
    parents: Vec<&'p Spanned<Name>>,
    is_readable: bool,
}

pub fn parents(document: &Document<HostFile>) -> &[Spanned<Name>] {
    document.body.as_ref().map_or(&[], |file| file.extends.items())
}

fn layered<'p>(files: &'p [Document<HostFile>], dc: &DcId) -> Vec<Layered<'p>> {
    let (catalog, mut presets) = (DcId::catalog(), BTreeMap::new());
    for owner in [&catalog].into_iter().chain((*dc != catalog).then_some(dc)) {
        for (at, file) in files.iter().enumerate().filter(|(_, file)| file.origin.dc == *owner) {
            let name = &file.origin.name;
            let new = || Layered { name, files: Vec::new(), parents: Vec::new(), is_readable: true };
            let preset = presets.entry(name).or_insert_with(new);
            // A dc's file that extends its own name means the catalogue's, which it has beneath it anyway.
            let own = Vec::from_iter(parents(file).iter().filter(|it| preset.files.is_empty() || it.value != *name));
            preset.parents.retain(|earlier| own.iter().all(|it| it.value != earlier.value));
            preset.parents.extend(own);
            preset.files.insert(0, at);
            preset.is_readable &= file.body.as_ref().is_some_and(|body| !body.extends.is_broken());
        }
    }
    presets.into_values().collect()
}

impl<'p> Lineages<'p> {
    /// Works each preset's out, depth first, and reports circles.
    pub fn new(files: &'p [Document<HostFile>], dc: &DcId, found: &mut Vec<Diagnostic>) -> Self {
        let presets = layered(files, dc);
        let mut is_done = vec![false; presets.len()];
        let mut all = Self { orders: vec![None; presets.len()], presets };
        for start in 0..is_done.len() {
            let mut path = Vec::from_iter((!is_done[start]).then_some(start));
            while let Some(&at) = path.last() {
                let preset = &all.presets[at];
                let mut named = preset.parents.iter().filter_map(|name| Some((name.span, all.position(name)?)));
                if let Some((span, parent)) = named.find(|&(_, parent)| !is_done[parent]) {
                    let Some(first) = path.iter().position(|&it| it == parent) else {
                        path.push(parent);
                        continue;
                    };
                    let circle = [&at].into_iter().chain(&path[first..]).map(|&it| &**all.presets[it].name);
                    found.push(preset_cycle::found(span, &circle.collect::<Vec<_>>()));
                } else if preset.is_readable
                    && let Some(above) = all.order_of(preset.parents.iter().copied())
                {
                    all.orders[at] = Some([vec![at], above].concat());
                }
                is_done[at] = true;
                path.pop();
            }
        }
        all
    }

    pub fn names(&self) -> impl Iterator<Item = &'p str> {
        self.presets.iter().map(|preset| &**preset.name)
    }

    pub fn position(&self, name: &Name) -> Option<usize> {
        self.presets.binary_search_by(|preset| preset.name.cmp(name)).ok()
    }

    /// All that a host extends. `None` if a preset is missing or unreadable, which is reported.
    pub fn above(&self, file: &HostFile) -> Option<Lineage> {
        if file.extends.is_broken() {
            return None;
        }
        let order = self.order_of(file.extends.items().iter())?;
        Some(order.into_iter().flat_map(|at| &self.presets[at].files).copied().collect())
    }

    fn order_of<'n>(&self, names: impl DoubleEndedIterator<Item = &'n Spanned<Name>>) -> Option<Vec<usize>> {
        let named: Vec<_> = names.rev().map(|name| self.position(name)).collect::<Option<_>>()?;
        let mut orders: Vec<_> = named.iter().map(|&at| self.orders[at].as_deref()).collect::<Option<_>>()?;
        if let [only] = orders[..] {
            return Some(only.to_vec());
        }
        orders.push(&named);
        Some(merged(orders))
    }
}

/// One order that keeps each of `orders`: the C3 linearisation. Where they contradict each other, the first holds.
fn merged(mut orders: Vec<&[usize]>) -> Vec<usize> {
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
