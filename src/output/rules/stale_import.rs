use crate::base::diagnostic::prelude::*;

rule! {
    /// An `imports.tf` is not valid HCL, so a render cannot keep it in step with the output beside it.
    ///
    /// The usual cause is a merge conflict. Keep the blocks of both sides.
    Error in Output "stale-import"
}

pub fn unreadable(at: Span, why: &str) -> Diagnostic {
    RULE.at(at, format!("this is not valid HCL: {why}")).help("mend the file, or delete it if it has been applied")
}
