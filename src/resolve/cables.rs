//! Cables. Either end may declare one, or both alike.

use rustc_hash::FxHashMap;

use super::{connectors, interfaces::of_model, names::References, *};
use crate::{
    kinds::{SOCKETS, Spec},
    netbox::PortKind,
};

pub fn resolve(config: &Config, model: &mut Model, found: &mut Vec<Diagnostic>) {
    let mut ends = FarEnds {
        config,
        devices: References::new(config, &config.devices),
        sockets: SOCKETS.map(|(spec, _)| References::new(config, config.instances(spec))),
        guesses: Guesses::default(),
    };
    let mut written = Vec::new();
    for (host, kind, port, entry) in declarations(model) {
        let near = Plug::Port(host, kind, port);
        let Some(far) = ends.find(model, &near, &entry.span.holding(&entry.far), found) else { continue };
        if near == far {
            found.push(cable_conflict::to_itself(entry.span));
        } else {
            written.push((near, far, entry));
        }
    }
    ends.report(found);

    // Each port's cables: where each leads, the host that has it, and its place among that host's.
    let mut plugged = FxHashMap::<&Plug, Vec<(&Plug, HostId, usize)>>::default();
    for (near, far, entry) in &written {
        if let Some(&(other, host, at)) = plugged.get(near).and_then(|cables| cables.first())
            && other == far
        {
            add_second_declaration(&mut model[host].cables[at], entry, found);
            continue;
        }
        let &Plug::Port(host, kind, ref port) = near else { continue };
        let mut cable = Cable {
            kind,
            port: port.clone(),
            far: far.clone(),
            details: None,
            is_reversed: is_reversed(entry) == Some(true),
            custom_fields: CustomValues::default(),
            span: entry.span,
        };
        describe(&mut cable, entry);
        let at = model[host].cables.len();
        model[host].cables.push(cable);
        for (this, other) in [(near, far), (far, near)] {
            plugged.entry(this).or_default().push((other, host, at));
            set_peer(model, this, other);
        }
    }
    for (port, cables) in plugged.into_iter().filter(|(_, cables)| cables.len() > 1) {
        let places = cables.iter().map(|&(_, host, at)| (model[host].cables[at].span, model[host].origin.span));
        found.push(cable_conflict::found(&model.spell(port), places.collect()));
    }
}

/// Each `cable` key of the devices, with the port that it is on.
fn declarations(model: &Model) -> Vec<(HostId, PortKind, InterfaceName, Spanned<CableEntry>)> {
    let mut all = Vec::new();
    for (index, host) in model.hosts.iter().enumerate().filter(|(_, host)| !host.is_vm()) {
        for (port, spec) in &host.declared {
            all.extend(
                spec.cable.set().map(|it| (HostId(index), PortKind::Interface, port.value.clone(), it.cloned())),
            );
        }
        for port in &host.connectors {
            let cable = port.spec.as_ref().and_then(|spec| spec.cable.set());
            all.extend(cable.map(|it| (HostId(index), port.kind, port.name.clone(), it.cloned())));
        }
    }
    all
}

fn is_reversed(entry: &CableEntry) -> Option<bool> {
    entry.details.as_ref()?.reversed.value()
}

fn describe(cable: &mut Cable, entry: &CableEntry) {
    if let Some(details) = &entry.details {
        (cable.details, cable.custom_fields) = (Some(details.clone()), (&details.custom_fields).into());
    }
}

/// One end has declared the cable already, and `entry` is what the other says.
fn add_second_declaration(cable: &mut Cable, entry: &Spanned<CableEntry>, found: &mut Vec<Diagnostic>) {
    if let (Some(ours), Some(theirs)) = (&cable.details, &entry.details) {
        let length = |block: &CableBlock| block.length.get().map(|length| length.0);
        let (our_keys, their_keys) = (ours.plain(), theirs.plain());
        let their_fields = CustomValues::from(&theirs.custom_fields);
        let is_alike = our_keys.iter().eq(their_keys.iter())
            && length(ours) == length(theirs)
            && cable.custom_fields.iter().eq(their_fields.iter());
        if !is_alike {
            found.push(conflicting_keys::cable(entry.span, cable.span));
        }
    }
    describe(cable, entry);
    if let Some(is_reversed) = is_reversed(entry) {
        cable.is_reversed = !is_reversed;
    }
}

