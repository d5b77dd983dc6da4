//! Rack units that are needed before the device in them has left.

use rustc_hash::{FxHashMap, FxHashSet};

use super::prelude::*;
use crate::kinds::rack;

pub fn review(review: &Review, notes: &mut Notes) {
    passed_positions(review, notes);
    lowered_racks(review, notes);
    resized_models(review, notes);
}

fn passed_positions(review: &Review, notes: &mut Notes) {
    let Review { old, new, hosts, .. } = review;
    // By the name that the rack has afterwards.
    let racks = review.instances[&rack::SPEC].kept.iter();
    let renamed: FxHashMap<_, _> = racks.filter_map(|&(from, to)| from.identity().zip(to.identity())).collect();
    let mut before = FxHashMap::<_, Vec<_>>::default();
    for (position, host) in old.hosts.iter().enumerate().filter(|(_, host)| review.was_in_netbox(&host.origin.dc)) {
        let Some(mut footprint) = old.footprint(host) else { continue };
        footprint.rack = renamed.get(&footprint.rack).copied().unwrap_or(footprint.rack);
        before.entry(footprint.rack).or_default().push((position, footprint));
    }
    for (position, host) in new.hosts.iter().enumerate() {
        let Some(footprint) = new.footprint(host) else { continue };
        let mut others = before.get(&footprint.rack).into_iter().flatten();
        let other = others.find(|(other, it)| hosts.successor(*other) != Some(position) && it.meets(&footprint));
        let Some((other, _)) = other else { continue };
        let (from, to) = (&old.hosts[*other].origin, &host.origin);
        if !notes.is_handover(from, to) {
            let (units, name) = (footprint.units(), &from.name);
            let message = format!("takes {units}, where {name} is now; NetBox refuses it until that has gone");
            let help = format!(
                "Take {name} out in one change, with `position: \"\"` if it stays, and put this in with the next."
            );
            notes.dangers.push(Hazard::PositionPassed.about(host, message).help(help));
        }
    }
}

/// NetBox judges a rack's new height by where the devices stand when it is changed, which is before they move.
fn lowered_racks(review: &Review, notes: &mut Notes) {
    let mut highest = FxHashMap::<_, (Footprint, &Host)>::default();
    for host in review.old.hosts.iter().filter(|host| review.was_in_netbox(&host.origin.dc)) {
        let Some(footprint) = review.old.footprint(host) else { continue };
        if highest.get(&footprint.rack).is_none_or(|(other, _)| other.top < footprint.top) {
            highest.insert(footprint.rack, (footprint, host));
        }
    }
    let racks = &review.instances[&rack::SPEC];
    // One that is added may have been looked up.
    for (old, new) in racks.kept.iter().copied().chain(racks.added.iter().map(|&rack| (rack, rack))) {
        if let Some(height) = new.given_height()
            && let Some((footprint, host)) = old.identity().and_then(|rack| highest.get(&rack))
            && footprint.overhangs(new.first_unit(), *height)
        {
            let (name, units) = (&host.origin.name, footprint.units());
            let message = format!("is lowered to {} units while {name} is in {units}; NetBox refuses that", *height);
            let danger = Hazard::NoRoom.at(Some(&new.origin.dc), format!("rack {}", new.origin.name), message);
            notes.dangers.push(danger.help(format!("Move {name} in one change, and lower the rack in the next.")));
        }
    }
}

/// The catalogue is applied first, so a model's new height must fit where its devices stand now.
fn resized_models(review: &Review, notes: &mut Notes) {
    let Review { old, new, .. } = review;
    let mut racks = FxHashMap::<_, Vec<_>>::default();
    for host in old.hosts.iter().filter(|host| review.was_in_netbox(&host.origin.dc)) {
        let Some(footprint) = old.footprint(host) else { continue };
        racks.entry(footprint.rack).or_default().push((host, footprint));
    }
    let mut told = FxHashSet::default();
    for host in &old.hosts {
        let Some(file) = host.model.as_ref().and_then(|hint| new.settings.models.get(hint)) else { continue };
        let Some(now) = old.footprint(host) else { continue };
        let Some(neighbours) = racks.get(&now.rack) else { continue };
        let faces = now.faces.map(|is_on| is_on || file.is_full_depth);
        let after = Footprint { top: now.bottom + file.height.hundredths(), faces, ..now };
        let is_zero = after.top == after.bottom;
        if after.top <= now.top && !is_zero || new.settings.is_existing(CatalogKind::DeviceType, &file.entry) {
            continue;
        }
        let rack = old.rack_of(host);
        let name = &host.origin.name;
        let obstacle = match neighbours.iter().find(|(other, it)| !std::ptr::eq(*other, host) && it.meets(&after)) {
            _ if is_zero => format!("{name} still has a position"),
            Some((other, _)) => format!("{name} would reach into {}", other.origin.name),
            None if rack.is_some_and(|rack| after.overhangs(rack.first_unit(), *rack.height())) => {
                format!("{name} would overhang its rack")
            }
            None => continue,
        };
        if told.insert(&file.entry) {
            let message = format!("becomes {} units high before any device moves, and {obstacle}", file.height);
            let danger = Hazard::NoRoom.at(Some(&DcId::catalog()), format!("model file {}", file.entry), message);
            notes.dangers.push(danger.help("Make room in one change, and change `u_height` in the next."));
        }
    }
}
