//! `mirror_ports`: gives a switch's ports and LAGs what the far ends of their cables say, beneath the switch's own keys.

use std::{collections::BTreeMap, sync::Arc};

use rustc_hash::FxHashSet;

use super::{interfaces, *};
use crate::{
    load::{Unclearable, documents::InterfaceSpec},
    netbox::PortKind,
};

/// A cable from a host to a port that mirrors it.
struct Link {
    switch: HostId,
    port: InterfaceName,
    host: HostId,
    /// What the host's file says of its end, and of that end's bond.
    end: Arc<InterfaceSpec>,
    bond: Arc<InterfaceSpec>,
    cable: Span,
}

/// A host's bond, and the switch or the stack that some of its members lead to.
type Bundle = (HostId, InterfaceName, Chassis);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Chassis {
    Switch(HostId),
    Stack(Name),
}

/// The LAGs that have members, by their switch.
type Lags = FxHashSet<(HostId, InterfaceName)>;

pub fn resolve(model: &mut Model, found: &mut Vec<Diagnostic>) {
    if model.hosts.iter().any(|host| host.mirrors.is_some()) {
        let (mut taken, mut bundles) = (own_lags(model), BTreeMap::<Bundle, Vec<Link>>::new());
        for (link, bond) in links(model) {
            let switch = &model[link.switch];
            let chassis =
                switch.stacking.as_ref().map_or(Chassis::Switch(link.switch), |it| Chassis::Stack(it.stack.clone()));
            match bond {
                Some((owner, name)) => bundles.entry((owner, name, chassis)).or_default().push(link),
                None => mirror_port(model, &link, None),
            }
        }
        for links in bundles.into_values() {
            mirror_bond(model, links, &mut taken, found);
        }
    }
    if model.lock.has_mirrored() {
        recall(model);
    }
}

fn own_lags(model: &Model) -> Lags {
    let mut lags = Lags::default();
    for (index, host) in model.hosts.iter().enumerate().filter(|(_, host)| host.mirrors.is_some()) {
        lags.extend(host.interfaces.iter().filter_map(|port| lag_of(HostId(index), port)));
    }
    lags
}

/// The bond that an interface is in, with the device that has it.
fn lag_of(host: HostId, interface: &Interface) -> Option<(HostId, InterfaceName)> {
    interface.far_bond.clone().or_else(|| Some((host, interface.spec.as_ref()?.lag.set()?.value.clone())))
}

/// Each with the bond that the host's end is in. Of two switches that both mirror, the one that declares the cable is the host.
fn links(model: &Model) -> Vec<(Link, Option<(HostId, InterfaceName)>)> {
    let (silent, mut links) = (Arc::<InterfaceSpec>::default(), Vec::new());
    for (index, switch) in model.hosts.iter().enumerate().filter(|(_, host)| host.mirrors.is_some()) {
        for port in &switch.interfaces {
            let Some(peer) = &port.peer else { continue };
            let Some(id) = position(&model.hosts, &switch.origin.dc, &peer.host).map(HostId) else { continue };
            let Some(end) = model[id].interface(&peer.port) else { continue };
            let Some((_, cable)) = model.cable_on(switch, PortKind::Interface, &port.name) else { continue };
            let declares = port.spec.as_ref().is_some_and(|spec| spec.cable.set().is_some());
            // A patch panel's port may have the name of one of its interfaces.
            if end.peer.is_none() || declares && model[id].mirrors.is_some() {
                continue;
            }
            let bond = lag_of(id, end);
            let link = Link {
                switch: HostId(index),
                port: port.name.clone(),
                host: id,
                end: end.spec.as_ref().unwrap_or(&silent).clone(),
                bond: bond.as_ref().and_then(|(owner, name)| model[*owner].spec(name)).unwrap_or(&silent).clone(),
                cable: cable.span,
            };
            links.push((link, bond));
        }
    }
    links
}

/// The digits of a port's name, as one number: 12 for `Ethernet12`, 491 for `Ethernet49/1`, 5 for `xe-0/0/5`.
fn number_of(port: &str) -> Option<u64> {
    String::from_iter(port.chars().filter(char::is_ascii_digit)).parse().ok()
}

/// `links` are those of one bond to one switch or stack, which share a LAG.
fn mirror_bond(model: &mut Model, mut links: Vec<Link>, taken: &mut Lags, found: &mut Vec<Diagnostic>) {
    links.sort_by_key(|link| (number_of(&link.port).unwrap_or(u64::MAX), link.switch));
    let own = links.iter().find_map(|link| lag_of(link.switch, model[link.switch].interface(&link.port)?));
    let Some(lowest) = links.first() else { return };
    let lag = match own {
        // One that the switch does not declare is `unknown-interface`.
        Some((owner, name)) if !model[owner].names_interface(&name) => None,
        Some(own) => Some(own),
        None => new_lag(model, lowest, taken).unwrap_or_else(|mistake| {
            found.push(mistake);
            None
        }),
    };
    if let Some((owner, name)) = &lag {
        let description = description(model, lowest);
        let switch = &mut model[*owner];
        let interface =
            interfaces::require(&mut switch.interfaces, Interface::new(name.clone(), InterfaceKind::Bond, None));
        if interface.given_type.is_none() {
            (interface.kind, interface.owns_type) = (InterfaceKind::Bond, true);
        }
        // A LAG that the switch's file gives several hosts mirrors the first.
        if interface.mirror.is_none() {
            let InterfaceSpec { mtu, vlans, native_vlan, .. } = &*lowest.bond;
            let (mtu, vlans, native_vlan) = (mtu.clone(), vlans.clone(), native_vlan.clone());
            take(interface, lowest.host, InterfaceSpec { description, mtu, vlans, native_vlan, ..Default::default() });
        }
    }
    for link in &links {
        mirror_port(model, link, lag.as_ref());
    }
}

