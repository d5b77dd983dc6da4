//! A subnet's `router_group` and its `ranges`.

use super::{names::References, *};

pub fn resolve(config: &Config, model: &mut Model, found: &mut Vec<Diagnostic>) {
    let mut hosts = References::new(config, &config.devices);
    for (origin, file) in readable(&config.subnets) {
        let Some(subnet) = position(&model.subnets, &origin.dc, &origin.name).map(|at| &model.subnets[at]) else {
            continue;
        };
        let ranges = ranges(subnet, file, found);
        let mut group = None;
        if let Some(block) = file.router_group.given() {
            if file.router.is_absent() {
                found.push(missing_key::needed_by(block.span, "router", "router_group"));
            }
            if let Some((host, at)) = subnet.gateway_host {
                found.push(conflicting_keys::gateway(block.span, model[host].attachments[at].address.span));
            }
            let mut members = Vec::new();
            for (member, priority) in block.members.entries() {
                match (position(&model.hosts, &origin.dc, &member.host).map(HostId), priority.get()) {
                    (Some(host), Some(priority)) => {
                        members.push(RouterMember {
                            host,
                            interface: member.port.clone(),
                            priority: priority.0,
                            span: member.span,
                        });
                    }
                    // A file that is there has a mistake of its own.
                    _ if position(&config.vms, &origin.dc, &member.host).is_some() => {}
                    _ => hosts.unresolved(&origin.dc, &member.span.holding(member.host.clone())),
                }
            }
            if let (Some(protocol), Some(id)) = (block.protocol.value(), block.id.given()) {
                group = Some(RouterGroup {
                    span: block.span,
                    protocol,
                    id: id.span.holding(id.0),
                    plain: block.plain(),
                    members,
                });
            }
        }
        model.router_groups.extend(group.map(|group| (origin.path.clone(), group)));
        model.ranges.insert(origin.path.clone(), ranges);
    }
    hosts.report(&unknown_host::RULE, "host", |file| file.renamed_from.values(), found);
}

/// Lowest first.
fn ranges(subnet: &Subnet, file: &SubnetFile, found: &mut Vec<Diagnostic>) -> Vec<SetAside> {
    let mut ranges = Vec::new();
    for written in file.ranges.items() {
        let (Some(start), Some(stop)) = (written.start.given(), written.stop.given()) else { continue };
        let read = || {
            invalid_range::between(invalid_range::end(start, subnet.prefix)?, invalid_range::end(stop, subnet.prefix)?)
        };
        match read() {
            Ok(range) => ranges.push(SetAside { range, description: written.description.value().map(|it| it.0) }),
            Err(mistake) => found.push(mistake),
        }
    }
    ranges.sort_by_key(|it| it.range.value);
    ranges
}
