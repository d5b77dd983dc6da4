use crate::base::diagnostic::prelude::*;

rule! {
    /// A key has a list, a mapping, a single value or nothing where another of these is due.
    ///
    /// A bare `mgmt:` under `networks` is this error, because a half-typed line must not allocate an address.
    /// Write `mgmt: ""` to ask for the next available one.
    ///
    /// Bad:
    ///
    /// ```yaml
    /// # devices/web1.yaml
    /// role: server
    /// model_hint: r640
    /// networks:
    ///   mgmt:
    /// ```
    ///
    /// Good:
    ///
    /// ```yaml
    /// # devices/web1.yaml
    /// role: server
    /// model_hint: r640
    /// networks:
    ///   mgmt: ""
    /// ```
    Error in Shape "wrong-type"
}

/// `key` is empty for a file's top level.
pub fn found(at: Span, key: &str, wanted: &str, written: &str) -> Diagnostic {
    let subject = if key.is_empty() { "this place in the file".into() } else { quoted(key) };
    RULE.at(at, format!("{subject} takes {wanted}, but has {written}"))
}
