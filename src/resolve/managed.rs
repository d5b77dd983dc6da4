//! The entries of `managed-ips.yaml`, each with its mask and its VRF.

use super::{
    further::{has_all_subnets, place},
    *,
};

pub fn resolve(config: &Config, model: &Model, found: &mut Vec<Diagnostic>) -> Vec<ManagedIp> {
    let mut managed = Vec::new();
    for (origin, list) in readable(&config.managed) {
        let (vrfs, start) = (model.vrfs_of(&origin.dc), managed.len());
        for entry in list.0.iter().filter(|entry| !entry.vrf.is_broken()) {
            let Some(written) = entry.address.spanned() else { continue };
            let (named, of_dc) = (entry.vrf.value(), || model.subnets_holding(vrfs.iter().copied(), written.ip));
            let subnets: Vec<_> =
                if named.is_some() { model.subnets_holding([&named], written.ip).collect() } else { of_dc().collect() };
            if subnets.len() > 1 && subnets[0].vrf.is_some() {
                found.push(missing_key::managed_vrf(written.span, subnets.iter().map(|subnet| subnet.prefix.span)));
                continue;
            }
            match place(written, subnets.first().copied()) {
                Ok(Some((address, of_subnet))) => {
                    let vrf = of_subnet.or(named.clone());
                    managed.push(ManagedIp {
                        origin: origin.clone(),
                        address: written.span.holding(address),
                        needs_vrf: vrf.is_some() && sole(of_dc()).is_none_or(|subnet| subnet.vrf != vrf),
                        vrf,
                        description: entry.description.value(),
                        dns_name: entry.dns_name.value().map(|name| name.0),
                        status: entry.status.value().unwrap_or(AddressStatus::Active),
                        role: entry.role.value(),
                        custom_fields: (&entry.custom_fields).into(),
                    });
                }
                Ok(None) if has_all_subnets(config, model) => found.push(ip_outside_subnet::in_no_subnet(written)),
                Ok(None) => {}
                Err(mistake) => found.push(mistake),
            }
        }
        managed[start..].sort_by_key(|ip| (ip.address.addr(), ip.vrf.clone()));
    }
    managed
}
