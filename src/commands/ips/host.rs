//! One host's addresses.

use std::{fmt::Write, net::IpAddr};

use serde::Serialize;

use crate::{
    base::value::Name,
    model::{Assignment, Attachment, Host, Model},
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
        let host = model.hosts.iter().find(is_named)?;
        let intended = host.attachments.iter().map(|own| {
            let (address, source) = locate(model, host, own);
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
        Some(Self { dc: host.origin.dc.to_string(), host: &host.origin.name, addresses })
    }

    pub fn draw(&self) -> String {
        let cells = |line: &AddressLine| {
            let address = line.address.map_or("?".into(), |ip| ip.to_string());
            [address, line.network.map_or("-".into(), Name::to_string), line.interface.into()]
        };
        let rows: Vec<_> = self.addresses.iter().map(cells).collect();
        let [a, n, i] = [0, 1, 2].map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
        let mut out = format!("{}/{}{}\n", self.dc, self.host, if rows.is_empty() { " has no address." } else { "" });
        for ([address, network, interface], line) in rows.iter().zip(&self.addresses) {
            let source =
                if line.address.is_some() { line.source } else { "known only to NetBox, until `infragen pull`" };
            _ = writeln!(out, "  {address:a$}  {network:n$}  {interface:i$}  {source}");
        }
        out
    }
}

fn locate(model: &Model, host: &Host, own: &Attachment) -> (Option<IpAddr>, &'static str) {
    let reported = || Some(model.reported_allocations(own, host.report.as_deref()?).first()?.1.addr());
    match (*own.address, model.pulled.allocation(host, own)) {
        (Assignment::Static(address), _) => (Some(address.addr()), "static"),
        (Assignment::Gateway(address), _) => (Some(address.addr()), "gateway"),
        (Assignment::NextAvailable, Some(pulled)) => (Some(pulled), "allocated"),
        (Assignment::NextAvailable, None) => reported().map_or((None, "allocated"), |ip| (Some(ip), "reported")),
    }
}
