//! What a host lists by name, and NetBox keeps as objects of their own: its services, and a VM's disks.

use serde_json::Value;

use super::{fetched::tally, hosts::HostDrafts, prelude::*};
use crate::survey::{HOST_KINDS, host_field};

pub fn draft(pass: &mut Pass, hosts: &mut HostDrafts) {
    draft_kind(pass, hosts, (&SERVICE, "services"), listener);
    draft_kind(pass, hosts, (&DISK, "disks"), |disk| Ok(disk.fields["size"].clone()));
}

fn draft_kind(
    pass: &mut Pass,
    hosts: &mut HostDrafts,
    (row, key): (&Kind, &str),
    value: fn(&Record) -> Result<Value, &'static str>,
) {
    let (records, fields) = (pass.fetched.of(row), HOST_KINDS.map(host_field));
    let copies = tally(records, |record| (fields.map(|field| record.id_in(field)), record.text("/name")));
    for record in records {
        let (part, name) = (Part::of(row, record), record.text("/name"));
        let host = HOST_KINDS.into_iter().find_map(|kind| hosts.position(kind, record.id_in(host_field(kind))?));
        let Some(host) = host else {
            if pass.fetched.is_all() {
                pass.ledger.pass_over(part, "it is on no imported host");
            }
            continue;
        };
        if copies[&(fields.map(|field| record.id_in(field)), name)] > 1 {
            pass.ledger.pass_over(part, "another on its host has the same name");
        } else if let Some(value) = pass.ledger.or_pass_over(part, value(record)) {
            let host = &mut hosts.all[host];
            if host.is_wanted(pass.scope) || pass.scope.wants(part) {
                pass.ledger.offer(&mut host.draft, part, &[key, name], value);
            }
        }
    }
}

fn listener(service: &Record) -> Result<Value, &'static str> {
    match Listener::of(service.text("/protocol/value"), &service.fields["ports"]) {
        Some(listener) => Ok(listener.to_string().into()),
        None => Err("it does not have one protocol, with up to 1,024 ports"),
    }
}
