//! A stack's members and its master, which its file gives and its devices hold.

use super::prelude::*;

pub fn summary(model: &Model, stack: &Instance) -> Vec<String> {
    let mut members: Vec<_> = model.members(stack).collect();
    members.sort_by_key(|(_, stacking)| stacking.position.value);
    let describe = |(host, stacking): (&Host, &Stacking)| {
        let rank = if stacking.is_master == Some(true) { " (master)" } else { "" };
        format!("{} at {}{rank}", host.origin.name, *stacking.position)
    };
    members.into_iter().map(describe).collect()
}

pub fn membership(review: &Review, old: &Instance, new: &Instance, fields: &mut FieldDiff) {
    // A member goes by its new name, so that its rename is told only once.
    let afterwards = |host: &Host| position(&review.old.hosts, &host.origin.dc, &host.origin.name).map(HostId);
    let mut before = Vec::new();
    for (host, stacking) in review.old.members(old) {
        before.extend(afterwards(host).map(|id| (&review.host_afterwards(id).origin.name, stacking)));
    }
    let after: Vec<_> = review.new.members(new).map(|(host, stacking)| (&host.origin.name, stacking)).collect();

    let [from, to] = [&before, &after].map(|members| members.iter().map(|(name, it)| (name, it.position.value)));
    fields.entries(("member", "position"), from, to);
    let [from, to] = [&before, &after].map(|members| {
        let master = members.iter().find(|(_, stacking)| stacking.is_master == Some(true));
        IfSet::from(master.map(|(name, stacking)| stacking.position.span.holding(name)))
    });
    fields.if_set("master", &from, &to);
}
