use super::served;
use crate::{base::diagnostic::prelude::*, kea::KeaName, model::*};

rule! {
    /// A scope lists `client_classes`, so other clients may get no lease.
    ///
    /// The provider's manual calls them the classes that a lease requires, and Kea's says the same of its key of that
    /// name. A host that boots in a PXE class leaves it once its own system asks for an address. A class needs no
    /// listing to take effect. With `kea: file` it is the pools that are restricted, so a host that has a reservation is
    /// served in any case. If the restriction is meant, silence this rule.
    Warning in Dhcp "restricted-scope"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let mut alike = Vec::new();
    for (subnet, dhcp) in served::scopes(model).filter(|(_, dhcp)| !dhcp.client_classes.is_empty()) {
        let classes = in_dc(&model.classes, &subnet.origin.dc);
        let is_in_file = served::is_in_file(model, &subnet.origin);
        let exists = |name: &Name| {
            is_in_file && KeaName::needs_no_file(name) || classes.iter().any(|class| class.origin.name == *name)
        };
        if dhcp.client_classes.iter().all(exists) {
            let message = format!("clients outside these classes may get no lease in {}", subnet.origin.name);
            let help = "if all are to be served, remove `client_classes`: a class takes effect without it";
            alike.push(RULE.at(dhcp.client_classes_span, message).help(help));
        }
    }
    fold(alike, found);
}