/// `None` if the switch makes no LAGs.
fn new_lag(model: &Model, lowest: &Link, taken: &mut Lags) -> Result<Option<(HostId, InterfaceName)>, Diagnostic> {
    let (switch, number) = (&model[lowest.switch], number_of(&lowest.port));
    let named = switch.mirrors.as_ref().and_then(|it| it.lag_name(&number.unwrap_or_default().to_string()));
    let Some(name) = named else { return Ok(None) };
    let (Some(_), Ok(name)) = (number, name.parse::<InterfaceName>()) else {
        return Err(unclear_lag::nameless(lowest.cable, switch, &lowest.port));
    };
    let is_a_port = switch.interface(&name).is_some_and(|it| it.peer.is_some());
    if is_a_port || !taken.insert((lowest.switch, name.clone())) {
        return Err(unclear_lag::taken(lowest.cable, switch, &lowest.port, &name));
    }
    Ok(Some((lowest.switch, name)))
}

fn description(model: &Model, link: &Link) -> Field<Plain> {
    Field::Given(link.cable.holding(Plain::Text(model[link.host].netbox_name().into())))
}

/// A port has the MTU of its end's bond too, and that bond's VLANs unless a LAG has them.
fn mirror_port(model: &mut Model, link: &Link, lag: Option<&(HostId, InterfaceName)>) {
    let Link { end, bond, .. } = link;
    let carrier = if end.speaks_of_vlans() || lag.is_some() { end } else { bond };
    let mut far = InterfaceSpec {
        description: description(model, link),
        mtu: if end.mtu.is_absent() { bond.mtu.clone() } else { end.mtu.clone() },
        vlans: carrier.vlans.clone(),
        native_vlan: carrier.native_vlan.clone(),
        ..Default::default()
    };
    let far_bond = lag.filter(|(owner, _)| *owner != link.switch);
    if let Some((owner, name)) = lag {
        let on_another = || InterfaceName::composed(&format!("{}/{name}", model[*owner].origin.name));
        let written = if far_bond.is_some() { on_another() } else { name.clone() };
        far.lag = Field::Given(link.cable.holding(Unclearable(written)));
    }
    let switch = &mut model[link.switch];
    let Ok(at) = switch.interface_at(&link.port) else { return };
    let port = &mut switch.interfaces[at];
    if port.spec.as_ref().is_none_or(|own| own.lag.is_absent()) {
        port.far_bond = far_bond.cloned();
    }
    take(port, link.host, far);
}

/// Gives an interface those of `far`'s keys that its own file leaves out.
fn take(interface: &mut Interface, of: HostId, far: InterfaceSpec) {
    fn fill<T>(own: &mut Field<T>, far: Field<T>) -> bool {
        let is_taken = own.is_absent() && far.given().is_some();
        if is_taken {
            *own = far;
        }
        is_taken
    }
    let (own, mut keys) = (Arc::make_mut(interface.spec.get_or_insert_default()), MirroredKeys::default());
    for (key, is_taken) in [
        (MirroredKey::Description, fill(&mut own.description, far.description)),
        (MirroredKey::Lag, fill(&mut own.lag, far.lag)),
        (MirroredKey::Mtu, fill(&mut own.mtu, far.mtu)),
        (MirroredKey::Vlans, fill(&mut own.vlans, far.vlans)),
        (MirroredKey::Vlans, fill(&mut own.native_vlan, far.native_vlan)),
    ] {
        if is_taken {
            keys.insert(key);
        }
    }
    (interface.mirror, interface.once_mirrored) = (Some(Mirror { of, keys }), keys);
}

/// A port that only its cable gave the switch stays until a prune too. NetBox may keep it, so it is cleared first.
fn recall(model: &mut Model) {
    for index in 0..model.hosts.len() {
        for (name, keys) in model.lock.mirrored(&model.hosts[index]) {
            let switch = &model.hosts[index];
            let renamed = || switch.interfaces.iter().position(|it| it.earlier.contains(&name)).ok_or(());
            let at = match switch.interface_at(&name).or_else(|at| renamed().map_err(|()| at)) {
                Ok(at) => at,
                Err(at) => {
                    let Some(port) = interfaces::of_model(model, switch, &name) else { continue };
                    model.hosts[index].interfaces.insert(at, port);
                    at
                }
            };
            let port = &mut model.hosts[index].interfaces[at];
            port.once_mirrored = port.once_mirrored.and(keys);
        }
    }
}
