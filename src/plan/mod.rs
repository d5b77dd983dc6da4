//! What Terraform would do, resource by resource, to a state that matches the old side.
//!
//! Only a digest of each new resource is kept, and the old side's blocks stream past those.

mod digest;
mod unit;

use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use rustc_hash::{FxHashMap, FxHashSet};

use self::digest::{Digest, Neighbours};
use crate::{
    base::value::DcId,
    hcl::{Block, Head, Mode, Moves, TfAddress},
    lower::{self, TfFile},
    model::{Estate, lock::Lock},
    netbox::Kind,
    output::imports::Waiting,
};

pub use self::unit::UnitPlan;

/// An estate before or after a change.
#[derive(Clone, Copy)]
pub struct Side<'e> {
    pub estate: &'e Estate,
    /// The lock that a render of this side leaves.
    pub lock: &'e Lock,
}

impl std::ops::Deref for Side<'_> {
    type Target = Estate;
    fn deref(&self) -> &Estate {
        self.estate
    }
}

pub type Resource = (DcId, TfAddress);

#[derive(Debug, Default)]
pub struct Plan {
    /// Sorted.
    pub destroyed: Vec<Destroyed>,
    /// By their old addresses.
    pub forgotten: FxHashSet<Resource>,
    pub imported: FxHashSet<Resource>,
    added: Vec<Resource>,
    changed: Vec<Resource>,
    moved: Vec<Resource>,
    moves: FxHashMap<DcId, Moves>,
}

#[derive(Debug)]
pub struct Destroyed {
    pub resource: Resource,
    /// The input file that it was made from, and its own file's name.
    pub source: Arc<str>,
    pub file: String,
    /// Its first literal, which is its name or its address.
    pub title: Option<String>,
}

/// One unit of the new side.
#[derive(Default)]
struct Wanted {
    /// Each with whether the old side has it.
    resources: FxHashMap<TfAddress, (Digest, AtomicBool)>,
    moves: Moves,
}

/// An old resource that does not simply stay as it is.
struct Fate {
    old: Destroyed,
    /// Where it is on the new side, and what happens to it there.
    new: Option<(TfAddress, Action)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Action {
    Keep,
    Update,
    Replace,
}

impl Plan {
    pub fn between(old: Side, new: Side, imports: &FxHashMap<DcId, Waiting>) -> Self {
        let wanted = wanted(new);
        // A unit that was pruned is never run again, so nothing in it is destroyed.
        let fates = |file: TfFile| wanted.get(&file.unit).map(|unit| unit.fates(&file)).unwrap_or_default();
        let mut fates: Vec<_> = lower::files(old.estate, old.lock, fates).flatten().collect();
        fates.sort_by(|a, b| a.old.resource.cmp(&b.old.resource));

        let (mut plan, mut unmoved) = (Self::default(), FxHashSet::default());
        for Fate { old, new } in fates {
            let (dc, from) = &old.resource;
            let unit = &wanted[dc];
            // Terraform will not move a resource onto one that is in the state.
            match new.filter(|(to, _)| to == from || !unit.resources[to].1.swap(true, Relaxed)) {
                Some((to, action)) => plan.carry(old, to, action),
                None if unit.moves.forgotten.contains(from)
                    || imports.get(dc).is_some_and(|it| it.forgotten.contains(&from.to_string())) =>
                {
                    plan.forgotten.insert(old.resource);
                }
                None => {
                    unmoved.insert(old.resource.clone());
                    plan.destroyed.push(old);
                }
            }
        }
        for (dc, Wanted { resources, mut moves, .. }) in wanted {
            for (address, _) in resources.into_iter().filter(|(_, (_, known))| !known.load(Relaxed)) {
                match imports.get(&dc).is_some_and(|it| it.imported.contains(&address.to_string())) {
                    true => _ = plan.imported.insert((dc.clone(), address)),
                    false => plan.added.push((dc.clone(), address)),
                }
            }
            for (_, from) in unmoved.iter().filter(|(of, _)| *of == dc) {
                moves.cancel(from);
            }
            plan.moves.insert(dc, moves);
        }
        plan.destroyed.sort_by(|a, b| a.resource.cmp(&b.resource));
        plan
    }

    fn carry(&mut self, old: Destroyed, to: TfAddress, action: Action) {
        let now = (old.resource.0.clone(), to);
        self.moved.extend((now != old.resource).then(|| now.clone()));
        match action {
            Action::Keep => {}
            Action::Update => self.changed.push(now),
            Action::Replace => {
                self.added.push(now.clone());
                // A plan names it by the address that it has moved to.
                self.destroyed.push(Destroyed { resource: now, ..old });
            }
        }
    }

