//! What to write for a part that NetBox no longer has: the address or the MAC in its place, or else nothing.

use std::net::IpAddr;

use serde_json::Value;

use super::{cables, keys::Keys, routing, writing::Writing};
use crate::{
    lower::names,
    model::{Assignment, Attachment, EstateObject, Host, sole},
    survey::prelude::*,
};

pub fn find(keys: &Keys) -> Vec<Writing> {
    let kind = keys.resource.kind;
    let gone = |key| Some(Writing::new(&[key, &keys.resource.block.title()?], Value::Null));
    Vec::from_iter(match keys.object {
        EstateObject::Host(host) if *kind == ADDRESS => return address(keys, host).unwrap_or_default(),
        EstateObject::Host(host) if *kind == MAC => mac(keys, host),
        EstateObject::Host(host) if *kind == CABLE => cables::unplugged(keys, host),
        EstateObject::Host(_) if *kind == SERVICE => gone("services").map(|writing| writing.or_blank("")),
        EstateObject::Host(_) if *kind == DISK => gone("disks"),
        EstateObject::Subnet(subnet) if *kind == ROUTER_MEMBER => {
            let has_group = keys.survey.matches.record(&names::router_group(subnet)).is_some();
            let member = if has_group { routing::member(keys, subnet, Value::Null) } else { None };
            member.map(|it| it.under(&["router_group"]))
        }
        _ => None,
    })
}

/// The objects of a kind that are on one of the host's interfaces, and that are no resource's.
fn strays<'k>(keys: &Keys<'k>, kind: &'static Kind, host: &Host) -> impl Iterator<Item = &'k Record> {
    let (survey, object_type) = (keys.survey, host.kind.object_type);
    let interface =
        keys.resource.block.referent("interface_id").and_then(|at| survey.matches.record(at)).map(|it| it.id);
    survey.records(kind).iter().map(|record| &**record).filter(move |record| {
        let is_on_it =
            record.text("/assigned_object_type") == object_type && record.id_at("/assigned_object_id") == interface;
        is_on_it && survey.matches.is_unclaimed(kind, record.id)
    })
}

fn address<'k>(keys: &Keys<'k>, host: &'k Host) -> Option<Vec<Writing>> {
    let (network, own) = keys.attachment(host)?;
    let Assignment::Static(_) = *own.address else { return None };
    let prefix = &keys.survey.view.estate.subnet_of(own).prefix;
    let addresses = strays(keys, &ADDRESS, host).filter_map(|record| Some(record.address()?.addr()));
    let address = sole(addresses.filter(|address| prefix.contains(address)))?;
    // A host number gives the other address too, which must stay as it is.
    let sibling = host.attachments.iter().find(|it| it.network == own.network && !std::ptr::eq(*it, own));
    let writing = |key, address: IpAddr| Writing::new(&["networks", network, key], address.to_string());
    Some(match sibling {
        Some(_) if own.is_on_subnet6 => vec![writing("address6", address)],
        Some(ipv6) if ipv6.address.span == own.address.span => {
            vec![writing("address", address), writing("address6", ipv6.address.fixed()?.addr())]
        }
        _ => vec![writing("address", address)],
    })
}

/// Only a MAC that the file gives: reality's is for `backfill` to change.
fn mac(keys: &Keys, host: &Host) -> Option<Writing> {
    let at = keys.resource.block.referent("interface_id")?;
    let interface = host.interfaces.iter().find(|interface| names::interface(host, &interface.name) == *at)?;
    let new = sole(strays(keys, &MAC, host))?.text("/mac_address").to_lowercase();
    let names_it =
        |own: &&Attachment| own.port.as_ref().is_some_and(|it| it.name == interface.name && it.mac.is_some());
    if interface.spec.as_ref().is_some_and(|spec| !spec.mac.is_absent()) {
        Some(Writing::new(&["interfaces", &interface.name, "mac"], new))
    } else if let Some(own) = host.attachments.iter().find(names_it) {
        Some(Writing::new(&["networks", &keys.survey.view.estate[own.network].origin.name, "mac"], new))
    } else {
        (host.bootstrap_mac.value() == interface.mac).then(|| Writing::new(&["bootstrap_mac"], new))
    }
}
