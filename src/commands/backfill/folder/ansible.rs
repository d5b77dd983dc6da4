//! The facts of Ansible's `setup`, put in Facter's shape so that one filter judges both.

use std::net::Ipv6Addr;

use ipnet::Ipv6Net;
use serde_json::{Map, Value, json};

use crate::commands::backfill::{
    facts::{entries, items, number, text},
    summary::Skip,
};

/// `saved` is a task's result, as `--tree` writes it, or the bare facts, as the cache holds them.
pub fn facts(saved: Value) -> Result<Value, Skip> {
    let mut saved = untagged(saved);
    // Only a message's start is shown, and the cause follows this.
    let message = saved["msg"].as_str().unwrap_or_default().rsplit("via ssh: ").next().unwrap_or_default();
    let message = message.trim().to_owned();
    if saved["unreachable"] == true {
        return Err(Skip::Unreachable(message));
    }
    if saved["failed"] == true || saved["changed"].is_boolean() && !message.is_empty() {
        return Err(Skip::Failed(message));
    }
    if let Some(facts) = saved.get_mut("ansible_facts") {
        saved = facts.take();
    }
    // In a playbook's own `ansible_facts`, the names have no prefix.
    let fact = |name: &str| saved.get(format!("ansible_{name}")).unwrap_or(&saved[name]);
    Ok(json!({
        "dmi": {
            "manufacturer": fact("system_vendor"),
            "product": {"name": fact("product_name"), "serial_number": fact("product_serial"), "uuid": fact("product_uuid")},
        },
        "networking": {"hostname": fact("hostname"), "interfaces": interfaces(fact)?},
        "processors": processors(fact("processor"), fact("processor_vcpus")),
        "memory": {"system": {"total_bytes": number(fact("memtotal_mb")).and_then(|mib| mib.checked_mul(1 << 20))}},
        "disks": disks(fact("devices")),
    }))
}

/// Without the wrappers in which Ansible records where a value came from.
fn untagged(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(untagged).collect(),
        Value::Object(mut keys) => {
            let inner = if keys.contains_key("__ansible_type") { "value" } else { "__ansible_unsafe" };
            match keys.remove(inner) {
                Some(inner) => untagged(inner),
                None => keys.into_iter().map(|(key, value)| (key, untagged(value))).collect(),
            }
        }
        plain => plain,
    }
}

