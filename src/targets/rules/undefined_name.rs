use std::collections::BTreeSet;

use crate::base::diagnostic::prelude::*;

rule! {
    /// A target's template uses a name that is not defined.
    ///
    /// Either it is misspelt, or the dc does not give the parameter. For one that may be left out, write
    /// `params.name|default(value)`, or test it with `is defined`. `docs/targets.md` lists what a template receives.
    Error in Targets "undefined-name"
}

/// `why` holds the expression between backticks, where minijinja knows it.
pub fn found(at: Span, why: &str, known: &BTreeSet<String>) -> Diagnostic {
    let expression = why.split('`').nth(1).unwrap_or_default();
    let name = expression.rsplit('.').next().unwrap_or_default();
    let help = if expression.starts_with("params") {
        "give the parameter in config/infragen.yaml, or add `|default(...)`"
    } else {
        "docs/targets.md lists what a template receives"
    };
    let others = known.iter().map(String::as_str).filter(|other| *other != name && !name.is_empty());
    RULE.at(at, why).help(help).suggest(name, others)
}
