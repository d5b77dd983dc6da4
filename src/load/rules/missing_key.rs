use crate::base::diagnostic::prelude::*;

rule! {
    /// A key that is required, or that another key needs, is not there.
    ///
    /// A subnet needs `prefix`, a network `subnet`, and a device `role` and `model_hint`, of its own or from a preset.
    /// `dhcp` needs a pool, a class `test` or `arch_hex`, and a device's `position` or `face` a `rack`. What a preset leaves to
    /// its hosts is reported at the host that lacks it.
    ///
    /// Bad:
    ///
    /// ```yaml
    /// # devices/web1.yaml
    /// role: server
    /// ```
    ///
    /// Good:
    ///
    /// ```yaml
    /// # devices/web1.yaml
    /// role: server
    /// model_hint: r640
    /// ```
    Error in Shape "missing-key"
}

pub fn found(mapping: Span, key: &str) -> Diagnostic {
    RULE.at(mapping, format!("`{key}` is missing"))
}

pub fn needed_by(given: Span, key: &str, given_key: &str) -> Diagnostic {
    RULE.at(given, format!("`{given_key}` needs `{key}` beside it"))
}

pub fn pool(dhcp: Span) -> Diagnostic {
    RULE.at(dhcp, "`dhcp` has no `start` and `stop`").help("add them, or write `pools: []` for a scope with no pool")
}

pub fn class_match(file: Span) -> Diagnostic {
    RULE.at(file, "the class has neither `test` nor `arch_hex`, so it matches no client")
}

pub fn managed_vrf(address: Span, prefixes: impl IntoIterator<Item = Span>) -> Diagnostic {
    RULE.at(address, "the address lies in subnets of several VRFs, so the entry needs `vrf`")
        .also_each(prefixes, "it lies in this one")
}
