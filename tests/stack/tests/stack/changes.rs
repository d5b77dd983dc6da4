//! Everyday changes to a host or a subnet that must apply in place.

use infragen_stack::{Estate, Scenario};

use crate::{BOOTED_HOST, nic};

#[test]
fn the_primary_network_changes() {
    let s = Scenario::new();
    s.lan();
    s.subnet("san", "prefix: 198.18.16.0/24\n");
    s.network("storage", "subnet: san\n");
    s.device("web1", "networks: {mgmt: \"\", storage: \"\"}\nbootstrap_mac: a4:bb:6d:00:00:01\n");
    s.apply();
    let held = s.netbox.addresses("web1");
    assert_eq!(s.netbox.primary("web1"), held[0]);

    s.edit(&Estate::path("devices", "web1"), "networks:", "primary_network: storage\nnetworks:");
    assert!(s.apply().destroyed.is_empty());
    assert_eq!(s.netbox.addresses("web1"), held);
    assert_eq!(s.netbox.primary("web1"), held[1]);

    // The host leaves the network that is its primary one.
    s.device("web1", "networks: {mgmt: \"\"}\nbootstrap_mac: a4:bb:6d:00:00:01\n");
    s.accept(&s.refused("allocation-released").says("frees 198.18.16.1/24, though web1 stays"));
    s.apply();
    assert_eq!(s.netbox.addresses("web1"), held[..1]);
    assert_eq!(s.netbox.primary("web1"), held[0]);
}

#[test]
fn the_mask_changes() {
    let s = Scenario::with_provider("5.7.0");
    s.lan();
    s.device("db1", "networks: {mgmt: 198.18.15.14}\n");
    s.device("web1", BOOTED_HOST);
    s.apply();
    let (fixed, allocated) = (s.netbox.primary("db1"), s.netbox.primary("web1"));

    s.subnet(
        "lan",
        "prefix: 198.18.14.0/23\nrouter: 198.18.15.254\ndhcp: {start: 198.18.15.200, stop: 198.18.15.220}\n",
    );
    assert!(s.apply().destroyed.is_empty());

    assert_eq!(s.netbox.one("ipam/prefixes/")["prefix"], "198.18.14.0/23");
    assert_eq!(s.netbox.one("ipam/ip-ranges/")["start_address"], "198.18.15.200/23");
    assert_eq!(s.kea.subnets()["au-syd1-lan"]["subnet"], "198.18.14.0/23");
    let widened = s.netbox.primary("db1");
    assert_eq!((widened.id, widened.address.as_str()), (fixed.id, "198.18.15.14/23"));
    // The provider cannot write an allocation's address, so it keeps its old mask.
    assert_eq!(s.netbox.primary("web1"), allocated);
}

#[test]
fn a_static_address_changes_and_a_router_moves() {
    let s = Scenario::new();
    s.lan();
    s.device("db1", "networks: {mgmt: 198.18.15.14}\n");
    s.reality("db1", &[&nic("eth0", "198.18.15.14/24")]);
    s.device("web1", BOOTED_HOST);
    s.apply();
    let allocated = s.netbox.primary("web1");

    s.device("db1", "networks: {mgmt: 198.18.15.15}\n");
    s.reality("db1", &[&nic("eth0", "198.18.15.15/24")]);
    s.edit(&Estate::path("subnets", "lan"), "router: 254", "router: 253");
    s.edit(&Estate::path("networks", "mgmt"), ".254", ".253");
    s.apply();

    assert_eq!(s.netbox.primary("db1").address, "198.18.15.15/24");
    assert_eq!(s.netbox.primary("web1"), allocated);
    let addresses = s.netbox.texts("ipam/ip-addresses/", "address");
    assert_eq!(addresses, ["198.18.15.1/24", "198.18.15.15/24", "198.18.15.253/24"]);
}

/// Version 5 unsets the primary MAC with every update of an interface.
#[test]
fn an_interface_changes_and_keeps_its_primary_mac() {
    let s = Scenario::with_provider("5.7.0");
    s.device("web1", "");
    s.reality("web1", &[&nic("eth0", "")]);
    s.apply();

    s.netbox.patch("dcim/interfaces/1/", &serde_json::json!({"name": "astray"}));
    s.apply();

    let interface = s.netbox.one("dcim/interfaces/");
    assert_eq!([&interface["name"], &interface["mac_address"]], ["eth0", "A4:BB:6D:00:00:01"]);
}

/// The provider leaves many empty values out of its requests, and NetBox then keeps the old ones.
#[test]
fn removing_every_optional_key_settles() {
    let s = Scenario::new();
    s.lan();
    s.edit(
        &Estate::path("subnets", "lan"),
        "router:",
        "description: Servers\nsite: syd1\ndomain: example.net\nrouter:",
    );
    s.device("web1", &format!("{BOOTED_HOST}provision: {{profile: base, platform: almalinux9}}\npxe: true\n"));
    s.write(&Estate::path("reality", "web1"), "certname: web1.example.net\nidentity: {serial: \"7QX4KT2\"}\n");
    let managed = "config/au/syd1/managed-ips.yaml";
    s.write(managed, "- {address: 198.18.15.9/24, description: Switch, dns_name: sw1.example.net, role: vip}\n");
    s.apply();
    let held = s.netbox.primary("web1");

    s.subnet("lan", "prefix: 198.18.15.0/24\n");
    s.network("mgmt", "subnet: lan\n");
    s.device("web1", BOOTED_HOST);
    s.remove(&Estate::path("reality", "web1"));
    s.write(managed, "- {address: 198.18.15.9/24}\n");
    s.apply();

    let device = s.netbox.device("web1");
    assert_eq!(device["serial"], "7QX4KT2", "a serial is ours only while it is set");
    assert!(device["config_context"]["provision"]["profile"].is_null(), "{}", device["config_context"]);
    assert_eq!(s.netbox.one("ipam/prefixes/")["description"], "");
    assert_eq!(s.netbox.one("ipam/ip-addresses/?address=198.18.15.9")["dns_name"], "");
    assert_eq!(s.netbox.primary("web1"), held);
    assert!(s.kea.subnets().is_empty());
}
