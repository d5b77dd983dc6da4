use std::collections::BTreeSet;

use crate::{
    base::{diagnostic::prelude::*, order::Gather},
    load::Folder,
    model::*,
};

rule! {
    /// One VLAN ID at one site has two names, two groups or two files, or is declared by two dcs.
    ///
    /// Subnets of one dc that give the same ID share a VLAN, so they must agree on its name. Two dcs would each
    /// create it, and NetBox would hold it twice. Within a VLAN group, NetBox wants each ID only once.
    Error in References "vlan-conflict"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let given = || model.dcs.iter().flat_map(|dc| model.vlans_of(dc));
    // A VLAN with no site is told apart by its dc.
    let identity = |origin: &Origin, vlan: &Vlan| (vlan.site.clone().ok_or_else(|| origin.dc.clone()), vlan.id);
    let mut report = |users: &[(&Origin, &Spanned<Vlan>)], problem: &str| {
        found.push(RULE.repeated(users.iter().map(|(_, vlan)| vlan.span), format!("VLAN {} {problem}", users[0].1.id)));
    };
    for users in repeats(given().map(|(origin, vlan)| (identity(origin, vlan), (origin, vlan)))) {
        let names: BTreeSet<_> = users.iter().filter_map(|(_, vlan)| vlan.name.as_ref()).gather();
        let groups: BTreeSet<_> = users.iter().filter_map(|(_, vlan)| vlan.group.as_ref()).gather();
        let problem = match users.iter().any(|(origin, _)| origin.dc != users[0].0.dc) {
            true => "is declared by more than one dc at the same site",
            false if names.len() > 1 => "is given more than one name",
            false if groups.len() > 1 => "is given more than one group",
            false if users.iter().filter(|(origin, _)| origin.is_in(Folder::Vlans)).count() > 1 => {
                "has more than one file"
            }
            false => continue,
        };
        report(&users, problem);
    }
    for users in repeats(given().filter_map(|(origin, vlan)| Some(((vlan.group.as_ref()?, vlan.id), (origin, vlan))))) {
        if users.iter().any(|(origin, vlan)| identity(origin, vlan) != identity(users[0].0, users[0].1)) {
            report(&users, "would be in its group twice");
        }
    }
}
