//! Asset tags, each of which NetBox allows on one device only.

use rustc_hash::FxHashMap;

use super::prelude::*;

pub fn review(review: &Review, notes: &mut Notes) {
    let Review { old, new, hosts, .. } = review;
    let tags = old.hosts.iter().map(|host| tag_in_netbox(old, host));
    let holders: FxHashMap<_, _> = tags.enumerate().filter_map(|(position, tag)| Some((tag?, position))).collect();
    for (position, taker) in new.hosts.iter().enumerate() {
        let Some(&old_position) = tag_in_netbox(new, taker).and_then(|tag| holders.get(tag)) else { continue };
        let giver = &old.hosts[old_position];
        let has_other_danger = review.is_in_removed_dc(giver) || notes.is_handover(&giver.origin, &taker.origin);
        if hosts.successor(old_position) != Some(position) && !has_other_danger {
            let name = &giver.origin.name;
            let message = format!("takes the asset tag of {name}; NetBox refuses it while that host has it");
            let help = format!("Take it from {name} in one change, and give it to this host in the next.");
            notes.dangers.push(Hazard::AssetTagPassed.about(taker, message).help(help));
        }
    }
}

fn tag_in_netbox<'e>(estate: &Estate, host: &'e Host) -> Option<&'e str> {
    if estate.settings.dc(&host.origin.dc).netbox { host.plain.text("asset_tag") } else { None }
}
