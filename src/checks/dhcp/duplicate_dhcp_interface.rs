use super::served;
use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// Two IPv6 scopes of one dc name the same `interface`.
    ///
    /// Kea would serve every client on that link from the first, and none from the other. Give each scope the server's
    /// interface on its own link, such as `eth0.15`. A scope whose clients are behind a relay needs none.
    Error in Dhcp "duplicate-dhcp-interface"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let named = served::scopes6(model).filter_map(|(subnet, dhcp)| Some((&subnet.origin.dc, dhcp.interface.as_ref()?)));
    for twins in repeats(named.map(|(dc, interface)| ((dc, &interface.value), interface))) {
        let message = format!("{} scopes are served on {}", twins.len(), quoted(twins[0]));
        found.push(RULE.repeated(twins.iter().map(|interface| interface.span), message));
    }
}
