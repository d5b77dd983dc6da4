use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// One VLAN ID at one site has two names, or is declared by two dcs.
    ///
    /// Subnets of one dc that give the same ID share a VLAN, so they must agree on its name. Two dcs would each
    /// create it, and NetBox would hold it twice.
    Error in References "vlan-conflict"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let tagged = model.subnets.iter().filter_map(|subnet| Some((subnet, subnet.vlan.as_ref()?)));
    // A VLAN with no site is told apart by its dc.
    let place = |subnet: &Subnet| subnet.site.clone().ok_or_else(|| subnet.origin.dc.clone());
    for users in repeats(tagged.map(|(subnet, vlan)| ((place(subnet), vlan.id), (subnet, vlan)))) {
        let (first, vlan) = users[0];
        let names: std::collections::BTreeSet<_> = users.iter().filter_map(|(_, vlan)| vlan.name.as_ref()).collect();
        let problem = match users.iter().any(|(subnet, _)| subnet.origin.dc != first.origin.dc) {
            true => "is declared by more than one dc at the same site",
            false if names.len() > 1 => "is given more than one name",
            false => continue,
        };
        found.push(RULE.repeated(users.iter().map(|(_, vlan)| vlan.span), format!("VLAN {} {problem}", vlan.id)));
    }
}
