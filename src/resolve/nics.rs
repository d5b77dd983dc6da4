//! Knows a NIC by its MAC when its name changes, so that it keeps its ID in NetBox, and with that its cable.

use super::{placement::PLACEHOLDER, *};
use crate::model::lock::nics::KnownNic;

/// Gives a reported NIC the name that intent has for it, so that the two are one interface.
pub fn keep_declared_names(host: &mut Host, known: &[KnownNic], found: &mut Vec<Diagnostic>) {
    let Some(mut report) = host.report.take_if(|_| !host.declared.is_empty()) else { return };
    for (name, spec) in &host.declared {
        let remembered = || known.iter().find(|nic| nic.name == name.value).map(|nic| nic.mac);
        let Some(mac) = spec.mac.value().or_else(remembered) else { continue };
        if report.interfaces.iter().all(|nic| nic.name != name.value)
            && let Some(nic) = report
                .interfaces
                .iter_mut()
                .find(|nic| nic.physical && nic.mac.is_some_and(|own| *own == mac) && !host.names_interface(&nic.name))
        {
            found.push(renamed_nic::found(host, name, nic));
            nic.name = name.value.clone();
        }
    }
    report.interfaces.sort_by(|a, b| a.name.cmp(&b.name));
    host.report = Some(report);
}

/// Gives each interface its earlier names. No name goes to two, and none that is in use: Terraform refuses both.
pub fn recall(host: &Host, interfaces: &mut [Interface], known: &[KnownNic]) {
    let mut taken = Vec::new();
    for at in 0..interfaces.len() {
        let is_present = |name: &InterfaceName| interfaces.binary_search_by(|it| it.name.cmp(name)).is_ok();
        let mut earlier = names_of(host, &interfaces[at], known, is_present);
        earlier.retain(|name| {
            let is_free = !is_present(name) && !taken.contains(name);
            taken.extend(is_free.then(|| name.clone()));
            is_free
        });
        interfaces[at].earlier = earlier;
    }
}

fn names_of(
    host: &Host,
    interface: &Interface,
    known: &[KnownNic],
    is_present: impl Fn(&InterfaceName) -> bool,
) -> Vec<InterfaceName> {
    let mut names = Vec::new();
    if interface.kind.is_nic() && interface.mac.is_some() {
        let is_renamed = |nic: &&KnownNic| Some(nic.mac) == interface.mac && !is_present(&nic.name);
        match known.iter().find(|nic| nic.name == interface.name).or_else(|| known.iter().find(is_renamed)) {
            Some(nic) => names.extend(nic.earlier.iter().chain([&nic.name]).cloned()),
            None if host.bootstrap_mac.value() == interface.mac && host.report.is_some() => {
                names.push(InterfaceName::composed(PLACEHOLDER));
            }
            None => {}
        }
    }
    names.extend(interface.spec.iter().flat_map(|spec| spec.renamed_from.values()));
    names
}
