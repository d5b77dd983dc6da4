//! A host's interfaces, with their cables and their further addresses.

use rustc_hash::FxHashSet;

use super::{
    Hazard, Notes, Review,
    fields::{Fields, KEPT, some},
};
use crate::{
    base::value::InterfaceName,
    load::documents::InterfaceSpec,
    lower::names,
    model::{Host, IfSet, Interface, InterfaceKind},
    netbox::{INTERFACE, MAC},
};

pub fn review(review: &Review, old: &Host, new: &Host, fields: &mut Fields, notes: &mut Notes) {
    // A placeholder is there to give way.
    for placeholder in old.interfaces.iter().filter(|it| !is_real(it)) {
        if new.interface(&placeholder.name).is_none_or(|it| it.mac != placeholder.mac) {
            let interface = names::interface(old, &placeholder.name);
            notes.explain(&old.origin.dc, MAC.at(interface.label.clone()));
            notes.explain(&old.origin.dc, interface);
        }
    }
    let before = |to: &Interface| {
        let mut names = [&to.name].into_iter().chain(to.earlier.iter().rev());
        names.find_map(|name| old.interface(name)).filter(|it| is_real(it))
    };
    let pairs: Vec<_> = new.interfaces.iter().filter(|it| is_real(it)).map(|to| (before(to), to)).collect();
    let kept: FxHashSet<&InterfaceName> = pairs.iter().filter_map(|(from, _)| Some(&(*from)?.name)).collect();
    let lost = old.interfaces.iter().filter(|it| is_real(it) && !kept.contains(&it.name)).map(|it| &it.name);
    fields.set("interface", lost, pairs.iter().filter(|(from, _)| from.is_none()).map(|(_, to)| &to.name));
    let mut stuck = Vec::new();
    for (from, to) in pairs {
        if let Some(from) = from {
            changes(from, to, fields);
            left_behind(from, to, &mut stuck);
        }
        cable(review, (old, from), (new, to), fields, notes);
    }
    if !stuck.is_empty() && review.was_in_netbox(&new.origin.dc) {
        let message = format!("its file no longer says so, but in NetBox {}", some(&stuck));
        let help =
            "Give each key the value that it should have, such as `enabled: true`, or clear the field in NetBox.";
        notes.dangers.push(Hazard::PortUnchanged.at(Some(&new.origin.dc), &new.origin.name, message).help(help));
    }
    let [from, to] = [old, new].map(|host| host.further.iter().map(|it| format!("{} on {}", it.address, it.interface)));
    fields.set("address", from, to);
}

fn is_real(interface: &Interface) -> bool {
    interface.kind != InterfaceKind::Placeholder
}

fn changes(from: &Interface, to: &Interface, fields: &mut Fields) {
    let mut own = Fields::default();
    own.0.extend((from.name != to.name).then(|| format!("renamed from {}", from.name)));
    own.optional("MAC", from.mac, to.mac);
    match (from.given_type.is_some() || to.given_type.is_some(), from.kind == to.kind) {
        (true, _) if from.owns_type && !to.owns_type => own.say(format!("type {} removed{KEPT}", from.netbox_type())),
        (true, _) => own.value("type", from.netbox_type(), to.netbox_type()),
        (false, false) => {
            let [was, is] = [from, to].map(|it| format!("{:?}", it.kind).to_lowercase());
            own.value("type", was, is);
        }
        (false, true) => {}
    }
    if from.spec.is_some() || to.spec.is_some() {
        let silent = InterfaceSpec::default();
        declared(from.spec.as_deref().unwrap_or(&silent), to.spec.as_deref().unwrap_or(&silent), &mut own);
    }
    fields.0.extend(own.0.into_iter().map(|phrase| format!("{} {phrase}", to.name)));
}

/// Says what NetBox keeps of a port's settings that decide whether traffic passes, where their keys have gone.
fn left_behind(from: &Interface, to: &Interface, stuck: &mut Vec<String>) {
    let (Some(old), silent) = (from.spec.as_deref(), InterfaceSpec::default()) else { return };
    let new = to.spec.as_deref().unwrap_or(&silent);
    let is_tagged = !old.vlans.items().is_empty();
    let kept = [
        (old.enabled.value() == Some(false) && new.enabled.is_absent(), "stays disabled"),
        (old.mtu.set().is_some() && new.mtu.is_absent(), "keeps its MTU"),
        (old.lag.set().is_some() && new.lag.is_absent(), "stays in its bond"),
        (old.parent.set().is_some() && new.parent.is_absent(), "keeps its parent"),
        (is_tagged && new.vlans.is_absent() && new.native_vlan.is_absent(), "keeps its tagged VLANs"),
        (old.native_vlan.set().is_some() && new.native_vlan.is_absent(), "keeps its native VLAN"),
    ];
    stuck.extend(kept.into_iter().filter(|(is_kept, _)| *is_kept).map(|(_, how)| format!("{} {how}", to.name)));
}

fn declared(old: &InterfaceSpec, new: &InterfaceSpec, fields: &mut Fields) {
    fields.plain(&INTERFACE, &old.plain(), &new.plain(), |_| true);
    fields.if_set("lag", &IfSet::from(&old.lag), &IfSet::from(&new.lag));
    fields.if_set("parent", &IfSet::from(&old.parent), &IfSet::from(&new.parent));
    let [from, to] = [old, new].map(|spec| spec.native_vlan.set().map(|id| id.0));
    fields.attribute("native_vlan", (&INTERFACE, "untagged_vlan"), from, to);
    match new.vlans.is_absent() && new.native_vlan.is_absent() {
        true => fields.0.extend(old.vlans.given().map(|_| format!("vlans removed{KEPT}"))),
        false => fields.set("VLAN", old.vlans.items().iter().map(|id| id.0), new.vlans.items().iter().map(|id| id.0)),
    }
    fields.attribute("bmc", (&INTERFACE, "mgmtonly"), old.is_bmc().then_some(true), new.is_bmc().then_some(true));
    fields.list("renamed_from", &old.renamed_from.values(), &new.renamed_from.values());
}

/// Only the host that declares a cable, on either side, speaks of it.
fn cable(
    review: &Review,
    (old, from): (&Host, Option<&Interface>),
    (new, to): (&Host, &Interface),
    fields: &mut Fields,
    notes: &mut Notes,
) {
    let (was, is) = (from.and_then(|from| from.peer.as_ref()), to.peer.as_ref());
    let declares = |host: &Host, port: &Interface| host.cables.iter().any(|cable| cable.port == port.name);
    if was == is || !declares(new, to) && !from.is_some_and(|from| declares(old, from)) {
        return;
    }
    let before =
        from.zip(was).map(|(from, far)| names::cable([(&old.origin.name, &from.name), (&far.host, &far.port)]));
    match (before, was, is) {
        // Its far end has only another name.
        (Some(before), ..) if !review.plan.destroys(&(old.origin.dc.clone(), before.clone())) && is.is_some() => {}
        (Some(before), Some(was), Some(is)) => {
            fields
                .say(format!("{} cable {was} to {is} (a new cable, without what was set on the old by hand)", to.name));
            notes.explain(&old.origin.dc, before);
        }
        _ => fields.optional(&format!("{} cable", to.name), was, is),
    }
}
