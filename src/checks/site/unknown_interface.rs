//! A `lag` or a `parent` that the host does not have.

pub use crate::resolve::rules::unknown_interface::RULE;
use crate::{base::diagnostic::prelude::*, model::*};

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let mut guesses = Guesses::default();
    for host in model.hosts.iter().filter(|host| host.all_declared && host.intact && !host.is_vm()) {
        let has_far_bond =
            |name: &str| host.stacking.is_some() && host.interface(name).is_some_and(|it| it.far_bond.is_some());
        let named = host
            .declared
            .iter()
            .flat_map(|(name, spec)| [spec.lag.set().filter(|_| !has_far_bond(name)), spec.parent.set()])
            .flatten();
        let mut missing: Vec<_> = named.filter(|name| !host.names_interface(name)).collect();
        missing.dedup_by_key(|name| name.span);
        for name in missing {
            let mistake =
                RULE.at(name.span, format!("there is no interface {}", quoted(&name))).of_host(host.origin.span);
            let declared = host.declared.iter().map(|(other, _)| &*other.value);
            let on_another =
                name.parse::<CableEnd>().is_ok_and(|far| position(&model.hosts, &host.origin.dc, &far.host).is_some());
            let help = if on_another {
                "a bond on another device needs both in one stack, and that device must declare it"
            } else {
                "declare it under `interfaces`"
            };
            found.push(guesses.suggest(mistake.help(help), &name, declared));
        }
    }
}
