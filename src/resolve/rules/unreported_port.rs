use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A cable ends on a port that the far host neither declares nor reports as a NIC, so the cable is left out.
    ///
    /// If the port was reported before, the apply deletes the cable with it. Declare the port under `interfaces`, and no
    /// change of reality can do that.
    Warning in Reality "unreported-port"
}

pub fn found(cable: Span, host: &Host, port: &str) -> Diagnostic {
    RULE.at(cable, format!("{} reports no NIC {}, so this cable is left out", host.origin.name, quoted(port)))
        .help(format!("declare it under `interfaces` in {}", host.origin.path))
}
