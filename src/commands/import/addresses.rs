//! Addresses: on a host's network, among its further addresses, or managed.

use std::{collections::BTreeMap, net::IpAddr};

use ipnet::IpNet;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::{
    fetched::tally,
    hosts::{HostDrafts, ImportedHost},
    networks::{self, tag_of},
    pass::{WrittenAddress, status},
    ports::{Ports, assigned_to},
    prelude::*,
    subnets::Subnets,
};
use crate::{
    load::without_blanks,
    model::{Assignment, Host, Vrf},
    survey::HOST_KINDS,
};

/// Keeps `managed-ips.yaml` within the limits on a file.
const MOST_MANAGED: usize = 10_000;

pub const MAY_BE_ALLOCATED: &str = "it may be the one that its host was allocated";

/// An address that the estate lacks.
struct NewAddress<'a> {
    record: &'a Record,
    address: IpNet,
    vrf: Vrf,
    /// The name of the interface that it is on; empty for a managed one.
    interface: &'a str,
}

impl NewAddress<'_> {
    fn part(&self) -> Part {
        Part::of(&ADDRESS, self.record)
    }

    fn written_in(&self, draft: &FileDraft) -> WrittenAddress {
        WrittenAddress { part: self.part(), path: draft.path.clone(), vrf: self.vrf.clone(), address: self.address }
    }
}

/// The hosts' new addresses, by the host's position.
pub struct Addresses<'a>(FxHashMap<usize, Vec<NewAddress<'a>>>);

impl<'a> Addresses<'a> {
    /// Also drafts the addresses that no host holds.
    pub fn of(
        pass: &mut Pass<'a>,
        subnets: &Subnets<'a>,
        hosts: &HostDrafts,
        ports: &mut Ports<'a>,
        gateways: &FxHashSet<u64>,
    ) -> Self {
        let (fetched, mut of_hosts, mut managed) =
            (pass.fetched, Self(FxHashMap::default()), BTreeMap::<_, Vec<_>>::new());
        let key = |record: &Record| (record.id_in("vrf"), record.address().map(|address| address.addr()));
        let copies = tally(fetched.of(&ADDRESS), key);
        for record in fetched.of(&ADDRESS).iter().filter(|record| !gateways.contains(&record.id)) {
            let Some(address) = record.address() else { continue };
            let new = NewAddress { record, address, vrf: record.text("/vrf/name").parse().ok(), interface: "" };
            let mut port = None;
            if let Some(id @ (kind, _)) = assigned_to(record)
                && HOST_KINDS.iter().any(|host| host.object_type == kind)
            {
                ports.addresses.entry(id).or_default().push(record.id);
                port = Some(id);
            }
            let holder = port.and_then(|port| ports.usable.get(&port));
            let subnet = subnets.smallest_holding(record.text("/vrf/name"), address.addr());
            let is_known = !pass.estate.addresses.held_in(&new.vrf, address.addr().into()).is_empty();
            let is_asked_for = if let Some(&(host, interface)) = holder {
                hosts.all[host].is_wanted(pass.scope)
                    || pass.scope.wants(Part::of(hosts.all[host].kind.interface, interface))
            } else if pass.scope.is_by_name() {
                let with_subnet =
                    subnet.and_then(|it| it.draft.as_ref()?.subject).is_some_and(|it| pass.scope.wants(it));
                port.is_none() && (with_subnet || pass.scope.wants(new.part()))
            } else {
                fetched.is_all() || subnet.is_some_and(|it| it.draft.is_some())
            };
            if is_known || !is_asked_for || !pass.ledger.admits(new.part()) {
                continue;
            }
            if let Err(why) = pass.catalog.name_in(record, "vrf", CatalogKind::Vrf) {
                pass.ledger.pass_over(new.part(), why);
            } else if copies[&key(record)] > 1 {
                pass.ledger.pass_over(new.part(), "NetBox has it more than once in its VRF");
            } else if let Some(&(host, interface)) = holder {
                ports.needed.extend(port);
                of_hosts.0.entry(host).or_default().push(NewAddress { interface: interface.text("/name"), ..new });
            } else if port.is_some() {
                pass.ledger.pass_over(new.part(), "its interface was not imported");
            } else {
                let dc = subnet.map_or_else(|| pass.homes.at(None).dc, |subnet| subnet.dc.clone());
                managed.entry(dc).or_default().push(new);
            }
        }
        for (dc, addresses) in managed {
            draft_managed(pass, &dc, addresses);
        }
        of_hosts
    }

