use crate::base::diagnostic::prelude::*;

rule! {
    /// Reality holds a value that NetBox would refuse.
    ///
    /// It is left out, never cut to look whole. The usual one is a serial number of over 50 characters. An interface
    /// or disk whose name cannot be recorded is left out altogether.
    Warning in Reality "unrecordable-value"
}

pub fn found(at: Span, why: Invalid) -> Diagnostic {
    RULE.at(at, format!("not recorded: {}", why.message))
}
