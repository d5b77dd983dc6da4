use super::served;
use crate::{base::diagnostic::prelude::*, kea::KeaName, model::*};

rule! {
    /// A key asks for something that the Kea provider cannot do.
    ///
    /// The provider has no DHCPv6, no reservations, no option definitions, no `always-send` and no order of classes, and
    /// it renames Kea's built-in classes. `kea: file` has all of them.
    Error in Dhcp "needs-kea-file"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    if !model.settings.intact {
        return;
    }
    let mut lacking = Vec::new();
    for (subnet, dhcp) in served::scopes6(model) {
        lacking.push((&subnet.origin, dhcp.span, "DHCPv6"));
    }
    for (subnet, dhcp) in served::scopes(model) {
        lacking.extend(dhcp.reservations.map(|span| (&subnet.origin, span, "reservations")));
    }
    for (subnet, dhcp) in served::scopes(model) {
        let has_file = |name: &Name| in_dc(&model.classes, &subnet.origin.dc).iter().any(|it| it.origin.name == *name);
        if dhcp.client_classes.iter().any(|name| KeaName::needs_no_file(name) && !has_file(name)) {
            lacking.push((&subnet.origin, dhcp.client_classes_span, "built-in classes"));
        }
    }
    for (class, span, test) in served::tests(model) {
        if test.members.iter().any(|(name, _)| name == KeaName::SKIP_DDNS && class.sibling(model, name).is_none()) {
            lacking.push((&class.origin, span, "built-in classes"));
        }
    }
    for class in served::classes(model) {
        lacking.extend(class.order.map(|order| (&class.origin, order.span, "order of classes")));
        let is_bare = KeaName::is_built_in(&class.origin.name) && !class.has_test();
        lacking.extend(is_bare.then_some((&class.origin, class.origin.span, "built-in classes")));
    }
    for (origin, _, option) in served::options(model) {
        lacking.extend(option.own.as_ref().map(|_| (origin, option.span, "option definitions")));
        lacking.extend(option.always_send.then_some((origin, option.span, "`always_send`")));
    }
    let error = |(_, span, what)| {
        let help = "set `kea: file` in `config/infragen.yaml`, or do without";
        RULE.at(span, format!("the Kea provider has no {what}")).help(help)
    };
    fold(lacking.into_iter().filter(|(origin, ..)| !served::is_in_file(model, origin)).map(error).collect(), found);
}