fn interfaces<'f>(fact: impl Fn(&str) -> &'f Value) -> Result<Map<String, Value>, Skip> {
    let mut listed = Vec::new();
    for name in items(fact("interfaces")) {
        // Windows lists mappings, and only of the adapters that have an address.
        let name = name.as_str().ok_or(Skip::AnsibleOnWindows)?;
        let facts = fact(&name.replace('-', "_"));
        if !facts.is_object() {
            return Err(Skip::MissingInterface(name.to_owned()));
        }
        listed.push((name, facts));
    }
    if listed.is_empty() {
        return Err(Skip::NoInterfaces);
    }

    let (devices, aliases): (Vec<_>, Vec<_>) = listed.into_iter().partition(|(_, facts)| facts["device"].is_string());
    let mut interfaces = Map::new();
    let mut on_aliases = Vec::new();
    for (name, facts) in aliases {
        // Ansible spells `eth0:1` as `eth0_1`, and lists its address on `eth0` too if that has one in the subnet.
        let label = |(device, _): &(&'f str, &Value)| Some((*device, name.strip_prefix(device)?.strip_prefix('_')?));
        let parent = devices.iter().filter_map(label).max_by_key(|(device, _)| device.len());
        let name = parent.map_or(name.to_owned(), |(device, label)| format!("{device}:{label}"));
        on_aliases.extend(ipv4(facts).into_iter().map(|binding| (parent.map(|(device, _)| device), binding)));
        interfaces.insert(name, json!({"bindings": ipv4(facts)}));
    }
    for (name, facts) in devices {
        let mut bindings = ipv4(facts);
        bindings.retain(|&binding| !on_aliases.contains(&(Some(name), binding)));
        // Elsewhere Ansible reads `ifconfig`, and `ipv4` is always a list.
        let is_linux = !facts["ipv4"].is_array();
        // A bond's members all answer to its MAC. Facter gives each one's own.
        let mac = text(&facts["perm_macaddress"]).or_else(|| text(&facts["macaddress"]));
        let interface = json!({
            "mac": mac,
            // `pciid` is the kernel's link to a device on any bus, which is what Facter looks for.
            "physical": is_linux.then(|| facts["pciid"].is_string()),
            "bindings": bindings,
            "bindings6": ipv6(facts, is_linux),
        });
        interfaces.insert(facts["device"].as_str().unwrap_or(name).to_owned(), interface);
    }
    Ok(interfaces)
}

/// Each has an `address` and a `netmask`, as Facter's do.
fn ipv4(interface: &Value) -> Vec<&Value> {
    let mut bindings = Vec::from_iter(items(&interface["ipv4"]));
    if interface["ipv4"].is_object() {
        bindings.push(&interface["ipv4"]);
    }
    bindings.extend(items(&interface["ipv4_secondaries"]));
    bindings
}

/// Ansible keeps no flags, but on Linux the order shows which addresses are temporary. The kernel lists link-local ones
/// last, and Ansible then adds those of `ip addr show secondary`, which in IPv6 are the temporary ones.
fn ipv6(interface: &Value, is_linux: bool) -> Vec<Value> {
    let mut bindings = Vec::new();
    for address in items(&interface["ipv6"]) {
        if is_linux && address["scope"] == "link" {
            break;
        }
        let length = number(&address["prefix"]).and_then(|length| u8::try_from(length).ok());
        let network = length.and_then(|length| Ipv6Net::new(Ipv6Addr::UNSPECIFIED, length).ok());
        bindings.push(json!({"address": address["address"], "netmask": network.map(|it| it.netmask().to_string())}));
    }
    bindings
}

/// On Linux, `lines` has each logical CPU's number, then its vendor and its model where the architecture has them.
/// `vcpus` is only a product of sockets, cores and threads, which is wrong where cores differ.
fn processors(lines: &Value, vcpus: &Value) -> Value {
    let is_number = |line: &&Value| number(line).is_some();
    let first_cpu = items(lines).iter().skip_while(is_number).take_while(|line| !is_number(line));
    let numbered = items(lines).iter().filter(is_number).count() as u64;
    json!({
        "models": [first_cpu.last().unwrap_or(lines)],
        "count": if numbered > 0 { Some(numbered) } else { number(vcpus) },
    })
}

fn disks(devices: &Value) -> Map<String, Value> {
    let mut disks = Map::new();
    for (name, device) in entries(devices) {
        // Only one path to a disk gets the link that `wwn` is read from, but all have one multipath device above them.
        let mut masters = items(&device["links"]["masters"]).iter().filter_map(Value::as_str);
        let multipath = masters.find_map(|master| link(&devices[master], "dm-uuid-mpath-"));
        let disk = json!({
            "vendor": device["vendor"],
            "model": device["model"],
            "serial": serial(device),
            "wwn": multipath.or(device["wwn"].as_str()),
            "size_bytes": size_bytes(device),
        });
        disks.insert(name.to_owned(), disk);
    }
    disks
}

/// Facter gives udev's, which ends a disk's link. Ansible's own needs `sg_inq` for a SATA disk, and stops at a hyphen.
fn serial(device: &Value) -> Option<&str> {
    let of_sata = link(device, "ata-").and_then(|id| id.rsplit_once('_')).map(|(_model, serial)| serial);
    of_sata.or(link(device, "virtio-")).or(device["serial"].as_str())
}

/// The rest of the device's name in `/dev/disk/by-id` that starts with `kind`.
fn link<'d>(device: &'d Value, kind: &str) -> Option<&'d str> {
    items(&device["links"]["ids"]).iter().find_map(|id| id.as_str()?.strip_prefix(kind))
}

/// Older versions give the kernel's count of 512 bytes, as text. Newer ones give a number of the disk's own sectors.
fn size_bytes(device: &Value) -> Option<u64> {
    let sector_bytes = if device["sectors"].is_string() { 512 } else { number(&device["sectorsize"])? };
    number(&device["sectors"])?.checked_mul(sector_bytes)
}
