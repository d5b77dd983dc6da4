use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// Two hosts have the same DNS name, or a host has a managed address's.
    ///
    /// One host may have a name on several addresses, such as its IPv4 and its IPv6 one. For a name that several machines
    /// answer to, use `managed-ips.yaml`. Hosts may share a wildcard, such as `*.apps.example.net`.
    Error in Site "duplicate-dns-name"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    for (name, holders, spans) in shared(model, |host, own| !is_from_full_name(model, host, own)) {
        found.push(RULE.repeated(spans, format!("the DNS name `{name}` is given to {holders} hosts")));
    }
}

/// Whether an address's name comes from its network's zone and a host's name that has dots.
pub fn is_from_full_name(model: &Model, host: &Host, own: &Attachment) -> bool {
    let (Some(zone), Some(name)) = (&model[own.network].zone, own.dns_name.get()) else { return false };
    host.origin.name.contains('.') && zone.name_of(&host.origin.name).is_ok_and(|in_zone| in_zone == *name)
}

/// Each name that several hold, among the managed addresses and those of the hosts that `counts` picks.
pub fn shared(model: &Model, counts: impl Fn(&Host, &Attachment) -> bool) -> Vec<(&Domain, usize, Vec<Span>)> {
    let mut names = Vec::new();
    for managed in &model.managed {
        names.extend(managed.dns_name.as_ref().map(|name| (name, (name, managed.address.span, None))));
    }
    for host in &model.hosts {
        let given = host.attachments.iter().filter(|own| counts(host, own)).filter_map(|own| own.dns_name.given());
        for name in given.filter(|name| !name.is_wildcard()) {
            names.push((&name.value, (&name.value, name.span, Some(&host.origin.path))));
        }
    }
    let mut shared = Vec::new();
    for mut uses in repeats(names) {
        uses.dedup_by_key(|(.., holder)| *holder);
        if let [(name, ..), _, ..] = uses[..] {
            let mut spans: Vec<_> = uses.iter().map(|(_, span, _)| *span).collect();
            spans.dedup();
            shared.push((name, uses.len(), spans));
        }
    }
    shared
}
