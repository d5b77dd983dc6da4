use crate::{base::diagnostic::prelude::*, kinds::SPECS, model::*, netbox::ROUTER_GROUP};

rule! {
    /// A key needs a later NetBox provider than the settings give.
    ///
    /// The message names the first version that has it. Provider 5 needs NetBox 4.3 or later.
    Error in Site "needs-newer-provider"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let settings = &model.settings;
    for Setter { row, values, origin, .. } in model.setters() {
        if let (Some(attr), Some((first, _))) = (row.attr("custom_fields"), values.0.first())
            && settings.intact
            && settings.dc(&origin.dc).netbox
            && !settings.supports(attr.since)
        {
            let message = format!("provider {} cannot set this {}'s custom fields", settings.netbox.version, row.noun);
            let help = format!("provider {} can; or set them in NetBox", attr.since);
            found.push(RULE.at(first.span, message).help(help));
        }
    }
    let mut require = |origin: &Origin, span, what: &str, since| {
        if settings.intact && settings.dc(&origin.dc).netbox && !settings.supports(since) {
            let message = format!("provider {} has no {what}", settings.netbox.version);
            found.push(
                RULE.at(span, message)
                    .help(format!("provider {since} is the first with it: set `providers.netbox.version`")),
            );
        }
    };
    for subnet in &model.subnets {
        if let Some(group) = model.router_group(subnet) {
            require(&subnet.origin, group.span, "FHRP group", ROUTER_GROUP.since);
        }
    }
    for spec in SPECS {
        for Instance { origin, plain, .. } in model.instances(spec) {
            for (key, given) in plain.given() {
                let since = spec.row.attr(key.attribute).map_or(spec.row.since, |attr| attr.since);
                require(origin, given.span, &format!("`{}` for a {}", key.name, spec.noun()), since);
            }
        }
    }
    for host in &model.hosts {
        let types = host.cables.iter().filter_map(|cable| cable.details.as_ref()?.r#type.given());
        for usb in types.filter(|given| given.text() == Some("usb")) {
            require(&host.origin, usb.span, "USB cable", Version(5, 3, 0));
        }
    }
}
