//! Which device each VM runs on. NetBox wants that device in the VM's cluster, so it joins.

use super::{
    names::{References, position},
    places::readable,
    rules::{cluster_conflict, unknown_host},
};
use crate::{
    base::diagnostic::Diagnostic,
    load::{Config, rules::missing_key},
    model::{HostId, IfSet, Model},
};

pub fn resolve(config: &Config, model: &mut Model, found: &mut Vec<Diagnostic>) {
    let mut devices = References::new(config, &config.devices);
    // Devices join afterwards, so that a VM takes only the cluster that its device's own file gives.
    let mut placed = Vec::new();
    for (origin, file) in readable(&config.vms) {
        let Some(vm) = position(&model.hosts, &origin.dc, &origin.name).map(HostId) else { continue };
        let Some(name) = file.host.set() else {
            model[vm].runs_on = if file.host.is_cleared() { IfSet::Cleared } else { IfSet::Silent };
            continue;
        };
        let Some(device) = position(&model.hosts, &origin.dc, name.value).map(HostId).filter(|&id| !model[id].is_vm())
        else {
            devices.unresolved(&origin.dc, &name.cloned());
            continue;
        };
        model[vm].runs_on = IfSet::Set(name.span.holding(device));
        if file.cluster.is_absent() {
            model[vm].cluster = model[device].cluster.clone();
            if model[vm].cluster.is_none() {
                found.push(missing_key::needed_by(name.span, "cluster", "host").of_host(origin.span));
            }
        }
        placed.extend(model[vm].cluster.clone().map(|cluster| (device, name.span, cluster)));
    }
    for (device, named, cluster) in placed {
        match &model[device].cluster {
            None => model[device].cluster = Some(cluster),
            Some(own) if own.value != cluster.value => found.push(cluster_conflict::found(model, device, named, own)),
            Some(_) => {}
        }
    }
    devices.report(&unknown_host::RULE, "device", |file| file.renamed_from.values(), found);
}