fn set_peer(model: &mut Model, this: &Plug, other: &Plug) {
    let Plug::Port(host, kind, port) = this else { return };
    let peer = Some(model.spell(other));
    let host = &mut model[*host];
    if *kind == PortKind::Interface {
        if let Ok(at) = host.interface_at(port) {
            host.interfaces[at].peer = peer;
        }
    } else if let Ok(at) = host.connector_at(*kind, port) {
        host.connectors[at].peer = peer;
    }
}

/// Finds what cables lead to.
struct FarEnds<'c> {
    config: &'c Config,
    devices: References<'c, HostFile>,
    /// One for each of [`SOCKETS`].
    sockets: [References<'c, InstanceFile>; 2],
    guesses: Guesses,
}

impl FarEnds<'_> {
    fn find(
        &mut self,
        model: &mut Model,
        plug: &Plug,
        far: &Spanned<&CableEnd>,
        found: &mut Vec<Diagnostic>,
    ) -> Option<Plug> {
        let &Plug::Port(from, near, _) = plug else { return None };
        let dc = &model[from].origin.dc;
        if let Some(host) = model.device_named(dc, &far.host) {
            if near.joins().contains(&PortKind::Rear) && is_declared_at_rear(model, plug, &model[host], &far.port) {
                return Some(Plug::Port(host, PortKind::Rear, far.port.clone()));
            }
            return self.port(model, host, near, far, found);
        }
        // A device may be called `feed` or `circuit`, and then comes first.
        let is_device = position(&self.config.devices, dc, &far.host).is_some();
        let socket = SOCKETS.iter().position(|(spec, _)| *far.host == *spec.noun() && !is_device);
        let (Some(at), Ok(name)) = (socket, far.port.parse::<Name>()) else {
            self.devices.no_device_for_short(dc, &far.span.holding(far.host.clone()), found);
            return None;
        };
        let (spec, fitting) = SOCKETS[at];
        if !fitting.contains(&near) {
            found.push(incompatible_ports::found(far.span, near, far, spec.noun(), fitting[0]));
            return None;
        }
        self.socket(model, dc, (spec, at), far.span.holding(name), found)
    }

    fn socket(
        &mut self,
        model: &Model,
        dc: &DcId,
        (spec, at): (&'static Spec, usize),
        name: Spanned<Name>,
        found: &mut Vec<Diagnostic>,
    ) -> Option<Plug> {
        let Some(instance) = model.referent(spec, dc, &Plain::File(name.value.clone())) else {
            self.sockets[at].unresolved(dc, &name);
            return None;
        };
        if instance.site().is_none() {
            let message = format!("the {} {} ends at no site, so it takes no cable", spec.noun(), quoted(&name));
            found.push(missing_key::RULE.at(name.span, message).help("give it a `site`"));
            return None;
        }
        Some(Plug::Socket(spec, name.value))
    }

    fn port(
        &mut self,
        model: &mut Model,
        id: HostId,
        near: PortKind,
        far: &Spanned<&CableEnd>,
        found: &mut Vec<Diagnostic>,
    ) -> Option<Plug> {
        let name = &far.port;
        if let Some(&kind) = near.joins().iter().find(|&&kind| has_port(model, &model[id], kind, name)) {
            add_port(model, id, kind, far);
            return Some(Plug::Port(id, kind, name.clone()));
        }
        let host = &model[id];
        if !host.all_declared || !host.intact || model.settings.models.has_broken {
            return None;
        }
        // Of a front and a rear port that share a name, the front one is meant.
        if let Some(kind) =
            [PortKind::Front].into_iter().chain(PortKind::ALL).find(|&kind| has_port(model, host, kind, name))
        {
            found.push(incompatible_ports::found(far.span, near, far, kind.noun(), kind.joins()[0]));
            return None;
        }
        let ports = if self.guesses.take() { all_ports(model, host) } else { Vec::new() };
        let fitting = ports.iter().filter(|(kind, _)| near.joins().contains(kind)).map(|(_, other)| *other);
        if host.report.is_some() && near == PortKind::Interface {
            // Reality lists every NIC, so one with another number may be meant.
            found.push(
                unreported_port::found(far.span, host, name).suggest(name, fitting.filter(|other| *other != &**name)),
            );
        } else {
            let missing = unknown_interface::far_end(far.span, host, name, near, &ports);
            found.push(missing.suggest(name, fitting.filter(|other| unknown_interface::may_mean(name, other))));
        }
        None
    }

    fn report(self, found: &mut Vec<Diagnostic>) {
        self.devices.report(&unknown_host::RULE, "device", |file| file.renamed_from.values(), found);
        for ((spec, _), names) in SOCKETS.iter().zip(self.sockets) {
            names.report(&unknown_host::RULE, spec.noun(), |file| file.renamed_from.values(), found);
        }
    }
}

