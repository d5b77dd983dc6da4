//! Interfaces, with their MACs and cables.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::{
    hosts::{HostDrafts, ImportedHost},
    prelude::*,
    vlans::VlanHomes,
};
use crate::{load::is_blank_value, survey::HOST_KINDS};

/// An interface's type of object in NetBox, and its ID.
pub type PortId<'a> = (&'a str, u64);

/// The interfaces that a file can declare.
#[derive(Default)]
pub struct Ports<'a> {
    /// Each with its host's position.
    pub usable: FxHashMap<PortId<'a>, (usize, &'a Record)>,
    /// The same, by that position.
    of_host: FxHashMap<usize, Vec<&'a Record>>,
    /// Those that something else needs, though nothing may be set on them.
    pub needed: FxHashSet<PortId<'a>>,
    /// The IDs of each one's addresses.
    pub addresses: FxHashMap<PortId<'a>, Vec<u64>>,
    /// By the end that it is written at: each cable, and its far end.
    cables: FxHashMap<PortId<'a>, (Part, Value)>,
    /// Both ends of those.
    cabled: FxHashSet<PortId<'a>>,
    macs: FxHashMap<PortId<'a>, Vec<&'a Record>>,
    /// The type of each interface that NetBox gives the devices of a type.
    templates: FxHashMap<(Option<u64>, &'a str), &'a str>,
}

/// A key of one interface, its value, and what is passed over if a rule refuses it.
type PortKey = (&'static str, Value, Part);

pub fn assigned_to(record: &Record) -> Option<PortId<'_>> {
    Some((record.text("/assigned_object_type"), record.id_at("/assigned_object_id")?))
}

impl<'a> Ports<'a> {
    pub fn of(pass: &mut Pass<'a>, hosts: &HostDrafts) -> Self {
        let (fetched, mut ports) = (pass.fetched, Self::default());
        for kind in HOST_KINDS {
            for port in fetched.of(kind.interface) {
                let Some(host) = host_of(pass, hosts, kind, port) else { continue };
                ports.of_host.entry(host).or_default().push(port);
                ports.usable.insert((kind.object_type, port.id), (host, port));
                let referred = ["lag", "parent"].into_iter().filter_map(|field| port.id_in(field));
                ports.needed.extend(referred.map(|id| (kind.object_type, id)));
            }
        }
        for template in fetched.named(PortKind::Interface.templates()) {
            ports
                .templates
                .insert((template.id_in("device_type"), template.text("/name")), template.text("/type/value"));
        }
        for mac in fetched.of(&MAC) {
            if let Some(port) = assigned_to(mac)
                && ports.usable.contains_key(&port)
            {
                ports.macs.entry(port).or_default().push(mac);
            } else if fetched.is_all() {
                pass.ledger.pass_over(Part::of(&MAC, mac), "it is on no imported interface");
            }
        }
        for cable in fetched.of(&CABLE) {
            let plugged = ports.plug(pass, hosts, cable);
            pass.ledger.or_pass_over(Part::of(&CABLE, cable), plugged);
        }
        ports
    }

