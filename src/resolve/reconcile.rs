//! Merges reality into intent. Where they disagree, intent wins and a warning says so.

use std::{collections::BTreeSet, net::IpAddr};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    placement::{place, stands_for},
    *,
};

pub fn reconcile(config: &Config, model: &mut Model, known: &KnownNics, found: &mut Vec<Diagnostic>) {
    attach_reports(config, model, found);
    let known = |host: &Host| known.of(&host.origin.name, &host.renamed_from);
    for host in model.hosts.iter_mut().filter(|host| !host.declared.is_empty()) {
        nics::keep_declared_names(host, known(host), found);
    }
    model.addresses.reported_twice = reported_twice(model);

    let placed = |host: &Host| {
        let (mut interfaces, carriers) = place(model, host);
        nics::recall(host, &mut interfaces, known(host));
        (interfaces, carriers)
    };
    let placements: Vec<_> = model.hosts.par_iter().map(placed).collect();
    for (host, (interfaces, carriers)) in model.hosts.iter_mut().zip(placements) {
        host.interfaces = interfaces;
        for (attachment, interface) in host.attachments.iter_mut().zip(carriers) {
            attachment.anycast = model.settings.is_anycast(&interface);
            attachment.interface = interface;
        }
    }

    let vrfs = model.dcs.iter().map(|dc| (dc, model.vrfs_of(dc))).collect();
    let judge = Judge { model, allocated: allocated(model), vrfs };
    let judged: Vec<_> = model.hosts.par_iter().map(|host| judge.observed(host)).collect();
    let mut holdings = Vec::new();
    for (index, (host, (observed, warnings))) in model.hosts.iter_mut().zip(judged).enumerate() {
        let holder = Holder::Observed(HostId(index));
        holdings.extend(observed.iter().map(|seen| Holding::new(&seen.vrf, seen.address, seen.span, holder)));
        host.observed = observed;
        found.extend(warnings);
    }
    model.addresses.add(holdings);
    mark_shared_as_anycast(model);
}

/// NetBox takes a second copy of an address only if both say so.
fn mark_shared_as_anycast(Model { addresses, hosts, .. }: &mut Model) {
    for held in addresses.holdings().chunk_by(Holding::is_same_address).filter(|copies| copies.len() > 1).flatten() {
        if let Holder::Observed(HostId(index)) = held.holder {
            let observed = &mut hosts[index].observed;
            if let Ok(at) = observed.binary_search_by_key(&held.address.addr(), |seen| seen.address.addr()) {
                observed[at].anycast = true;
            }
        }
    }
}

fn attach_reports(config: &Config, model: &mut Model, found: &mut Vec<Diagnostic>) {
    if config.reality.is_empty() {
        return;
    }
    let key = |origin: &Origin| (origin.dc.clone(), origin.name.folded());
    let mut hosts: FxHashMap<_, _> =
        config.devices.iter().chain(&config.vms).map(|document| (key(&document.origin), None)).collect();
    hosts.extend(model.hosts.iter().enumerate().map(|(index, host)| (key(&host.origin), Some(HostId(index)))));
    let resolve = |Document { origin, body }: &Document<RealityFile>| {
        let mut warnings = Vec::new();
        Some((report::resolve(origin, body.as_deref()?, &model.settings, &mut warnings), warnings))
    };
    let reports: Vec<_> = config.reality.par_iter().map(resolve).collect();
    for (report, warnings) in reports.into_iter().flatten() {
        match hosts.get(&key(&report.origin)) {
            Some(&Some(id)) => {
                model[id].report = Some(Box::new(report));
                found.extend(warnings);
            }
            // Its device file is broken, which is reported already.
            Some(None) => {}
            None => model.reports_without_host.push(report),
        }
    }
}

