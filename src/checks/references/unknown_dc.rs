use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// The settings override a dc that does not exist.
    ///
    /// The dc that was meant would run on the defaults, perhaps against another Kea. A deleted dc may keep its
    /// settings while `infragen.lock` lists it, since it needs them to destroy what it made.
    Error in References "unknown-dc"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let known = || model.dcs.iter().chain(model.lock.dcs());
    for (dc, settings) in model.settings.dcs.iter().filter(|(dc, _)| !known().any(|known| known == *dc)) {
        let names: Vec<_> = known().map(DcId::to_string).collect();
        let diagnostic = RULE.at(settings.span, format!("there is no dc `{dc}`")).help("remove its settings");
        found.push(diagnostic.suggest(&dc.to_string(), names.iter().map(String::as_str)));
    }
}
