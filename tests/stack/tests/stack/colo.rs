//! `examples/colo`, a whole site: from an empty NetBox, and through the changes that a site sees.

use std::collections::BTreeMap;

use infragen_stack::{Address, Consumers, Estate, Scenario, repository};
use serde_json::Value;

#[test]
fn it_applies_and_changes_with_provider_4() {
    a_sites_life("4.3.0");
}

#[test]
fn it_applies_and_changes_with_provider_5() {
    a_sites_life("5.7.0");
}

/// The smallest part of it that has every kind. NetBox refuses a second cable on a port, so the old ones must go first.
#[test]
fn a_new_server_takes_the_ports_of_an_old_one() {
    let s = colo("5.7.0");
    ["fw1", "fw2", "srv2", "db1"].iter().for_each(|name| s.remove(&device(name)));
    ["dns2", "git1"].iter().for_each(|name| s.remove(&Estate::path("vms", name)));
    s.apply();
    let held = addresses(&s)["dns1.syd1.example.net"].clone();

    s.write(&device("srv3"), &s.read(&device("srv1")).replace("position: 10", "position: 11").replace(".11", ".14"));
    s.remove(&device("srv1"));
    s.edit(&Estate::path("vms", "dns1"), "srv1", "srv3");
    s.apply();
    assert_eq!([peer(&s, "tor1", "Ethernet1"), peer(&s, "tor2", "Ethernet1")], ["srv3/eno1", "srv3/eno2"]);
    assert_eq!(vm(&s, "dns1")["device"]["name"], "srv3");
    assert_eq!(Address::of(&vm(&s, "dns1")["primary_ip"]), held);
}

fn a_sites_life(version: &str) {
    let s = &colo(version);
    s.apply();
    s.commit();
    let held = addresses(s);
    assert_described(s, version, &held);
    assert_usable_by_other_tools(s, &held);

    let apply = |change: &str| {
        s.apply();
        assert_eq!(addresses(s), held, "an address moved when {change}");
    };
    let (db1, reality) = (&device("db1"), &Estate::path("reality", "db1"));
    let ids = || -> BTreeMap<_, _> {
        let entry = |port: &Value| (text(&port["name"]), (port["id"].clone(), port["cable"]["id"].clone()));
        s.netbox.list("dcim/interfaces/?device=db1").iter().map(entry).collect()
    };

    s.edit(db1, "position: 12", "position: 14");
    apply("a host moved in its rack");
    assert_eq!(s.netbox.device("db1")["position"], 14.0);

    s.edit(db1, "tor1/Ethernet3", "tor1/Ethernet4");
    apply("a cable moved to another port");
    assert_eq!([peer(s, "tor1", "Ethernet3"), peer(s, "tor1", "Ethernet4")], ["", "db1/eno1"]);

    let declared = ids();
    let nic = |name: &str, last: u8| format!("name: {name}, mac: \"e4:43:4b:00:00:0{last}\", physical: true");
    let tagged = format!("name: bond0.15, mac: \"e4:43:4b:00:00:01\", ips: [{}]", held["db1.syd1.example.net"].address);
    s.reality("db1", &[&tagged, &nic("eno1", 1), &nic("eno2", 2), &nic("eno3", 3)]);
    s.edit(reality, "interfaces:", "identity: {serial: BOARD1}\ninterfaces:");
    apply("reality arrived");
    let mut reported = ids();
    assert!(reported.remove("eno3").is_some() && reported == declared, "{reported:?}");
    let eno1 = port(s, "db1", "eno1");
    assert_eq!(eno1["type"]["value"], "25gbase-x-sfp28");
    assert_eq!(eno1["mac_addresses"][0]["mac_address"], "E4:43:4B:00:00:01");

    s.edit(db1, "networks:", "  eno3: {lag: bond0, cable: tor2/Ethernet4}\nnetworks:");
    apply("a NIC joined a bond");
    assert_eq!(port(s, "db1", "eno3")["lag"]["name"], "bond0");

    let mut bonded = ids();
    [db1, reality].iter().for_each(|file| s.edit(file, "eno3", "ens1f0"));
    apply("a NIC was renamed");
    let renamed = bonded.remove("eno3").unwrap();
    bonded.insert("ens1f0".into(), renamed);
    assert_eq!(ids(), bonded, "the NIC and its cable are the same objects");
    assert_eq!(peer(s, "tor2", "Ethernet4"), "db1/ens1f0");

    s.edit(reality, "e4:43:4b:00:00:", "e4:43:4b:00:99:");
    s.edit(reality, "BOARD1", "BOARD2");
    apply("a motherboard was replaced");
    assert_eq!(ids(), bonded);
    assert_eq!(s.netbox.device("db1")["serial"], "BOARD2");
    let macs = s.netbox.texts("dcim/mac-addresses/?device=db1", "mac_address");
    assert!(macs.len() == 4 && macs.iter().all(|mac| mac.starts_with("E4:43:4B:00:99:")), "{macs:?}");

    s.edit(&Estate::path("vms", "git1"), "srv1", "srv2");
    apply("a VM moved to another host");
    assert_eq!(vm(s, "git1")["device"]["name"], "srv2");

    let cables = s.netbox.list("dcim/cables/").len();
    [db1, reality].iter().for_each(|file| s.remove(file));
    s.apply();
    let others = held.into_iter().filter(|(name, _)| !name.starts_with("db1."));
    assert_eq!(addresses(s), others.collect(), "an address moved when a server was removed");
    assert_eq!(s.netbox.texts("dcim/devices/", "name"), ["fw1", "fw2", "srv1", "srv2", "tor1", "tor2"]);
    assert_eq!(s.netbox.list("dcim/cables/").len(), cables - 3);
    assert_eq!([peer(s, "tor1", "Ethernet4"), peer(s, "tor1", "Ethernet1")], ["", "srv1/eno1"]);
}

