//! What Terraform would do, resource by resource, to a state that matches an older version of the estate.
//!
//! A large estate's blocks are never all in memory. Only a digest of each new resource is kept, and each old file is
//! compared with those digests as soon as it is made.

#![warn(clippy::disallowed_methods)]

mod digest;
mod unit;

use std::{collections::BTreeMap, sync::Arc};

use rustc_hash::{FxHashMap, FxHashSet};

use self::digest::{Digest, FileHasher};
pub use self::unit::{UnitPlan, UnitPlans};
use crate::{
    base::value::DcId,
    hcl::{Block, Mode, Moves, TfAddress},
    lower::{self, TfFile},
    model::{Estate, lock::Lock},
    netbox::Kind,
    output::imports::Waiting,
};

/// What Terraform does to one resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Keep,
    Create,
    Update,
    Delete,
    Replace,
    /// It leaves the state, and stays in NetBox.
    Forget,
}

/// An estate, and the lock that a render of it leaves. The two decide which resources there are.
#[derive(Clone, Copy)]
pub struct LockedEstate<'e> {
    pub estate: &'e Estate,
    pub lock: &'e Lock,
}

impl std::ops::Deref for LockedEstate<'_> {
    type Target = Estate;
    fn deref(&self) -> &Estate {
        self.estate
    }
}

/// A resource's unit, and its address there.
pub type ResourceId = (DcId, TfAddress);

#[derive(Default)]
pub struct EstatePlan {
    pub units: UnitPlans,
    /// Those that are replaced too, under the addresses that they move to.
    pub destroyed: BTreeMap<ResourceId, Provenance>,
    /// By their old addresses.
    pub forgotten: FxHashSet<ResourceId>,
    pub imported: FxHashSet<ResourceId>,
    moves: FxHashMap<DcId, Moves>,
}

/// What is needed to name an old resource to an operator.
pub struct Provenance {
    /// The path of the input file that it was made from.
    pub source: Arc<str>,
    /// The name of the `.tf` file that declares it.
    pub file: String,
    /// Its name or its IP address.
    pub title: Option<String>,
}

/// What the new estate declares in one unit.
#[derive(Default)]
struct NewUnit {
    digests: FxHashMap<TfAddress, Digest>,
    moves: Moves,
}

/// What the old estate declares in one unit, or in one file of it.
#[derive(Default)]
struct OldResources {
    addresses: Vec<TfAddress>,
    /// Those that move, change or go, each with the action that it needs if Terraform can move it.
    affected: Vec<(TfAddress, Action, Provenance)>,
}

impl EstatePlan {
    /// `imports` is what each unit's `imports.tf` says.
    pub fn between(old: LockedEstate, new: LockedEstate, imports: &FxHashMap<DcId, Waiting>) -> Self {
        let new_units = NewUnit::all(new);
        // A unit that was pruned is never run again, so nothing in it is destroyed.
        let compare = |file: TfFile| Some((new_units.get(&file.unit)?.compare(&file), file.unit));
        let mut old_units = FxHashMap::<DcId, OldResources>::default();
        for (of_file, dc) in lower::files(old.estate, old.lock, compare).flatten() {
            let of_unit = old_units.entry(dc).or_default();
            of_unit.addresses.extend(of_file.addresses);
            of_unit.affected.extend(of_file.affected);
        }

        let (mut plan, no_imports) = (Self::default(), Waiting::default());
        for (dc, new_unit) in new_units {
            let old_unit = old_units.remove(&dc).unwrap_or_default();
            plan.add_unit(&dc, old_unit, new_unit, imports.get(&dc).unwrap_or(&no_imports));
        }
        plan
    }

