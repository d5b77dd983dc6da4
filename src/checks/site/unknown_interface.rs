//! A `lag` or a `parent` that the host does not have.

pub use crate::resolve::rules::unknown_interface::RULE;
use crate::{base::diagnostic::prelude::*, model::*};

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for host in model.hosts.iter().filter(|host| host.all_declared && host.intact && !host.is_vm()) {
        let named = host.declared.iter().flat_map(|(_, spec)| [spec.lag.set(), spec.parent.set()]).flatten();
        for name in named.filter(|name| !host.names_interface(name)) {
            let mistake = RULE.at(name.span, format!("there is no interface {}", quoted(&name)));
            let declared = host.declared.iter().map(|(other, _)| &*other.value);
            found.push(mistake.help("declare it under `interfaces`").suggest(&name, declared));
        }
    }
}
