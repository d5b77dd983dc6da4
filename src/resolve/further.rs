//! The `addresses` of a host's interfaces, each with its mask and its VRF.

use ipnet::IpNet;
use rustc_hash::FxHashMap;

use super::*;

pub fn resolve(config: &Config, model: &mut Model, found: &mut Vec<Diagnostic>) {
    let all_subnets = has_all_subnets(config, model);
    let (mut vrfs, mut placed) = (FxHashMap::default(), Vec::new());
    for (index, host) in model.hosts.iter().enumerate() {
        let all =
            host.declared.iter().flat_map(|(name, spec)| spec.addresses.items().iter().map(move |it| (name, *it)));
        for (name, written) in all {
            let mut joined = host.attachments.iter().map(|own| model.subnet_of(own));
            let vrfs = vrfs.entry(&host.origin.dc).or_insert_with(|| model.vrfs_of(&host.origin.dc));
            let subnet = joined.find(|subnet| subnet.prefix.contains(&written.ip));
            match place(written, subnet.or_else(|| model.subnets_holding(vrfs.iter().copied(), written.ip).next())) {
                Ok(Some((address, vrf))) => {
                    let (interface, anycast) = (name.value.clone(), model.settings.is_anycast(name));
                    placed.push((HostId(index), LooseAddress { address, span: written.span, vrf, interface, anycast }));
                }
                Ok(None) => found.extend(all_subnets.then(|| ip_outside_subnet::in_no_subnet(written))),
                Err(mistake) => found.push(mistake),
            }
        }
    }
    placed.sort_by_key(|(host, further)| (*host, further.address.addr()));
    for (host, further) in placed {
        model[host].further.push(further);
    }
}

/// With a subnet missing, an address that fits none may be right after all.
pub fn has_all_subnets(config: &Config, model: &Model) -> bool {
    model.subnets.len() == config.subnets.len() && config.unread.is_empty()
}

/// The address with its mask, and its VRF; `None` if it has no mask and no subnet to take one from.
pub fn place(written: Spanned<Address>, subnet: Option<&Subnet>) -> Result<Option<(IpNet, Vrf)>, Diagnostic> {
    let address = match (written.masked(), subnet) {
        // A service address is often a /32, whatever subnet it is in.
        (Some(single), _) if single == IpNet::from(written.ip) => single,
        (_, Some(subnet)) => ip_outside_subnet::host(written, subnet)?,
        (Some(own), None) => own,
        (None, None) => return Ok(None),
    };
    Ok(Some((address, subnet.and_then(|subnet| subnet.vrf.clone()))))
}
