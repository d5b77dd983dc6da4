//! One host's addresses.

use std::net::IpAddr;

use serde::Serialize;

use crate::{
    base::{table::aligned, value::Name},
    model::{Host, Model},
};

/// Its fields are the JSON format.
#[derive(Serialize)]
pub struct HostAddresses<'m> {
    dc: String,
    host: &'m Name,
    addresses: Vec<AddressLine<'m>>,
}

#[derive(Serialize)]
struct AddressLine<'m> {
    /// `None` for an address that is on none of its networks.
    network: Option<&'m Name>,
    /// `None` for an allocation that was neither pulled nor reported.
    address: Option<IpAddr>,
    interface: &'m str,
    source: &'static str,
}

impl<'m> HostAddresses<'m> {
    /// By the host's name, or `region/dc/name`.
    pub fn find(model: &'m Model, wanted: &str) -> Option<Self> {
        let is_named = |host: &&Host| {
            let name = wanted.strip_prefix(&format!("{}/", host.origin.dc)).unwrap_or(wanted);
            name.eq_ignore_ascii_case(&host.origin.name)
        };
        Some(Self::of(model, model.hosts.iter().find(is_named)?))
    }

    pub fn of(model: &'m Model, host: &'m Host) -> Self {
        let intended = host.attachments.iter().map(|own| {
            let (address, source) = model.known_address(host, own);
            AddressLine { network: Some(&model[own.network].origin.name), address, interface: &own.interface, source }
        });
        let loose = host.further.iter().map(|it| (it, "static")).chain(host.observed.iter().map(|it| (it, "reported")));
        let loose = loose.map(|(it, source)| AddressLine {
            network: None,
            address: Some(it.address.addr()),
            interface: &it.interface,
            source,
        });
        let addresses = intended.chain(loose).collect();
        Self { dc: host.origin.dc.to_string(), host: &host.origin.name, addresses }
    }

    pub fn draw(&self) -> String {
        let none = if self.addresses.is_empty() { " has no address." } else { "" };
        format!("{}/{}{none}\n{}", self.dc, self.host, self.lines())
    }

    /// One for each address, indented.
    pub fn lines(&self) -> String {
        let cells = |line: &AddressLine| {
            let address = line.address.map_or("?".into(), |ip| ip.to_string());
            let source =
                if line.address.is_some() { line.source } else { "known only to NetBox, until `infragen pull`" };
            [address, line.network.map_or("-".into(), Name::to_string), line.interface.into(), source.into()]
        };
        aligned("  ", &Vec::from_iter(self.addresses.iter().map(cells)))
    }
}
