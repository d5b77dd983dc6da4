use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A `lag`, a `parent` or the far end of a cable names an interface that its host does not have.
    ///
    /// Declare it under that host's `interfaces`. A cable may also end on a port that the far host's model file lists.
    Error in References "unknown-interface"
}

pub fn far_end(cable: Span, host: &Host, port: &str) -> Diagnostic {
    RULE.at(cable, format!("{} has no port {}", host.origin.name, quoted(port)))
        .help(format!("declare it under `interfaces` in {}", host.origin.path))
}
