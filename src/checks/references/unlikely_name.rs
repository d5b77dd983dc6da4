use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A role, model, platform, manufacturer, tag, VRF or asset tag is something that a spreadsheet left behind.
    ///
    /// That is an error such as `#N/A`, a formula, a rounded number such as `4.10273E+11`, a ditto mark, or a filler
    /// such as `n/a`. It would reach NetBox as it is.
    Warning in Values "unlikely-name"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let asset_tags = model.hosts.iter().filter_map(|host| host.plain.get("asset_tag"));
    let asset_tags = asset_tags.filter_map(|tag| Some((tag.value.text()?, tag.span)));
    for (name, span) in model.uses.iter().map(|((_, name), span)| (&**name, *span)).chain(asset_tags) {
        let finding = |what| RULE.at(span, format!("{} looks like {what}", quoted(name))).help("put in the real value");
        found.extend(spreadsheet_artefact(name).map(finding));
    }
}
