use crate::{base::diagnostic::prelude::*, kinds::Holds, load::Plain, model::*, netbox::PortKind};

rule! {
    /// With `guard: false`, the provider alone cannot apply something.
    ///
    /// It leaves a stack's position 0 out of its request, which NetBox then refuses. It cannot look up a circuit's provider
    /// or type, or a power panel, so only one dc can have each. From NetBox 4.5 it cannot give a front port its rear port,
    /// so no cable is traced through a panel. [The relay](guard.md#the-relay) mends all three. Provider 4.3.0 also crashes
    /// on reading an outlet whose power port has a cable, which the relay hides from it.
    ///
    /// Nor can it clear a port that has mirrored a host, so with `mirror_ports` a host's removal never plans empty.
    Warning in Site "needs-guard"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    if model.settings.guard || !model.settings.intact {
        return;
    }
    let warning = |span, message: &str| RULE.at(span, message).help("remove `guard: false` from the settings");
    let (mut zeros, mut fronts, mut outlets) = (Vec::new(), Vec::new(), Vec::new());
    for host in model.hosts.iter().filter(|host| model.settings.dc(&host.origin.dc).netbox) {
        let positions = host.stacking.iter().map(|stacking| stacking.position).filter(|position| position.value == 0);
        zeros.extend(positions.map(|zero| warning(zero.span, "the provider cannot send the position 0")));
        for outlet in host.connectors.iter().filter(|port| port.kind == PortKind::Outlet) {
            let is_supplied = outlet.behind.as_ref().is_some_and(|inlet| host.peer(PortKind::Power, inlet).is_some());
            if is_supplied && !model.settings.supports(Version(5, 0, 0)) {
                outlets.push(warning(outlet.span, "provider 4.3.0 crashes on an outlet whose power port has a cable"));
            }
        }
        let ports = host.connectors.iter().filter(|port| port.kind == PortKind::Front);
        fronts.extend(
            ports.map(|port| {
                warning(port.span, "from NetBox 4.5, the provider cannot join a front port to its rear port")
            }),
        );
    }
    fold(zeros, found);
    let mirrors = model.hosts.iter().filter(|host| model.settings.dc(&host.origin.dc).netbox);
    let mirrors = std::collections::BTreeSet::from_iter(mirrors.filter_map(|host| Some(host.mirrors.as_ref()?.span)));
    fold(
        mirrors
            .into_iter()
            .map(|span| warning(span, "the provider cannot clear a port that a host has left"))
            .collect(),
        found,
    );
    fold(fronts, found);
    fold(outlets, found);

    let mut first_users = rustc_hash::FxHashMap::default();
    for dc in model.dcs.iter().filter(|dc| model.settings.dc(dc).netbox) {
        for (key, given) in model.declarations(dc).flat_map(|declaration| declaration.plain.given()) {
            if let (Holds::Reference(spec), Plain::LookedUp(..)) = (key.holds, &given.value)
                && spec.row.is_shared
                && *first_users.entry((spec, &given.value)).or_insert(dc) != dc
            {
                found.push(warning(given.span, &format!("another dc creates this {} too", spec.noun())));
            }
        }
    }
}
