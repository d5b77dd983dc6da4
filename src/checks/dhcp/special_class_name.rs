use super::served;
use crate::{base::diagnostic::prelude::*, kea::KeaName, model::*};

rule! {
    /// A class has a name that means something to Kea, such as `DROP`.
    ///
    /// Kea goes by the exact name, and from the provider it gets `<region>-<dc>-drop`. So the class is an ordinary one.
    /// With `kea: file` it keeps its name. Or list the clients that a subnet serves in `client_classes`.
    Warning in Dhcp "special-class-name"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    // One that has no test is `needs-kea-file`.
    let renamed = served::classes(model).filter(|class| !served::is_in_file(model, &class.origin) && class.has_test());
    for Class { origin, .. } in renamed.filter(|class| KeaName::is_special(&class.origin.name)) {
        let sent = KeaName::of(&origin.dc, &origin.name);
        let message = format!("Kea gets this class as `{sent}`, so it does not act as `{}`", origin.name);
        found.push(RULE.at(origin.span, message).help("define it in the server's own configuration, or rename it"));
    }
}
