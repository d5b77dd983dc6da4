use ipnet::IpNet;
use rustc_hash::FxHashMap;

use crate::rules::prelude::*;

rule! {
    /// A host reports an address or a MAC that intent gives to something else.
    ///
    /// Intent wins, and the address is not recorded for the host that reports it. Two machines may be answering on
    /// it. For an address that several hosts share on purpose, take it out of intent: reality records it as anycast.
    Warning "reported-conflict"
}

pub fn address(device: &Device, reported: &Spanned<IpNet>, holder: &str, held_at: Span) -> Diagnostic {
    let message = format!("{} reports {}, which belongs to {holder}, so it is not recorded", device.origin.name, reported.addr());
    RULE.at(reported.span, message).also(held_at, "its holder")
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    if model.reported_devices().next().is_none() {
        return;
    }
    let declared: FxHashMap<_, _> =
        model.devices.iter().flat_map(|device| device.declared_macs().map(move |mac| (mac.value, (device, mac.span)))).collect();
    for (device, report) in model.reported_devices() {
        for mac in report.interfaces.iter().filter(|interface| interface.physical).filter_map(|nic| nic.mac) {
            if let Some((other, span)) = declared.get(&mac.value).filter(|(other, _)| !std::ptr::eq(*other, device)) {
                let message = format!("{} reports the MAC {}, which {} declares", device.origin.name, mac.value, other.origin.name);
                found.push(RULE.at(mac.span, message).also(*span, "declared here"));
            }
        }
    }
}
