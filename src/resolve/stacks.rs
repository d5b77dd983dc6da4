//! Which stack each device is in, and the bonds that span one.

use super::{names::References, *};
use crate::kinds::stack;

pub fn resolve(config: &Config, model: &mut Model, found: &mut Vec<Diagnostic>) {
    let mut devices = References::new(config, &config.devices);
    for (origin, file) in readable(config.instances(&stack::SPEC)) {
        check(&file.membership, found);
        let Membership { members, master } = &file.membership;
        for (name, number) in members.entries() {
            let Some(device) = position(&model.hosts, &origin.dc, name).map(HostId).filter(|&id| !model[id].is_vm())
            else {
                devices.no_device(&origin.dc, name, found);
                continue;
            };
            let position = name.span.holding(number.get().map_or(1, |number| number.0));
            let is_master = master.get().map(|master| *master == name.value);
            let stacking = Stacking { stack: origin.name.clone(), position, is_master };
            if let Some(earlier) = model[device].stacking.replace(stacking) {
                found.push(conflicting_keys::stacks(name.span, earlier.position.span));
            }
        }
    }
    devices.report(&unknown_host::RULE, "device", |file| file.renamed_from.values(), found);
    find_far_bonds(model);
}

fn check(Membership { members, master }: &Membership, found: &mut Vec<Diagnostic>) {
    let positions = members.entries().iter().filter_map(|(_, number)| number.given());
    for twins in repeats(positions.map(|number| (number.0, number))) {
        found.push(invalid_stack::position(twins[0].0, twins.iter().map(|number| number.span)));
    }
    let are_all_read = !members.is_broken() && members.get().is_none_or(|members| members.complete);
    if let Some(master) = master.given()
        && are_all_read
        && members.entries().iter().all(|(name, _)| name.value != master.value)
    {
        found.push(invalid_stack::master(master));
    }
}

/// A `lag` that is none of a member's own interfaces may be `member/interface`.
fn find_far_bonds(model: &mut Model) {
    let mut bonded = Vec::new();
    for (index, host) in model.hosts.iter().enumerate() {
        let Some(stacking) = &host.stacking else { continue };
        for (at, interface) in host.interfaces.iter().enumerate() {
            if let Some(lag) = interface.spec.as_ref().and_then(|spec| spec.lag.set())
                && !host.names_interface(&lag)
                && let Ok(CableEnd { host: name, port }) = lag.parse()
                && let Some(other) = position(&model.hosts, &host.origin.dc, &name).map(HostId)
                && model[other].stacking.as_ref().is_some_and(|theirs| theirs.stack == stacking.stack)
                && model[other].names_interface(&port)
            {
                bonded.push((HostId(index), at, (other, port)));
            }
        }
    }
    for (host, at, bond) in bonded {
        model[host].interfaces[at].far_bond = Some(bond);
    }
}
