//! The ports of every kind that a file can declare, and what it says of an interface.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::json;

use super::{
    cables::Cables,
    hosts::{HostDrafts, ImportedHost},
    prelude::*,
    vlans::VlanHomes,
};
use crate::{
    load::is_blank_value,
    survey::{HOST_KINDS, host_field},
};

/// A port's type of object in NetBox, and its ID.
pub type PortId<'a> = (&'a str, u64);

#[derive(Default)]
pub struct Ports<'a> {
    /// Each with its host's position.
    pub usable: FxHashMap<PortId<'a>, (usize, &'a Record)>,
    /// The same, by that position and their type of object.
    of_host: FxHashMap<(usize, &'static str), Vec<&'a Record>>,
    /// Those that something else needs, though nothing may be set on them.
    pub needed: FxHashSet<PortId<'a>>,
    /// The IDs of each interface's addresses.
    pub addresses: FxHashMap<PortId<'a>, Vec<u64>>,
    macs: FxHashMap<PortId<'a>, Vec<&'a Record>>,
    /// The `lag` of each interface whose bond is on another member of its stack.
    far_bonds: FxHashMap<PortId<'a>, String>,
}

pub fn assigned_to(record: &Record) -> Option<PortId<'_>> {
    Some((record.text("/assigned_object_type"), record.id_at("/assigned_object_id")?))
}

impl<'a> Ports<'a> {
    pub fn of(pass: &mut Pass<'a>, hosts: &HostDrafts) -> Self {
        let (fetched, mut ports) = (pass.fetched, Self::default());
        for kind in HOST_KINDS {
            for port in fetched.of(kind.interface) {
                if ports.add(pass, hosts, kind, (kind.interface, port)) {
                    let referred = ["lag", "parent"].into_iter().filter_map(|field| port.id_in(field));
                    ports.needed.extend(referred.map(|id| (kind.object_type, id)));
                }
            }
        }
        // Each kind comes after the one that is behind it.
        for kind in PortKind::CONNECTORS {
            for port in fetched.of(kind.row()) {
                match ports.lacks_behind(kind, port) {
                    Some(why) if pass.fetched.referent(port, "device", &DEVICE).is_some() => {
                        pass.ledger.pass_over(Part::of(kind.row(), port), why);
                    }
                    _ => _ = ports.add(pass, hosts, &DEVICE_HOST, (kind.row(), port)),
                }
            }
        }
        ports.find_far_bonds(hosts);
        for mac in fetched.of(&MAC) {
            if let Some(port) = assigned_to(mac)
                && ports.usable.contains_key(&port)
            {
                ports.macs.entry(port).or_default().push(mac);
            } else if fetched.is_all() {
                pass.ledger.pass_over(Part::of(&MAC, mac), "it is on no imported interface");
            }
        }
        ports
    }

    /// Says whether the port is usable. If it is not, it is passed over.
    fn add(&mut self, pass: &mut Pass, hosts: &HostDrafts, kind: &HostKind, (row, port): (&Kind, &'a Record)) -> bool {
        let Some(host) = host_of(pass, hosts, kind, (row, port)) else { return false };
        self.of_host.entry((host, row.object_type)).or_default().push(port);
        self.usable.insert((row.object_type, port.id), (host, port));
        true
    }

    /// Why a file cannot say what is behind a port, if it cannot.
    fn lacks_behind(&self, kind: PortKind, port: &Record) -> Option<&'static str> {
        let (field, behind) = kind.behind()?;
        let has_several = port.fields["rear_ports"].as_array().is_some_and(|all| all.len() > 1);
        match port.id_in(field) {
            Some(id) if !self.usable.contains_key(&(behind.row().object_type, id)) => {
                Some("the port behind it was passed over")
            }
            found if kind == PortKind::Front && (found.is_none() || has_several) => {
                Some("it does not have one rear port")
            }
            _ => None,
        }
    }

    fn find_far_bonds(&mut self, hosts: &HostDrafts) {
        for (&id, &(at, port)) in &self.usable {
            if let Some(&(other, bond)) = port.id_in("lag").and_then(|lag| self.usable.get(&(id.0, lag)))
                && other != at
            {
                self.far_bonds.insert(id, format!("{}/{}", hosts.all[other].name, bond.text("/name")));
            }
        }
    }

    /// The ports of one kind that the host at position `at` has.
    pub fn of_host(&self, at: usize, row: &Kind) -> &[&'a Record] {
        self.of_host.get(&(at, row.object_type)).map_or(&[], Vec::as_slice)
    }

    /// Adds the interfaces of the host at position `at` to its file.
    pub fn draft(&self, pass: &mut Pass<'a>, vlans: &VlanHomes, cables: &Cables, at: usize, host: &mut ImportedHost) {
        for &record in self.of_host(at, host.kind.interface) {
            let (part, name) = (Part::of(host.kind.interface, record), record.text("/name"));
            let id = (host.kind.object_type, record.id);
            let is_wanted = host.is_wanted(pass.scope) || pass.scope.wants(part);
            if !is_wanted && !cables.is_plugged(id) {
                continue;
            }
            // Of a host that was not asked for, a port says no more than its cable needs.
            let mut keys = if is_wanted { self.keys(pass, vlans, host, record) } else { Vec::new() };
            if host.known.and_then(|host| host.interface(name)).is_none() {
                let template = pass.templates.get(host.record, PortKind::Interface, name);
                let came_with_host = record.id_in("module").is_some()
                    || host.kind.host == &DEVICE
                        && template.is_some_and(|it| it.text("/type/value") == record.text("/type/value"));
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
            cables.draft(&mut host.draft, id, &["interfaces", name, "cable"]);
        }
    }

    /// What is set on an interface, but for its type and `bmc`, which its template may have given it.
    fn keys(&self, pass: &mut Pass, vlans: &VlanHomes, host: &ImportedHost, record: &Record) -> Vec<PartKey> {
        let (row, name, id) = (host.kind.interface, record.text("/name"), (host.kind.object_type, record.id));
        let (part, at) = (Part::of(row, record), self.usable[&id].0);
        let mut keys = pass.plain_values(&host.home.dc, (row, record), InterfaceSpec::PLAIN_KEYS);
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
                Some(Some(_)) if key == "lag" => {
                    keys.push((key, self.far_bonds.get(&id).cloned().into(), part.key(key)))
                }
                Some(_) => pass.ledger.pass_over(part.key(key), "that interface is not among its host's"),
                None => {}
            }
        }
        if !["vlans", "native_vlan"].iter().any(|key| host.draft.has(&["interfaces", name, key])) {
            let (carried, part) = (vlans.carried_by(pass, record, &host.home), part.key("vlans"));
            let (tagged, native) = pass.ledger.or_pass_over(part, carried).unwrap_or_default();
            keys.extend([("vlans", tagged.into(), part), ("native_vlan", native.into(), part)]);
        }

        keys.retain(|(_, value, _)| !is_blank_value(value));
        keys
    }
}

/// The position of a port's host, unless the port is passed over.
fn host_of(pass: &mut Pass, hosts: &HostDrafts, kind: &HostKind, (row, port): (&Kind, &Record)) -> Option<usize> {
    let (part, name) = (Part::of(row, port), port.text("/name"));
    let id = port.id_in(host_field(kind))?;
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
