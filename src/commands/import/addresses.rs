//! Addresses: on a host's network, among its further addresses, or managed.

use std::collections::BTreeMap;

use ipnet::IpNet;
use rustc_hash::FxHashMap;
use serde_json::json;

use super::{
    describer::{Describer, WrittenAddress, mapping, status, tally},
    draft::Draft,
    hosts::Described,
    networks::tag_of,
    ports::{Ports, assigned_to},
    report::Part,
};
use crate::{
    base::value::{AddressStatus, DcId, Domain, Name},
    model::{Assignment, CatalogKind, Host, Vrf},
    netbox::{ADDRESS, DEVICE_HOST, VM_HOST, api::Record},
};

/// Keeps `managed-ips.yaml` within the limits on a file.
const MOST_MANAGED: usize = 10_000;

pub const MAY_BE_ALLOCATED: &str = "it may be the one that its host was allocated";

/// An address that is on one of a host's interfaces.
pub struct Held<'a> {
    record: &'a Record,
    address: IpNet,
    vrf: Vrf,
    interface: &'a str,
}

impl<'a> Describer<'a> {
    /// Writes those that no host holds, and gives the others by their host's position.
    pub(super) fn place_addresses(&mut self, ports: &mut Ports<'a>) -> FxHashMap<usize, Vec<Held<'a>>> {
        let (stock, mut held, mut managed) =
            (self.stock, FxHashMap::<_, Vec<_>>::default(), BTreeMap::<_, Vec<_>>::new());
        let key = |record: &Record| (record.id_in("vrf"), record.address().map(|address| address.addr()));
        let copies = tally(stock.of(&ADDRESS), key);
        for record in stock.of(&ADDRESS) {
            let (part, Some(address)) = (Part::of(&ADDRESS, record), record.address()) else { continue };
            let port =
                assigned_to(record).filter(|(of, _)| [DEVICE_HOST.object_type, VM_HOST.object_type].contains(of));
            port.into_iter().for_each(|port| ports.addressed.entry(port).or_default().push(record.id));
            let (vrf, holder) = (record.text("/vrf/name").parse().ok(), port.and_then(|port| ports.usable.get(&port)));
            let subnet = self.subnets.smallest_holding(record.text("/vrf/name"), address.addr());
            let is_known = !self.estate.addresses.held_in(&vrf, address.addr().into()).is_empty();
            let is_asked_for =
                stock.covers(None) || holder.is_some() || subnet.is_some_and(|at| self.subnets.all[at].draft.is_some());
            if is_known || !is_asked_for || !self.admits(part) {
                continue;
            }
            let named = self.catalog.name_in(record, "vrf", CatalogKind::Vrf);
            match (holder, named) {
                (_, Err(why)) => self.pass_over(part, why),
                _ if copies[&key(record)] > 1 => self.pass_over(part, "NetBox has it more than once in its VRF"),
                (Some(&(host, interface)), _) => {
                    ports.needed.extend(port);
                    held.entry(host).or_default().push(Held {
                        record,
                        address,
                        vrf,
                        interface: interface.text("/name"),
                    });
                }
                (None, _) if port.is_some() => self.pass_over(part, "its interface was not imported"),
                (None, _) => {
                    let dc = subnet.map_or_else(|| self.places.at(None).dc, |at| self.subnets.all[at].dc.clone());
                    managed.entry(dc).or_default().push((vrf, address, &**record));
                }
            }
        }
        managed.into_iter().for_each(|(dc, addresses)| self.managed(&dc, addresses));
        held
    }

    fn managed(&mut self, dc: &DcId, mut addresses: Vec<(Vrf, IpNet, &Record)>) {
        let file = self.config.managed.iter().find(|file| file.origin.dc == *dc);
        let mut draft = match file {
            Some(file) => self.over(file.origin.span, None, &[], |_| false),
            None => Draft::new(format!("config/{dc}/managed-ips.yaml"), None, &[]),
        };
        let room = MOST_MANAGED.saturating_sub(file.and_then(|file| file.body.as_ref()).map_or(0, |list| list.0.len()));
        addresses.sort_by_key(|(vrf, address, _)| (vrf.clone(), address.addr()));
        for (index, (vrf, address, record)) in addresses.into_iter().enumerate() {
            let part = Part::of(&ADDRESS, record);
            if index >= room {
                self.pass_over(part, format!("its dc has {MOST_MANAGED} managed addresses already"));
                continue;
            }
            // Its silence would clear the name.
            let Some(dns_name) = self.or_pass_over(part, dns_name(record)) else { continue };
            let entry = mapping([
                ("address", address.to_string().into()),
                ("vrf", vrf.as_deref().into()),
                ("status", status(record, AddressStatus::WORDS).into()),
                ("role", record.text("/role/value").into()),
                ("dns_name", dns_name.into()),
                ("description", record.text("/description").into()),
            ]);
            draft.push(&[], entry, Some(part));
            self.out.addresses.push(WrittenAddress { part, path: draft.path.clone(), vrf, address });
        }
        self.out.drafts.push(draft);
    }

    /// Ends a host's file with its addresses, and with the tags that its networks do not give it.
    pub(super) fn host_addresses(&mut self, draft: &mut Draft, host: &Described, mut addresses: Vec<Held<'a>>) {
        host.known.into_iter().for_each(|known| self.drop_allocations(known, &mut addresses));
        let primaries = ["primary_ip4", "primary_ip6"].map(|field| host.record.id_in(field));
        let is_primary = |held: &Held| primaries.contains(&Some(held.record.id));
        addresses.sort_by_key(|held| (!is_primary(held), held.address.addr()));
        let mut joined = Vec::<(Name, bool)>::new();
        for held @ Held { record, address, interface, .. } in &addresses {
            let (part, is_ipv4) = (Part::of(&ADDRESS, record), address.addr().is_ipv4());
            // A network gives its host a primary address, so it may join one only where that changes nothing.
            let may_join = !(draft.is_written)(&["networks"])
                && (is_primary(held) || joined.iter().any(|(_, family)| *family == is_ipv4));
            let subnet = self.subnets.exactly(record.text("/vrf/name"), *address);
            let subnet = subnet.filter(|&at| may_join && !self.subnets.all[at].is_container);
            let names: Vec<_> = joined.iter().map(|(name, _)| name.clone()).collect();
            match subnet.and_then(|at| self.network_on(&host.place.dc, at, &host.tags, &names, part)) {
                Some(network) => {
                    let entry = json!({"address": address.addr(), "interface": interface});
                    draft.set(&["networks", &network], entry, Some(part));
                    let dns_name = self.or_pass_over(part.key("dns_name"), dns_name(record));
                    self.offer(draft, part.key("dns_name"), &["networks", &network, "dns_name"], dns_name);
                    joined.push((network, is_ipv4));
                }
                None => draft.push(&["interfaces", interface, "addresses"], address.to_string().into(), Some(part)),
            }
            self.out.addresses.push(WrittenAddress {
                part,
                path: draft.path.clone(),
                vrf: held.vrf.clone(),
                address: *address,
            });
        }

        // The primary of each family came first.
        let first = |ipv4| joined.iter().find(|(_, family)| *family == ipv4).map(|(name, _)| &**name);
        self.needed(draft, "primary_network", first(true).or(first(false)).filter(|_| joined.len() > 1));
        self.needed(draft, "primary_network6", first(true).and(first(false)).filter(|_| joined.len() > 2));
        let mut tags = host.tags.clone();
        joined.iter().for_each(|(network, _)| _ = tags.remove(&tag_of(network)));
        host.known.iter().flat_map(|known| &known.tags).for_each(|tag| _ = tags.remove(&**tag));
        self.needed(draft, "tags", Vec::from_iter(tags));
    }

    /// A host on `""` has an address that its file does not name.
    fn drop_allocations(&mut self, host: &Host, addresses: &mut Vec<Held>) {
        let allocating = || host.attachments.iter().filter(|own| *own.address == Assignment::NextAvailable);
        for subnet in allocating().map(|own| self.estate.subnet_of(own)).collect::<Vec<_>>() {
            let is_inside = |held: &mut Held| held.vrf == subnet.vrf && subnet.prefix.contains(&held.address.addr());
            let inside: Vec<_> = addresses.extract_if(.., is_inside).collect();
            if inside.len() > allocating().filter(|own| std::ptr::eq(self.estate.subnet_of(own), subnet)).count() {
                for held in inside {
                    self.pass_over(Part::of(&ADDRESS, held.record), MAY_BE_ALLOCATED);
                }
            }
        }
    }
}

/// A file's name loses its last dot and its capitals.
fn dns_name(address: &Record) -> Result<&str, &'static str> {
    let name = address.text("/dns_name");
    match Domain::parse_wildcard(name) {
        Ok(read) if *read != *name => Err("the apply would respell its DNS name"),
        _ => Ok(name),
    }
}