/// Such an address is likelier a service's than an allocation.
fn reported_twice(model: &Model) -> FxHashSet<(Vrf, IpAddr)> {
    let (mut reporters, mut twice) = (FxHashMap::default(), FxHashSet::default());
    for (host, report) in model.reported_hosts() {
        for subnet in host.attachments.iter().map(|it| model.subnet_of(it)).filter(|it| !it.allocations.is_empty()) {
            for ip in report.addresses().map(|(_, ip)| ip.addr()).filter(|ip| subnet.prefix.contains(ip)) {
                if !std::ptr::eq(*reporters.entry((&subnet.vrf, ip)).or_insert(host), host) {
                    twice.insert((subnet.vrf.clone(), ip));
                }
            }
        }
    }
    twice
}

/// The addresses that hosts on `""` report. NetBox probably holds them as those hosts' allocations.
fn allocated(model: &Model) -> FxHashMap<(&Vrf, IpAddr), (&Host, Span)> {
    let mut allocated = FxHashMap::default();
    for (host, report) in model.reported_hosts() {
        for attachment in &host.attachments {
            if let Some((_, ip)) = model.reported_allocations(attachment, report).first() {
                allocated.insert((&model.subnet_of(attachment).vrf, ip.addr()), (host, ip.span));
            }
        }
    }
    allocated
}

/// Decides which reported addresses become resources of their own.
struct Judge<'m> {
    model: &'m Model,
    allocated: FxHashMap<(&'m Vrf, IpAddr), (&'m Host, Span)>,
    vrfs: FxHashMap<&'m DcId, BTreeSet<&'m Vrf>>,
}

impl<'m> Judge<'m> {
    /// Those addresses in numeric order, and a warning for each that is left out.
    fn observed(&self, host: &'m Host) -> (Vec<LooseAddress>, Vec<Diagnostic>) {
        let model = self.model;
        let (mut observed, mut found) = (Vec::new(), Vec::new());
        let report = if host.intact { host.report.as_deref() } else { None };
        for (interface, ip) in report.into_iter().flat_map(HostReport::addresses) {
            let vrf = self.vrf_of(host, ip.addr());
            let is_own = host.attachments.iter().any(|attachment| stands_for(model, attachment, ip));
            let is_requested =
                host.attachments.iter().any(|own| own.address.fixed().is_some_and(|own| own.addr() == ip.addr()));
            if is_requested || host.further.iter().any(|own| own.address.addr() == ip.addr()) {
                continue;
            } else if let Some(pool) = model.addresses.pool_holding(vrf, ip.addr()) {
                found.push(reported_lease::found(host, ip, pool));
            } else if let [held, ..] = model.addresses.held_in(vrf, ip.addr().into()) {
                found.push(reported_conflict::address(host, ip, &model.describe(held.holder), held.address.span));
            } else if is_own {
                continue;
            } else if let Some((holder, span)) = self.allocated.get(&(vrf, ip.addr())) {
                found.push(reported_conflict::address(host, ip, &holder.origin.name, *span));
            } else {
                observed.push(LooseAddress {
                    address: **ip,
                    span: ip.span,
                    vrf: vrf.clone(),
                    interface: interface.name.clone(),
                    anycast: model.settings.is_anycast(&interface.name),
                });
            }
        }
        // One host may report an address on two interfaces; NetBox takes it once.
        observed.sort_by_key(|seen| (seen.address.addr(), !seen.anycast, seen.address.prefix_len()));
        observed.dedup_by_key(|seen| seen.address.addr());
        (observed, found)
    }

    /// That of the host's own subnet that holds the address, else of one of its dc's, else the global table.
    fn vrf_of(&self, host: &'m Host, ip: IpAddr) -> &'m Vrf {
        let model = self.model;
        let own = host.attachments.iter().map(|own| model.subnet_of(own)).find(|subnet| subnet.prefix.contains(&ip));
        let nearby = || model.subnets_holding(self.vrfs.get(&host.origin.dc)?.iter().copied(), ip).next();
        own.or_else(nearby).map_or(&None, |subnet| &subnet.vrf)
    }
}
