//! A host's interfaces, with their further addresses.

use rustc_hash::FxHashSet;

use super::{
    cables::{self, KeptPort},
    fields::KEPT,
    port_cuts,
    prelude::*,
};
use crate::{
    load::{Field, Plain, documents::InterfaceSpec},
    netbox::{INTERFACE, MAC, PortKind, STACK},
};

pub fn review(review: &Review, old: &Host, new: &Host, fields: &mut FieldDiff, notes: &mut Notes) {
    // A placeholder is meant to be replaced by a real NIC, so losing it is no danger.
    for placeholder in old.interfaces.iter().filter(|it| !is_real(it)) {
        if new.interface(&placeholder.name).is_none_or(|it| it.mac != placeholder.mac) {
            let interface = names::interface(old, &placeholder.name);
            notes.explain(&old.origin.dc, MAC.at(interface.label.clone()));
            notes.explain(&old.origin.dc, interface);
        }
    }
    let pairs: Vec<_> = new.interfaces.iter().filter(|it| is_real(it)).map(|to| (predecessor(old, to), to)).collect();
    let kept: FxHashSet<_> = pairs.iter().filter_map(|&(from, _)| Some(&from?.name)).collect();
    let lost = Vec::from_iter(old.interfaces.iter().filter(|it| is_real(it) && !kept.contains(&it.name)));
    // A mirrored LAG goes with its host's bond, and has nothing of its own.
    for lag in lost.iter().filter(|it| it.mirror.is_some() && it.peer.is_none() && !old.names_interface(&it.name)) {
        notes.explain(&old.origin.dc, names::interface(old, &lag.name));
    }
    let lost = lost.into_iter().map(|it| &it.name);
    fields.set("interface", lost, pairs.iter().filter(|(from, _)| from.is_none()).map(|(_, to)| &to.name));
    port_cuts::review(review, old, new, &pairs, notes);
    let (mut by_port, mut left_in_netbox) = (Vec::new(), Vec::new());
    for (from, to) in pairs {
        let mut own = FieldDiff::default();
        if let Some(from) = from {
            let before = with_cleared_keys_gone(from, to);
            let before = before.as_ref().unwrap_or(from);
            differences(review, before, to, &mut own);
            left_in_netbox.extend(settings_left_in_netbox(review, before, to));
        }
        own.0.extend(mirroring(review, from, to));
        let port = KeptPort { kind: PortKind::Interface, old: (old, from.map(|it| &*it.name)), new: (new, &to.name) };
        cables::review(review, port, &mut own, notes);
        if !own.0.is_empty() {
            by_port.push((&*to.name, own));
        }
    }
    fields.under_each(by_port);
    if !left_in_netbox.is_empty() && review.was_in_netbox(&new.origin.dc) {
        let message = format!("its file no longer says so, but in NetBox {}", some(&left_in_netbox));
        let help =
            "Give each key the value that it should have, such as `enabled: true`, or clear the field in NetBox.";
        notes.dangers.push(Hazard::PortUnchanged.about(new, message).help(help));
    }
    let [from, to] = [old, new].map(|host| host.further.iter().map(|it| format!("{} on {}", it.address, it.interface)));
    fields.set("address", from, to);
}

/// Which host a port mirrors, if that changes.
fn mirroring(review: &Review, from: Option<&Interface>, to: &Interface) -> Option<String> {
    let was = from.and_then(|from| from.mirror.as_ref());
    match (was, &to.mirror) {
        // Its ports speak for a LAG.
        (None, Some(_)) if to.peer.is_none() => None,
        (None, Some(is)) => Some(format!("mirrors {}", review.new[is.of].origin.name)),
        (Some(was), None) => Some(format!("is freed of {}", review.old[was.of].origin.name)),
        (Some(was), Some(is)) => {
            let lost = Vec::from_iter(was.keys.iter().filter(|key| !to.has(*key)).map(MirroredKey::word));
            (!lost.is_empty()).then(|| format!("no longer has {}'s {}", review.new[is.of].origin.name, joined(lost)))
        }
        (None, None) => None,
    }
}

/// The old port without the mirrored keys that the apply clears, so that none is said to stay in NetBox.
fn with_cleared_keys_gone(from: &Interface, to: &Interface) -> Option<Interface> {
    let keys = from.mirror.as_ref()?.keys;
    let mut port = from.clone();
    let spec = std::sync::Arc::make_mut(port.spec.as_mut()?);
    for key in keys.iter().filter(|&key| to.once_mirrored.contains(key)) {
        match key {
            MirroredKey::Vlans => {
                if to.spec.as_ref().is_none_or(|new| new.native_vlan.is_absent()) {
                    spec.native_vlan = Field::Absent;
                }
                if !to.has(key) {
                    spec.vlans = Field::Absent;
                }
            }
            _ if to.has(key) => {}
            MirroredKey::Description => spec.description = Field::Absent,
            MirroredKey::Lag => spec.lag = Field::Absent,
            MirroredKey::Mtu => spec.mtu = Field::Absent,
        }
    }
    Some(port)
}

