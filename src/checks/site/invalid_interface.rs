use crate::{
    base::diagnostic::prelude::*,
    load::{FixedKeys, documents::InterfaceSpec},
    model::*,
    netbox::PortKind,
};

rule! {
    /// An interface has a key that its type does not allow.
    ///
    /// | Key | NetBox's rule |
    /// |---|---|
    /// | `cable` | both ends are physical ports: no bond, bridge, virtual or wireless interface |
    /// | `lag` | the bond has the type `lag`, and the member is not `virtual` |
    /// | `parent` | the sub-interface has the type `virtual` |
    ///
    /// No interface may be its own bond or parent, directly or by way of others. The provider gives a VM's interfaces none of
    /// these keys, nor `type` or `bmc`.
    Error in Site "invalid-interface"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for host in &model.hosts {
        for (interface, spec) in host.interfaces.iter().filter_map(|it| Some((it, it.spec.as_deref()?))) {
            if host.is_vm() { of_vm(spec, found) } else { of_device(host, interface, spec, found) }
        }
        for interface in &host.interfaces {
            if let (Some((other, name)), Some(lag)) =
                (&interface.far_bond, interface.spec.as_ref().and_then(|it| it.lag.set()))
                && let Some(bond) = model[*other].interface(name).filter(|bond| bond.kind != InterfaceKind::Bond)
            {
                found.push(RULE.at(lag.span, format!("{} is no bond", described(bond))).help("give it `type: lag`"));
            }
        }
        for cable in &host.cables {
            let far = match &cable.far {
                Plug::Port(id, PortKind::Interface, port) => model[*id].interface(port),
                _ => None,
            };
            let ends = [host.interface(&cable.port).filter(|_| cable.kind == PortKind::Interface), far];
            if let Some(end) = ends.into_iter().flatten().find(|end| end.kind != InterfaceKind::Wired) {
                let mistake = RULE.at(cable.span, format!("{} takes no cable", described(end)));
                found.push(mistake.help("cable a physical port; if this is one, give it a `type`"));
            }
        }
    }
}

fn described(interface: &Interface) -> String {
    format!("{}, of the type {},", quoted(&interface.name), quoted(interface.netbox_type()))
}

fn of_vm(spec: &InterfaceSpec, found: &mut Vec<Diagnostic>) {
    for key in ["type", "lag", "parent", "bmc", "cable"] {
        found.extend(spec.span_of(key).map(|span| RULE.at(span, format!("a VM's interface takes no `{key}`"))));
    }
}

fn of_device(host: &Host, interface: &Interface, spec: &InterfaceSpec, found: &mut Vec<Diagnostic>) {
    let is_virtual = interface.kind == InterfaceKind::Virtual;
    if let Some(parent) = spec.parent.set()
        && !is_virtual
    {
        let mistake = RULE.at(parent.span, format!("{} can have no parent", described(interface)));
        found.push(mistake.help("a sub-interface has the type `virtual`"));
    }
    if let Some(lag) = spec.lag.set() {
        let bond = host.interface(&lag).filter(|bond| bond.kind != InterfaceKind::Bond && host.names_interface(&lag));
        found.extend(bond.map(|bond| RULE.at(lag.span, format!("{} is no bond", described(bond)))));
        found.extend(is_virtual.then(|| RULE.at(lag.span, format!("{} cannot join a bond", described(interface)))));
    }
    fn above(spec: &InterfaceSpec) -> Option<Spanned<&InterfaceName>> {
        spec.parent.set().or(spec.lag.set())
    }
    // A circle is reported at the first of its names. The walk is short, since real interfaces stack three deep.
    let upwards = std::iter::successors(above(spec), |name| above(host.spec(name)?)).take(64);
    let mut later = upwards.take_while(|name| *name.value >= interface.name);
    if let Some(first) = above(spec)
        && later.any(|name| *name.value == interface.name)
    {
        found.push(RULE.at(first.span, format!("{} is its own bond or parent", quoted(&interface.name))));
    }
}
