use crate::{base::diagnostic::prelude::*, model::*};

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
}
