use crate::base::diagnostic::prelude::*;

rule! {
    /// A target's template cannot be parsed or run, or it calls `fail`.
    ///
    /// Templates are written in minijinja. One can include or import only the `.j2` files of its own folder.
    Error in Targets "invalid-template"
}

pub fn found(at: Span, why: String) -> Diagnostic {
    RULE.at(at, why.replace(char::is_control, " "))
}

pub fn not_found<'a>(at: Span, why: &str, known: impl Iterator<Item = &'a str>) -> Diagnostic {
    let help = "a template can use only the `.j2` files beside it, each by its bare name";
    let asked = why.split(['"', '\'']).nth(1).unwrap_or_default();
    found(at, why.into()).help(help).suggest(asked, known)
}
