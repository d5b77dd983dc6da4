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
            if let Ok(far) = name.parse::<CableEnd>()
                && let Some(other) = position(&model.hosts, &host.origin.dc, &far.host).map(|at| &model.hosts[at])
            {
                found.extend(on_another(host, name.span, other, &far.port));
                continue;
            }
            let mistake =
                RULE.at(name.span, format!("there is no interface {}", quoted(&name))).of_host(host.origin.span);
            let declared = host.declared.iter().map(|(other, _)| &*other.value);
            found.push(guesses.suggest(mistake.help("declare it under `interfaces`"), &name, declared));
        }
    }
}

/// `host` names an interface of `other`, as only a `lag` within a stack may.
fn on_another(host: &Host, span: Span, other: &Host, port: &str) -> Option<Diagnostic> {
    let (name, other_name) = (&host.origin.name, &other.origin.name);
    let is_one_stack = host.stacking.iter().zip(&other.stacking).any(|(ours, theirs)| ours.stack == theirs.stack);
    let mistake = if !is_one_stack {
        let message = format!("{name} and {other_name} are not in one stack, so they cannot share an interface");
        RULE.at(span, message).help("list both in one file of stacks/; for MLAG, give each device a bond of its own")
    } else if other.names_interface(port) {
        RULE.at(span, "only a `lag` may be on another member of the stack")
    } else if other.intact && other.all_declared {
        let help = format!("declare it under `interfaces` in {}, with `type: lag`", other.origin.path);
        RULE.at(span, format!("{other_name} has no interface {}", quoted(port))).help(help)
    } else {
        return None;
    };
    Some(mistake.of_host(host.origin.span))
}
