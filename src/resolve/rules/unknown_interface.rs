use crate::{base::diagnostic::prelude::*, model::*, netbox::PortKind};

rule! {
    /// A `lag`, a `parent` or the far end of a cable names a port that its host does not have.
    ///
    /// Declare it in that host's file, under the key for its kind. A cable may also end on any port that the far host's
    /// model file lists, and so may a `rear_port` or a `power_port` name one.
    Error in References "unknown-interface"
}

/// `near` is the kind of port that the cable starts at, and `ports` are those that the far host has.
///
/// To declare the port as the wrong kind would make a false one, so the help goes by the ports that it is named like.
pub fn far_end(cable: Span, host: &Host, port: &str, near: PortKind, ports: &[(PortKind, &str)]) -> Diagnostic {
    let (path, stem) = (&host.origin.path, letters(port));
    let has = |kind| ports.iter().any(|(own, _)| *own == kind);
    let has_alike = |kind: &PortKind| ports.iter().any(|(own, name)| own == kind && letters(name) == stem);
    let alike = near.joins().iter().copied().chain(PortKind::ALL).find(has_alike);
    let declare = |kind: PortKind| format!("declare it under `{}` in {path}", kind.key());
    let help = match alike.or(stem.contains("outlet").then_some(PortKind::Outlet)) {
        Some(kind) if near.joins().contains(&kind) => declare(kind),
        Some(kind) => {
            format!("a cable to its {}s goes under `{}`", kind.noun(), kind.joins()[0].key())
        }
        None if near != PortKind::Interface => declare(near.joins()[0]),
        None if has(PortKind::Front) || has(PortKind::Rear) => declare(PortKind::Front),
        None if has(PortKind::Outlet) => "a cord to an outlet goes under `power`, not on an interface".into(),
        None => format!("declare it in {path}: under `front_ports` if that is a patch panel, else under `interfaces`"),
    };
    RULE.at(cable, format!("{} has no port {}", host.origin.name, quoted(port))).help(help)
}

fn letters(name: &str) -> String {
    name.chars().filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase).collect()
}

/// Whether one port's name may be a misspelling of another's. With another number, it is another port.
pub fn may_mean(typed: &str, known: &str) -> bool {
    fn numbers(name: &str) -> impl Iterator<Item = &str> {
        name.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty()).map(|it| it.trim_start_matches('0'))
    }
    typed != known && (numbers(typed).next().is_none() || numbers(typed).eq(numbers(known)))
}

pub fn behind(name: &Spanned<InterfaceName>, kind: PortKind) -> Diagnostic {
    RULE.at(name.span, format!("there is no {} {}", kind.noun(), quoted(name)))
        .help(format!("declare it under `{}`", kind.key()))
}
