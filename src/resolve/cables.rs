//! Cables. Either end may declare one, or both alike.

use rustc_hash::FxHashMap;

use super::{interfaces::of_model, names::References, *};

type Plug = (HostId, InterfaceName);

pub fn resolve(config: &Config, model: &mut Model, found: &mut Vec<Diagnostic>) {
    let mut devices = References::new(config, &config.devices);
    let mut written = Vec::new();
    for (index, host) in model.hosts.iter().enumerate().filter(|(_, host)| !host.is_vm()) {
        for (port, cable) in host.declared.iter().filter_map(|(port, spec)| Some((port, spec.cable.set()?))) {
            let (near, far) = ((HostId(index), port.value.clone()), &cable.far);
            match position(&model.hosts, &host.origin.dc, &far.host).map(HostId).filter(|&id| !model[id].is_vm()) {
                Some(id) => {
                    written.push((near, (id, far.port.clone()), cable.span, CustomValues::from(&cable.custom_fields)))
                }
                None => devices.unresolved(&host.origin.dc, &cable.span.holding(far.host.clone())),
            }
        }
    }
    devices.report(&unknown_host::RULE, "device", |file| file.renamed_from.values(), found);
    let mut guesses = Guesses::default();
    written.retain(|(near, far, span, _)| {
        found.extend((near == far).then(|| cable_conflict::to_itself(*span)));
        near != far && has_port(model, far, *span, &mut guesses, found)
    });

    // Each port's cables: where each leads, and where it is written.
    let mut plugged = FxHashMap::<&Plug, Vec<(&Plug, Span)>>::default();
    for (near, far, span, custom_fields) in &written {
        if plugged.get(near).is_some_and(|cables| cables.first().is_some_and(|(other, _)| *other == far)) {
            // Its far end has declared it already.
            if !custom_fields.0.is_empty()
                && let Some(cable) = model[far.0].cables.iter_mut().find(|cable| cable.port == far.1)
            {
                if !cable.custom_fields.0.is_empty() && !cable.custom_fields.iter().eq(custom_fields.iter()) {
                    found.push(conflicting_keys::cable(*span, cable.span));
                }
                cable.custom_fields.clone_from(custom_fields);
            }
            continue;
        }
        let (port, far_port, custom_fields) = (near.1.clone(), far.1.clone(), custom_fields.clone());
        let cable = Cable { port, far_host: far.0, far_port, custom_fields, span: *span };
        model[near.0].cables.push(cable);
        for (this, other) in [(near, far), (far, near)] {
            plugged.entry(this).or_default().push((other, *span));
            let peer = spelt(model, other);
            if let Ok(at) = model[this.0].interface_at(&this.1) {
                model[this.0].interfaces[at].peer = Some(peer);
            }
        }
    }
    for (port, cables) in plugged.into_iter().filter(|(_, cables)| cables.len() > 1) {
        found.push(cable_conflict::found(&spelt(model, port), cables.iter().map(|(_, span)| *span).collect()));
    }
}

fn spelt(model: &Model, (host, port): &Plug) -> CableEnd {
    CableEnd { host: model[*host].origin.name.clone(), port: port.clone() }
}

/// Whether the far host has the port. One that only its model has becomes an interface now.
fn has_port(model: &mut Model, far: &Plug, cable: Span, guesses: &mut Guesses, found: &mut Vec<Diagnostic>) -> bool {
    let (id, port) = far;
    let host = &model[*id];
    match (host.interface_at(port), of_model(model, host, port)) {
        (Ok(_), Some(_)) => return true,
        (Ok(at), None) if host.names_interface(port) || host.interfaces[at].kind == InterfaceKind::Wired => {
            return true;
        }
        (Err(at), Some(interface)) => {
            model[*id].interfaces.insert(at, interface);
            return true;
        }
        _ if !host.all_declared || !host.intact || model.settings.models.has_broken => return false,
        _ => {}
    }
    let missing = match host.report {
        Some(_) => unreported_port::found(cable, host, port),
        None => unknown_interface::far_end(cable, host, port),
    };
    let of_model = model.model_file(host).into_iter().flat_map(|file| file.ports.keys().map(String::as_str));
    let others = host.interfaces.iter().map(|interface| &*interface.name).chain(of_model);
    found.push(guesses.suggest(missing, port, others.filter(|name| *name != &**port)));
    false
}
