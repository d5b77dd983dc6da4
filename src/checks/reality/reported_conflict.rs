//! MACs that one host reports and another declares.

use rustc_hash::FxHashMap;

pub use crate::resolve::rules::reported_conflict::RULE;
use crate::{base::diagnostic::prelude::*, model::*};

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    if model.reported_hosts().next().is_none() {
        return;
    }
    let macs = model.hosts.iter().flat_map(|host| host.declared_macs().map(move |mac| (mac.value, (host, mac.span))));
    let declared: FxHashMap<_, _> = macs.collect();
    for (host, report) in model.reported_hosts() {
        for mac in report.interfaces.iter().filter(|interface| interface.physical).filter_map(|nic| nic.mac) {
            if let Some((other, span)) = declared.get(&mac.value).filter(|(other, _)| !std::ptr::eq(*other, host)) {
                let message =
                    format!("{} reports the MAC {}, which {} declares", host.origin.name, mac.value, other.origin.name);
                found.push(RULE.at(mac.span, message).also(*span, "declared here"));
            }
        }
    }
}
