use crate::base::diagnostic::prelude::*;

rule! {
    /// A house rule that is a warning failed on some object, or was stopped, so not everything was judged.
    ///
    /// For a rule that is an error, this is `invalid-rule` or `runaway-rule`. A warning reads reality too, so the cause
    /// may be something that a machine wrote, and that never fails a render.
    Warning in House "unfinished-rule"
}

pub fn instead_of(error: Diagnostic) -> Diagnostic {
    Diagnostic { rule: &RULE, ..error }
}
