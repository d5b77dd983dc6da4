use std::collections::BTreeSet;

use crate::{
    base::diagnostic::prelude::*,
    load::{Document, documents::HostFile},
};

rule! {
    /// None of a dc's hosts extends one of its own presets, and the catalogue has none of that name.
    ///
    /// A dc's preset is merged over the catalogue's of the same name. Under a misspelt name it changes nothing.
    Warning in References "unused-preset"
}

/// `reach` has, for each preset, the dcs whose hosts take its keys.
pub fn check(presets: &[Document<HostFile>], reach: &[BTreeSet<DcId>], found: &mut Vec<Diagnostic>) {
    let catalog = DcId::catalog();
    let shared = || presets.iter().filter(|preset| preset.origin.dc == catalog).map(|preset| &*preset.origin.name);
    let mut guesses = Guesses::default();
    for (Document { origin, .. }, dcs) in presets.iter().zip(reach) {
        if dcs.is_empty() && origin.dc != catalog && shared().all(|name| *name != *origin.name) {
            let warning = RULE.at(origin.span, format!("no host of {} extends `{}`", origin.dc, origin.name));
            let warning =
                warning.help("name it in a host's `extends`, or give it the name of a preset in the catalogue");
            found.push(guesses.suggest(warning, &origin.name, shared()));
        }
    }
}
