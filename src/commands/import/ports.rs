//! Interfaces, with their MACs and cables.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::{describer::Describer, draft::Draft, hosts::Described, report::Part, stock::TEMPLATES};
use crate::{
    base::value::InterfaceNames,
    netbox::{CABLE, DEVICE_HOST, HostKind, INTERFACE, MAC, VLAN, VM_HOST, api::Record},
};

/// An interface's type of object in NetBox, and its ID.
pub type PortId<'a> = (&'a str, u64);

/// The interfaces that a file can declare.
#[derive(Default)]
pub struct Ports<'a> {
    /// Each with its host's position.
    pub usable: FxHashMap<PortId<'a>, (usize, &'a Record)>,
    /// Those that something else needs, though nothing may be set on them.
    pub needed: FxHashSet<PortId<'a>>,
    /// Those that have an address.
    pub addressed: FxHashMap<PortId<'a>, Vec<u64>>,
    /// By the end that it is written at: each cable, and its far end.
    cables: FxHashMap<PortId<'a>, (Part, String)>,
    macs: FxHashMap<PortId<'a>, Vec<&'a Record>>,
    /// The interfaces that NetBox gives each device of a type.
    templates: FxHashSet<(Option<u64>, &'a str)>,
}

pub fn assigned_to(record: &Record) -> Option<PortId<'_>> {
    Some((record.text("/assigned_object_type"), record.id_at("/assigned_object_id")?))
}

impl<'a> Describer<'a> {
    pub(super) fn describe_ports_and_addresses(&mut self) {
        let (mut ports, mut of_host) = (Ports::default(), vec![Vec::new(); self.hosts.all.len()]);
        for kind in [&DEVICE_HOST, &VM_HOST] {
            for port in self.stock.of(kind.interface) {
                let Some(host) = self.host_of(kind, port) else { continue };
                of_host[host].push(&**port);
                ports.usable.insert((kind.object_type, port.id), (host, port));
                let referred = ["lag", "parent"].into_iter().filter_map(|field| port.id_in(field));
                ports.needed.extend(referred.map(|id| (kind.object_type, id)));
            }
        }
        ports.templates =
            self.stock.named(TEMPLATES).iter().map(|it| (it.id_in("device_type"), it.text("/name"))).collect();
        for mac in self.stock.of(&MAC) {
            match assigned_to(mac).filter(|port| ports.usable.contains_key(port)) {
                Some(port) => ports.macs.entry(port).or_default().push(mac),
                None if self.stock.covers(None) => {
                    self.pass_over(Part::of(&MAC, mac), "it is on no imported interface")
                }
                None => {}
            }
        }
        self.place_cables(&mut ports);
        let mut addresses = self.place_addresses(&mut ports);

        let mut drafts = std::mem::take(&mut self.hosts.drafts);
        for (at, (draft, own)) in drafts.iter_mut().zip(of_host).enumerate() {
            let host = self.hosts.all[at].clone();
            own.into_iter().for_each(|port| self.port(draft, &host, at, port, &ports));
            self.host_addresses(draft, &host, addresses.remove(&at).unwrap_or_default());
        }
        self.hosts.drafts = drafts;
    }

    /// Its host's position, unless it is passed over.
    fn host_of(&mut self, kind: &HostKind, port: &Record) -> Option<usize> {
        let (part, name) = (Part::of(kind.interface, port), port.text("/name"));
        let id = port.id_in(kind.interface.attr(kind.parent)?.field)?;
        if !self.stock.covers(None) && self.stock.get(kind.host, id).is_none() {
            return None;
        }
        let host = self.or_pass_over(part, self.hosts.position(kind, id).ok_or("its host was passed over"))?;
        let is_itself = name.parse().is_ok_and(|InterfaceNames(names)| matches!(&names[..], [only] if **only == *name));
        self.or_pass_over(part, is_itself.then_some(()).ok_or("a file would read its name as a range, or not at all"))?;
        self.admits(part).then_some(host)
    }

    fn place_cables(&mut self, ports: &mut Ports<'a>) {
        for cable in self.stock.of(&CABLE) {
            let end = |side: &str| match cable.fields[side].as_array().map(Vec::as_slice) {
                Some([end]) if end["object_type"] == INTERFACE.object_type => {
                    let port = (INTERFACE.object_type, end["object_id"].as_u64().unwrap_or_default());
                    let (host, record) = ports.usable.get(&port).ok_or("an interface at one end was passed over")?;
                    Ok((port, *host, record.text("/name")))
                }
                Some([end]) => Err(match end["object_type"].as_str().unwrap_or_default() {
                    "dcim.frontport" | "dcim.rearport" => "it ends at a patch panel's port",
                    "circuits.circuittermination" => "it ends at a circuit",
                    other if other.starts_with("dcim.power") => "it carries power",
                    _ => "it does not join two interfaces",
                }),
                _ => Err("it does not have one port at each end"),
            };
            let ends = end("a_terminations").and_then(|a| Ok([a, end("b_terminations")?]));
            let part = Part::of(&CABLE, cable);
            let Some(ends @ [(near, a, _), (far, b, port)]) = self.or_pass_over(part, ends) else { continue };
            let is_written = |&(_, host, port): &(_, usize, &str)| {
                (self.hosts.drafts[host].is_written)(&["interfaces", port, "cable"])
            };
            if ends.iter().any(is_written) {
                continue;
            }
            if self.hosts.all[a].place.dc != self.hosts.all[b].place.dc {
                self.pass_over(part, "it runs between two dcs");
            } else if self.admits(part) {
                ports.cables.insert(near, (part, format!("{}/{port}", self.hosts.all[b].name)));
                ports.needed.insert(far);
            }
        }
    }

