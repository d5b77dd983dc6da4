//! The accepted dangers, and the one that changes the output: a renumbering.

use ipnet::IpNet;

use super::*;

pub fn resolve(config: &Config, model: &mut Model) {
    for (_, list) in readable(&config.accepted) {
        model.accepted.extend(list.0.iter().filter_map(|entry| acceptance(entry)));
    }
    if model.accepted.is_empty() && !model.lock.has_renumberings() {
        return;
    }
    for at in 0..model.hosts.len() {
        let host = &model.hosts[at];
        let prefixes: Vec<_> = host.attachments.iter().map(|own| renumbered_to(model, host, own)).collect();
        for (attachment, prefix) in model.hosts[at].attachments.iter_mut().zip(prefixes) {
            attachment.renumbered_to = prefix;
        }
    }
}

fn acceptance(entry: &AcceptedEntry) -> Option<Acceptance> {
    let danger = entry.danger.value()?.as_str();
    Some(Acceptance { unit: entry.unit.value()?, danger, subject: entry.subject.value()? })
}

/// An acceptance moves the allocation, and the lock keeps it there once the acceptance is pruned.
fn renumbered_to(model: &Model, host: &Host, attachment: &Attachment) -> Option<IpNet> {
    if !matches!(*attachment.address, Assignment::NextAvailable) {
        return None;
    }
    let present = **model.subnet_of(attachment).prefix;
    if model.accepted.contains(&Acceptance::of_renumbering(model, host, attachment)) {
        return Some(present);
    }
    let network = &model[attachment.network];
    let mut recorded = Vec::new();
    for host_name in host.renamed_from.iter().chain([&host.origin.name]) {
        for network_name in network.renamed_from.iter().chain([&network.origin.name]) {
            recorded.extend(model.lock.renumberings(&host.origin.dc, host_name, network_name));
        }
    }
    // A merge may have left two lines.
    if recorded.contains(&present) { Some(present) } else { recorded.pop() }
}
