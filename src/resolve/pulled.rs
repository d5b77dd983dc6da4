//! `netbox-ips.yaml` to what it records. The estate may have moved on since, which is no mistake.

use rustc_hash::FxHashMap;

use super::*;

type HostsByName<'m> = FxHashMap<(&'m DcId, &'m Name), HostId>;

pub fn resolve(config: &Config, model: &Model) -> Pulled {
    if config.pulled.is_empty() {
        return Pulled::default();
    }
    fn names((index, host): (usize, &Host)) -> impl Iterator<Item = ((&DcId, &Name), HostId)> {
        host.renamed_from.iter().chain([&host.origin.name]).map(move |name| ((&host.origin.dc, name), HostId(index)))
    }
    let hosts: HostsByName = model.hosts.iter().enumerate().flat_map(names).collect();
    let (mut addresses, mut ranges) = (Vec::new(), Vec::new());
    for (Origin { dc, .. }, file) in readable(&config.pulled) {
        addresses.extend(file.allocations.items().iter().filter_map(|entry| allocation(model, &hosts, dc, entry)));
        addresses.extend(file.others.items().iter().filter_map(|entry| {
            let (address, holder) = (entry.address.given()?, PulledHolder::Other(entry.holder.value()));
            Some(PulledIp { dc: dc.clone(), vrf: entry.vrf.value(), ip: address.span.holding(address.ip), holder })
        }));
        ranges.extend(file.ranges.items().iter().filter_map(|entry| {
            let (start, stop) = (entry.start.value()?, entry.stop.value()?);
            let range = IpRange { first: start.min(stop), last: start.max(stop) };
            Some(ForeignRange { vrf: entry.vrf.value(), range, holder: entry.holder.value() })
        }));
    }
    let mut pulled = Pulled::new(addresses, ranges, &model.hosts);
    for (Origin { dc, .. }, file) in readable(&config.pulled) {
        add_prefixes(&mut pulled, file);
        if file.vlans.get().is_some() {
            pulled.vlans.insert(dc.clone(), vlans(file));
        }
    }
    pulled
}

fn add_prefixes(pulled: &mut Pulled, file: &PulledFile) {
    for entry in file.containers.items() {
        pulled.containers.extend(entry.prefix.value().map(|prefix| (entry.vrf.value(), prefix)));
    }
    for entry in file.prefixes.items() {
        let Some(prefix) = entry.prefix.value() else { continue };
        let is_container = entry.container.value() == Some(true);
        pulled.prefixes.push(ForeignPrefix { vrf: entry.vrf.value(), prefix, is_container });
    }
}

fn vlans(file: &PulledFile) -> ForeignVlans {
    let mut vlans = ForeignVlans::default();
    for entry in file.vlans.items() {
        vlans.ids.extend(entry.id.get().map(|id| (id.0, entry.group.value())));
    }
    for group in file.vlan_groups.items() {
        let Some(slug) = group.slug.value() else { continue };
        let ranges = group.ids.items().iter().filter_map(|ids| Some(ids.start.get()?.0..=ids.stop.get()?.0));
        vlans.groups.entry(slug).or_default().extend(ranges);
    }
    vlans
}

/// `None` for an allocation that has since been pinned, which intent now speaks for.
fn allocation(model: &Model, hosts: &HostsByName, dc: &DcId, entry: &PulledAllocation) -> Option<PulledIp> {
    let (name, network, address) = (entry.host.get()?, entry.network.get()?, entry.address.given()?);
    let attachment = hosts.get(&(dc, name)).and_then(|&id| {
        let is_named = |own: &&Attachment| {
            model[own.network].origin.name == *network || model[own.network].renamed_from.contains(network)
        };
        Some((id, model[id].attachments.iter().find(is_named)?))
    });
    let holder = match attachment.map(|(id, own)| (id, own.network, own.address.fixed())) {
        Some((id, network, None)) => PulledHolder::Allocation(id, network),
        Some((.., Some(fixed))) if fixed.addr() == address.ip => return None,
        _ => PulledHolder::Other(Some(format!("{name}, until its allocation on {network} is released"))),
    };
    let subnet = attachment
        .map(|(_, own)| model.subnet_of(own))
        .or_else(|| model.subnets_holding(model.vrfs_of(dc), address.ip).next());
    let vrf = subnet.and_then(|it| it.vrf.clone());
    Some(PulledIp { dc: dc.clone(), vrf, ip: address.span.holding(address.ip), holder })
}