    fn port(&mut self, draft: &mut Draft, host: &Described, at: usize, record: &Record, ports: &Ports) {
        let (part, name) = (Part::of(host.kind.interface, record), record.text("/name"));
        let id = (host.kind.object_type, record.id);
        let known = host.known.and_then(|host| {
            host.interfaces.binary_search_by(|own| (*own.name).cmp(name)).ok().map(|at| &host.interfaces[at])
        });
        let mut keys = vec![
            ("description", record.fields["description"].clone(), part.key("description")),
            ("enabled", record.fields["enabled"].as_bool().filter(|enabled| !enabled).into(), part.key("enabled")),
            ("mtu", record.fields["mtu"].clone(), part.key("mtu")),
        ];
        if let Some(mac) = self.mac_of(record, ports.macs.get(&id).map_or(&[], Vec::as_slice))
            && known.is_none_or(|known| known.mac.is_none())
        {
            keys.push(("mac", mac.text("/mac_address").to_lowercase().into(), Part::of(&MAC, mac)));
        }
        for key in ["lag", "parent"] {
            let Some(other) = record.id_in(key) else { continue };
            let beside = ports.usable.get(&(id.0, other)).filter(|(owner, _)| *owner == at);
            let other = self.or_pass_over(part.key(key), beside.ok_or("that interface is not among its host's"));
            keys.extend(other.map(|(_, other)| (key, other.text("/name").into(), part.key(key))));
        }
        if !["vlans", "native_vlan"].iter().any(|key| (draft.is_written)(&["interfaces", name, key])) {
            let vlans = self.or_pass_over(part.key("vlans"), self.vlans_of(record, host)).unwrap_or_default();
            keys.extend(
                ["vlans", "native_vlan"].into_iter().zip(vlans).map(|(key, ids)| (key, ids, part.key("vlans"))),
            );
        }
        keys.extend(ports.cables.get(&id).map(|(cable, far_end)| ("cable", far_end.as_str().into(), *cable)));
        keys.retain(|(_, value, _)| !super::describer::is_blank(value));

        let is_given = record.id_in("module").is_some()
            || host.kind.interface.resource != INTERFACE.resource
            || ports.templates.contains(&(host.record.id_in("device_type"), name));
        if known.is_none() {
            if is_given && keys.is_empty() && !ports.needed.contains(&id) {
                return self.pass_over(part, "nothing is set on it but what it came with");
            }
            draft.set(&["interfaces", name], json!({}), Some(part));
            self.offer(draft, part.key("type"), &["interfaces", name, "type"], record.text("/type/value"));
        }
        // A BMC's address becomes the device's out-of-band one.
        let oob = host.record.id_in("oob_ip");
        let may_be_bmc = ports.addressed.get(&id).is_none_or(|addresses| addresses.iter().all(|it| Some(*it) == oob));
        keys.push(("bmc", (record.fields["mgmt_only"] == true && may_be_bmc).then_some(true).into(), part.key("bmc")));
        keys.into_iter().for_each(|(key, value, part)| self.offer(draft, part, &["interfaces", name, key], value));
    }

    /// Its primary MAC, else its only one.
    fn mac_of<'r>(&mut self, port: &Record, macs: &[&'r Record]) -> Option<&'r Record> {
        let is_chosen = |mac: &&&Record| macs.len() == 1 || port.id_in("primary_mac_address") == Some(mac.id);
        for other in macs.iter().filter(|mac| !is_chosen(mac)) {
            self.pass_over(Part::of(&MAC, other), "it is not its interface's primary MAC");
        }
        macs.iter().find(is_chosen).copied()
    }

    /// The values of `vlans` and `native_vlan`, from which the mode follows.
    fn vlans_of(&self, port: &Record, host: &Described) -> Result<[Value; 2], &'static str> {
        let vid = |id: u64| {
            let vlan = self.stock.get(&VLAN, id).filter(|_| self.vlans.is_at(id, &host.place));
            vlan.and_then(|vlan| vlan.id_at("/vid")).ok_or("one of them is not among its site's imported VLANs")
        };
        let tagged =
            port.fields["tagged_vlans"].as_array().into_iter().flatten().filter_map(|vlan| vlan["id"].as_u64());
        let mut tagged = tagged.map(vid).collect::<Result<Vec<_>, _>>()?;
        tagged.sort();
        let native = port.id_in("untagged_vlan").map(vid).transpose()?;
        match (port.text("/mode/value"), &tagged[..], native) {
            ("tagged", [_, ..], _) | ("access", [], Some(_)) | ("", [], None) => Ok([tagged.into(), native.into()]),
            _ => Err("they would give it another 802.1Q mode than it has"),
        }
    }
}
