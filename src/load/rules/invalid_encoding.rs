use crate::base::diagnostic::prelude::*;

rule! {
    /// A file is not UTF-8.
    ///
    /// Windows PowerShell's `>` writes UTF-16, and older editors write Latin-1. Save the file as UTF-8, with or
    /// without a byte order mark.
    Error in Shape "invalid-encoding"
}

pub fn found(first_bad_byte: Span) -> Diagnostic {
    RULE.at(first_bad_byte, "the file is not UTF-8").help("save it as UTF-8")
}
