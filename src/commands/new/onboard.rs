//! Intent for hosts that have only reality, with the addresses that they hold now.

use std::{cmp::Reverse, net::IpAddr};

use rustc_hash::FxHashSet;

use super::draft::{Drafted, HostDraft};
use crate::{
    base::value::{Address, Glob, Slug, Title, quoted},
    edit::{AddressRequest, Attempt, Edit, EditRefusal, Join, names},
    model::{CatalogKind, Estate, HostReport, MANAGEMENT, Network, in_dc},
};

/// Drafts the hosts that match `patterns`, or all of them.
pub fn add(estate: &Estate, edit: &mut Edit, patterns: &[String], flags: &HostDraft) -> Attempt<Vec<Drafted>> {
    let mut shared: FxHashSet<_> = estate.managed.iter().map(|entry| entry.address.addr()).collect();
    let mut seen = FxHashSet::default();
    for report in estate.reports_without_host.iter().chain(estate.reported_hosts().map(|(_, report)| report)) {
        let own: FxHashSet<_> = report.addresses().map(|(_, ip)| ip.addr()).collect();
        shared.extend(own.into_iter().filter(|&ip| !seen.insert(ip)));
    }
    let reports = select(estate, patterns, flags.dc.as_deref())?;
    let mut drafted = Vec::new();
    for report in reports {
        let name = &report.origin.name;
        let networks = addresses(estate, report, &shared, &mut edit.notes);
        let mut draft = HostDraft { networks, ..flags.clone() };
        if flags.form.is_hardware
            && flags.extends.is_empty()
            && let Some(reported) = model(estate, report)
        {
            draft.keys["model_hint"] = (*reported).into();
        }
        draft.join_also(&flags.networks);
        let is_on_management = draft.networks.iter().any(|join| &*join.network == MANAGEMENT);
        if draft.networks.is_empty() {
            edit.notes.push(format!("{name} joins no network: it reports no address in one, outside DHCP pools."));
        } else if draft.networks.len() > 1 && !is_on_management && draft.keys["primary_network"].is_null() {
            draft.keys["primary_network"] = (*draft.networks[0].network).into();
        }
        drafted.push(draft.add(edit, &report.origin.dc, name)?);
    }
    Ok(drafted)
}

fn select<'e>(estate: &'e Estate, patterns: &[String], dc: Option<&str>) -> Attempt<Vec<&'e HostReport>> {
    let reports = match dc {
        Some(_) => in_dc(&estate.reports_without_host, names::dc(&estate.dcs, dc)?),
        None => &estate.reports_without_host,
    };
    // Reality left behind under a device's name is not another machine's.
    let devices = estate.hosts.iter().flat_map(|device| device.renamed_from.iter().chain([&device.origin.name]));
    let taken: FxHashSet<_> = devices.map(|name| name.folded()).collect();
    let waiting: Vec<_> = reports.iter().filter(|report| !taken.contains(&report.origin.name.folded())).collect();

    // A `*` matches `/` too, so `a*` must not see the region.
    let is_match = |(glob, is_qualified): &(Glob, bool), report: &HostReport| {
        let origin = &report.origin;
        glob.matches(&if *is_qualified { format!("{}/{}", origin.dc, origin.name) } else { origin.name.to_string() })
    };
    let mut globs = Vec::new();
    for pattern in patterns {
        let glob = (pattern.parse::<Glob>()?, pattern.contains('/'));
        if !waiting.iter().any(|report| is_match(&glob, report)) {
            let has_file = taken.iter().any(|name| glob.0.matches(name));
            let why =
                if has_file { "a device file already" } else { "no reality file; `infragen backfill` writes one" };
            return Err(EditRefusal::Because(format!("{} has {why}", quoted(pattern))));
        }
        globs.push(glob);
    }
    let is_wanted = |report: &&HostReport| globs.is_empty() || globs.iter().any(|glob| is_match(glob, report));
    Ok(waiting.into_iter().filter(is_wanted).collect())
}

/// The reported model, spelt as the estate already spells it, or else like a slug.
fn model(estate: &Estate, report: &HostReport) -> Option<Title> {
    let slug = Slug::of(report.model.as_ref()?);
    if let Some(file) = estate.settings.models.get(&slug) {
        return Some(file.entry.clone());
    }
    let catalogued = estate.uses.keys().chain(estate.settings.existing.keys());
    let types = catalogued.filter(|(kind, _)| *kind == CatalogKind::DeviceType).map(|(_, name)| name);
    let known = types.chain(estate.settings.manufacturers.keys()).find(|name| Slug::of(name) == slug);
    known.cloned().or_else(|| slug.parse().ok())
}

/// One address for each network that the host is on, the likeliest primary first.
///
/// A lease is not the host's to keep, and neither is a service address that passes between hosts.
fn addresses(estate: &Estate, report: &HostReport, shared: &FxHashSet<IpAddr>, notes: &mut Vec<String>) -> Vec<Join> {
    let networks = in_dc(&estate.networks, &report.origin.dc);
    let mut seen = Vec::new();
    for (interface, reported) in report.addresses() {
        let ip = reported.addr();
        let holding = networks.iter().filter(|network| estate[network.subnet].prefix.contains(&ip));
        let fit = |it: &&Network| (Reverse(estate[it.subnet].prefix.prefix_len()), &*it.origin.name != MANAGEMENT);
        let Some(network) = holding.min_by_key(fit) else { continue };
        let subnet = &estate[network.subnet];
        let is_lease = estate.addresses.pool_holding(&subnet.vrf, ip).is_some();
        if !(is_lease || estate.settings.is_anycast(&interface.name) || shared.contains(&ip)) {
            let mask = subnet.prefix.prefix_len();
            let is_router = subnet.router.is_some_and(|router| router.value == ip);
            let rank = (ip.is_ipv6(), reported.prefix_len() != mask, is_router, !interface.physical, ip);
            seen.push((rank, &network.origin.name, Address { ip, mask: Some(mask) }));
        }
    }
    seen.sort_by_key(|(rank, ..)| *rank);
    let mut joins = Vec::new();
    while let Some(&(_, network, address)) = seen.first() {
        let rivals =
            seen.extract_if(.., |(_, other, _)| *other == network).filter(|(.., other)| other.ip != address.ip);
        let rivals: Vec<_> = rivals.map(|(.., other)| other.ip.to_string()).collect();
        if !rivals.is_empty() {
            // Reality lists addresses by number, so it does not say which was the first.
            notes.push(format!(
                "{} is given {} on {network}, but also reports {}. Check which is its own: one may float between hosts.",
                report.origin.name,
                address.ip,
                rivals.join(", ")
            ));
        }
        joins.push(Join { network: network.clone(), request: AddressRequest::Static(address) });
    }
    joins
}
