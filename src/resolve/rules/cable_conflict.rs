use crate::base::diagnostic::prelude::*;

rule! {
    /// A port, an outlet, a feed or a circuit has more than one cable, or a port is cabled to itself.
    ///
    /// Write a cable at one end, or alike at both. A `cable` in a preset goes to every host that extends it.
    ///
    /// Bad:
    ///
    /// ```yaml
    /// # devices/web1.yaml
    /// role: server
    /// model_hint: r640
    /// interfaces:
    ///   eno1: {cable: sw1/eth1}
    ///   eno2: {cable: sw1/eth1}
    ///
    /// # devices/sw1.yaml
    /// {role: switch, model_hint: s4048, interfaces: {eth1: {}, eth2: {}}}
    /// ```
    ///
    /// Good:
    ///
    /// ```yaml
    /// # devices/web1.yaml
    /// role: server
    /// model_hint: r640
    /// interfaces:
    ///   eno1: {cable: sw1/eth1}
    ///   eno2: {cable: sw1/eth2}
    ///
    /// # devices/sw1.yaml
    /// {role: switch, model_hint: s4048, interfaces: {eth1: {}, eth2: {}}}
    /// ```
    Error in References "cable-conflict"
}

/// Each cable is given by where it is written, and by its host's file.
pub fn found(port: &CableEnd, mut cables: Vec<(Span, Span)>) -> Diagnostic {
    let message = format!("{} has {} cables", quoted(&port.to_string()), cables.len());
    cables.sort();
    cables.dedup();
    RULE.repeated_among_hosts(&cables, message)
}

pub fn to_itself(cable: Span) -> Diagnostic {
    RULE.at(cable, "the port is cabled to itself")
}
