//! Addresses, whoever holds them: those that change hands, and those that NetBox may have given out.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Hazard, Notes, Review};
use crate::{
    base::value::IpRange,
    lower::names,
    model::{Holder, Holding, Model},
    plan::Resource,
};

pub fn review<'e>(review: &Review<'e>, notes: &mut Notes) {
    let Review { old, new, plan, .. } = review;
    let allocated_ranges: Vec<_> = old.subnets.iter().map(|subnet| old.addresses.likely_allocated(subnet)).collect();
    let followed = |before: &Holding| {
        let (dc, from) = resource(old, before);
        let to = plan.follow(&dc, &from).clone();
        (dc, to)
    };
    // By sets, since every host may hold one anycast address.
    let arrivals = |copies: &'e [Holding]| {
        let earlier = holders(old, &copies[0]);
        let was: FxHashSet<_> = earlier.iter().map(followed).collect();
        let now: FxHashSet<_> = copies.iter().map(|after| resource(new, after)).collect();
        let leaving = earlier.iter().find(|before| !now.contains(&followed(before)));
        let arrived = copies.iter().filter(|after| !was.contains(&resource(new, after)));
        arrived.map(|after| (after, leaving)).collect::<Vec<_>>()
    };
    let by_address = new.estate.addresses.holdings().chunk_by(Holding::is_same_address);
    let handed_over: Vec<_> = Vec::from_iter(by_address).into_par_iter().flat_map_iter(arrivals).collect();
    for (after, leaving) in handed_over {
        match leaving {
            Some(before) => passed(review, before, after, notes),
            None if holders(old, after).is_empty() => allocated(review, after, &allocated_ranges, notes),
            None => {}
        }
    }
}

/// Those in `model` that hold the same address.
fn holders<'m>(model: &'m Model, held: &Holding) -> &'m [Holding] {
    model.addresses.held_in(&held.vrf, held.address.addr().into())
}

fn resource(model: &Model, held: &Holding) -> Resource {
    (model.origin_of(held.holder).dc.clone(), names::holding(model, held))
}

fn passed(review: &Review, before: &Holding, after: &Holding, notes: &mut Notes) {
    let Review { old, new, .. } = review;
    let (from, to, ip) = (old.origin_of(before.holder), new.origin_of(after.holder), after.address.addr());
    let is_told = review.gone.contains(&from.dc)
        || notes.handovers.contains(&(from.path.clone(), to.path.clone()))
        || matches!((before.holder, after.holder), (Holder::Gateway(_), Holder::Gateway(_)))
            && notes.files.contains(&from.path);
    let is_in_netbox = old.settings.dc(&from.dc).netbox && new.settings.dc(&to.dc).netbox;
    if is_told || !is_in_netbox || is_anycast(old, before) && is_anycast(new, after) {
        return;
    }
    let place = |dc| if from.dc == to.dc { String::new() } else { format!(" in {dc}") };
    let name = |model: &Model, holder, dc| match holder {
        Holder::Managed(_) => model.describe(holder),
        _ => model.describe(holder) + &place(dc),
    };
    let (giver, taker) = (name(old, before.holder, &from.dc), name(new, after.holder, &to.dc));
    let message = match giver == taker {
        true => "gets another resource; the old one is destroyed in no order with it".into(),
        false => format!("passes from {giver} to {taker}; NetBox refuses the new record while the old one stands"),
    };
    let help =
        "Free it in one change and take it in the next. Or apply again after the failure, which mends all but a swap.";
    notes.dangers.push(Hazard::AddressPassed.at(Some(&to.dc), ip, message).help(help));
    notes.resources.insert(resource(old, before));
}

/// NetBox lets such copies stand side by side.
fn is_anycast(model: &Model, held: &Holding) -> bool {
    let loose = match held.holder {
        Holder::Observed(host) => &model[host].observed,
        Holder::Static(host) => &model[host].further,
        Holder::Gateway(_) | Holder::Managed(_) => return false,
    };
    loose.binary_search_by_key(&held.address.addr(), |it| it.address.addr()).is_ok_and(|at| loose[at].anycast)
}

/// `reaches` are where each old subnet's allocations lie, if none was ever freed.
fn allocated(review: &Review, after: &Holding, allocated_ranges: &[Option<IpRange>], notes: &mut Notes) {
    let Review { old, new, plan, .. } = review;
    let ip = after.address.addr();
    let Some(id) = old.addresses.subnet_holding(&after.vrf, ip) else { return };
    let was_pooled = old.addresses.pool_holding(&after.vrf, ip).is_some();
    if !allocated_ranges[id.0].is_some_and(|likely_allocated| likely_allocated.contains(ip))
        || was_pooled
        || plan.imported.contains(&resource(new, after))
    {
        return;
    }
    let subnet = &old[id];
    let taker = new.origin_of(after.holder);
    if !notes.pinners.contains(&taker.path) && !review.gone.contains(&subnet.origin.dc) {
        let message =
            format!("goes to {}, but lies where {} allocates", new.describe(after.holder), subnet.origin.name);
        let help = "If NetBox has given it to a host, the apply fails. Look it up there, or take a safe one:";
        // The command runs on the new side, where the subnet may have another name.
        let now = new.addresses.subnet_holding(&after.vrf, ip).map(|id| &new[id].origin);
        let command = now.map(|subnet| format!("infragen ips {}/{} --next 1", subnet.dc, subnet.name));
        notes.dangers.push(Hazard::MayBeAllocated.at(Some(&taker.dc), ip, message).help(help).run(command));
    }
}