    /// The address that an old resource has on the new side.
    pub fn follow<'p>(&'p self, dc: &DcId, address: &'p TfAddress) -> &'p TfAddress {
        self.moves.get(dc).map_or(address, |moves| moves.follow(address))
    }

    pub fn destroys(&self, resource: &Resource) -> bool {
        self.destroyed.binary_search_by(|it| it.resource.cmp(resource)).is_ok()
    }

    /// Whether the unit gets a resource that it does not have.
    pub fn adds_to(&self, unit: &DcId) -> bool {
        self.added.iter().chain(&self.imported).any(|(of, _)| of == unit)
    }

    /// Sorted by name.
    pub fn by_unit(&self) -> Vec<UnitPlan> {
        let mut units = BTreeMap::<&DcId, UnitPlan>::new();
        let mut list = |field: fn(&mut UnitPlan) -> &mut Vec<String>, resources: Vec<_>| {
            for resource in resources {
                let (dc, address): &Resource = resource;
                let unit = units.entry(dc).or_insert_with(|| UnitPlan { unit: dc.to_string(), ..UnitPlan::default() });
                field(unit).push(TfAddress::to_string(address));
            }
            units.values_mut().for_each(|unit| field(unit).sort());
        };
        list(|unit| &mut unit.add, self.added.iter().collect());
        list(|unit| &mut unit.change, self.changed.iter().collect());
        list(|unit| &mut unit.destroy, self.destroyed.iter().map(|it| &it.resource).collect());
        list(|unit| &mut unit.moved, self.moved.iter().collect());
        list(|unit| &mut unit.import, self.imported.iter().collect());
        list(|unit| &mut unit.forget, self.forgotten.iter().collect());
        let mut units: Vec<_> = units.into_values().collect();
        units.sort_by(|a, b| a.unit.cmp(&b.unit));
        units
    }
}

fn wanted(new: Side) -> FxHashMap<DcId, Wanted> {
    let digest = |mut file: TfFile| {
        let neighbours = Neighbours::of(&file.blocks);
        let resources = resources(&file).map(|(address, block)| (address.clone(), Digest::of(block, &neighbours)));
        let resources: Vec<_> = resources.collect();
        file.blocks.retain(|block| matches!(block.head, Head::Other("moved" | "removed", _)));
        file.blocks.shrink_to_fit();
        (file, resources)
    };
    let mut units: FxHashMap<_, Wanted> =
        lower::units(new.lock).into_iter().map(|unit| (unit.id, Wanted::default())).collect();
    for (file, resources) in lower::files(new.estate, new.lock, digest) {
        let unit = units.entry(file.unit).or_default();
        unit.resources.extend(resources.into_iter().map(|(address, digest)| (address, (digest, false.into()))));
        for block in &file.blocks {
            unit.moves.read(block);
        }
    }
    units
}

impl Wanted {
    fn fates(&self, file: &TfFile) -> Vec<Fate> {
        let neighbours = Neighbours::of(&file.blocks);
        let action = |address: &TfAddress, block: &Block| {
            let (digest, _) = self.resources.get(self.moves.follow(address))?;
            Some(digest.action_on(block, &neighbours, &self.moves))
        };
        // `replace_triggered_by` names a resource of the same file.
        let is_triggered = |address: &TfAddress, block: &Block| {
            let trigger = Kind::of(address).and_then(|kind| block.referent(kind.renewed_with?));
            trigger.and_then(|at| action(at, neighbours.get(at)?)).is_some_and(|it| it != Action::Keep)
        };
        let fate = |(from, block): (&TfAddress, &Block)| {
            let to = self.moves.follow(from);
            let new = self.resources.get(to).map(|(digest, known)| {
                known.fetch_or(to == from, Relaxed);
                if is_triggered(from, block) {
                    Action::Replace
                } else {
                    digest.action_on(block, &neighbours, &self.moves)
                }
            });
            (to != from || new != Some(Action::Keep)).then(|| Fate {
                old: Destroyed {
                    resource: (file.unit.clone(), from.clone()),
                    source: file.source.clone(),
                    file: file.name.clone(),
                    title: block.title(),
                },
                new: new.map(|action| (to.clone(), action)),
            })
        };
        resources(file).filter_map(fate).collect()
    }
}

fn resources(file: &TfFile) -> impl Iterator<Item = (&TfAddress, &Block)> {
    let declared = file.blocks.iter().filter_map(|block| Some((block.address()?, block)));
    declared.filter(|(address, _)| address.mode == Mode::Resource)
}
