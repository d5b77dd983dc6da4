//! Whole units: dcs that come and go, the catalogue, the lock, and what is destroyed with no other explanation.

use std::{cell::LazyCell, collections::BTreeMap};

use rustc_hash::FxHashMap;

use super::{cables, pairs::apply_in_turn, prelude::*};
use crate::netbox::{CABLE, Kind};

pub fn review(review: &Review, notes: &mut Notes) {
    let Review { old, new, .. } = review;
    for dc in new.dcs.iter().filter(|dc| old.dcs.binary_search(dc).is_err()) {
        notes.change(Mark::Added, Some(dc), format!("dc {dc}"), Vec::new());
    }
    for dc in old.lock.dcs() {
        let is_pruned = !new.lock.0.contains(&LockEntry::Dc(dc.clone()));
        if review.is_released_dc(dc) && !is_pruned {
            continue;
        } else if review.removed_dcs.contains(dc) {
            removed_dc(review, dc, is_pruned, notes);
        } else if is_pruned {
            notes.change(Mark::Removed, Some(dc), format!("dc {dc}"), vec!["its empty unit".into()]);
        }
    }
    let was_in_use = Lock::in_use(old);
    for entry in was_in_use.0.difference(&new.lock.0) {
        notes.dangers.extend(pruned_in_use(review, entry));
    }
    catalog_entries(review, notes);
    pruned_catalog_entries(review, &was_in_use, notes);
}

fn pruned_early(unit: &DcId, subject: impl ToString, message: impl Into<String>) -> Danger {
    let help = "Restore `infragen.lock` from the base and render. Apply that, and prune in a later change.";
    Hazard::PrunedEarly.at(Some(unit), subject, message).help(help)
}

/// Whether the apply still sets or clears what a port has mirrored, or else removes its switch or, for a LAG, the port.
fn is_looked_after(review: &Review, dc: &DcId, switch: &Name, port: &str, keys: MirroredKeys) -> bool {
    let Some(was) = position(&review.old.hosts, dc, switch) else { return true };
    let Some(is) = review.hosts.successor(was) else { return true };
    let Some(old) = review.old.hosts[was].interface(port) else { return true };
    let is_released = |id: HostId| review.is_released(EstateObject::Host(&review.old[id]));
    let cable = old.peer.as_ref().map(|far| names::cable([(switch, None, port), (&far.host, None, &far.port)]));
    if old.mirror.as_ref().is_some_and(|it| is_released(it.of))
        || cable.is_some_and(|at| review.plan.forgotten.contains(&(dc.clone(), at)))
    {
        return true;
    }
    match review.new.hosts[is].interface(port) {
        Some(new) => keys.iter().all(|key| new.once_mirrored.contains(key) || new.has(key)),
        None => old.kind == InterfaceKind::Bond,
    }
}

/// The danger, if there is one, in pruning a gateway or a provider that the old estate uses.
fn pruned_in_use(review: &Review, entry: &LockEntry) -> Option<Danger> {
    let (dc, provider) = match entry {
        LockEntry::Gateway(dc, subnet) if has_router_without_host(review, dc, subnet) => {
            let message = format!(
                "drops the gateway of {subnet} as its host lets go of it; NetBox may delete it with the interface"
            );
            return Some(pruned_early(dc, "infragen.lock", message));
        }
        LockEntry::Mirrored(dc, switch, port, keys) if !is_looked_after(review, dc, switch, port, *keys) => {
            let message = format!("drops {switch}/{port} as its host lets go of it; NetBox may keep its {keys}");
            return Some(pruned_early(dc, "infragen.lock", message));
        }
        LockEntry::Kea(dc) => (dc, "Kea"),
        LockEntry::Netbox(dc) => (dc, "NetBox"),
        LockEntry::Provider(dc, pin) if !review.new.lock.pins().any(|(of, kept)| of == dc && kept.name == pin.name) => {
            (dc, &*pin.name)
        }
        _ => return None,
    };
    let message = format!("drops the {provider} provider, which is still needed to destroy what it made");
    (!review.removed_dcs.contains(dc)).then(|| pruned_early(dc, "infragen.lock", message))
}

