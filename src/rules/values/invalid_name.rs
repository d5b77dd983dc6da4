use crate::rules::prelude::*;

rule! {
    /// A name cannot be used in NetBox or Kea.
    ///
    /// The name of a file or folder is 1 to 64 ASCII letters, digits, `-`, `_` and `.`, and starts with a letter or
    /// digit. A site's slug has no `.`. The dc `global/catalog` is reserved.
    ///
    /// Networks, classes and subnets with DHCP are also known as `<region>-<dc>-<name>`. NetBox holds 100 characters
    /// of that, and for Kea each part between dots must start and end with a letter or digit.
    Error "invalid-name"
}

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
