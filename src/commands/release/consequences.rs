//! What the apply would do once the objects are out of the estate. It may do nothing but forget.

use rustc_hash::FxHashMap;

use super::Entry;
use crate::{
    base::value::Slug,
    edit::{Attempt, Edit, EditRefusal},
    hcl::Moves,
    kinds::Lookup,
    lower,
    model::{Estate, EstateObject, Lock, LockEntry},
    netbox::TERRAFORM_DATA,
    output::{imports::declared_by_targets, kea},
    plan::{EstatePlan, LockedEstate},
};

/// Gives each entry the resources that go with it, and has the catalogue let go of what only they used.
pub fn settle(before: &Estate, edit: &mut Edit, entries: &mut [Entry], stops_dhcp: bool) -> Attempt {
    let after = edit.estate()?;
    if !stops_dhcp {
        require_same_dhcp(before, &after)?;
    }
    require_same_targets(before, &after)?;

    // Nothing is pruned, whether or not the estate has been rendered.
    let (old_lock, mut new_lock) = (Lock::extended(before), Lock::extended(&after));
    new_lock.0.extend(old_lock.0.iter().filter(|entry| !matches!(entry, LockEntry::Gateway(..))).cloned());
    let (old, new) =
        (LockedEstate { estate: before, lock: &old_lock }, LockedEstate { estate: &after, lock: &new_lock });
    let mut plan = EstatePlan::between(old, new, &FxHashMap::default());

    // Where a file gives way to a lookup, references change their spelling and not their value.
    let has_lookup = |kind| EstateObject::spec_of(kind).is_some_and(|spec| !matches!(spec.lookup, Lookup::Never));
    let becomes_lookup = entries.iter().all(|entry| has_lookup(entry.kind));
    for unit in std::mem::take(&mut plan.units).into_sorted() {
        let changed = unit.add.iter().chain(unit.change.iter().filter(|_| !becomes_lookup));
        if let Some(address) = changed.into_iter().find(|address| !address.starts_with(TERRAFORM_DATA.resource)) {
            return Err(EditRefusal::Because(format!(
                "the estate depends on it: without it, an apply would write {address} in {}; change that first",
                unit.unit
            )));
        }
    }

    // Until a rename is applied, the state has an earlier label.
    let mut moves = FxHashMap::<_, Moves>::default();
    for (unit, blocks) in lower::files(before, &old_lock, |file| (file.unit, file.blocks)) {
        let of_unit = moves.entry(unit).or_default();
        for block in &blocks {
            of_unit.read(block);
        }
    }
    for ((dc, address), provenance) in &plan.destroyed {
        let own = entries.iter().position(|entry| entry.origin.path == provenance.source && entry.unit == *dc);
        match own.or_else(|| entries.iter().position(|entry| entry.unit == *dc)) {
            // A lookup's gate may be needed again, and holds nothing.
            _ if TERRAFORM_DATA.is(address) && provenance.file == "lookups.tf" => {}
            Some(at) => {
                entries[at].resources.extend(moves.get(dc).into_iter().flat_map(|it| it.history(address)).cloned())
            }
            None => {
                return Err(EditRefusal::Because(format!(
                    "{dc} depends on it: an apply would destroy {address} there"
                )));
            }
        }
    }
    for Entry { unit, kind, name, resource, .. } in entries.iter() {
        if resource.as_ref().is_some_and(|at| !plan.destroys(&(unit.clone(), at.clone()))) {
            let why = "a preset, a range of names, a network, another port, `mirror_ports` or the host's reality gives it too";
            return Err(EditRefusal::Because(format!("{kind} {name} cannot be released alone: {why}")));
        }
    }

    // NetBox would refuse the prune of what a released object uses, or take it off that object.
    for (kind, name) in before.uses.keys().filter(|(kind, name)| !before.settings.is_existing(*kind, name)) {
        if !after.uses.contains_key(&(*kind, name.clone())) && !after.settings.is_existing(*kind, name) {
            let slug = before.settings.slug_of(*kind, name);
            let item =
                if slug == Slug::of(name) { (**name).into() } else { serde_json::json!({"name": name, "slug": slug}) };
            edit.list_as_existing(*kind, item)?;
        }
    }
    Ok(())
}

/// Kea's file has only what the estate says, so nothing can be left behind in it.
fn require_same_dhcp(before: &Estate, after: &Estate) -> Attempt {
    let kept = kea::files(after);
    let Some(file) = kea::files(before).into_iter().find(|file| !kept.contains(file)) else { return Ok(()) };
    Err(EditRefusal::Because(format!(
        "{} would lose a scope, a class or a reservation, and Kea would stop serving that. \
         Put it in Kea's own configuration if it is still needed, then add `--stop-dhcp`",
        file.path
    )))
}

fn require_same_targets(before: &Estate, after: &Estate) -> Attempt {
    for (dc, module) in &before.targets {
        if after.targets.get(dc).is_none_or(|kept| kept.files != module.files) {
            let kept = declared_by_targets(after, dc);
            let lost = declared_by_targets(before, dc).into_iter().find(|address| !kept.contains(address));
            let harm = lost.map_or("change what it has made".into(), |address| format!("destroy {address}"));
            return Err(EditRefusal::Because(format!(
                "a target of {dc} renders it too, so an apply would {harm}; have the template leave it out first"
            )));
        }
    }
    Ok(())
}