/// Whether an old subnet still has a router afterwards, whose address no host holds. A released host or group keeps it.
fn has_router_without_host(review: &Review, dc: &DcId, name: &Name) -> bool {
    let kept = review.subnets.kept.iter().find(|(old, _)| old.origin.dc == *dc && old.origin.name == *name);
    let Some((old, new)) = kept else { return false };
    let is_group_released = review.plan.forgotten.contains(&(dc.clone(), names::router_group(old)));
    let is_released =
        old.gateway_host.is_some_and(|(host, _)| review.is_released(EstateObject::Host(&review.old[host])));
    new.router.is_some() && new.gateway_host.is_none() && !is_released && !is_group_released
}

fn removed_dc(review: &Review, dc: &DcId, is_pruned: bool, notes: &mut Notes) {
    let (subnets, hosts, subject) = (in_dc(&review.old.subnets, dc), in_dc(&review.old.hosts, dc), format!("dc {dc}"));
    let contents = format!("{} and {}", counted(subnets.len(), "subnet"), counted(hosts.len(), "host"));
    let had_prefix = |prefix| subnets.iter().any(|subnet| *subnet.prefix == prefix);
    notes.dangers.push(if is_pruned {
        pruned_early(dc, &subject, format!("removed and pruned at once, so nothing destroys or manages its {contents}"))
    } else if let Some(taker) = review.subnets.added.iter().find(|subnet| had_prefix(*subnet.prefix)) {
        let other = &taker.origin.dc;
        Hazard::DcRemoved
            .at(Some(dc), &subject, format!("removed with its {contents}, and {other} takes up its addresses"))
            .help("Each dc has its own state, so it is all created anew, allocations too. Apply the old dc first:")
            .run(apply_in_turn(review, dc, other))
    } else {
        Hazard::DcRemoved
            .at(Some(dc), &subject, format!("removed, and its {contents} are destroyed"))
            .help("If that is meant, apply it, and drop the empty unit with `infragen render --prune` afterwards.")
    });
    notes.change(Mark::Removed, Some(dc), subject, vec![contents]);
    notes.explained_units.insert(dc.clone());
}

/// The names in a lock's catalogue, by the slugs that the new estate gives them, so that a new spelling is no new entry.
fn by_slug<'l>(review: &Review, lock: &'l Lock) -> BTreeMap<(CatalogKind, Slug), &'l Title> {
    lock.catalog().map(|(kind, name)| ((kind, Slug::of(review.new.settings.entry(kind, name))), name)).collect()
}

/// The entries that are added to the catalogue, or change.
fn catalog_entries(review: &Review, notes: &mut Notes) {
    let Review { old, new, plan, .. } = review;
    let (unit, before) = (DcId::catalog(), by_slug(review, old.lock));
    let is_new = |role: &Title| !before.contains_key(&(CatalogKind::Role, Slug::of(role)));
    let mistyped: FxHashMap<_, _> = new.mistyped_roles(is_new).into_iter().collect();
    for ((kind, slug), name) in by_slug(review, new.lock) {
        let (was, subject, mut details) = (before.get(&(kind, slug)), format!("{} {name}", kind.word()), Vec::new());
        if let Some(&was) = was
            && was != name
        {
            details.push(format!("was spelt {was}"));
        }
        if kind == CatalogKind::Role
            && let Some(meant) = mistyped.get(name)
        {
            details.push(format!("one typo away from {meant}, which is in use"));
        }
        match (old.settings.is_existing(kind, name), new.settings.is_existing(kind, name)) {
            (false, true) => details.push("now existing: forgotten by Terraform, and kept in NetBox".into()),
            (true, false) if !plan.imported.contains(&(unit.clone(), names::catalog_entry(kind, name))) => {
                let message = "no longer listed as existing, so the catalogue creates it; NetBox refuses a duplicate";
                let help = "Run `infragen adopt` to import it, or list it under `existing` again.";
                notes.dangers.push(Hazard::AlreadyExists.at(Some(&unit), &subject, message).help(help));
            }
            (true, false) => details.push("no longer existing: imported by Terraform".into()),
            _ => {}
        }
        let (from, to) = (old.settings.manufacturer_of(name), new.settings.manufacturer_of(name));
        if kind == CatalogKind::DeviceType && was.is_some() && from != to {
            details.push(format!("manufacturer {from} to {to}"));
        }
        notes.change(if was.is_some() { Mark::Changed } else { Mark::Added }, Some(&unit), subject, details);
    }
}

