use std::collections::{BTreeMap, BTreeSet};

use super::served;
use crate::{base::diagnostic::prelude::*, kea::ClassTest, model::*};

rule! {
    /// A class also serves the clients of another dc.
    ///
    /// Kea tries every class on every request, whichever dc's folder it came from. Give the dcs a `cluster_ref` each,
    /// or add the relays to the test, as in `pkt4.giaddr == 198.18.15.254`. A dc that has a class with the same test
    /// does not count.
    Warning in Dhcp "class-crosses-dcs"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for server in served::servers(model) {
        let dcs: BTreeMap<_, _> =
            server.scopes.iter().rev().map(|(subnet, dhcp)| (&subnet.origin.dc, dhcp.span)).collect();
        let conditions: Vec<_> =
            server.classes.iter().filter_map(|&class| Some((class, class.condition(model).ok()?))).collect();
        let known: BTreeSet<_> = conditions.iter().map(|(class, condition)| (&class.origin.dc, condition)).collect();
        for (class, condition) in conditions.iter().filter(|(class, _)| gives_something(class)) {
            if let Some((dc, &scope)) = dcs.iter().find(|(dc, _)| !known.contains(&(**dc, condition)))
                && condition.parse().is_ok_and(|test: ClassTest| !test.is_local)
            {
                let message =
                    format!("the class {} also serves clients in {dc}, on the same Kea cluster", class.origin.name);
                let help =
                    "give the dcs a `cluster_ref` each, or test for this one's relays with `pkt4.giaddr == ADDRESS`";
                found.push(RULE.at(class.origin.span, message).also(scope, "such as those of this scope").help(help));
            }
        }
    }
}

fn gives_something(class: &Class) -> bool {
    class.boot_file.is_some()
        || class.next_server.is_some()
        || class.server_hostname.is_some()
        || !class.options.is_empty()
}
