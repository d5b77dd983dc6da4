use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// An interface names a VLAN that its dc does not have, or has in several groups.
    ///
    /// A VLAN is a subnet's `vlan`, or a file in `vlans/`. NetBox wants it at the host's site, or at none.
    Error in Site "unknown-vlan"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let is_judged = |host: &&Host| !model.vlans.has_broken && host.site.as_ref().is_none_or(|site| !site.is_empty());
    for host in model.hosts.iter().filter(is_judged) {
        let named = host.declared.iter().flat_map(|(_, spec)| spec.all_vlans());
        for id in named {
            let dc = &host.origin.dc;
            let mistake = match model.vlans_for(host, *id) {
                [_] => continue,
                [] => match model.vlans_of(dc).find(|(_, vlan)| vlan.id == *id) {
                    Some((_, vlan)) => RULE
                        .at(id.span, format!("VLAN {} is at another site than the host", *id))
                        .also(vlan.span, "it is declared here")
                        .of_host(host.origin.span),
                    None => RULE
                        .at(id.span, format!("{dc} has no VLAN {}", *id))
                        .help(format!("add a file with `id: {}` to config/{dc}/vlans/", *id)),
                },
                several => RULE
                    .at(id.span, format!("{dc} has VLAN {} in {} groups, so the ID names none", *id, several.len()))
                    .help("leave it out here, and give the interface its VLANs in NetBox"),
            };
            found.push(mistake);
        }
    }
}
