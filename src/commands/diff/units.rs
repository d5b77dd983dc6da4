//! Whole units: dcs that come and go, the catalogue, the lock, and what is destroyed with no other explanation.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Hazard, Mark, Notes, Review, fields::some, pairs::apply_in_turn};
use crate::{
    base::{
        diagnostic::counted,
        value::{DcId, Name, Slug, Title},
    },
    lower::names,
    model::{
        CatalogKind, in_dc,
        lock::{Entry, Lock},
    },
    netbox::{CABLE, Kind},
    plan::Destroyed,
};

const TWO_STEPS: &str = "Restore `infragen.lock` from the base and render. Apply that, and prune in a later change.";

pub fn review(review: &Review, notes: &mut Notes) {
    let Review { old, new, .. } = review;
    for dc in new.dcs.iter().filter(|dc| old.dcs.binary_search(dc).is_err()) {
        notes.change(Mark::Added, Some(dc), format!("dc {dc}"), Vec::new());
    }
    for dc in old.lock.dcs() {
        match (review.gone.contains(dc), new.lock.0.contains(&Entry::Dc(dc.clone()))) {
            (true, is_kept) => removed(review, dc, is_kept, notes),
            (false, false) => notes.change(Mark::Removed, Some(dc), format!("dc {dc}"), vec!["its empty unit".into()]),
            (false, true) => {}
        }
    }
    let was_in_use = Lock::in_use(old);
    for entry in was_in_use.0.difference(&new.lock.0) {
        let (dc, provider) = match entry {
            Entry::Gateway(dc, subnet) if is_let_go(review, dc, subnet) => {
                let message = format!(
                    "drops the gateway of {subnet} as its host lets go of it; NetBox may delete it with the interface"
                );
                notes.dangers.push(Hazard::PrunedEarly.at(Some(dc), "infragen.lock", message).help(TWO_STEPS));
                continue;
            }
            Entry::Kea(dc) if !review.gone.contains(dc) => (dc, "Kea"),
            Entry::Netbox(dc) if !review.gone.contains(dc) => (dc, "NetBox"),
            Entry::Provider(dc, pin)
                if !review.gone.contains(dc)
                    && !new.lock.pins().any(|(of, kept)| of == dc && kept.name == pin.name) =>
            {
                (dc, &*pin.name)
            }
            _ => continue,
        };
        let message = format!("drops the {provider} provider, which is still needed to destroy what it made");
        notes.dangers.push(Hazard::PrunedEarly.at(Some(dc), "infragen.lock", message).help(TWO_STEPS));
    }
    catalog(review, &was_in_use, notes);
}

/// Whether a subnet keeps its router, and no host holds that any more.
fn is_let_go(review: &Review, dc: &DcId, name: &Name) -> bool {
    let mut kept = review.subnets.kept.iter();
    kept.any(|(old, new)| {
        old.origin.dc == *dc && old.origin.name == *name && new.router.is_some() && new.gateway_host.is_none()
    })
}

fn removed(review: &Review, dc: &DcId, is_kept: bool, notes: &mut Notes) {
    let (old, subject) = (review.old, format!("dc {dc}"));
    let (subnets, hosts) = (in_dc(&old.subnets, dc), in_dc(&old.hosts, dc));
    let contents = format!("{} and {}", counted(subnets.len(), "subnet"), counted(hosts.len(), "host"));
    let has_prefix = |prefix| subnets.iter().any(|subnet| *subnet.prefix == prefix);
    let heir = review.subnets.added.iter().find(|subnet| has_prefix(*subnet.prefix)).map(|subnet| &subnet.origin.dc);
    let danger = match heir {
        _ if !is_kept => {
            let message = format!("removed and pruned at once, so nothing destroys or manages its {contents}");
            Hazard::PrunedEarly.at(Some(dc), &subject, message).help(TWO_STEPS)
        }
        Some(heir) => Hazard::DcRemoved
            .at(Some(dc), &subject, format!("removed with its {contents}, and {heir} takes up its addresses"))
            .help("Each dc has its own state, so it is all created anew, allocations too. Apply the old dc first:")
            .run(apply_in_turn(review, dc, heir)),
        None => Hazard::DcRemoved
            .at(Some(dc), &subject, format!("removed, and its {contents} are destroyed"))
            .help("If that is meant, apply it, and drop the empty unit with `infragen render --prune` afterwards."),
    };
    notes.dangers.push(danger);
    notes.change(Mark::Removed, Some(dc), subject, vec![contents]);
    notes.units.insert(dc.clone());
}

