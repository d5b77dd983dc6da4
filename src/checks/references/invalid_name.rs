//! Names that are refused only once they are joined for Kea or NetBox.

pub use crate::load::rules::invalid_name::RULE;
use crate::{base::diagnostic::prelude::*, kea::KeaName, model::*};

const LONGEST_CONTEXT: usize = 100;

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for Origin { dc, name, span, .. } in model.kea_objects().map(|(_, origin)| origin) {
        let kea_name = KeaName::of(dc, name);
        if !kea_name.is_valid() {
            let diagnostic = RULE.at(*span, format!("Kea refuses the name `{kea_name}`"));
            found.push(diagnostic.help("each part between dots must start and end with a letter or digit"));
        }
    }
    for Origin { dc, name, span, .. } in model.networks.iter().map(|network| &network.origin) {
        let context = dc.qualify(name);
        if context.len() > LONGEST_CONTEXT {
            let message = format!("the config context's name, `{context}`, is over {LONGEST_CONTEXT} characters");
            found.push(RULE.at(*span, message).help("shorten the network's name"));
        }
    }
}
