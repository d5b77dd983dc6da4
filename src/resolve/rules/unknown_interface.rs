use crate::{base::diagnostic::prelude::*, model::*, netbox::PortKind};

rule! {
    /// A `lag`, a `parent` or the far end of a cable names a port that its host does not have.
    ///
    /// Declare it in that host's file, under the key for its kind. A cable may also end on any port that the far host's
    /// model file lists, and so may a `rear_port` or a `power_port` name one.
    Error in References "unknown-interface"
}

/// `near` is the kind of port that the cable starts at.
pub fn far_end(cable: Span, host: &Host, port: &str, near: PortKind) -> Diagnostic {
    let has_interfaces = !host.interfaces.is_empty();
    let keys = match near {
        PortKind::Interface if has_interfaces => "`interfaces`".into(),
        PortKind::Interface => "`interfaces`, or for a patch panel under `front_ports`,".into(),
        _ => format!("`{}`", near.joins()[0].key()),
    };
    let missing = RULE.at(cable, format!("{} has no port {}", host.origin.name, quoted(port)));
    missing.help(format!("declare it under {keys} in {}", host.origin.path))
}

pub fn behind(name: &Spanned<InterfaceName>, kind: PortKind) -> Diagnostic {
    RULE.at(name.span, format!("there is no {} {}", kind.noun(), quoted(name)))
        .help(format!("declare it under `{}`", kind.key()))
}
