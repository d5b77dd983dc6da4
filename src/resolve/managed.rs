use std::collections::BTreeSet;

use ipnet::IpNet;

use crate::{
    base::{
        diagnostic::Diagnostic,
        source::Spanned,
        value::{Address, AddressStatus},
    },
    load::{Config, documents::ManagedEntry, rules::missing_key},
    model::{ManagedIp, Model, Origin, Subnet, Vrf},
    resolve::rules::ip_outside_subnet,
};

pub fn resolve(config: &Config, model: &Model, found: &mut Vec<Diagnostic>) -> Vec<ManagedIp> {
    // With a subnet missing, an address that fits none may be right after all.
    let all_subnets = model.subnets.len() == config.subnets.len() && config.unread.is_empty();
    let mut managed = Vec::new();
    for document in &config.managed {
        let (vrfs, start) = (model.vrfs_of(&document.origin.dc), managed.len());
        for entry in document.body.iter().flat_map(|list| &list.0).filter(|entry| !entry.vrf.is_broken()) {
            let Some(written) = entry.address.spanned() else { continue };
            match place(model, entry, written, &vrfs) {
                Ok(Some((address, vrf))) => {
                    let needs_vrf = vrf.is_some() && implied_vrf(model, written, &vrfs) != Some(&vrf);
                    managed.push(managed_ip(&document.origin, entry, written.span.holding(address), vrf, needs_vrf))
                }
                Ok(None) => found.extend(all_subnets.then(|| ip_outside_subnet::in_no_subnet(written))),
                Err(mistake) => found.push(mistake),
            }
        }
        managed[start..].sort_by_key(|ip: &ManagedIp| (ip.address.addr(), ip.vrf.clone()));
    }
    managed
}

/// The address with its mask, and its VRF; `None` if it has no mask and no subnet to take one from.
fn place(
    model: &Model,
    entry: &ManagedEntry,
    written: Spanned<Address>,
    vrfs: &BTreeSet<&Vrf>,
) -> Result<Option<(IpNet, Vrf)>, Diagnostic> {
    let named = entry.vrf.value();
    let subnets: Vec<&Subnet> = match named {
        Some(_) => model.subnets_holding([&named], written.ip).collect(),
        None => model.subnets_holding(vrfs.iter().copied(), written.ip).collect(),
    };
    let subnet = match subnets[..] {
        [] => return Ok(written.masked().map(|address| (address, named.clone()))),
        [first, _, ..] if first.vrf.is_some() => {
            return Err(missing_key::managed_vrf(written.span, subnets.iter().map(|subnet| subnet.prefix.span)));
        }
        [first, ..] => first,
    };
    let address = match written.masked() {
        // A service address is often a /32, whatever subnet it is in.
        Some(single) if single == IpNet::from(written.ip) => single,
        _ => ip_outside_subnet::host(written, subnet)?,
    };
    Ok(Some((address, subnet.vrf.clone())))
}

/// The VRF of the dc's only subnet that holds the address.
fn implied_vrf<'m>(model: &'m Model, written: Spanned<Address>, vrfs: &BTreeSet<&'m Vrf>) -> Option<&'m Vrf> {
    let mut subnets = model.subnets_holding(vrfs.iter().copied(), written.ip);
    subnets.next().filter(|_| subnets.next().is_none()).map(|subnet| &subnet.vrf)
}

fn managed_ip(origin: &Origin, entry: &ManagedEntry, address: Spanned<IpNet>, vrf: Vrf, needs_vrf: bool) -> ManagedIp {
    ManagedIp {
        origin: origin.clone(),
        address,
        vrf,
        needs_vrf,
        description: entry.description.value(),
        dns_name: entry.dns_name.value().map(|name| name.0),
        status: entry.status.value().unwrap_or(AddressStatus::Active),
        role: entry.role.value(),
    }
}
