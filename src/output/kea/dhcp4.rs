//! `kea-dhcp4.conf`: a dc's IPv4 scopes and its classes.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{Scope, pruned, reservation};
use crate::{
    base::{source::Spanned, value::DcId},
    kea::{DhcpOption, KeaName, OptionDefinition},
    model::{Class, Dhcp, Estate, Subnet, in_dc},
};

pub fn members(estate: &Estate, dc: &DcId, scopes: &[Scope]) -> Value {
    let classes = Class::as_sent(estate, dc);

    let of_scopes = scopes.iter().flat_map(|it| definitions(&it.dhcp.options));
    let of_classes =
        classes.iter().flat_map(|(class, _)| definitions(&class.options)).filter(|it| !it.is_vendor_specific());
    let shared: BTreeMap<_, _> = of_scopes.chain(of_classes).map(|own| (own.id(), own)).collect();
    let stated = classes.iter().map(|(it, test)| class(it, test.as_deref().ok()));
    let unions = scopes.iter().filter_map(|it| union(it.subnet, it.dhcp));
    let mut members = pruned(json!({
        "option-def": shared.into_values().map(definition).collect::<Value>(),
        "client-classes": skip_ddns(estate, dc).into_iter().chain(stated).chain(unions).collect::<Value>(),
    }));
    members["subnet4"] = scopes.iter().map(|it| scope(estate, it)).collect();
    members
}

fn scope(estate: &Estate, &Scope { subnet, dhcp, hosts }: &Scope) -> Value {
    // Kea picks the subnet before it knows whether a client is `KNOWN`, so the pools take the restriction.
    let class = match &dhcp.client_classes[..] {
        [] => None,
        [only] => Some(only.to_string()),
        _ => Some(union_name(subnet)),
    };
    let pools = dhcp.pools.iter().map(|pool| pruned(json!({"pool": pool.to_string(), "client-class": class})));
    let keyed = subnet
        .keyed_options()
        .map(|(code, _, data)| json!({"name": DhcpOption::standard_name(code), "data": data.replace(',', ", ")}));
    let mut scope = pruned(json!({
        "comment": subnet.origin.name,
        "id": estate.scope_id(subnet).as_deref(),
        "subnet": subnet.prefix.to_string(),
        "valid-lifetime": dhcp.lease_time,
        "next-server": subnet.next_server,
        "boot-file-name": dhcp.boot_file,
        "pools": pools.collect::<Value>(),
        "option-data": keyed.chain(dhcp.options.iter().map(option)).collect::<Value>(),
    }));
    if dhcp.reservations.is_some() {
        // A boot loader and the system that it boots send different client IDs. Kea would take them for two hosts,
        // and give the second an address from the pool.
        scope["match-client-id"] = false.into();
        scope["reservations"] = hosts.iter().filter_map(reservation).collect();
    }
    scope
}

/// A pool takes one class, so several are joined in a class of their own.
fn union(subnet: &Subnet, dhcp: &Dhcp) -> Option<Value> {
    let members: Vec<_> = dhcp.client_classes.iter().map(|name| format!("member('{name}')")).collect();
    (members.len() > 1).then(|| json!({"name": union_name(subnet), "test": members.join(" or ")}))
}

/// No class's file can have this name.
fn union_name(subnet: &Subnet) -> String {
    format!("subnet:{}", subnet.origin.name)
}

/// Kea gives this class a meaning, and still refuses a test that names it unless it is defined.
fn skip_ddns(estate: &Estate, dc: &DcId) -> Option<Value> {
    let (classes, name) = (in_dc(&estate.classes, dc), KeaName::SKIP_DDNS);
    let mut scopes = in_dc(&estate.subnets, dc).iter().filter_map(|subnet| subnet.dhcp.as_ref());
    let is_named = classes.iter().any(|class| class.members().iter().any(|member| member == name))
        || scopes.any(|dhcp| dhcp.client_classes.iter().any(|class| **class == *name));
    (is_named && classes.iter().all(|class| *class.origin.name != *name)).then(|| json!({"name": name}))
}

fn class(class: &Class, test: Option<&str>) -> Value {
    pruned(json!({
        "name": class.origin.name,
        "test": test,
        "next-server": class.next_server,
        "server-hostname": class.server_hostname,
        "boot-file-name": class.boot_file,
        "option-def": definitions(&class.options).filter(|it| it.is_vendor_specific()).map(definition).collect::<Value>(),
        "option-data": class.options.iter().map(option).collect::<Value>(),
    }))
}

fn option(option: &Spanned<DhcpOption>) -> Value {
    if let Some((code, bytes)) = option.as_bytes() {
        let data: String = bytes.iter().map(|byte| format!("{byte:02X}")).collect();
        let mut entry = pruned(json!({"code": code, "data": data, "always-send": option.always_send}));
        entry["csv-format"] = false.into();
        return entry;
    }
    pruned(json!({
        "name": option.name,
        "code": option.code,
        "space": option.space,
        "data": option.data,
        "always-send": option.always_send,
    }))
}

fn definitions(options: &[Spanned<DhcpOption>]) -> impl Iterator<Item = &OptionDefinition> {
    options.iter().filter(|option| option.as_bytes().is_none()).filter_map(|option| option.own.as_deref())
}

fn definition(own: &OptionDefinition) -> Value {
    let types: Vec<_> = own.types.iter().map(|kind| kind.as_str()).collect();
    let (kind, parts) = if let [only] = types[..] { (only, None) } else { ("record", Some(types.join(", "))) };
    pruned(json!({
        "name": own.name,
        "code": own.code,
        "space": (!own.id().is_standard()).then_some(&own.space),
        "type": kind,
        "record-types": parts,
        "array": own.array,
        "encapsulate": own.encapsulate,
    }))
}
