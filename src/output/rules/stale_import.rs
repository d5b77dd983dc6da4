use crate::base::diagnostic::prelude::*;

rule! {
    /// An `imports.tf` no longer fits the output beside it.
    ///
    /// `adopt` and `pin` write the file for one apply. Terraform refuses to plan while it imports a resource that is
    /// gone, or forgets one that is back. If it has been applied, delete it. If not, apply it before this change:
    /// without it, Terraform would create what it was to import, and release a pinned address.
    Error in Output "stale-import"
}

const HELP: &str = "if the file has been applied, delete it; if not, apply it before this change";

pub fn gone(target: Span, address: &str) -> Diagnostic {
    RULE.at(target, format!("`{address}` is to be imported, but the estate no longer has it")).help(HELP)
}

pub fn back(target: Span, address: &str) -> Diagnostic {
    RULE.at(target, format!("`{address}` is to be forgotten, but the estate has it again")).help(HELP)
}

pub fn unreadable(at: Span, why: &str) -> Diagnostic {
    RULE.at(at, format!("this is not valid HCL: {why}")).help("mend the file, or delete it if it has been applied")
}