    /// Ends the file of the host at position `at` with its addresses, and with the tags that its networks do not give it.
    pub fn draft(&mut self, pass: &mut Pass, subnets: &mut Subnets<'a>, at: usize, host: &mut ImportedHost) {
        let mut addresses = self.0.remove(&at).unwrap_or_default();
        if let Some(known) = host.known {
            drop_allocations(pass, known, &mut addresses);
        }
        let primaries = ["primary_ip4", "primary_ip6"].map(|field| host.record.id_in(field));
        let is_primary = |new: &NewAddress| primaries.contains(&Some(new.record.id));
        addresses.sort_by_key(|new| (!is_primary(new), new.address.addr()));

        // The first network of each family, which has that family's primary address.
        let (mut first4, mut first6) = (None, None);
        for new @ NewAddress { record, address, interface, .. } in &addresses {
            let first = if address.addr().is_ipv4() { &mut first4 } else { &mut first6 };
            // A network gives its host a primary address, so it may join one only where that changes nothing.
            if !host.draft.has(&["networks"])
                && (is_primary(new) || first.is_some())
                && let Some(subnet) = subnets.exactly(record.text("/vrf/name"), *address)
                && !subnets.all[subnet].is_container
                && let Some(network) = networks::for_host(pass, &mut subnets.all[subnet], host, new.part())
            {
                let entry = json!({"address": address.addr(), "interface": interface});
                host.draft.set(&["networks", &network], entry, Some(new.part()));
                let part = new.part().key("dns_name");
                let dns_name = pass.ledger.or_pass_over(part, dns_name(record));
                pass.ledger.offer(&mut host.draft, part, &["networks", &network, "dns_name"], dns_name);
                let (part, values) = (new.part().key("custom_fields"), pass.custom_values(&ADDRESS, record));
                if !values.is_empty() {
                    host.draft.set(&["networks", &network, "custom_fields"], values, Some(part));
                }
                first.get_or_insert_with(|| network.to_string());
                host.joined.push(network);
            } else {
                host.draft.push(&["interfaces", interface, "addresses"], address.to_string().into(), Some(new.part()));
                if !pass.custom_values(&ADDRESS, record).is_empty() {
                    pass.ledger.pass_over(new.part().key("custom_fields"), "an interface's `addresses` take none");
                }
            }
            pass.out.addresses.push(new.written_in(&host.draft));
        }
        let has_network = |ip: IpAddr| if ip.is_ipv4() { first4.is_some() } else { first6.is_some() };
        let loose = addresses.iter().filter(|new| !has_network(new.address.addr()));
        name_primaries(pass, host, loose.map(|new| new.record.id).collect());
        if host.joined.len() > 2 && first4.is_some() {
            pass.ledger.needed(&mut host.draft, "primary_network6", first6.clone());
        }
        if host.joined.len() > 1 {
            pass.ledger.needed(&mut host.draft, "primary_network", first4.or(first6));
        }

        let is_given = |tag: &String| {
            pass.estate.settings.annotate && host.joined.iter().any(|network| tag_of(network) == *tag)
                || host.known.is_some_and(|known| known.tags.iter().any(|own| **own == **tag))
        };
        let tags: Vec<_> = host.tags.iter().filter(|tag| !is_given(tag)).cloned().collect();
        pass.ledger.needed(&mut host.draft, "tags", tags);
    }
}

