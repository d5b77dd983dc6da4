//! Every single address that something holds or names, whether or not it becomes a resource.

use std::{
    collections::{BTreeMap, BTreeSet},
    net::IpAddr,
};

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::AddressUse;
use crate::{
    base::value::{DcId, printable},
    model::{Assignment, Holder, Host, HostReport, Mention, Model, Origin, PulledHolder, PulledIp, SubnetId, Vrf},
};

#[derive(Clone, Debug, Serialize)]
pub struct AddressClaim {
    /// `None` for an allocation that no host has reported.
    pub address: Option<IpAddr>,
    pub kind: AddressUse,
    pub holder: String,
    pub note: String,
}

/// Each subnet's claims, in the order of the model's subnets. An address belongs to the smallest that holds it.
pub struct Claims(Vec<Vec<AddressClaim>>);

impl Claims {
    pub fn of(model: &Model) -> Self {
        let vrfs = model.dcs.iter().map(|dc| (dc, model.vrfs_of(dc))).collect();
        let mut gatherer = Gatherer { model, vrfs: &vrfs, claims: vec![Vec::new(); model.subnets.len()] };
        gatherer.intent();
        for host in &model.hosts {
            gatherer.host(host);
        }
        for report in &model.reports_without_host {
            gatherer.reported(report, None);
        }
        gatherer.foreign();
        gatherer.mentions();
        for claims in &mut gatherer.claims {
            claims.sort_by_key(|claim| (claim.address.is_none(), claim.address, claim.kind));
            // A mention matters only where nothing holds the address.
            claims.dedup_by(|later, first| {
                let is_repeat =
                    later.address.is_some() && later.kind == AddressUse::Reported && later.holder == first.holder;
                later.address == first.address && (later.kind == AddressUse::Named || is_repeat)
            });
        }
        Self(gatherer.claims)
    }

    pub fn of_subnet(&self, id: SubnetId) -> &[AddressClaim] {
        &self.0[id.0]
    }
}

struct Gatherer<'m> {
    model: &'m Model,
    vrfs: &'m BTreeMap<&'m DcId, BTreeSet<&'m Vrf>>,
    claims: Vec<Vec<AddressClaim>>,
}

impl Gatherer<'_> {
    fn add(&mut self, vrf: &Vrf, ip: IpAddr, kind: AddressUse, holder: (&DcId, &str), note: String) {
        if let Some(id) = self.model.addresses.subnet_holding(vrf, ip) {
            let (dc, name) = holder;
            let is_home = self.model[id].origin.dc == *dc;
            let holder = if is_home { name.into() } else { format!("{name} ({dc})") };
            self.claims[id.0].push(AddressClaim { address: Some(ip), kind, holder, note });
        }
    }

    fn intent(&mut self) {
        let model = self.model;
        for held in model.addresses.holdings() {
            let (dc, ip) = (&model.origin_of(held.holder).dc, held.address.addr());
            match held.holder {
                Holder::Gateway(id) if model[id].gateway_host.is_none() => {
                    let role = model.router_role(&model[id]).map_or("", |role| role.as_str());
                    self.add(&held.vrf, ip, AddressUse::Gateway, (dc, "router"), role.into());
                }
                Holder::Managed(id) => {
                    let holder = model[id].dns_name.as_deref().unwrap_or("managed-ips");
                    let note = model[id].description.as_deref().unwrap_or_default();
                    self.add(&held.vrf, ip, AddressUse::Managed, (dc, holder), note.into());
                }
                // `host` adds a host's addresses, with their networks and interfaces.
                _ => {}
            }
        }
    }

    fn host(&mut self, host: &Host) {
        let (model, Origin { dc, name, .. }) = (self.model, &host.origin);
        // Two networks on one subnet are two allocations.
        let mut taken = FxHashSet::default();
        let mut reported = |attachment| {
            let likely = model.reported_allocations(attachment, host.report.as_deref()?);
            likely.into_iter().map(|(_, ip)| ip.addr()).find(|&ip| taken.insert(ip))
        };
        for attachment in &host.attachments {
            let (network, subnet) = (&model[attachment.network], model.subnet_of(attachment));
            let note = format!("{}, on {}", network.origin.name, attachment.interface);
            match *attachment.address {
                Assignment::Static(ip) => self.add(&subnet.vrf, ip.addr(), AddressUse::Static, (dc, name), note),
                Assignment::Gateway(ip) => self.add(&subnet.vrf, ip.addr(), AddressUse::Gateway, (dc, name), note),
                Assignment::NextAvailable => {
                    let kind = AddressUse::Allocated;
                    if let Some(ip) = model.pulled.allocation(host, attachment) {
                        self.add(&subnet.vrf, ip, kind, (dc, name), format!("{note}, as pulled"));
                    } else if let Some(ip) = reported(attachment) {
                        self.add(&subnet.vrf, ip, kind, (dc, name), format!("{note}, as reported"));
                    } else {
                        let note = format!("{}, known only to NetBox", network.origin.name);
                        let claim = AddressClaim { address: None, kind, holder: name.to_string(), note };
                        self.claims[network.subnet.0].push(claim);
                    }
                }
            }
        }
        for further in &host.further {
            let note = format!("on {}", further.interface);
            self.add(&further.vrf, further.address.addr(), AddressUse::Static, (dc, name), note);
        }
        if let Some(report) = &host.report {
            self.reported(report, Some(host));
        }
    }

    fn reported(&mut self, report: &HostReport, host: Option<&Host>) {
        let (model, Origin { dc, name, .. }) = (self.model, &report.origin);
        for (interface, ip) in report.addresses() {
            let mut joined = host.iter().flat_map(|it| &it.attachments).map(|it| model.subnet_of(it));
            // Reality names no VRF. Where it could be several, the address is taken in each.
            let vrfs = match joined.find(|subnet| subnet.prefix.contains(&ip.addr())) {
                Some(subnet) => vec![&subnet.vrf],
                None => self.vrfs.get(dc).into_iter().flatten().copied().collect(),
            };
            for vrf in vrfs {
                let lease = if model.addresses.pool_holding(vrf, ip.addr()).is_some() { ", a lease" } else { "" };
                let intent = if host.is_none() { ", no device file" } else { "" };
                let note = format!("on {}{lease}{intent}", interface.name);
                self.add(vrf, ip.addr(), AddressUse::Reported, (dc, name), note);
            }
        }
    }

    fn foreign(&mut self) {
        for PulledIp { dc, vrf, ip, holder } in self.model.pulled.all() {
            if let PulledHolder::Other(holder) = holder {
                let holder = printable(holder.as_deref().unwrap_or("-")).to_string();
                self.add(vrf, **ip, AddressUse::Foreign, (dc, &holder), "not ours, as pulled".into());
            }
        }
    }

    /// Something answers at a gateway's or a server's address, though NetBox may not know it.
    fn mentions(&mut self) {
        let model = self.model;
        for mention in model.mentions() {
            let Mention { ip, key, noun, origin, .. } = &mention;
            let is_host = |id: SubnetId| model[id].prefix.hosts().contains(*ip);
            for vrf in mention.vrfs.iter().filter(|vrf| model.addresses.subnet_holding(vrf, *ip).is_some_and(is_host)) {
                self.add(vrf, *ip, AddressUse::Named, (&origin.dc, key), format!("named by {noun} {}", origin.name));
            }
        }
    }
}
