use rustc_hash::FxHashSet;

use super::duplicate_dns_name::{is_from_full_name, shared};
use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// A host that is named in full gets a DNS name in its network's zone that another has too.
    ///
    /// In the zone `oob.example.net`, `web1.syd.example.net` and `web1.mel.example.net` are both `web1.oob.example.net`.
    /// Give one of the addresses a `dns_name`.
    Warning in Site "shared-short-name"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let mut derived = FxHashSet::default();
    for host in &model.hosts {
        let in_zones = host.attachments.iter().filter(|own| is_from_full_name(model, host, own));
        derived.extend(in_zones.filter_map(|own| own.dns_name.get()));
    }
    if derived.is_empty() {
        return;
    }
    for (name, holders, spans) in shared(model, |_, _| true).into_iter().filter(|(name, ..)| derived.contains(name)) {
        let message = format!("the DNS name `{name}` is given to {holders} hosts");
        found.push(RULE.repeated(spans, message).help("give one of the addresses a `dns_name`"));
    }
}
