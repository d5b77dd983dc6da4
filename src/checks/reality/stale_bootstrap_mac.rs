use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A device still has `bootstrap_mac`, though reality now reports that NIC.
    ///
    /// Remove the line; the host keeps its address. Left in, it would bring the placeholder interface back, with a
    /// dead MAC, when the motherboard is replaced.
    Warning in Reality "stale-bootstrap-mac"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for (host, report) in model.reported_hosts() {
        if let Some((mac, nic)) = host.bootstrap_mac.given().and_then(|mac| Some((mac, report.nic_with(mac.value)?))) {
            let message =
                format!("`bootstrap_mac` can be removed: {} reports it on {}", host.origin.name, quoted(&nic.name));
            found.push(RULE.at(mac.span, message).also_each(nic.mac.map(|reported| reported.span), "reported here"));
        }
    }
}
