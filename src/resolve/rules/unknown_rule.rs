use crate::base::diagnostic::{Rule, Severity, prelude::*};

rule! {
    /// `silence` names something that is not a warning.
    ///
    /// Errors cannot be silenced: each is something that would fail to apply, or apply wrongly.
    Error in References "unknown-rule"
}

pub fn warning_named(name: &Spanned<String>, rules: &[&Rule]) -> Result<&'static str, Diagnostic> {
    let warnings = rules.iter().filter(|rule| rule.severity == Severity::Warning).map(|rule| rule.name);
    match rules.iter().find(|rule| rule.name == **name) {
        Some(rule) if rule.severity == Severity::Warning => Ok(rule.name),
        Some(rule) => {
            Err(RULE.at(name.span, format!("`{}` is an error, and only warnings can be silenced", rule.name)))
        }
        None => Err(RULE.at(name.span, format!("there is no rule {}", quoted(name))).suggest(name, warnings)),
    }
}
