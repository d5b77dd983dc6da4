use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// Two devices declare the same MAC, or one device gives an interface two.
    ///
    /// NetBox takes both, and the boot service then cannot tell which device is booting. The usual cause is a
    /// copied file.
    Error in References "duplicate-mac"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let declared = model.hosts.iter().flat_map(|host| host.declared_macs().map(move |mac| (mac.value, (mac, host))));
    for uses in repeats(declared) {
        let hosts = uses.chunk_by(|a, b| std::ptr::eq(a.1, b.1)).count();
        if hosts > 1 {
            let message = format!("the MAC {} is on {hosts} devices", uses[0].0.value);
            let places: Vec<_> = uses.iter().map(|(mac, host)| (mac.span, host.origin.span)).collect();
            found.push(RULE.repeated_among_hosts(&places, message));
        }
    }
    for host in model.hosts.iter().filter(|host| host.attachments.len() + host.declared.len() > 1) {
        let declared = host.declared.iter().map(|(name, spec)| (&name.value, spec.mac.spanned()));
        let named = host.ports().map(|port| (&port.name, port.mac)).chain(declared);
        for macs in repeats(named.filter_map(|(name, mac)| Some((name, (name, mac?))))) {
            if macs.iter().any(|(_, mac)| mac.value != macs[0].1.value) {
                let message = format!("the interface {} is given different MACs", quoted(macs[0].0));
                found.push(RULE.repeated(macs.iter().map(|(_, mac)| mac.span), message));
            }
        }
    }
}
