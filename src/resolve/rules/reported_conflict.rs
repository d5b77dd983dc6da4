use ipnet::IpNet;

use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A host reports an address or a MAC that intent gives to something else.
    ///
    /// Intent wins, and the address is not recorded for the host that reports it. Two machines may be answering on
    /// it. For an address that several hosts share on purpose, take it out of intent: reality records it as anycast.
    Warning in Reality "reported-conflict"
}

pub fn address(host: &Host, reported: &Spanned<IpNet>, holder: &str, held_at: Span) -> Diagnostic {
    let message =
        format!("{} reports {}, which belongs to {holder}, so it is not recorded", host.origin.name, reported.addr());
    RULE.at(reported.span, message).also(held_at, "its holder")
}
