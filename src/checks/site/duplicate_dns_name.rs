use crate::{base::diagnostic::prelude::*, model::*};

rule! {
    /// Two hosts have the same DNS name, or a host has a managed address's.
    ///
    /// One host may have a name on several addresses, such as its IPv4 and its IPv6 one. For a name that several machines
    /// answer to, use `managed-ips.yaml`.
    Error in Site "duplicate-dns-name"
}

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let of_hosts = model.hosts.iter().flat_map(|host| {
        let names = host.attachments.iter().filter_map(|own| own.dns_name.given());
        names.map(move |name| (&name.value, (&name.value, name.span, Some(&host.origin.path))))
    });
    let managed = model.managed.iter().filter_map(|it| Some((it.dns_name.as_ref()?, it.address.span)));
    for mut uses in repeats(managed.map(|(name, span)| (name, (name, span, None))).chain(of_hosts)) {
        uses.dedup_by_key(|(.., holder)| *holder);
        if let [(name, ..), _, ..] = uses[..] {
            let message = format!("the DNS name `{name}` is given to {} hosts", uses.len());
            uses.dedup_by_key(|(_, span, _)| *span);
            found.push(RULE.repeated(uses.iter().map(|(_, span, _)| *span), message));
        }
    }
}
