use crate::{base::diagnostic::prelude::*, load::documents::VlanRef, model::*};

rule! {
    /// An interface names a VLAN that its dc does not have, or has in several groups.
    ///
    /// A VLAN is a subnet's `vlan`, or a file in `vlans/`. An interface gives its ID, or the name of that subnet or
    /// file. NetBox wants it at the host's site, or at none.
    ///
    /// Bad:
    ///
    /// ```yaml
    /// # devices/web1.yaml
    /// role: server
    /// model_hint: r640
    /// interfaces: {eno1: {vlans: [30]}}
    /// ```
    ///
    /// Good:
    ///
    /// ```yaml
    /// # devices/web1.yaml
    /// role: server
    /// model_hint: r640
    /// interfaces: {eno1: {vlans: [30]}}
    ///
    /// # vlans/storage.yaml
    /// id: 30
    /// ```
    Error in Site "unknown-vlan"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let is_judged = |host: &&Host| !model.vlans.has_broken && host.site.as_ref().is_none_or(|site| !site.is_empty());
    let mut guesses = Guesses::default();
    for host in model.hosts.iter().filter(is_judged) {
        for vlan in host.declared.iter().flat_map(|(_, spec)| spec.vlan_refs()) {
            if let VlanRef::Name(name) = vlan.value {
                found.push(unknown_name(model, host, vlan.span.holding(name), &mut guesses));
            }
        }
        // A switch may be at another site than the host that it mirrors.
        let mirrored = host.interfaces.iter().filter(|it| it.mirror.is_some()).filter_map(|it| it.spec.as_ref());
        let is_elsewhere = |id: &Spanned<u64>| {
            model.vlans_for(host, **id).is_empty() && model.vlans_of(&host.origin.dc).any(|(_, it)| it.id == **id)
        };
        let named = host.declared.iter().flat_map(|(_, spec)| spec.all_vlans());
        for id in named.chain(mirrored.flat_map(|spec| spec.all_vlans()).filter(is_elsewhere)) {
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

fn unknown_name(model: &Model, host: &Host, name: Spanned<&Name>, guesses: &mut Guesses) -> Diagnostic {
    let (dc, span, name) = (&host.origin.dc, name.span, name.value);
    match Vec::from_iter(model.vlans_named(dc, name))[..] {
        [of_file, of_subnet] if of_file.id != of_subnet.id => RULE
            .at(span, format!("`{name}` names both VLAN {} and VLAN {}", of_file.id, of_subnet.id))
            .also(of_file.span, "the file's")
            .also(of_subnet.span, "the subnet's")
            .help("write the ID"),
        [vlan, ..] => RULE
            .at(span, format!("VLAN `{name}` is at another site than the host"))
            .also(vlan.span, "it is declared here")
            .of_host(host.origin.span),
        [] => match position(&model.subnets, dc, name).map(|at| &model.subnets[at].origin) {
            Some(subnet) => RULE
                .at(span, format!("the subnet `{name}` of {dc} has no VLAN"))
                .help(format!("add `vlan: {{id: ID}}` to {}", subnet.path)),
            None => {
                let mistake = RULE.at(span, format!("{dc} has no VLAN `{name}`"));
                let mistake = mistake.help("write an ID, or the name of a subnet or of a file in vlans/");
                guesses.suggest(mistake, name, model.vlans_of(dc).map(|(origin, _)| &*origin.name))
            }
        },
    }
}
