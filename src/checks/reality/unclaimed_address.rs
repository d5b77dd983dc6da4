use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A host with no device file reports an address that intent could give to another.
    ///
    /// Reality without intent is not in NetBox, so NetBox thinks the address is free. Give the host a device file
    /// with `infragen new device --from-reality`, or delete its reality if it is gone.
    Warning in Reality "unclaimed-address"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    if model.reports_without_host.is_empty() {
        return;
    }
    let reaches: Vec<_> = model.subnets.iter().map(|subnet| model.addresses.likely_allocated(subnet)).collect();
    let stranded: rustc_hash::FxHashSet<_> = model.hosts.iter().flat_map(|host| &host.renamed_from).collect();
    for in_one_dc in model.reports_without_host.chunk_by(|a, b| a.origin.dc == b.origin.dc) {
        let vrfs = model.vrfs_of(&in_one_dc[0].origin.dc);
        for report in in_one_dc.iter().filter(|report| !stranded.contains(&report.origin.name)) {
            for (_, reported) in report.addresses() {
                let ip = reported.addr();
                let Some(id) = vrfs.iter().find_map(|vrf| model.addresses.subnet_holding(vrf, ip)) else { continue };
                let subnet = &model[id];
                let is_lease = || model.addresses.pool_holding(&subnet.vrf, ip).is_some();
                let (rival, part) = match model.addresses.held_in(&subnet.vrf, ip.into()).first() {
                    Some(Holding { holder: Holder::Static(host), address, .. })
                        if model[*host].origin.name != report.origin.name =>
                    {
                        (address.span, format!("{} is given it", model[*host].origin.name))
                    }
                    None if reaches[id.0].is_some_and(|range| range.contains(ip)) && !is_lease() => {
                        (subnet.allocations[0], "an allocation could take it".into())
                    }
                    _ => continue,
                };
                let (name, model) = (&report.origin.name, if report.model.is_none() { " --model MODEL" } else { "" });
                found.push(
                    RULE.at(reported.span, format!("{name} holds {ip}, but has no device file to claim it"))
                        .also(rival, part)
                        .help(format!("run `infragen new device --from-reality --role ROLE{model} {name}`")),
                );
            }
        }
    }
}
