use super::unknown_interface_type::given_types;
use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// An interface's type is one that only some of the NetBoxes have which provider 5 supports.
    ///
    /// A render does not know your NetBox's version, and an older one refuses the interface in the middle of an apply.
    /// The warning names the type that needs the newest. If your NetBox is as new, silence it.
    Warning in Site "newer-interface-type"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let dated = given_types(model).into_iter().filter_map(|(name, since)| Some((name, since?)));
    if let Some((name, since)) = dated.rev().max_by_key(|(_, since)| *since)
        && since > Version(4, 3, 0)
        && model.settings.supports(Version(5, 0, 0))
    {
        let warning = RULE.at(name.span, format!("the interface type {} needs NetBox {since} or later", quoted(name)));
        let help = "if yours is older, write the type of the port's cage, or `other`; if not, silence this warning";
        found.push(warning.help(help));
    }
}
