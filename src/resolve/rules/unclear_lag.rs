use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// `mirror_ports` cannot name the LAG for a host's bond.
    ///
    /// `{port}` stands for the digits in the name of the bond's lowest port, so `Ethernet1/1` and `Ethernet11` would share a LAG,
    /// and a port without digits has no number. The name may also be that of a LAG which the switch's own file gives other
    /// ports. Give the port a `lag` in the switch's file.
    Error in Site "unclear-lag"
}

const HELP: &str = "give the port a `lag` in the switch's file";

pub fn taken(cable: Span, switch: &Host, port: &str, lag: &str) -> Diagnostic {
    let message = format!("{}/{port} would join {}, which is for another link", switch.origin.name, quoted(lag));
    RULE.at(cable, message).help(HELP)
}

pub fn nameless(cable: Span, switch: &Host, port: &str) -> Diagnostic {
    RULE.at(cable, format!("the name of {}/{port} makes no name for its LAG", switch.origin.name)).help(HELP)
}
