use crate::base::diagnostic::prelude::*;

rule! {
    /// A mapping has the same key twice.
    ///
    /// Most YAML readers keep the last and drop the other in silence. Remove the one that is wrong.
    Error in Shape "duplicate-key"
}

pub fn found(key: &str, again: Span, first: Span) -> Diagnostic {
    RULE.at(again, format!("{} is given twice", quoted(key))).also(first, "first given here")
}
