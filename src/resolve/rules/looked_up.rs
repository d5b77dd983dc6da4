use crate::base::diagnostic::prelude::*;

rule! {
    /// A file names a location, a rack or a cluster that has no file, in a dc that has such files or creates its site.
    ///
    /// It is looked up in NetBox, and the plan fails if it is not there. If it is, silence this warning.
    Warning in References "looked-up"
}

pub fn found(name: Span, noun: &str, written: &str) -> Diagnostic {
    RULE.at(name, format!("the {noun} {} has no file, so NetBox must have it already", quoted(written)))
        .help(format!("to create it, add its file to {noun}s/"))
}

pub fn under_old_name(name: Span, noun: &str, written: &str, present: &Name) -> Diagnostic {
    super::rename_conflict::RULE
        .at(name, format!("the {noun}'s old name {} is still in use", quoted(written)))
        .help(format!("it was renamed to `{present}`"))
}
