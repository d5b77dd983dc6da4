//! Free ports of a device: those that it has or that its model file lists, and that take a cable and have none.

use std::collections::BTreeSet;

use super::*;
use crate::{
    load::Plain,
    netbox::{
        PortKind,
        choices::{line, medium, takes_a_cable},
    },
};

pub struct PortSearch<'s> {
    pub device: &'s Host,
    pub kind: PortKind,
    /// The only ports to offer, in this order. One that is named so is offered even if it looks set aside.
    pub among: Option<&'s [InterfaceName]>,
    /// The type of the interface that is to be plugged in.
    pub for_type: Option<&'s str>,
}

/// Of `kinds`, the first that a device has ports of for others to plug into, or has one of `among` in.
pub fn usual_kind(
    model: &Model,
    device: &Host,
    kinds: &[PortKind],
    among: Option<&[InterfaceName]>,
) -> Option<PortKind> {
    let has_ports = |&kind: &PortKind| !PortSearch { device, kind, among, for_type: None }.candidates(model).is_empty();
    kinds.iter().copied().find(has_ports)
}

impl PortSearch<'_> {
    pub fn offer(&self, model: &Model, count: usize) -> Offer<InterfaceName> {
        let mut offer = self.all(model);
        if offer.free.len() >= count {
            offer.free.truncate(count);
            offer.notes.clear();
        }
        if !offer.free.is_empty() {
            offer.notes.extend(self.caveat(model));
        }
        offer
    }

    /// Every free port. The notes say why there are no more.
    pub fn all(&self, model: &Model) -> Offer<InterfaceName> {
        let (device, mut free, mut notes) = (&self.device.origin.name, self.candidates(model), Vec::new());
        if free.is_empty() {
            let (noun, key) = (self.kind.noun(), self.kind.key());
            let which = if self.among.is_some() { "such " } else { "" };
            notes.push(format!("{device} has no {which}{noun} to offer, in its model file or under `{key}`."));
        }
        let mut seen = BTreeSet::new();
        let fitting = self.fitting(model, &free);
        free.retain(|port| self.device.peer(self.kind, port).is_none() && seen.insert(port.clone()));
        let mut pass_over = |ports: Vec<InterfaceName>, why: &str| {
            if let Some(first) = ports.first() {
                let (ports, first) = (counted(ports.len(), "port"), printable(first));
                notes.push(format!("Passed over {ports} of {device}, such as {first}, {why}."));
            }
        };
        pass_over(free.extract_if(.., |port| !fitting.contains(port)).collect(), "for the type");
        if self.among.is_none() {
            let set_aside = free.extract_if(.., |port| self.is_set_aside(port)).collect();
            pass_over(set_aside, "for a description, a bond, an address or `enabled: false`");
        }
        Offer { free, notes }
    }

    /// The ports that [`all`](Self::all) does not offer, in order.
    pub fn others(&self, model: &Model) -> Vec<InterfaceName> {
        let free = BTreeSet::from_iter(self.all(model).free);
        let mut others = Vec::from_iter(self.known(model).difference(&free).cloned());
        others.sort_by_cached_key(|port| in_counting_order(port));
        others
    }

    /// What only NetBox could say against an offer.
    pub fn caveat(&self, model: &Model) -> Option<String> {
        let Origin { dc, name, .. } = &self.device.origin;
        unseen_in_netbox(model, dc, &format!("cables on {name}"))
    }

    /// The ports to choose from, in order, whether or not they have a cable.
    fn candidates(&self, model: &Model) -> Vec<InterfaceName> {
        let known = self.known(model);
        if let Some(among) = self.among {
            return among.iter().filter(|port| known.contains(*port)).cloned().collect();
        }
        let mut ports: Vec<_> = known.into_iter().filter(|port| !self.is_for_management(model, port)).collect();
        ports.sort_by_cached_key(|port| in_counting_order(port));
        ports
    }

    /// Its ports of the kind that take a cable, whether or not they have one.
    fn known(&self, model: &Model) -> BTreeSet<InterfaceName> {
        let (device, file) = (self.device, model.model_file(self.device));
        if self.kind != PortKind::Interface {
            let own = device.connectors.iter().map(|port| (port.kind, &port.name));
            let modelled = file.into_iter().flat_map(|file| file.connectors.keys()).map(|(kind, name)| (*kind, name));
            return own.chain(modelled).filter(|(kind, _)| *kind == self.kind).map(|(_, name)| name.clone()).collect();
        }
        let mut known = BTreeSet::new();
        for (name, port_type) in file.into_iter().flat_map(|file| &file.ports) {
            if device.interface(name).is_none() && takes_a_cable(&port_type.to_ascii_lowercase()) {
                known.extend(name.parse::<InterfaceName>());
            }
        }
        known.extend(
            device.interfaces.iter().filter(|own| own.kind == InterfaceKind::Wired).map(|own| own.name.clone()),
        );
        known
    }

    fn type_of(&self, model: &Model, port: &str) -> Option<String> {
        let given = match self.device.interface(port) {
            Some(own) => own.given_type.as_ref(),
            None => model.model_file(self.device)?.ports.get(port),
        };
        given.map(|given| given.to_ascii_lowercase())
    }

    /// Those that suit the type. Where some have that very type no other does, so a full switch keeps its uplinks.
    fn fitting(&self, model: &Model, ports: &[InterfaceName]) -> BTreeSet<InterfaceName> {
        let (Some(wanted), PortKind::Interface) = (self.for_type, self.kind) else {
            return ports.iter().cloned().collect();
        };
        let is_alike = |port: &&InterfaceName| self.type_of(model, port).is_some_and(|own| own == wanted);
        if self.among.is_none() && ports.iter().any(|port| is_alike(&port)) {
            return ports.iter().filter(is_alike).cloned().collect();
        }
        let can_be_joined = |port: &&InterfaceName| {
            let Some(own) = self.type_of(model, port) else { return true };
            [medium, line].iter().all(|of| of(&own).zip(of(wanted)).is_none_or(|(own, wanted)| own == wanted))
        };
        ports.iter().filter(can_be_joined).cloned().collect()
    }

    /// Whether it serves the device itself, as a management port, a BMC's or a stacking port does.
    fn is_for_management(&self, model: &Model, port: &InterfaceName) -> bool {
        if self.kind != PortKind::Interface {
            return false;
        }
        let name = port.to_lowercase();
        let word = name.trim_end_matches(|c: char| !c.is_alphabetic());
        model.model_file(self.device).is_some_and(|file| file.management_ports.contains(&**port))
            || ["mgmt", "management", "fxp", "me"].contains(&word)
            || self.device.interface(port).is_some_and(Interface::is_like_a_bmc)
            || self.type_of(model, port).is_some_and(|own| own.contains("stack") || own == "juniper-vcp")
    }

    /// Whether its file gives it a purpose, though the estate has no cable for it.
    fn is_set_aside(&self, port: &InterfaceName) -> bool {
        let device = self.device;
        let is_described =
            |description: Option<&Plain>| description.and_then(Plain::text).is_some_and(|it| !it.is_empty());
        if self.kind != PortKind::Interface {
            let spec = device.connector(self.kind, port).and_then(|own| own.spec.as_deref());
            return spec.is_some_and(|spec| is_described(spec.description.get()));
        }
        let has_purpose = device.spec(port).is_some_and(|spec| {
            is_described(spec.description.get())
                || spec.lag.set().is_some()
                || spec.enabled.get().is_some_and(|enabled| enabled.to_json() == false)
        });
        has_purpose
            || device.attachments.iter().any(|own| own.interface == *port)
            || device.loose_addresses().any(|own| own.interface == *port)
            || device.declared.iter().any(|(_, spec)| spec.parent.set().is_some_and(|parent| *parent.value == *port))
    }
}
