//! Asset tags, each of which NetBox allows on one device only.

use rustc_hash::FxHashMap;

use super::{Hazard, Notes, Review};
use crate::model::{Estate, Host};

pub fn review(review: &Review, notes: &mut Notes) {
    let Review { old, new, hosts, .. } = review;
    let holders: FxHashMap<_, _> =
        old.hosts.iter().enumerate().filter_map(|(position, host)| Some((tag(old, host)?, position))).collect();
    for (position, taker) in new.hosts.iter().enumerate() {
        let Some(&before) = tag(new, taker).and_then(|tag| holders.get(tag)) else { continue };
        let (from, to) = (&old.hosts[before].origin, &taker.origin);
        let is_told = review.gone.contains(&from.dc) || notes.handovers.contains(&(from.path.clone(), to.path.clone()));
        if hosts.successor(before) != Some(position) && !is_told {
            let message = format!("takes the asset tag of {}; NetBox refuses it while that host has it", from.name);
            let help = format!("Take it from {} in one change, and give it to this host in the next.", from.name);
            notes.dangers.push(Hazard::AssetTagPassed.at(Some(&to.dc), &to.name, message).help(help));
        }
    }
}

/// The tag that NetBox has for it.
fn tag<'e>(estate: &Estate, host: &'e Host) -> Option<&'e str> {
    host.plain.text("asset_tag").filter(|_| estate.settings.dc(&host.origin.dc).netbox)
}
