use crate::base::diagnostic::prelude::*;

rule! {
    /// A key has a list, a mapping, a single value or nothing where another of these is due.
    ///
    /// A bare `mgmt:` under `networks` is this error, because a half-typed line must not allocate an address.
    /// Write `mgmt: ""` to ask for the next available one.
    Error in Shape "wrong-type"
}

/// `key` is empty for a file's top level.
pub fn found(at: Span, key: &str, wanted: &str, written: &str) -> Diagnostic {
    let subject = if key.is_empty() { "this place in the file".into() } else { quoted(key) };
    RULE.at(at, format!("{subject} takes {wanted}, but has {written}"))
}
