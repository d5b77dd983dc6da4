use std::collections::BTreeSet;

use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// The settings override a dc that does not exist.
    ///
    /// The dc that was meant would run on the defaults, perhaps against another Kea. A deleted dc may keep its
    /// settings while `infragen.lock` lists it, since it needs them to destroy what it made.
    Error in References "unknown-dc"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let known: BTreeSet<_> = model.dcs.iter().chain(model.lock.dcs()).collect();
    let names: Vec<_> = known.iter().map(ToString::to_string).collect();
    let mut guesses = Guesses::default();
    for (dc, settings) in model.settings.dcs.iter().filter(|(dc, _)| !known.contains(dc)) {
        let diagnostic = RULE.at(settings.span, format!("there is no dc `{dc}`")).help("remove its settings");
        found.push(guesses.suggest(diagnostic, &dc.to_string(), names.iter().map(String::as_str)));
    }
}
