//! A host's interfaces: those that it reports, names under `networks` or declares, each once and with its type.

use rustc_hash::FxHashSet;

use super::*;

/// Sorted by name.
pub fn gather(model: &Model, host: &Host) -> Vec<Interface> {
    let reported = host.report.iter().flat_map(|report| &report.interfaces);
    let mut all: Vec<_> = reported
        .map(|nic| Interface::new(nic.name.clone(), reported_kind(nic), nic.mac.map(|mac| mac.value)))
        .collect();
    for port in host.ports() {
        require(&mut all, Interface::new(port.name.clone(), InterfaceKind::Wired, port.mac.map(|mac| mac.value)));
    }
    for (name, spec) in &host.declared {
        // Its kind is never reality's, which could change under a cable and fail the render.
        let declared = require(&mut all, Interface::new(name.value.clone(), InterfaceKind::Wired, spec.mac.value()));
        (declared.kind, declared.spec) = (declared_kind(name), Some(spec.clone()));
    }
    let file = model.model_file(host);
    if file.is_some() || !host.declared.is_empty() {
        let bonds: FxHashSet<_> = host.declared.iter().filter_map(|(_, spec)| Some(spec.lag.set()?.value)).collect();
        for interface in &mut all {
            give_type(host, interface, file, &bonds);
        }
    }
    all
}

/// Adds an interface that intent names to a sorted list. If reality has it too, intent's MAC wins.
pub fn require(all: &mut Vec<Interface>, wanted: Interface) -> &mut Interface {
    let at = all.binary_search_by(|interface| interface.name.cmp(&wanted.name));
    match at {
        Ok(at) => all[at].mac = wanted.mac.or(all[at].mac),
        Err(at) => all.insert(at, wanted),
    }
    &mut all[at.unwrap_or_else(|at| at)]
}

/// A port of the host's model that nothing else gives it.
pub fn of_model(model: &Model, host: &Host, name: &InterfaceName) -> Option<Interface> {
    let given = model.model_file(host)?.ports.get(&**name)?;
    let interface = Interface::new(name.clone(), InterfaceKind::of_type(given), None);
    Some(Interface { given_type: Some(given.span.holding(lower(given))), owns_type: true, ..interface })
}

fn give_type(host: &Host, interface: &mut Interface, file: Option<&DeviceModel>, bonds: &FxHashSet<&InterfaceName>) {
    let spec = interface.spec.as_deref();
    let written = spec.and_then(|spec| spec.r#type.set());
    // NetBox allows these only one type each, so one that was created as something else must change.
    let has_parent = spec.is_some_and(|spec| spec.parent.get().is_some());
    let as_bond = bonds.contains(&interface.name).then_some(InterfaceKind::Bond);
    let needed = if has_parent { Some(InterfaceKind::Virtual) } else { as_bond };
    let modelled = file.and_then(|file| file.ports.get(&*interface.name)).map(|it| it.span.holding(&it.value));
    interface.given_type = written.or(modelled).map(|given| given.span.holding(lower(given.value)));
    let kind = interface.given_type.as_ref().map(|given| InterfaceKind::of_type(given)).or(needed);
    interface.kind = kind.unwrap_or(interface.kind);
    interface.owns_type = kind.is_some() && host.names_interface(&interface.name);
}

fn lower(name: &Line<50>) -> Line<50> {
    if name.contains(char::is_uppercase) { Line::composed(&name.to_ascii_lowercase()) } else { name.clone() }
}

const BONDS: [&str; 3] = ["bond", "team", "lagg"];
const BRIDGES: [&str; 5] = ["br", "vmbr", "virbr", "lxdbr", "docker"];

/// Facter gives no link type, so the name has to tell.
fn reported_kind(interface: &ReportedInterface) -> InterfaceKind {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| interface.name.starts_with(prefix));
    match interface.physical {
        true if starts(&["wl", "Wi-Fi"]) => InterfaceKind::Wireless,
        true => InterfaceKind::Wired,
        false if interface.name.contains(['.', ':']) => InterfaceKind::Virtual,
        false if starts(&BONDS) => InterfaceKind::Bond,
        false if starts(&BRIDGES) => InterfaceKind::Bridge,
        false => InterfaceKind::Virtual,
    }
}

/// By the names that Linux, the BSDs and switches use. Any other is a port.
fn declared_kind(name: &str) -> InterfaceKind {
    let word = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ');
    let is_one_of = |words: &[&str]| words.iter().any(|it| it.eq_ignore_ascii_case(word));
    let virtual_ones = ["lo", "loopback", "vlan", "irb", "tun", "tunnel", "wg", "vxlan", "dummy", "carp", "kube-lb"];
    if word.ends_with('.') || is_one_of(&virtual_ones) {
        InterfaceKind::Virtual
    } else if is_one_of(&BONDS) || is_one_of(&["port-channel", "po", "ae", "bundle-ether"]) {
        InterfaceKind::Bond
    } else if is_one_of(&BRIDGES) || is_one_of(&["bridge"]) {
        InterfaceKind::Bridge
    } else if name.starts_with("wl") {
        InterfaceKind::Wireless
    } else {
        InterfaceKind::Wired
    }
}
