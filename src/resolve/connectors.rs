//! A host's ports that are no interfaces: those that it declares, and those that a cable or another port names.

use super::*;
use crate::{load::FixedKeys, netbox::PortKind};

/// Sorted by kind, then name.
pub fn declared(model: &Model, file: &HostFile, found: &mut Vec<Diagnostic>) -> Vec<Connector> {
    let mut all = Vec::new();
    for (kind, ports) in file.connectors() {
        let Some(ports) = ports.get() else { continue };
        let device_model = file.model_hint.get().and_then(|hint| model.settings.models.get(hint));
        for (name, spec) in &ports.0.entries {
            let spec = spec.value().map(|it| it.0).unwrap_or_default();
            check_keys(kind, &spec, found);
            let mut connector = new(device_model, kind, name, name.span);
            connector.behind = spec.behind().map(|it| it.value.clone()).or(connector.behind);
            all.push(Connector { spec: Some(spec), ..connector });
        }
    }
    all
}

/// One of which its host's file says nothing.
pub fn new(model: Option<&DeviceModel>, kind: PortKind, name: &InterfaceName, span: Span) -> Connector {
    let modelled = model.and_then(|model| model.connectors.get(&(kind, name.clone()))).cloned();
    let mut behind = modelled.as_ref().and_then(|spec| spec.behind()).map(|it| it.value.clone());
    if kind == PortKind::Front {
        behind = behind.or(Some(name.clone()));
    }
    Connector { kind, name: name.clone(), span, spec: None, modelled, behind, peer: None }
}

fn check_keys(kind: PortKind, spec: &ConnectorSpec, found: &mut Vec<Diagnostic>) {
    let particular = [
        ("rear_port", PortKind::Front),
        ("rear_port_position", PortKind::Front),
        ("positions", PortKind::Rear),
        ("allocated_draw", PortKind::Power),
        ("maximum_draw", PortKind::Power),
        ("power_port", PortKind::Outlet),
        ("feed_leg", PortKind::Outlet),
    ];
    for (key, owner) in particular {
        if let Some(span) = spec.span_of(key).filter(|_| owner != kind) {
            found.push(unknown_key::RULE.at(span, format!("`{key}` is for the ports under `{}`", owner.key())));
        }
    }
}

/// Gives each front port its rear port, and each outlet its power port.
pub fn add_those_behind(model: &mut Model, found: &mut Vec<Diagnostic>) {
    let Model { hosts, settings, .. } = model;
    let mut guesses = Guesses::default();
    for host in hosts.iter_mut().filter(|host| !host.connectors.is_empty()) {
        let device_model = host.model.as_ref().and_then(|name| settings.models.get(name));
        let mut missing = Vec::new();
        for port in &host.connectors {
            let (Some((_, kind)), Some(name)) = (port.kind.behind(), &port.behind) else { continue };
            if host.connector(kind, name).is_some() {
                continue;
            }
            let behind = new(device_model, kind, name, port.span);
            if let Some(written) = port.spec.as_ref().and_then(|spec| spec.behind())
                && behind.modelled.is_none()
                && host.all_declared
                && !settings.models.has_broken
            {
                let own = host.connectors.iter().filter(|own| own.kind == kind).map(|own| &*own.name);
                let modelled =
                    device_model.into_iter().flat_map(|file| file.connectors.keys()).filter(|(of, _)| *of == kind);
                let others = own
                    .chain(modelled.map(|(_, name)| &**name))
                    .filter(|other| unknown_interface::may_mean(name, other));
                found.push(guesses.suggest(
                    unknown_interface::behind(written, kind).of_host(host.origin.span),
                    name,
                    others,
                ));
            }
            missing.push(behind);
        }
        host.connectors.extend(missing);
        host.connectors.sort_by(|a, b| (a.kind, &a.name).cmp(&(b.kind, &b.name)));
        host.connectors.dedup_by(|a, b| (a.kind, &a.name) == (b.kind, &b.name));
    }
}
