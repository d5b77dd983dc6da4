use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// Networks of one name, in two dcs, have devices at the same site.
    ///
    /// A network's config context is selected by its tag and its devices' sites. Here both contexts reach the same
    /// devices, so some get the other dc's gateway and DNS. Check each device's `site`, or rename a network.
    Warning in References "shared-context"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let in_netbox = model.networks.iter().filter(|network| model.settings.dc(&network.origin.dc).netbox);
    let selectors = in_netbox
        .flat_map(|network| network.sites.iter().map(move |site| ((&network.tag, site), (&network.origin, site))));
    for twins in repeats(selectors).filter(|twins| !twins[0].1.is_empty()) {
        let (origin, site) = twins[0];
        let message = format!("{} networks named `{}` have devices at the site `{site}`", twins.len(), origin.name);
        let files = twins.iter().map(|(origin, _)| origin.span);
        found.push(RULE.repeated(files, message).help("check the devices' `site`"));
    }
}