fn pruned_catalog_entries(review: &Review, was_in_use: &Lock, notes: &mut Notes) {
    let Review { old, new, .. } = review;
    let (unit, after, used) = (DcId::catalog(), by_slug(review, new.lock), by_slug(review, was_in_use));
    let mut still_in_use = Vec::new();
    for (key, name) in by_slug(review, old.lock).into_iter().filter(|(key, _)| !after.contains_key(key)) {
        let (kind, subject) = (key.0, format!("{} {name}", key.0.word()));
        notes.change(Mark::Removed, Some(&unit), &subject, Vec::new());
        if old.settings.is_existing(kind, name) {
            continue;
        }
        if new.settings.is_existing(kind, name) {
            let message = "becomes existing and is pruned at once, so it is destroyed instead of being left in NetBox";
            notes.dangers.push(pruned_early(&unit, subject, message));
            notes.explain(&unit, names::catalog_entry(kind, name));
        } else if used.contains_key(&key) {
            still_in_use.push(subject);
            notes.explain(&unit, names::catalog_entry(kind, name));
        }
    }
    if !still_in_use.is_empty() {
        let entries = some(&still_in_use);
        let message = format!("drops {entries} while still in use; the catalogue is applied before the dcs");
        notes.dangers.push(pruned_early(&unit, "infragen.lock", message));
    }
}

/// Raises a danger for each file that has destroyed resources which no other danger explains.
pub fn unexplained(review: &Review, notes: &mut Notes) {
    let mut losses = BTreeMap::<_, Vec<_>>::new();
    let cable_titles = LazyCell::new(|| cables::titles(&review.old));
    for (resource @ (dc, address), provenance) in &review.plan.destroyed {
        let is_explained = notes.explained_units.contains(dc)
            || notes.explained_files.contains(&provenance.source)
            || notes.explained_resources.contains(resource);
        if !is_explained
            && let Some(kind) = Kind::of(address)
            && !kind.is_plumbing
        {
            let subject = if *dc == DcId::catalog() { "infragen.lock".into() } else { subject(&provenance.file) };
            let title = if kind == &CABLE { cable_titles.get(resource) } else { provenance.title.as_ref() };
            losses.entry((dc, subject)).or_default().push(format!(
                "{} {}",
                kind.noun,
                title.map_or(&*address.label, String::as_str)
            ));
        }
    }
    for ((dc, subject), lost) in losses {
        let help = if *dc == DcId::catalog() {
            "Nothing here uses it. Check that nothing made by hand in NetBox does."
        } else {
            "What was added to it by hand goes too. To keep it in NetBox, put it back and use `infragen release`."
        };
        notes.dangers.push(Hazard::Destroyed.at(Some(dc), subject, format!("destroys {}", some(&lost))).help(help));
    }
}

/// `device.web1.tf` is "web1", and `subnet.lan.tf` "subnet lan".
fn subject(file: &str) -> String {
    let stem = file.strip_suffix(".tf").unwrap_or(file);
    stem.strip_prefix("device.").or(stem.strip_prefix("vm.")).map_or_else(|| stem.replacen('.', " ", 1), String::from)
}
