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
    RULE.at(cable, message).help(format!("a cable to that belongs under `{}`", fitting.key()))
}