    fn add_unit(&mut self, dc: &DcId, old: OldResources, NewUnit { digests, mut moves }: NewUnit, waiting: &Waiting) {
        let unit = self.units.of(dc);
        let state = moves.apply(FxHashSet::from_iter(old.addresses));
        for (from, action, provenance) in old.affected {
            let to = moves.follow(&from);
            if digests.contains_key(to) {
                if *to != from {
                    unit.moved.push(to.to_string());
                }
                if action == Action::Update {
                    unit.change.push(to.to_string());
                } else if action == Action::Replace {
                    unit.add.push(to.to_string());
                    unit.destroy.push(to.to_string());
                    self.destroyed.insert((dc.clone(), to.clone()), provenance);
                }
            } else if moves.forgotten.contains(&from) || waiting.forgotten.contains(&from.to_string()) {
                unit.forget.push(from.to_string());
                self.forgotten.insert((dc.clone(), from));
            } else {
                unit.destroy.push(from.to_string());
                self.destroyed.insert((dc.clone(), from), provenance);
            }
        }
        for address in digests.into_keys().filter(|address| !state.contains(address)) {
            if waiting.imported.contains(&address.to_string()) {
                unit.import.push(address.to_string());
                self.imported.insert((dc.clone(), address));
            } else {
                unit.add.push(address.to_string());
            }
        }
        self.moves.insert(dc.clone(), moves);
    }

    /// The address that an old resource has after the apply.
    pub fn follow<'p>(&'p self, dc: &DcId, address: &'p TfAddress) -> &'p TfAddress {
        self.moves.get(dc).map_or(address, |moves| moves.follow(address))
    }

    pub fn destroys(&self, resource: &ResourceId) -> bool {
        self.destroyed.contains_key(resource)
    }
}

impl NewUnit {
    fn all(new: LockedEstate) -> FxHashMap<DcId, Self> {
        let no_moves = Moves::default();
        let digest = |mut file: TfFile| {
            let hasher = FileHasher::new(&file.blocks, &no_moves);
            let digests: Vec<_> = resources(&file).map(|(at, block)| (at.clone(), hasher.digest(block))).collect();
            // Only the `moved` and `removed` blocks are still needed.
            file.blocks.retain(|block| block.address().is_none() && block.referent("from").is_some());
            file.blocks.shrink_to_fit();
            (file, digests)
        };
        let mut units: FxHashMap<_, _> =
            lower::units(new.lock).into_iter().map(|unit| (unit.id, Self::default())).collect();
        for (file, digests) in lower::files(new.estate, new.lock, digest) {
            let unit = units.entry(file.unit).or_default();
            unit.digests.extend(digests);
            for block in &file.blocks {
                unit.moves.read(block);
            }
        }
        units
    }

    /// Compares a file of the old estate with this unit.
    fn compare(&self, file: &TfFile) -> OldResources {
        let hasher = FileHasher::new(&file.blocks, &self.moves);
        let mut old = OldResources::default();
        for (address, block) in resources(file) {
            let action = self.action_for(address, block, &hasher);
            if action != Action::Keep || self.moves.follow(address) != address {
                let provenance =
                    Provenance { source: file.source.clone(), file: file.name.clone(), title: block.title() };
                old.affected.push((address.clone(), action, provenance));
            }
            old.addresses.push(address.clone());
        }
        old
    }

    fn action_for(&self, address: &TfAddress, block: &Block, hasher: &FileHasher) -> Action {
        let by_arguments = |address, block| Some(hasher.action(block, self.digests.get(self.moves.follow(address))?));
        // `replace_triggered_by` always names a resource of the same file.
        if let Some(trigger) = Kind::of(address).and_then(|kind| block.referent(kind.renewed_with?))
            && let Some(its_block) = hasher.block(trigger)
            && by_arguments(trigger, its_block).is_some_and(|action| action != Action::Keep)
        {
            return Action::Replace;
        }
        by_arguments(address, block).unwrap_or(Action::Delete)
    }
}

fn resources(file: &TfFile) -> impl Iterator<Item = (&TfAddress, &Block)> {
    let declared = file.blocks.iter().filter_map(|block| Some((block.address()?, block)));
    declared.filter(|(address, _)| address.mode == Mode::Resource)
}
