use crate::base::diagnostic::prelude::*;

rule! {
    /// A hand-written file beside the output refers to a NetBox resource or a lookup that its unit does not have.
    ///
    /// Terraform cannot load the unit until the reference is mended. It happens when an object is removed, or renamed
    /// by hand; `infragen rename` changes such references too.
    Warning in Output "dangling-reference"
}

pub fn found(reference: Span, address: &str, moved_to: Option<&str>) -> Diagnostic {
    RULE.at(reference, format!("the unit has no `{address}`")).help(match moved_to {
        Some(to) => format!("it is now `{to}`"),
        None => "refer to one that the generated files declare, or delete the block".into(),
    })
}
