//! What a host reports: its further addresses and its hardware.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{attachments::fixed_ip, fields::if_kept, prelude::*};
use crate::netbox::{ADDRESS, DEVICE};

pub fn report(old: &Host, new: &Host, fields: &mut FieldDiff) {
    match (&old.report, &new.report) {
        (Some(from), Some(to)) => hardware(from, to, fields),
        (None, Some(_)) => fields.say("reality arrives"),
        (Some(_), None) => fields.say("reality removed"),
        (None, None) => {}
    }
}

pub fn addresses(old: &Host, new: &Host, fields: &mut FieldDiff) {
    observed(old, new, fields);
    if let (Some(from), Some(to)) = (&old.report, &new.report)
        && !same_addresses(from, to)
    {
        // `observed` has covered those that become resources. The rest are leases, allocations and intended addresses.
        let recorded: FxHashSet<_> = old.observed.iter().chain(&new.observed).map(|seen| seen.address).collect();
        let [from, to] =
            [from, to].map(|report| report.addresses().map(|(_, ip)| ip.value).filter(|ip| !recorded.contains(ip)));
        fields.set("reported address", from, to);
    }
}

/// Reality with no device file makes no resources, so one line for each dc is enough.
pub fn without_hosts(review: &Review, notes: &mut Notes) {
    let reports = Pairs::of(&review.old.reports_without_host, &review.new.reports_without_host, |_| &[]);
    let differs = |old: &HostReport, new: &HostReport| {
        let mut fields = FieldDiff::default();
        hardware(old, new, &mut fields);
        let [from, to] =
            [old, new].map(|report| report.interfaces.iter().map(|it| (&it.name, it.mac.map(|mac| *mac), it.physical)));
        !fields.0.is_empty() || !from.eq(to) || !same_addresses(old, new)
    };
    // A report whose host is added or removed is listed with that host.
    let hosts = review.hosts.added.iter().chain(&review.hosts.removed);
    let hosts: FxHashSet<_> = hosts.filter_map(|host| Some(&host.report.as_ref()?.origin.path)).collect();
    let changed = reports.kept.iter().filter(|(old, new)| differs(old, new)).map(|&(_, new)| new).collect();
    let mut by_dc = BTreeMap::<_, Vec<_>>::new();
    for (verb, mut reports) in [("arrives", reports.added), ("changes", changed), ("goes", reports.removed)] {
        reports.retain(|report| !hosts.contains(&report.origin.path) && !review.is_in_removed_dc(*report));
        for of_one_dc in reports.chunk_by(|a, b| a.origin.dc == b.origin.dc) {
            let names: Vec<_> = of_one_dc.iter().map(|report| &report.origin.name).collect();
            by_dc.entry(&of_one_dc[0].origin.dc).or_default().push(format!("{verb} for {}", some(&names)));
        }
    }
    for (dc, details) in by_dc {
        notes.change(Mark::Changed, Some(dc), "reality with no device file", details);
    }
}

fn same_addresses(old: &HostReport, new: &HostReport) -> bool {
    old.addresses().map(|(_, ip)| ip.value).eq(new.addresses().map(|(_, ip)| ip.value))
}

fn observed(old: &Host, new: &Host, fields: &mut FieldDiff) {
    // An address that passes between reality and intent is neither gained nor lost.
    let [from, to] = [(old, new), (new, old)].map(|(host, other)| {
        let is_intended = |ip| {
            other.attachments.iter().any(|own| fixed_ip(own) == Some(ip))
                || other.further.iter().any(|own| own.address.addr() == ip)
        };
        host.observed.iter().map(|seen| seen.address).filter(move |address| !is_intended(address.addr()))
    });
    fields.set("reported address", from, to);
    for to in &new.observed {
        let Ok(at) = old.observed.binary_search_by_key(&to.address.addr(), |from| from.address.addr()) else {
            continue;
        };
        let from = &old.observed[at];
        if from.address != to.address {
            continue;
        }
        if from.interface != to.interface {
            fields.say(format!("{} moves from {} to {}", to.address, from.interface, to.interface));
        }
        match (from.anycast, to.anycast) {
            (false, true) => fields.say(format!("{} is now anycast", to.address)),
            (true, false) => fields.say(format!("{} is no longer anycast{}", to.address, if_kept((&ADDRESS, "role")))),
            _ => {}
        }
    }
}

fn hardware(old: &HostReport, new: &HostReport, fields: &mut FieldDiff) {
    fields.text("certname", old.certname.as_deref(), new.certname.as_deref());
    fields.attribute("serial", (&DEVICE, "serial"), old.serial.as_ref(), new.serial.as_ref());
    fields.optional("manufacturer", old.manufacturer.as_ref(), new.manufacturer.as_ref());
    fields.optional("reported model", old.model.as_deref(), new.model.as_deref());
    fields.optional("uuid", old.uuid.as_ref(), new.uuid.as_ref());
    fields.optional("CPU", old.cpu_model.as_ref(), new.cpu_model.as_ref());
    fields.optional("CPU count", old.cpu_count, new.cpu_count);
    if old.memory_bytes != new.memory_bytes {
        if old.memory() == new.memory() {
            fields.optional("memory_bytes", old.memory_bytes, new.memory_bytes);
        } else {
            fields.optional("memory", old.memory(), new.memory());
        }
    }
    fields.set("disk", old.disks.iter().map(|it| &it.name), new.disks.iter().map(|it| &it.name));
    let before: FxHashMap<_, _> = old.disks.iter().map(|disk| (&*disk.name, disk)).collect();
    for (from, to) in new.disks.iter().filter_map(|to| Some((*before.get(&*to.name)?, to))) {
        disk(from, to, fields);
    }
}

fn disk(old: &Drive, new: &Drive, fields: &mut FieldDiff) {
    if old.serial.as_ref().zip(new.serial.as_ref()).is_some_and(|(from, to)| from != to) {
        fields.say(format!("disk {} replaced", new.name));
    } else if (&old.model, &old.serial, old.size_bytes) != (&new.model, &new.serial, new.size_bytes) {
        let key = |key| format!("disk {} {key}", new.name);
        fields.optional(&key("model"), old.model.as_ref(), new.model.as_ref());
        fields.optional(&key("serial"), old.serial.as_ref(), new.serial.as_ref());
        fields.optional(&key("size_bytes"), old.size_bytes, new.size_bytes);
    }
}
