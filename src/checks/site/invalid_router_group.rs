use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A router group's member has no address on its subnet, or the group's `id` is not one of its protocol.
    ///
    /// Each member needs an address of its own there, on the interface that the group names. VRRP and CARP number their
    /// groups from 1 to 255.
    Error in Site "invalid-router-group"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for subnet in &model.subnets {
        let Some(group) = model.router_group(subnet) else { continue };
        let has_one_byte =
            matches!(group.protocol, RouterProtocol::Vrrp2 | RouterProtocol::Vrrp3 | RouterProtocol::Carp);
        if has_one_byte && !(1..=255).contains(&*group.id) {
            found.push(RULE.at(group.id.span, format!("{} numbers its groups from 1 to 255", group.protocol.as_str())));
        }
        for RouterMember { host, interface, span, .. } in &group.members {
            let host = &model[*host];
            let attached = host.attachments.iter().filter(|own| model.subnet_of(own).origin.path == subnet.origin.path);
            let loose =
                host.further.iter().filter(|own| own.vrf == subnet.vrf && subnet.prefix.contains(&own.address.addr()));
            let on_subnet: Vec<_> = attached.map(|own| &own.interface).chain(loose.map(|own| &own.interface)).collect();
            if host.intact && host.all_declared && !on_subnet.contains(&interface) {
                let message =
                    format!("{} has no address of {} on {}", host.origin.name, *subnet.prefix, quoted(interface));
                let help = match on_subnet.first() {
                    Some(other) => format!("its address there is on {}", quoted(other)),
                    None => "give it one, under `networks` or in that interface's `addresses`".into(),
                };
                found.push(RULE.at(*span, message).help(help));
            }
        }
    }
}
