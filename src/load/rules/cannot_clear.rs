use crate::base::diagnostic::prelude::*;

rule! {
    /// A key is given `""`, and the NetBox provider cannot clear its field.
    ///
    /// The provider leaves an empty value out of its request, so the plan would never empty. Remove the key, which
    /// leaves the field to people, and clear it in NetBox.
    Error in Values "cannot-clear"
}

pub fn found(value: Span, key: &str) -> Diagnostic {
    RULE.at(value, format!("the provider cannot clear {}", quoted(key)))
        .help("remove the key, and clear the field in NetBox")
}
