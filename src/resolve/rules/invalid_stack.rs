use crate::base::diagnostic::prelude::*;

rule! {
    /// A stack has one position twice, or a `master` that is not among its `members`.
    Error in Site "invalid-stack"
}

pub fn position(number: u64, places: impl IntoIterator<Item = Span>) -> Diagnostic {
    RULE.repeated(places, format!("the stack has several members at position {number}"))
}

pub fn master(name: &Spanned<Name>) -> Diagnostic {
    RULE.at(name.span, format!("the master {} is not among the stack's `members`", quoted(name)))
}
