//! Addresses, whoever holds them: those that change hands, and those that NetBox may have given out.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::prelude::*;
use crate::plan::ResourceId;

pub fn review(review: &Review, notes: &mut Notes) {
    let Review { old, new, .. } = review;
    let allocated: Vec<_> = old.subnets.iter().map(|subnet| old.addresses.likely_allocated(subnet)).collect();
    let by_address: Vec<_> = new.addresses.holdings().chunk_by(Holding::is_same_address).collect();
    let arrivals: Vec<_> = by_address.into_par_iter().flat_map_iter(|holdings| arrivals(review, holdings)).collect();
    for (taker, giver) in arrivals {
        if let Some(giver) = giver {
            passed(review, giver, taker, notes);
        } else if holdings_like(old, taker).is_empty() {
            may_be_allocated(review, taker, &allocated, notes);
        }
    }
}

/// Of the new holdings of one address, those that need a new resource, each with an old holding that ends, if one does.
fn arrivals<'r>(review: &'r Review, holdings: &'r [Holding]) -> Vec<(&'r Holding, Option<&'r Holding>)> {
    let Review { old, new, plan, .. } = review;
    let after_moves = |holding: &Holding| {
        let (dc, from) = resource(old, holding);
        let to = plan.follow(&dc, &from).clone();
        (dc, to)
    };
    let old_holdings = holdings_like(old, &holdings[0]);
    // These are sets, since thousands of hosts may hold one anycast address.
    let old_resources: FxHashSet<_> = old_holdings.iter().map(after_moves).collect();
    let new_resources: FxHashSet<_> = holdings.iter().map(|holding| resource(new, holding)).collect();
    let giver = old_holdings.iter().find(|holding| !new_resources.contains(&after_moves(holding)));
    let takers = holdings.iter().filter(|holding| !old_resources.contains(&resource(new, holding)));
    takers.map(|taker| (taker, giver)).collect()
}

/// The holdings that `model` has of the same address.
fn holdings_like<'m>(model: &'m Model, holding: &Holding) -> &'m [Holding] {
    model.addresses.held_in(&holding.vrf, holding.address.addr().into())
}

fn resource(model: &Model, holding: &Holding) -> ResourceId {
    (model.origin_of(holding.holder).dc.clone(), names::holding(model, holding))
}

fn passed(review: &Review, giver: &Holding, taker: &Holding, notes: &mut Notes) {
    let Review { old, new, .. } = review;
    let (from, to) = (old.origin_of(giver.holder), new.origin_of(taker.holder));
    let are_routers = matches!((giver.holder, taker.holder), (Holder::Gateway(_), Holder::Gateway(_)));
    let has_other_danger = review.removed_dcs.contains(&from.dc)
        || notes.is_handover(from, to)
        || are_routers && notes.explained_files.contains(&from.path);
    let is_in_netbox = review.was_in_netbox(&from.dc) && review.is_in_netbox(&to.dc);
    if has_other_danger || !is_in_netbox || is_anycast(old, giver) && is_anycast(new, taker) {
        return;
    }
    let describe = |model: &Model, holder| {
        // The description of a managed address names its dc already.
        if from.dc == to.dc || matches!(holder, Holder::Managed(_)) {
            model.describe(holder)
        } else {
            format!("{} in {}", model.describe(holder), model.origin_of(holder).dc)
        }
    };
    let (was, is) = (describe(old, giver.holder), describe(new, taker.holder));
    let message = if was == is {
        "gets another resource; the old one is destroyed in no order with it".into()
    } else {
        format!("passes from {was} to {is}; NetBox refuses the new record while the old one stands")
    };
    let help =
        "Free it in one change and take it in the next. Or apply again after the failure, which mends all but a swap.";
    notes.dangers.push(Hazard::AddressPassed.at(Some(&to.dc), taker.address.addr(), message).help(help));
    notes.explained_resources.insert(resource(old, giver));
}

/// NetBox allows duplicates of an anycast address.
fn is_anycast(model: &Model, holding: &Holding) -> bool {
    let loose = match holding.holder {
        Holder::Observed(host) => &model[host].observed,
        Holder::Static(host) => &model[host].further,
        Holder::Gateway(_) | Holder::Managed(_) => return false,
    };
    loose.binary_search_by_key(&holding.address.addr(), |it| it.address.addr()).is_ok_and(|at| loose[at].anycast)
}

/// `allocated` has, for each old subnet, the range that its allocations fill if none was ever freed.
fn may_be_allocated(review: &Review, taker: &Holding, allocated: &[Option<IpRange>], notes: &mut Notes) {
    let Review { old, new, plan, .. } = review;
    let (ip, origin) = (taker.address.addr(), new.origin_of(taker.holder));
    let Some(id) = old.addresses.subnet_holding(&taker.vrf, ip) else { return };
    let is_at_risk = allocated[id.0].is_some_and(|range| range.contains(ip))
        && old.addresses.pool_holding(&taker.vrf, ip).is_none()
        && !plan.imported.contains(&resource(new, taker));
    if !is_at_risk || notes.pinned_by_hand.contains(&origin.path) || review.is_in_removed_dc(&old[id]) {
        return;
    }
    let message = format!("goes to {}, but lies where {} allocates", new.describe(taker.holder), old[id].origin.name);
    let help = "If NetBox has given it to a host, the apply fails. Look it up there, or take a safe one:";
    // The command runs on the new estate, where the subnet may have another name.
    let subnet = new.addresses.subnet_holding(&taker.vrf, ip).map(|id| &new[id].origin);
    let command = subnet.map(|subnet| format!("infragen ips {}/{} --next 1", subnet.dc, subnet.name));
    notes.dangers.push(Hazard::MayBeAllocated.at(Some(&origin.dc), ip, message).help(help).run(command));
}