/// Writes `primary_address` for each primary address that no network gives. `new` are the IDs of those just written so.
fn name_primaries(pass: &mut Pass, host: &mut ImportedHost, new: Vec<u64>) {
    let mut named = Vec::new();
    for field in ["primary_ip4", "primary_ip6"] {
        let Some(record) = pass.fetched.referent(host.record, field, &ADDRESS) else { continue };
        let Some(ip) = record.address().map(|address| address.addr()) else { continue };
        let attachments = host.known.into_iter().flat_map(|known| &known.attachments);
        let mut primaries = attachments.filter(|own| own.is_primary_ip());
        let has_another = primaries.any(|own| pass.estate.subnet_of(own).prefix.is_ipv4() == ip.is_ipv4());
        let is_known = host.known.is_some_and(|known| known.further.iter().any(|own| own.address.addr() == ip));
        if (is_known || new.contains(&record.id)) && !has_another {
            named.push(Value::from(ip.to_string()));
        }
    }
    let value = if named.len() == 1 { named.remove(0) } else { named.into() };
    pass.ledger.optional(&mut host.draft, "primary_address", Ok(value));
}

fn draft_managed(pass: &mut Pass, dc: &DcId, mut addresses: Vec<NewAddress>) {
    let file = pass.config.managed.iter().find(|file| file.origin.dc == *dc);
    let mut draft = match file {
        Some(file) => pass.over(file.origin.span, None, &[], |_| false),
        None => FileDraft::new(format!("config/{dc}/managed-ips.yaml"), None, &[]),
    };
    let room = MOST_MANAGED.saturating_sub(file.and_then(|file| file.body.as_ref()).map_or(0, |list| list.0.len()));
    addresses.sort_by_key(|new| (new.vrf.clone(), new.address.addr()));
    for (index, new @ NewAddress { record, address, vrf, .. }) in addresses.iter().enumerate() {
        if index >= room {
            pass.ledger.pass_over(new.part(), format!("its dc has {MOST_MANAGED} managed addresses already"));
            continue;
        }
        // An entry without `dns_name` would clear the name, so the address goes too.
        let Some(dns_name) = pass.ledger.or_pass_over(new.part(), dns_name(record)) else { continue };
        let entry = json!({
            "address": address.to_string(),
            "vrf": vrf,
            "status": status(record, AddressStatus::WORDS),
            "role": record.text("/role/value"),
            "dns_name": dns_name,
            "description": record.text("/description"),
            "custom_fields": pass.custom_values(&ADDRESS, record),
        });
        draft.push(&[], without_blanks(entry), Some(new.part()));
        pass.out.addresses.push(new.written_in(&draft));
    }
    pass.out.files.push(draft);
}

/// A host on `""` has an address that its file does not name, and that must not be written as a second one.
fn drop_allocations(pass: &mut Pass, host: &Host, addresses: &mut Vec<NewAddress>) {
    let allocating = host.attachments.iter().filter(|own| *own.address == Assignment::NextAvailable);
    let subnets: Vec<_> = allocating.map(|own| pass.estate.subnet_of(own)).collect();
    for &subnet in &subnets {
        let is_inside = |new: &mut NewAddress| new.vrf == subnet.vrf && subnet.prefix.contains(&new.address.addr());
        let inside: Vec<_> = addresses.extract_if(.., is_inside).collect();
        if inside.len() > subnets.iter().filter(|&&other| std::ptr::eq(other, subnet)).count() {
            for new in inside {
                pass.ledger.pass_over(new.part(), MAY_BE_ALLOCATED);
            }
        }
    }
}

/// An address's DNS name, unless reading it from a file would drop its last dot or its capitals.
fn dns_name(address: &Record) -> Result<&str, &'static str> {
    let name = address.text("/dns_name");
    match Domain::parse_wildcard(name) {
        Ok(read) if *read != *name => Err("the apply would respell its DNS name"),
        _ => Ok(name),
    }
}