fn catalog(review: &Review, was_in_use: &Lock, notes: &mut Notes) {
    let Review { old, new, .. } = review;
    let [before, after, used] = [old.lock, new.lock, was_in_use].map(|lock| {
        let entries = lock.catalog().map(|(kind, name)| ((kind, Slug::of(new.settings.entry(kind, name))), name));
        entries.collect::<BTreeMap<_, _>>()
    });
    let unit = DcId::catalog();
    let subject = |kind: CatalogKind, name: &Title| format!("{} {name}", kind.word());
    let is_new = |role: &Title| !before.contains_key(&(CatalogKind::Role, Slug::of(role)));
    let mistyped: FxHashMap<_, _> = new.mistyped_roles(is_new).into_iter().collect();

    for (key @ (kind, _), &name) in &after {
        let was = before.get(key);
        let (mark, mut details) = (if was.is_some() { Mark::Changed } else { Mark::Added }, Vec::new());
        details.extend(was.filter(|was| **was != name).map(|was| format!("was spelt {was}")));
        let meant = mistyped.get(name).filter(|_| *kind == CatalogKind::Role);
        details.extend(meant.map(|meant| format!("one typo away from {meant}, which is in use")));
        match (old.settings.is_existing(*kind, name), new.settings.is_existing(*kind, name)) {
            (false, true) => details.push("now existing: forgotten by Terraform, and kept in NetBox".into()),
            (true, false) if !review.plan.imported.contains(&(unit.clone(), names::catalog_entry(*kind, name))) => {
                let message = "no longer listed as existing, so the catalogue creates it; NetBox refuses a duplicate";
                let help = "Run `infragen adopt` to import it, or list it under `existing` again.";
                notes.dangers.push(Hazard::AlreadyExists.at(Some(&unit), subject(*kind, name), message).help(help));
            }
            (true, false) => details.push("no longer existing: imported by Terraform".into()),
            _ => {}
        }
        let makers = [old, new].map(|side| side.settings.manufacturer_of(name));
        if *kind == CatalogKind::DeviceType && was.is_some() && makers[0] != makers[1] {
            details.push(format!("manufacturer {} to {}", makers[0], makers[1]));
        }
        notes.change(mark, Some(&unit), subject(*kind, name), details);
    }

    let mut early = Vec::new();
    for (key @ (kind, _), &name) in before.iter().filter(|(key, _)| !after.contains_key(key)) {
        notes.change(Mark::Removed, Some(&unit), subject(*kind, name), Vec::new());
        if old.settings.is_existing(*kind, name) {
            continue;
        } else if new.settings.is_existing(*kind, name) {
            let message = "becomes existing and is pruned at once, so it is destroyed instead of being left in NetBox";
            notes.dangers.push(Hazard::PrunedEarly.at(Some(&unit), subject(*kind, name), message).help(TWO_STEPS));
        } else if used.contains_key(key) {
            early.push(subject(*kind, name));
        } else {
            continue;
        }
        notes.explain(&unit, names::catalog_entry(*kind, name));
    }
    if !early.is_empty() {
        let message = format!("drops {} while still in use; the catalogue is applied before the dcs", some(&early));
        notes.dangers.push(Hazard::PrunedEarly.at(Some(&unit), "infragen.lock", message).help(TWO_STEPS));
    }
}

/// One danger for each input file that loses something.
pub fn unexplained(review: &Review, notes: &mut Notes) {
    let mut losses = BTreeMap::<_, Vec<_>>::new();
    for Destroyed { resource, source, file, title } in &review.plan.destroyed {
        let is_explained =
            notes.units.contains(&resource.0) || notes.files.contains(source) || notes.resources.contains(resource);
        if let Some(kind) = Kind::of(&resource.1).filter(|kind| !kind.is_plumbing && !is_explained) {
            let subject = if resource.0 == DcId::catalog() { "infragen.lock".into() } else { subject(file) };
            losses.entry((&resource.0, subject)).or_default().push(format!(
                "{} {}",
                kind.noun,
                title.as_deref().filter(|_| !CABLE.is(&resource.1)).unwrap_or(&resource.1.label)
            ));
        }
    }
    for ((dc, subject), lost) in losses {
        let help = match *dc == DcId::catalog() {
            true => "Nothing here uses it. Check that nothing made by hand in NetBox does.",
            false => "What was added to it by hand goes too. To keep it, `terragrunt state rm` it before the apply.",
        };
        notes.dangers.push(Hazard::Destroyed.at(Some(dc), subject, format!("destroys {}", some(&lost))).help(help));
    }
}

/// `device.web1.tf` is "web1", and `subnet.lan.tf` "subnet lan".
fn subject(file: &str) -> String {
    let stem = file.strip_suffix(".tf").unwrap_or(file);
    stem.strip_prefix("device.").or(stem.strip_prefix("vm.")).map_or_else(|| stem.replacen('.', " ", 1), String::from)
}
