use crate::base::diagnostic::prelude::*;

rule! {
    /// `infragen.lock` has a line that is not an entry.
    ///
    /// Dropping the line could delete an object that NetBox still uses. Restore the file from git, or use the newer
    /// infragen that wrote it.
    Error in Output "invalid-lock"
}

pub fn found(line: Span, why: Invalid) -> Diagnostic {
    RULE.at(line, why.message).help("restore the file from git")
}
