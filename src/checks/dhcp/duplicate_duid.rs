use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// Two hosts have the same `duid`.
    ///
    /// DHCPv6 takes them for one client, so one would get the other's address. The usual cause is a copied file, or a
    /// machine that was cloned with its DUID or its `/etc/machine-id`.
    Error in Dhcp "duplicate-duid"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let duids = model.hosts.iter().filter_map(|host| Some((host.duid.as_ref()?, host)));
    for uses in repeats(duids.map(|(duid, host)| (&duid.value, (duid, host)))) {
        let message = format!("the DUID {} is on {} hosts", uses[0].0.value, uses.len());
        let places: Vec<_> = uses.iter().map(|(duid, host)| (duid.span, host.origin.span)).collect();
        found.push(RULE.repeated_among_hosts(&places, message));
    }
}
