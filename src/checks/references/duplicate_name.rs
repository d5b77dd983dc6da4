//! Names that collide only once they are joined for Kea or NetBox.

pub use crate::load::rules::duplicate_name::RULE;
use crate::{base::diagnostic::prelude::*, kea::KeaName, model::*};

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let in_kea =
        model.kea_objects().map(|(kind, origin)| (kind, KeaName::of(&origin.dc, &origin.name).to_string(), origin));
    let contexts =
        model.networks.iter().map(|Network { origin, .. }| ("config context", origin.dc.qualify(&origin.name), origin));
    let named = in_kea.chain(contexts).map(|(kind, name, origin)| ((kind, name.clone()), (kind, name, origin)));
    for twins in repeats(named) {
        let (kind, name, _) = &twins[0];
        let message = format!("{} files make the {kind} `{name}`", twins.len());
        found.push(RULE.repeated(twins.iter().map(|(.., origin)| origin.span), message).help("rename one of them"));
    }
}
