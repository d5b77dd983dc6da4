use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A network's `gateway` is not its subnet's `router`.
    ///
    /// A host would then use one gateway while it boots by DHCP and another once installed, and NetBox would not
    /// know that the gateway's address is taken. Leave `gateway` out and it follows the router.
    Warning in Plan "gateway-not-router"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for (subnet, gateway) in model.networks.iter().flat_map(Network::gateways) {
        let subnet = &model[subnet];
        if !subnet.intact || !subnet.prefix.contains(&gateway.value) {
            continue;
        }
        let (ip, name) = (gateway.value, &subnet.origin.name);
        found.push(match subnet.router {
            Some(router) if *router == ip => continue,
            Some(router) => RULE
                .at(gateway.span, format!("the gateway is {ip}, but the router of {name} is {}", *router))
                .also(router.span, "the router"),
            None => RULE
                .at(gateway.span, format!("the gateway is {ip}, but {name} has no router"))
                .also(subnet.prefix.span, "the subnet")
                .help(format!("add `router: {ip}` to the subnet")),
        });
    }
}