/// Whether the host's file, its model or its reality gives it the port.
fn has_port(model: &Model, host: &Host, kind: PortKind, name: &InterfaceName) -> bool {
    if kind != PortKind::Interface {
        // A declared front port brings its rear port, which is added only once the cables are known.
        let brings_it = |port: &Connector| {
            kind == PortKind::Rear && port.kind == PortKind::Front && port.behind.as_ref() == Some(name)
        };
        return host.connector(kind, name).is_some()
            || host.connectors.iter().any(brings_it)
            || model.model_file(host).is_some_and(|file| file.connectors.contains_key(&(kind, name.clone())));
    }
    host.interface(name).is_some_and(|own| own.kind == InterfaceKind::Wired || host.names_interface(name))
        || model.model_file(host).is_some_and(|file| file.ports.contains_key(&**name))
}

/// Gives the host a port that only its model has.
fn add_port(model: &mut Model, id: HostId, kind: PortKind, far: &Spanned<&CableEnd>) {
    let (host, name) = (&model[id], &far.port);
    if kind == PortKind::Interface {
        if let Err(at) = host.interface_at(name)
            && let Some(interface) = of_model(model, host, name)
        {
            model[id].interfaces.insert(at, interface);
        }
    } else if let Err(at) = host.connector_at(kind, name) {
        let connector = connectors::new(model.model_file(host), kind, name, far.span);
        model[id].connectors.insert(at, connector);
    }
}

fn all_ports<'m>(model: &'m Model, host: &'m Host) -> Vec<(PortKind, &'m str)> {
    let mut ports = Vec::from_iter(host.interfaces.iter().map(|own| (PortKind::Interface, &*own.name)));
    ports.extend(host.connectors.iter().map(|own| (own.kind, &*own.name)));
    if let Some(file) = model.model_file(host) {
        ports.extend(file.ports.keys().map(|name| (PortKind::Interface, name.as_str())));
        ports.extend(file.connectors.keys().map(|(kind, name)| (*kind, &**name)));
    }
    ports
}

/// Whether a panel's rear port of this name declares a cable to `near`, which then does not mean the front port.
fn is_declared_at_rear(model: &Model, near: &Plug, panel: &Host, name: &str) -> bool {
    // A panel's own port has a name that may be of either side.
    if matches!(near, Plug::Port(_, PortKind::Front | PortKind::Rear, _)) {
        return false;
    }
    let spec = panel.connector(PortKind::Rear, name).and_then(|rear| rear.spec.as_ref());
    spec.and_then(|spec| spec.cable.set())
        .is_some_and(|cable| model.in_full(&panel.origin.dc, &cable.far) == model.spell(near))
}