    /// Notes a cable at its A end, unless the estate has one at either end.
    fn plug(&mut self, pass: &mut Pass, hosts: &HostDrafts, cable: &Record) -> Result<(), &'static str> {
        let ports = [self.end(&cable.fields["a_terminations"])?, self.end(&cable.fields["b_terminations"])?];
        let ends @ [(near, _), (far, far_port)] =
            ports.map(|port| (&hosts.all[self.usable[&port].0], self.usable[&port].1.text("/name")));
        let part = Part::of(&CABLE, cable);
        let is_wanted = pass.scope.wants(part) || ends.iter().any(|(host, _)| host.is_wanted(pass));
        if !is_wanted || ends.iter().any(|(host, port)| host.draft.has(&["interfaces", port, "cable"])) {
            return Ok(());
        }
        if near.home.dc != far.home.dc {
            return Err("it runs between two dcs");
        }
        if pass.ledger.admits(part) {
            let (to, values) = (format!("{}/{far_port}", far.name), pass.custom_values(&CABLE, cable));
            let key = if values.is_empty() { to.into() } else { json!({"to": to, "custom_fields": values}) };
            self.cables.insert(ports[0], (part, key));
            self.cabled.extend(ports);
            self.needed.insert(ports[1]);
        }
        Ok(())
    }

    /// The usable interface at one end of a cable.
    fn end(&self, terminations: &Value) -> Result<PortId<'a>, &'static str> {
        let Some([end]) = terminations.as_array().map(Vec::as_slice) else {
            return Err("it does not have one port at each end");
        };
        let port = (INTERFACE.object_type, end["object_id"].as_u64().unwrap_or_default());
        match end["object_type"].as_str().unwrap_or_default() {
            kind if kind == port.0 && self.usable.contains_key(&port) => Ok(port),
            kind if kind == port.0 => Err("an interface at one end was passed over"),
            "dcim.frontport" | "dcim.rearport" => Err("it ends at a patch panel's port"),
            "circuits.circuittermination" => Err("it ends at a circuit"),
            kind if kind.starts_with("dcim.power") => Err("it carries power"),
            _ => Err("it does not join two interfaces"),
        }
    }

    /// Adds the interfaces of the host at position `at` to its file.
    pub fn draft(&self, pass: &mut Pass, vlans: &VlanHomes, at: usize, host: &mut ImportedHost) {
        for &record in self.of_host.get(&at).into_iter().flatten() {
            let (part, name) = (Part::of(host.kind.interface, record), record.text("/name"));
            let id = (host.kind.object_type, record.id);
            let is_wanted = host.is_wanted(pass) || pass.scope.wants(part);
            if !is_wanted && !self.cabled.contains(&id) {
                continue;
            }
            let mut keys = self.keys(pass, vlans, host, record);
            // Of a host that was not asked for, a port says no more than its cable needs.
            keys.retain(|(key, ..)| is_wanted || *key == "cable");
            if host.known.and_then(|host| host.interface(name)).is_none() {
                let came_with_host = record.id_in("module").is_some()
                    || host.kind.interface != &INTERFACE
                    || self.templates.get(&(host.record.id_in("device_type"), name))
                        == Some(&record.text("/type/value"));
                if came_with_host && keys.is_empty() && !self.needed.contains(&id) {
                    pass.ledger.pass_over(part, "nothing is set on it but what it came with");
                    continue;
                }
                host.draft.set(&["interfaces", name], json!({}), Some(part));
                keys.insert(0, ("type", record.text("/type/value").into(), part.key("type")));
            }
            // A BMC's address becomes the device's out-of-band one, so it must be that already.
            let mut addresses = self.addresses.get(&id).into_iter().flatten();
            if is_wanted
                && record.fields["mgmt_only"] == true
                && addresses.all(|&id| Some(id) == host.record.id_in("oob_ip"))
            {
                keys.push(("bmc", true.into(), part.key("bmc")));
            }
            for (key, value, part) in keys {
                pass.ledger.offer(&mut host.draft, part, &["interfaces", name, key], value);
            }
        }
    }

    /// What is set on an interface, but for its type and `bmc`, which its template may have given it.
    fn keys(&self, pass: &mut Pass, vlans: &VlanHomes, host: &ImportedHost, record: &Record) -> Vec<PortKey> {
        let (row, name, id) = (host.kind.interface, record.text("/name"), (host.kind.object_type, record.id));
        let (part, at, mut keys) = (Part::of(row, record), self.usable[&id].0, Vec::new());
        for key in InterfaceSpec::PLAIN_KEYS {
            let value = pass.plain_value(&host.home.dc, (row, record), key).unwrap_or_default();
            keys.push((key.name, value, part.key(key.name)));
        }
        let macs = self.macs.get(&id).map_or(&[][..], Vec::as_slice);
        let settings = &pass.estate.settings;
        let makes_primary = !settings.annotate && *row == INTERFACE && settings.supports(PRIMARY_MAC.since);
        for mac in macs {
            if macs.len() > 1 && record.id_in("primary_mac_address") != Some(mac.id) {
                pass.ledger.pass_over(Part::of(&MAC, mac), "it is not its interface's primary MAC");
            } else if makes_primary && record.id_in("primary_mac_address") != Some(mac.id) {
                pass.ledger.pass_over(Part::of(&MAC, mac), "the apply would make it its interface's primary MAC");
            } else if host.known.and_then(|host| host.interface(name)?.mac).is_none() {
                keys.push(("mac", mac.text("/mac_address").to_lowercase().into(), Part::of(&MAC, mac)));
            }
        }
        for key in ["lag", "parent"] {
            match record.id_in(key).map(|other| self.usable.get(&(id.0, other))) {
                Some(Some((of, other))) if *of == at => keys.push((key, other.text("/name").into(), part.key(key))),
                Some(_) => pass.ledger.pass_over(part.key(key), "that interface is not among its host's"),
                None => {}
            }
        }
        if !["vlans", "native_vlan"].iter().any(|key| host.draft.has(&["interfaces", name, key])) {
            let (carried, part) = (vlans.carried_by(pass, record, &host.home), part.key("vlans"));
            let (tagged, native) = pass.ledger.or_pass_over(part, carried).unwrap_or_default();
            keys.extend([("vlans", tagged.into(), part), ("native_vlan", native.into(), part)]);
        }
        if let Some((cable, far_end)) = self.cables.get(&id) {
            keys.push(("cable", far_end.clone(), *cable));
        }
        keys.retain(|(_, value, _)| !is_blank_value(value));
        keys
    }
}

/// The position of an interface's host, unless the interface is passed over.
fn host_of(pass: &mut Pass, hosts: &HostDrafts, kind: &HostKind, port: &Record) -> Option<usize> {
    let (part, name) = (Part::of(kind.interface, port), port.text("/name"));
    let id = port.id_in(kind.interface.attr(kind.parent)?.field)?;
    if !pass.fetched.is_all() && pass.fetched.get(kind.host, id).is_none() {
        return None;
    }
    let host = pass.ledger.or_pass_over(part, hosts.position(kind, id).ok_or("its host was passed over"))?;
    if !name.parse().is_ok_and(|InterfaceNames(names)| matches!(&names[..], [only] if **only == *name)) {
        pass.ledger.pass_over(part, "a file would read its name as a range, or not at all");
        return None;
    }
    pass.ledger.admits(part).then_some(host)
}
