use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A key is for the other of IPv4 and IPv6.
    ///
    /// A dual-stack network has its IPv4 subnet as `subnet`, and its IPv6 one as `subnet6`. A host's `address6` needs such a
    /// network, and its `address` is then the IPv4 one.
    Error in Plan "wrong-family"
}

pub fn check(model: &Model, subnet: Spanned<SubnetId>, subnet6: Spanned<SubnetId>) -> Option<Diagnostic> {
    let (first, second) = (model[*subnet].prefix, model[*subnet6].prefix);
    let (named, prefix, message) = match (first.is_ipv4(), second.is_ipv4()) {
        (true, false) => return None,
        (_, true) => (subnet6, second, "`subnet6` must be IPv6"),
        (false, false) => (subnet, first, "beside `subnet6`, `subnet` must be IPv4"),
    };
    Some(RULE.at(named.span, format!("{message}, and this is {}", *prefix)).also(prefix.span, "its prefix"))
}

pub fn without_subnet6(address6: Span, network: &Origin) -> Diagnostic {
    RULE.at(address6, format!("the network `{}` of {} has no `subnet6`", network.name, network.dc))
        .help(format!("remove `address6`, or give {} a `subnet6`", network.path))
}

pub fn twice_ipv6(address: Span, address6: Span) -> Diagnostic {
    RULE.at(address, "beside `address6`, `address` must be IPv4").also(address6, "the IPv6 one")
}
