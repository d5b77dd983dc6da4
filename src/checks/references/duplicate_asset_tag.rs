use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// Two devices have the same `asset_tag`.
    ///
    /// NetBox keeps asset tags unique across all sites, and refuses the second device.
    Error in References "duplicate-asset-tag"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let tags = model.hosts.iter().filter_map(|host| host.plain.get("asset_tag"));
    for tags in repeats(tags.map(|tag| (tag.value.text().map(composed), tag))) {
        let message = format!("the asset tag {} is on {} devices", quoted(&tags[0].to_string()), tags.len());
        found.push(RULE.repeated(tags.iter().map(|tag| tag.span), message));
    }
}
