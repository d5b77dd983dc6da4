use crate::{base::diagnostic::prelude::*, netbox::PortKind};

rule! {
    /// A cable joins two kinds of port that NetBox will not join.
    ///
    /// | From | To |
    /// |---|---|
    /// | an interface | an interface, a front or rear port, or a circuit |
    /// | a front or rear port | the same, or either kind of console port |
    /// | a power port | an outlet or a feed |
    /// | a console port | a console server port, or a front or rear port |
    Error in Site "incompatible-ports"
}

/// `far_noun` is what the far end is, and `fitting` the kind of port that could be cabled to it.
pub fn found(cable: Span, near: PortKind, far: &CableEnd, far_noun: &str, fitting: PortKind) -> Diagnostic {
    let message = format!("this {} cannot be cabled to the {far_noun} {}", near.noun(), quoted(&far.to_string()));
    let takes = match near {
        PortKind::Interface => "an interface, a front or rear port, or a circuit",
        PortKind::Front | PortKind::Rear => "any port but a power port or an outlet, or a circuit",
        PortKind::Power => "an outlet or a feed",
        PortKind::Outlet => "a power port",
        PortKind::Console => "one of `console_server_ports`, or a front or rear port",
        PortKind::ConsoleServer => "a console port, or a front or rear port",
    };
    // Between two of one kind, it is the far end that is wrong.
    let instead =
        if far_noun == near.noun() { String::new() } else { format!("; or move it under `{}`", fitting.key()) };
    RULE.at(cable, message).help(format!("cable it to {takes}{instead}"))
}
