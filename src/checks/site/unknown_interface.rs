//! A `lag` or a `parent` that the host does not have.

pub use crate::resolve::rules::unknown_interface::RULE;
use crate::{base::diagnostic::prelude::*, model::*};

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let mut guesses = Guesses::default();
    for host in model.hosts.iter().filter(|host| host.all_declared && host.intact && !host.is_vm()) {
        let named = host.declared.iter().flat_map(|(_, spec)| [spec.lag.set(), spec.parent.set()]).flatten();
        let mut missing: Vec<_> = named.filter(|name| !host.names_interface(name)).collect();
        missing.dedup_by_key(|name| name.span);
        for name in missing {
            let mistake =
                RULE.at(name.span, format!("there is no interface {}", quoted(&name))).of_host(host.origin.span);
            let declared = host.declared.iter().map(|(other, _)| &*other.value);
            found.push(guesses.suggest(mistake.help("declare it under `interfaces`"), &name, declared));
        }
    }
}
