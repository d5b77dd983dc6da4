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

/// A small part of it. NetBox refuses a second cable on a port, so the old ones must go first.
#[test]
fn a_new_server_takes_the_ports_of_an_old_one() {
    let s = colo("5.7.0");
    ["fw1", "fw2", "srv2", "db1", "panel1", "panel2", "oob1", "oob2", "con1"]
        .iter()
        .for_each(|name| s.remove(&device(name)));
    s.remove(&Estate::path("stacks", "oob"));
    without_lines(&s, &[device("tor1"), device("tor2")], "console:");
    without_router_groups(&s);
    ["dns2", "git1"].iter().for_each(|name| s.remove(&Estate::path("vms", name)));
    s.apply();
    let held = addresses(&s)["dns1.syd1.example.net"].clone();

    s.write(&device("srv3"), &s.read(&device("srv1")).replace("position: 10", "position: 11").replace(".11", ".14"));
    s.remove(&device("srv1"));
    s.edit(&Estate::path("vms", "dns1"), "srv1", "srv3");
    s.apply();
    assert_eq!([peer(&s, "tor1", "Ethernet1"), peer(&s, "tor2", "Ethernet1")], ["srv3/eno1", "srv3/eno2"]);
    assert_eq!(cord(&s, "srv3", "PSU2"), "pdu2/Outlet 1");
    assert_eq!(vm(&s, "dns1")["device"]["name"], "srv3");
    assert_eq!(Address::of(&vm(&s, "dns1")["primary_ip4"]), held);
}

#[test]
fn its_patches_cords_stack_and_routers_change() {
    let s = &colo("5.7.0");
    s.apply();
    let held = addresses(s);
    let apply = |change: &str| {
        s.apply();
        assert_eq!(addresses(s), held, "an address moved when {change}");
    };

    s.edit(&device("srv2"), "panel2/1", "panel2/2");
    s.edit(&device("panel1"), "\"1\":", "\"2\":");
    apply("a link was repatched");
    assert_eq!(
        trace(s, "srv2", "eno1"),
        ["srv2/eno1", "panel2/2", "panel2/Trunk", "panel1/Trunk", "panel1/2", "tor1/Ethernet2"]
    );

    s.edit(&device("srv1"), "pdu1/Outlet 1", "pdu1/Outlet 2");
    s.edit(&device("srv2"), "pdu1/Outlet 2", "pdu1/Outlet 1");
    s.edit(&device("db1"), "pdu2/Outlet 3", "pdu2/Outlet 4");
    apply("cords were moved");
    let cords = [cord(s, "srv1", "PSU1"), cord(s, "srv2", "PSU1"), cord(s, "db1", "PSU2")];
    assert_eq!(cords, ["pdu1/Outlet 2", "pdu1/Outlet 1", "pdu2/Outlet 4"]);

    let (stack, subnet) = (&Estate::path("stacks", "oob"), &Estate::path("subnets", "prod"));
    let replace = |old, new, others: [&String; 2]| {
        s.write(&device(new), &s.read(&device(old)).replace("serial: ", "serial: X"));
        s.remove(&device(old));
        others.iter().for_each(|file| s.edit(file, old, new));
        apply("a stack's member was replaced");
    };
    replace("oob2", "oob3", [stack, &device("con1")]);
    assert_eq!(s.netbox.device("oob3")["vc_position"], 1);
    assert_eq!(peer(s, "con1", "eth0"), "oob3/ge-1/0/0");
    assert_eq!(port(s, "oob3", "ge-1/0/23")["lag"]["name"], "ae0");

    s.edit(subnet, "fw1/ix0: 200, fw2/ix0: 100", "fw1/ix0: 100, fw2/ix0: 200");
    s.edit(stack, "master: oob1", "master: oob3");
    apply("the routers and the master failed over");
    let priority = |name| {
        let group = &s.netbox.one("ipam/fhrp-groups/?group_id=15")["id"];
        s.netbox.one(&format!("ipam/fhrp-group-assignments/?device={name}&group_id={group}"))["priority"].clone()
    };
    assert_eq!([priority("fw1"), priority("fw2")], [100, 200]);
    assert_eq!(s.netbox.one("dcim/virtual-chassis/")["master"]["name"], "oob3");

    replace("oob3", "oob4", [stack, &device("con1")]);
    assert_eq!(s.netbox.one("dcim/virtual-chassis/")["master"]["name"], "oob4");
    s.infragen(&["drift"]).succeeds();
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

    s.edit(db1, "power:", "  eno3: {lag: bond0, cable: tor2/Ethernet4}\npower:");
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
    assert_eq!(s.netbox.texts("dcim/devices/?role=server", "name"), ["srv1", "srv2"]);
    assert_eq!(s.netbox.list("dcim/cables/").len(), cables - 5);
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
    if version == "5.7.0" {
        has(
            one("ipam/ip-addresses/?address=198.18.15.1"),
            &[("/role/value", "vrrp"), ("/assigned_object/group_id", "15")],
        );
        has(one("ipam/ip-addresses/?address=2001:db8:15::1"), &[("/assigned_object/group_id", "16")]);
    }
    has(
        one("dcim/power-feeds/?name=b"),
        &[("/power_panel/name", "PP-2B"), ("/voltage", "230"), ("/link_peers/0/device/name", "pdu2")],
    );
    has(
        one("dcim/power-outlets/?device=pdu1&name=Outlet%202"),
        &[("/power_port/name", "Inlet"), ("/link_peers/0/name", "PSU1")],
    );
    has(one("dcim/console-ports/?device=tor2"), &[("/type/value", "rj-45"), ("/link_peers/0/name", "Port 2")]);
    has(one("dcim/cables/?label=T-01"), &[("/type", "mmf-om4"), ("/length", "5.0"), ("/length_unit/value", "m")]);
    has(one("dcim/virtual-chassis/"), &[("/master/name", "oob1"), ("/member_count", "2")]);
    has(port(s, "oob2", "ge-1/0/23"), &[("/lag/device/name", "oob1")]);
    has(port(s, "fw1", "ix1"), &[("/link_peers/0/circuit/cid", "EC-100482")]);
    has(one("ipam/services/?name=ssh"), &[("/parent/name", "con1"), ("/ports/0", "22")]);
    has(vm(s, "dns1"), &[("/primary_ip6/address", "2001:db8:15::53/64")]);
    assert_eq!(
        trace(s, "srv2", "eno1"),
        ["srv2/eno1", "panel2/1", "panel2/Trunk", "panel1/Trunk", "panel1/1", "tor1/Ethernet2"]
    );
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

    for name in ["db1", "git1", "srv1", "srv2", "tor1.oob", "tor2.oob", "con1.oob"] {
        assert_eq!(hosts[name.trim_end_matches(".oob")]["ansible_host"], ip(name), "{name}");
    }
    assert_eq!(hosts["dns1"]["ansible_host"], "2001:db8:15::53", "NetBox prefers IPv6");

    let named: Vec<_> = held.keys().filter_map(|name| name.strip_suffix(".syd1.example.net")).collect();
    assert_eq!((named.len(), zone.matches("type: A\n").count()), (14, 14), "{zone}");
    assert_eq!(zone.matches("type: AAAA\n").count(), 4, "{zone}");
    for name in named {
        // A name with both families has a list of records.
        let record = format!("  type: A\n  value: {}\n", ip(name));
        let records = zone.split(&format!("\n{name}:\n")).nth(1).unwrap_or_default();
        assert!(
            records.lines().take(3).collect::<Vec<_>>()[1..] == Vec::from_iter(record.lines()),
            "no {record} in {zone}"
        );
    }
}

