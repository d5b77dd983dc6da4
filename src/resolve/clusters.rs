//! Which device each VM runs on. NetBox wants that device in the VM's cluster, so it joins.

use super::{names::References, *};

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
        let Some(device) = model.device_named(&origin.dc, name.value) else {
            devices.no_device_for_short(&origin.dc, &name.cloned(), found);
            continue;
        };
        model[vm].runs_on = IfSet::Set(name.span.holding(device));
        if file.cluster.is_absent() {
            match model[device].plain.get("cluster").cloned() {
                Some(cluster) => model[vm].plain.imply("cluster", cluster),
                None => found.push(missing_key::needed_by(name.span, "cluster", "host").of_host(origin.span)),
            }
        }
        placed.extend(model[vm].plain.get("cluster").map(|cluster| (device, name.span, cluster.clone())));
    }
    for (device, named, cluster) in placed {
        match model[device].plain.get("cluster") {
            Some(own) if own.value != cluster.value => found.push(cluster_conflict::found(&model[device], named, own)),
            _ => model[device].plain.imply("cluster", cluster),
        }
    }
    devices.report(&unknown_host::RULE, "device", |file| file.renamed_from.values(), found);
}
