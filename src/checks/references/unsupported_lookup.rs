use crate::{base::diagnostic::prelude::*, model::*, netbox::MANUFACTURERS};

rule! {
    /// A manufacturer is listed under `existing`, and the NetBox provider cannot look one up.
    ///
    /// Provider 4.3.0 has no data source for manufacturers. Use 5.7.0; or list the manufacturer's models under
    /// `existing.device_types`; or take it off the list and let `infragen adopt` import it.
    Error in References "unsupported-lookup"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let settings = &model.settings;
    if !settings.intact || settings.supports(MANUFACTURERS.since) {
        return;
    }
    let needed: Vec<_> = Lock::extended(model).makers(settings).map(|maker| Slug::of(&maker)).collect();
    for ((kind, name), span) in &settings.existing {
        if *kind == CatalogKind::Manufacturer && needed.contains(&Slug::of(name)) {
            let message =
                format!("provider {} cannot look up the manufacturer {}", settings.netbox.version, quoted(name));
            let help = "use provider 5.7.0; or take it off this list, then import it with `infragen adopt`";
            found.push(RULE.at(*span, message).help(help));
        }
    }
}
