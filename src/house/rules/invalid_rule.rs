use crate::{base::diagnostic::prelude::*, model::Origin};

rule! {
    /// A file in `config/global/rules/` is itself wrong.
    ///
    /// Its syntax, names, attributes and patterns are checked before it runs, whether or not any object would reach them.
    /// It may not take a built-in rule's name, nor be an error about reality.
    ///
    /// A rule can also fail on some objects only, as `device.primary.family == 4` does on a device without an address.
    /// Choose the objects with `when`, or write `device.primary and ...`. `docs/house-rules.md` is the manual.
    Error in House "invalid-rule"
}

pub fn found(why: Spanned<Invalid>) -> Diagnostic {
    RULE.invalid(why.span, why.value)
}

pub fn taken_name(origin: &Origin) -> Diagnostic {
    RULE.at(origin.span, format!("`{}` is the name of a built-in rule", origin.name)).help("rename the file")
}

pub fn error_of_reality(severity: Span) -> Diagnostic {
    RULE.at(severity, "a rule for `reality` cannot be an error, since what a machine wrote never fails a render")
        .help("write `severity: warning`; `check --deny-warnings` fails on one")
}
