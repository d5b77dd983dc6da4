use crate::base::diagnostic::prelude::*;

rule! {
    /// A mapping has a key that infragen does not know.
    ///
    /// A misspelt key would otherwise be a setting that has no effect. A key at the wrong indentation shows up
    /// the same way.
    ///
    /// Bad:
    ///
    /// ```yaml
    /// # devices/web1.yaml
    /// role: server
    /// model_hint: r640
    /// network: {mgmt: 20}
    /// ```
    ///
    /// Good:
    ///
    /// ```yaml
    /// # devices/web1.yaml
    /// role: server
    /// model_hint: r640
    /// networks: {mgmt: 20}
    /// ```
    Error in Shape "unknown-key"
}

pub fn found(at: Span, key: &str, meant: Option<&str>, known: &[&str]) -> Diagnostic {
    let help = meant
        .map_or_else(|| format!("the keys here are {}", known.join(", ")), |meant| format!("did you mean `{meant}`?"));
    RULE.at(at, format!("unknown key {}", quoted(key))).help(help)
}