/// NetBox holds what the YAML says, by one object of each kind.
fn assert_described(s: &Scenario, version: &str, held: &BTreeMap<String, Address>) {
    let has = |object: Value, wanted: &[(&str, &str)]| {
        for (pointer, value) in wanted {
            assert_eq!(object.pointer(pointer).map(text).as_deref(), Some(*value), "{pointer} of {object}");
        }
    };
    let one = |path: &str| s.netbox.one(path);
    has(one("dcim/sites/"), &[("/name", "Sydney 1"), ("/time_zone", "Australia/Sydney"), ("/tenant/name", "Acme")]);
    has(one("dcim/device-types/?slug=netgate-8200"), &[("/manufacturer/name", "Netgate"), ("/is_full_depth", "false")]);
    has(one("ipam/prefixes/?prefix=198.18.15.0/24"), &[("/role/name", "production"), ("/vlan/vid", "15")]);
    has(one("ipam/ip-addresses/?address=198.18.15.1"), &[("/role/value", "carp")]);
    has(one("ipam/ip-addresses/?address=198.18.255.1/32"), &[("/assigned_object/name", "Loopback0")]);
    has(s.netbox.device("srv2"), &[("/rack/name", "r2"), ("/face/value", "front"), ("/cluster/name", "pve1")]);
    has(port(s, "srv2", "bond0"), &[("/type/value", "lag"), ("/mtu", "9000"), ("/tagged_vlans/1/vid", "17")]);
    has(port(s, "srv2", "bond0.15"), &[("/parent/name", "bond0"), ("/count_ipaddresses", "1")]);
    has(port(s, "srv2", "eno2"), &[("/lag/name", "bond0"), ("/link_peers/0/device/name", "tor2")]);
    has(port(s, "srv2", "idrac"), &[("/mgmt_only", "true"), ("/type/value", "1000base-t")]);
    has(port(s, "tor1", "Ethernet48"), &[("/mode/value", "access"), ("/untagged_vlan/vid", "15")]);
    has(vm(s, "git1"), &[("/device/name", "srv1"), ("/memory", "16384"), ("/disk", "40000"), ("/vcpus", "2.0")]);
    let out_of_band = s.netbox.device("srv2")["oob_ip"]["address"].clone();
    assert_eq!(out_of_band.as_str(), (version == "5.7.0").then_some("198.18.16.12/24"));

    // Six allocations, after the gateway and the firewalls.
    let mut on_prod: Vec<_> = held.values().filter_map(|held| held.address.strip_prefix("198.18.15.")).collect();
    on_prod.sort_unstable();
    assert_eq!(on_prod, Vec::from_iter((1..=9).map(|last| format!("{last}/24"))));
}

fn assert_usable_by_other_tools(s: &Scenario, held: &BTreeMap<String, Address>) {
    let consumers = Consumers::of(&s.netbox);
    let (hosts, zone) = (consumers.ansible_hosts(), consumers.zone("syd1.example.net"));
    let ip = |name: &str| held[&format!("{name}.syd1.example.net")].address.replace("/24", "");

    let names = ["db1", "dns1", "dns2", "fw1", "fw2", "git1", "srv1", "srv2", "tor1", "tor2"];
    assert_eq!(Vec::from_iter(hosts.keys()), names);
    for (name, variables) in &hosts {
        let primary = if name.starts_with("tor") { format!("{name}.oob") } else { name.clone() };
        assert_eq!(variables["ansible_host"], ip(&primary), "{name}");
    }

    let named: Vec<_> = held.keys().filter_map(|name| name.strip_suffix(".syd1.example.net")).collect();
    assert_eq!((named.len(), zone.matches("type: A\n").count()), (13, 13), "{zone}");
    for name in named {
        let record = format!("\n{name}:\n  ttl: 60\n  type: A\n  value: {}\n", ip(name));
        assert!(zone.contains(&record), "no {record} in {zone}");
    }
}

/// The example's YAML, and a NetBox with nothing in it.
fn colo(version: &str) -> Scenario {
    let s = Scenario::new();
    s.netbox.list("dcim/sites/").iter().for_each(|site| s.netbox.delete(&format!("dcim/sites/{}/", site["id"])));
    s.copy_in(&repository().join("examples/colo/config"));
    s.edit("config/infragen.yaml", "5.7.0", version);
    s
}

/// Every address, by its DNS name if it has one.
fn addresses(s: &Scenario) -> BTreeMap<String, Address> {
    let entry = |it: &Value| (text(&it[if it["dns_name"] == "" { "address" } else { "dns_name" }]), Address::of(it));
    s.netbox.list("ipam/ip-addresses/").iter().map(entry).collect()
}

fn device(name: &str) -> String {
    Estate::path("devices", name)
}

fn vm(s: &Scenario, name: &str) -> Value {
    s.netbox.one(&format!("virtualization/virtual-machines/?name={name}"))
}

fn port(s: &Scenario, device: &str, name: &str) -> Value {
    s.netbox.one(&format!("dcim/interfaces/?device={device}&name={name}"))
}

/// The far end of a port's cable, as `db1/eno1`. Empty if it has no cable.
fn peer(s: &Scenario, device: &str, name: &str) -> String {
    let port = port(s, device, name);
    let far = &port["link_peers"][0];
    if port["cable"].is_null() {
        String::new()
    } else {
        format!("{}/{}", text(&far["device"]["name"]), text(&far["name"]))
    }
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
