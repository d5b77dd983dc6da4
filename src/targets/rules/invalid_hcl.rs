use crate::base::diagnostic::prelude::*;

rule! {
    /// What a target's template writes is not HCL that Terraform can read.
    ///
    /// The error is at the line of the template that wrote the text; for a macro's text, at the call. A template
    /// that holds something else, to be included by another, needs a name that starts with `_`.
    Error in Targets "invalid-hcl"
}

pub fn found(at: Span, why: Invalid) -> Diagnostic {
    RULE.invalid(at, Invalid { message: format!("the output is not valid: {}", why.message), ..why })
}
