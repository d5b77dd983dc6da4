use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// Two devices have the same `asset_tag`.
    ///
    /// NetBox keeps asset tags unique across all sites, and refuses the second device.
    Error in References "duplicate-asset-tag"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let tags = model.hosts.iter().filter_map(|host| Some((host.plain.get("asset_tag")?, host)));
    for uses in repeats(tags.map(|(tag, host)| (tag.value.text().map(composed), (tag, host)))) {
        let message = format!("the asset tag {} is on {} devices", quoted(&uses[0].0.to_string()), uses.len());
        let places: Vec<_> = uses.iter().map(|(tag, host)| (tag.span, host.origin.span)).collect();
        found.push(RULE.repeated_among_hosts(&places, message));
    }
}
