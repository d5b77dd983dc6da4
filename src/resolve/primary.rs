//! The addresses that a host's `primary_address` names.

use super::*;

pub fn resolve(config: &Config, model: &mut Model, found: &mut Vec<Diagnostic>) {
    for (origin, file) in readable(&config.devices).chain(readable(&config.vms)) {
        if file.primary_address.is_absent() {
            continue;
        }
        let Some(host) = position(&model.hosts, &origin.dc, &origin.name).map(|at| &mut model.hosts[at]) else {
            continue;
        };
        let on_networks = host.attachments.iter().filter_map(|own| match *own.address {
            Assignment::Static(address) => Some(address.addr()),
            Assignment::Gateway(_) | Assignment::NextAvailable => None,
        });
        let own: Vec<_> = on_networks.chain(host.further.iter().map(|it| it.address.addr())).collect();
        for written in file.primary_address.items() {
            let mistake = |message: String| no_primary_network::RULE.at(written.span, message).of_host(origin.span);
            if host.primary_addresses.iter().any(|other| other.is_ipv4() == written.ip.is_ipv4()) {
                found.push(mistake("a host has one primary address of each family".into()));
            } else if own.contains(&written.ip) {
                host.primary_addresses.push(written.ip);
            } else if host.intact && host.all_declared {
                let help = "name one under its `networks` that is no gateway, or one of an interface's `addresses`";
                found.push(mistake(format!("{} is not one of the host's own addresses", written.ip)).help(help));
            }
        }
    }
}
