//! What a host reports: its interfaces, further addresses and hardware.

use super::{Notes, fields::Fields};
use crate::{
    lower::names,
    model::{Drive, Host, HostReport, Interface, InterfaceKind},
    netbox::MAC,
};

pub fn review(old: &Host, new: &Host, fields: &mut Fields, notes: &mut Notes) {
    // A placeholder is there to give way.
    for placeholder in old.interfaces.iter().filter(|it| !is_real(it)) {
        if !new.interfaces.iter().any(|it| it.name == placeholder.name && it.mac == placeholder.mac) {
            let interface = names::interface(old, &placeholder.name);
            notes.explain(&old.origin.dc, MAC.at(interface.label.clone()));
            notes.explain(&old.origin.dc, interface);
        }
    }
    match (old.report.as_deref(), new.report.as_deref()) {
        (Some(from), Some(to)) => hardware(from, to, fields),
        (None, Some(_)) => fields.say("reality arrives"),
        (Some(_), None) => fields.say("reality removed"),
        (None, None) => {}
    }
    let real = |host| real_interfaces(host).map(|it| &it.name);
    fields.set("interface", real(old), real(new));
    for (from, to) in
        real_interfaces(old).filter_map(|from| Some((from, real_interfaces(new).find(|to| to.name == from.name)?)))
    {
        if from.mac != to.mac {
            fields.optional(&format!("{} MAC", to.name), from.mac, to.mac);
        }
    }
    // An address that passes between reality and intent stays as it is.
    let observed = |host: &Host, other: &Host| {
        let is_intended =
            |ip| other.attachments.iter().any(|it| it.address.fixed().is_some_and(|own| own.addr() == ip));
        host.observed.iter().map(|seen| seen.address).filter(|it| !is_intended(it.addr())).collect::<Vec<_>>()
    };
    fields.set("reported address", observed(old, new), observed(new, old));
    for to in &new.observed {
        let Some(from) = old.observed.iter().find(|from| from.address == to.address) else { continue };
        if from.interface != to.interface {
            fields.say(format!("{} moves from {} to {}", to.address, from.interface, to.interface));
        }
        if from.anycast != to.anycast {
            fields.say(format!("{} is {} anycast", to.address, if to.anycast { "now" } else { "no longer" }));
        }
    }
}

fn is_real(interface: &Interface) -> bool {
    interface.kind != InterfaceKind::Placeholder
}

fn real_interfaces(host: &Host) -> impl Iterator<Item = &Interface> {
    host.interfaces.iter().filter(|it| is_real(it))
}

fn hardware(old: &HostReport, new: &HostReport, fields: &mut Fields) {
    fields.optional("serial", old.serial.as_ref(), new.serial.as_ref());
    fields.optional("manufacturer", old.manufacturer.as_ref(), new.manufacturer.as_ref());
    fields.optional("reported model", old.model.as_deref(), new.model.as_deref());
    fields.optional("uuid", old.uuid.as_ref(), new.uuid.as_ref());
    fields.optional("CPU", old.cpu_model.as_ref(), new.cpu_model.as_ref());
    fields.optional("CPU count", old.cpu_count, new.cpu_count);
    if old.memory_bytes != new.memory_bytes {
        fields.optional("memory", old.memory(), new.memory());
    }
    fields.set("disk", old.disks.iter().map(|it| &it.name), new.disks.iter().map(|it| &it.name));
    for to in &new.disks {
        let differs =
            |from: &&Drive| (&from.model, &from.serial, from.size_bytes) != (&to.model, &to.serial, to.size_bytes);
        if old.disks.iter().filter(differs).any(|from| from.name == to.name) {
            fields.say(format!("disk {} replaced", to.name));
        }
    }
}
