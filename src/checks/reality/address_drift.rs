use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A host reports another address than the static one it is given.
    ///
    /// NetBox records both, and the intended one stays primary. Mend the host, or change the device's file to match.
    Warning in Reality "address-drift"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for (host, report) in model.reported_hosts() {
        for attachment in host.attachments.iter().filter(|attachment| attachment.port.is_none()) {
            let Some(wanted) = attachment.address.fixed() else { continue };
            let reported = || report.addresses().map(|(_, ip)| ip);
            if reported().any(|ip| ip.addr() == wanted.addr()) {
                continue;
            }
            let is_intended = |ip: &ipnet::IpNet| {
                host.attachments.iter().any(|own| own.address.fixed().is_some_and(|own| own.addr() == ip.addr()))
            };
            let strays = || reported().filter(|ip| !is_intended(ip));
            let elsewhere = || {
                strays().find(|ip| attachment.rank == Rank::Primary && ip.addr().is_ipv4() == wanted.addr().is_ipv4())
            };
            if let Some(other) = strays().find(|ip| wanted.contains(&ip.addr())).or_else(elsewhere) {
                let message = format!("{} is given {}, but reports {}", host.origin.name, wanted.addr(), other.addr());
                found.push(RULE.at(attachment.address.span, message).also(other.span, "reported here"));
            }
        }
    }
}
