//! Cabled ports that stop carrying something.

use std::collections::BTreeSet;

use super::{power::is_in_service, prelude::*};
use crate::load::{Plain, documents::InterfaceSpec};

/// `pairs` has each of the new host's interfaces, after what it was before.
pub fn review(review: &Review, old: &Host, new: &Host, pairs: &[(Option<&Interface>, &Interface)], notes: &mut Notes) {
    let mut cuts = FieldDiff::default();
    let mut by_port = Vec::new();
    for &(from, to) in pairs {
        let Some(from) = from else { continue };
        let mut own = FieldDiff::default();
        if is_disabled(to) && !is_disabled(from) {
            own.say("is disabled");
        }
        own.set("VLAN", lost_vlans(new, from, to), []);
        let is_its_link = |&(from, member): &(Option<&Interface>, &Interface)| {
            (member.name == to.name || bond_of(member) == Some(&to.name))
                && from.is_some_and(|from| keeps_its_cable(review, old, from, member))
        };
        if !own.0.is_empty() && pairs.iter().any(is_its_link) {
            by_port.push((&*to.name, own));
        }
    }
    cuts.under_each(by_port);
    if !cuts.0.is_empty() && is_in_service(new) && review.hosts_take_effect(&new.origin.dc) {
        let help = "Its cable stays, so whatever still uses that link is cut off. Move it away first.";
        notes.dangers.push(Hazard::PortCut.about(new, cuts.0.join("; ")).help(help));
    }
}

fn is_disabled(port: &Interface) -> bool {
    port.spec.as_ref().is_some_and(|spec| spec.enabled.get() == Some(&Plain::Bool(false)))
}

fn bond_of(port: &Interface) -> Option<&InterfaceName> {
    Some(port.spec.as_ref()?.lag.set()?.value)
}

/// The VLANs that NetBox has on the port now, and afterwards has neither there nor on its bond.
fn lost_vlans(host: &Host, from: &Interface, to: &Interface) -> BTreeSet<u64> {
    // What a switch's port mirrors, the host at the other end loses too, and that is where it is said.
    let mirrors = |port: &Interface| port.mirror.as_ref().is_some_and(|it| it.keys.contains(MirroredKey::Vlans));
    let (Some(old), false) = (from.spec.as_deref(), mirrors(from) && (mirrors(to) || !to.has(MirroredKey::Vlans)))
    else {
        return BTreeSet::new();
    };
    let silent = InterfaceSpec::default();
    let new = to.spec.as_deref().unwrap_or(&silent);
    // Where the file falls silent, NetBox keeps what it has.
    let mut lost = BTreeSet::new();
    if to.has(MirroredKey::Vlans) {
        lost.extend(old.tagged());
    }
    if !new.native_vlan.is_absent() {
        lost.extend(old.untagged());
    }
    let bond = bond_of(to).and_then(|name| host.interface(name)?.spec.as_deref());
    for kept in [new].into_iter().chain(bond).flat_map(InterfaceSpec::all_vlans) {
        lost.remove(&kept);
    }
    lost
}

/// Whether it is cabled to the same device before and after.
fn keeps_its_cable(review: &Review, host: &Host, from: &Interface, to: &Interface) -> bool {
    let (Some(was), Some(is)) = (&from.peer, &to.peer) else { return false };
    let far = position(&review.old.hosts, &host.origin.dc, &was.host);
    far.map_or(&was.host, |at| &review.host_afterwards(HostId(at)).origin.name) == &is.host
}