/// The example's YAML, and a NetBox with nothing in it.
fn colo(version: &str) -> Scenario {
    let s = Scenario::new();
    s.netbox.list("dcim/sites/").iter().for_each(|site| s.netbox.delete(&format!("dcim/sites/{}/", site["id"])));
    s.copy_in(&repository().join("examples/colo/config"));
    s.edit("config/infragen.yaml", "5.7.0", version);
    if version == "4.3.0" {
        without_router_groups(&s);
    }
    s
}

fn without_router_groups(s: &Scenario) {
    without_lines(s, &["prod", "prod6"].map(|name| Estate::path("subnets", name)), "router_group:");
}

fn without_lines(s: &Scenario, files: &[String], start: &str) {
    for file in files {
        s.write(file, &String::from_iter(s.read(file).split_inclusive('\n').filter(|line| !line.starts_with(start))));
    }
}

/// Every address. An IPv4 one goes by its DNS name if it has one.
fn addresses(s: &Scenario) -> BTreeMap<String, Address> {
    let is_named = |it: &Value| it["dns_name"] != "" && it["family"]["value"] == 4;
    let entry = |it: &Value| (text(&it[if is_named(it) { "dns_name" } else { "address" }]), Address::of(it));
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
    if port["cable"].is_null() { String::new() } else { on_device(&port["link_peers"][0]) }
}

/// The outlet that a power port is cabled to.
fn cord(s: &Scenario, device: &str, name: &str) -> String {
    on_device(&s.netbox.one(&format!("dcim/power-ports/?device={device}&name={name}"))["link_peers"][0])
}

/// Each port on the path that NetBox traces from an interface.
fn trace(s: &Scenario, device: &str, name: &str) -> Vec<String> {
    let hops = s.netbox.get(&format!("dcim/interfaces/{}/trace/", port(s, device, name)["id"]));
    hops.as_array().unwrap().iter().flat_map(|hop| [on_device(&hop[0][0]), on_device(&hop[2][0])]).collect()
}

fn on_device(port: &Value) -> String {
    format!("{}/{}", text(&port["device"]["name"]), text(&port["name"]))
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