fn is_real(interface: &Interface) -> bool {
    interface.kind != InterfaceKind::Placeholder
}

/// The old host's real interface that has this one's name, or one of its earlier names.
fn predecessor<'h>(old: &'h Host, new: &Interface) -> Option<&'h Interface> {
    let found = [&new.name].into_iter().chain(new.earlier.iter().rev()).find_map(|name| old.interface(name))?;
    is_real(found).then_some(found)
}

fn differences(review: &Review, from: &Interface, to: &Interface, own: &mut FieldDiff) {
    if from.name != to.name {
        own.say(format!("renamed from {}", from.name));
    }
    own.optional("MAC", from.mac, to.mac);
    let is_type_given = from.given_type.is_some() || to.given_type.is_some();
    if is_type_given && from.owns_type && !to.owns_type {
        own.say(format!("type {} removed{KEPT}", from.netbox_type()));
    } else if is_type_given {
        own.value("type", from.netbox_type(), to.netbox_type());
    } else if from.kind != to.kind {
        own.say(format!("type {:?} to {:?}", from.kind, to.kind).to_lowercase());
    }
    if from.spec.is_some() || to.spec.is_some() {
        let silent = InterfaceSpec::default();
        let (old, new) = (from.spec.as_deref().unwrap_or(&silent), to.spec.as_deref().unwrap_or(&silent));
        own.plain(&INTERFACE, &old.plain(), &new.plain(), |_| true);
        if !is_in_same_far_bond(review, from, to) {
            own.if_set("lag", &IfSet::from(&old.lag), &IfSet::from(&new.lag));
        }
        other_keys(old, new, own);
    }
}

/// Whether it stays in one bond of another member of its stack, whose name may have changed.
fn is_in_same_far_bond(review: &Review, from: &Interface, to: &Interface) -> bool {
    let (Some((old_host, old_bond)), Some((new_host, new_bond))) = (&from.far_bond, &to.far_bond) else { return false };
    review.hosts.successor(old_host.0) == Some(new_host.0) && old_bond == new_bond
}

/// Whether its bond is another stack member's, and that member or the stack is released. It is then meant to stay there.
fn is_far_bond_released(review: &Review, old: &Interface) -> bool {
    let Some((member, _)) = &old.far_bond else { return false };
    let member = &review.old[*member];
    let is_released = |it: &Stacking| review.released.contains(&(&member.origin.dc, STACK.noun, it.stack.to_string()));
    review.is_released(EstateObject::Host(member)) || member.stacking.as_ref().is_some_and(is_released)
}

/// A phrase for each setting that decides whether traffic passes, and that NetBox keeps although its key has gone.
fn settings_left_in_netbox(review: &Review, from: &Interface, to: &Interface) -> Vec<String> {
    let (Some(old), silent) = (from.spec.as_deref(), InterfaceSpec::default()) else { return Vec::new() };
    let new = to.spec.as_deref().unwrap_or(&silent);
    let is_tagged = !old.vlans.items().is_empty();
    let kept = [
        (old.enabled.get() == Some(&Plain::Bool(false)) && new.enabled.is_absent(), "stays disabled"),
        (old.mtu.get().is_some() && new.mtu.is_absent(), "keeps its MTU"),
        (old.lag.set().is_some() && new.lag.is_absent() && !is_far_bond_released(review, from), "stays in its bond"),
        (old.parent.set().is_some() && new.parent.is_absent(), "keeps its parent"),
        (is_tagged && !new.speaks_of_vlans(), "keeps its tagged VLANs"),
        (old.native_vlan.set().is_some() && new.native_vlan.is_absent(), "keeps its native VLAN"),
    ];
    kept.into_iter().filter(|(is_kept, _)| *is_kept).map(|(_, how)| format!("{} {how}", to.name)).collect()
}

fn other_keys(old: &InterfaceSpec, new: &InterfaceSpec, fields: &mut FieldDiff) {
    fields.if_set("parent", &IfSet::from(&old.parent), &IfSet::from(&new.parent));
    let [from, to] = [old, new].map(InterfaceSpec::untagged);
    fields.attribute("native_vlan", (&INTERFACE, "untagged_vlan"), from, to);
    if new.speaks_of_vlans() {
        fields.set("VLAN", old.tagged(), new.tagged());
    } else if old.vlans.given().is_some() {
        fields.say(format!("vlans removed{KEPT}"));
    }
    fields.attribute("bmc", (&INTERFACE, "mgmtonly"), old.is_bmc().then_some(true), new.is_bmc().then_some(true));
    fields.list("renamed_from", &old.renamed_from.values(), &new.renamed_from.values());
}
