use super::served;
use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A class has a name that means something to Kea, such as `DROP`.
    ///
    /// Kea goes by the exact name, and gets `<region>-<dc>-drop`: the provider's names have no capitals. So the class
    /// is an ordinary one. To keep clients from a subnet, list those that it serves in `client_classes`.
    Warning in Dhcp "special-class-name"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for Class { origin, .. } in served::classes(model).filter(|class| KeaName::is_special(&class.origin.name)) {
        let message = format!(
            "Kea gets this class as `{}`, so it does not act as `{}`",
            KeaName::of(&origin.dc, &origin.name),
            origin.name
        );
        found.push(RULE.at(origin.span, message).help("define it in the server's own configuration, or rename it"));
    }
}
