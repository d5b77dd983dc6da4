//! Rack units that pass from one device to another.

use rustc_hash::FxHashMap;

use super::{Hazard, Notes, Review};

pub fn review(review: &Review, notes: &mut Notes) {
    let Review { old, new, hosts, .. } = review;
    // By the name that the rack has afterwards.
    let renamed: FxHashMap<_, _> =
        (review.racks.kept.iter()).map(|&(from, to)| (from.identity(), to.identity())).collect();
    let mut before = FxHashMap::<_, Vec<_>>::default();
    for (position, host) in old.hosts.iter().enumerate().filter(|(_, host)| review.was_in_netbox(&host.origin.dc)) {
        let Some(mut footprint) = old.footprint(host) else { continue };
        footprint.rack = renamed.get(&footprint.rack).copied().unwrap_or(footprint.rack);
        before.entry(footprint.rack).or_default().push((position, footprint));
    }
    for (position, host) in new.hosts.iter().enumerate() {
        let Some(footprint) = new.footprint(host) else { continue };
        let mut others = before.get(&footprint.rack).into_iter().flatten();
        let Some((other, _)) =
            others.find(|(other, it)| hosts.successor(*other) != Some(position) && it.meets(&footprint))
        else {
            continue;
        };
        let (from, to) = (&old.hosts[*other].origin, &host.origin);
        if !notes.handovers.contains(&(from.path.clone(), to.path.clone())) {
            let message = format!(
                "takes {}, where {} is now; NetBox refuses it until that has gone",
                footprint.units(),
                from.name
            );
            let help = format!(
                "Take {} out in one change, with `position: \"\"` if it stays, and put this in with the next.",
                from.name
            );
            notes.dangers.push(Hazard::PositionPassed.at(Some(&to.dc), &to.name, message).help(help));
        }
    }
}
