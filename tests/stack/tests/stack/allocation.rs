//! An allocated address never changes while its host and network remain.

use infragen_stack::{Address, Estate, Safeguard, Scenario};

use crate::{BOOTED_HOST, NEW_HOST, nic};

#[test]
fn it_survives_a_hosts_life_with_provider_4() {
    a_hosts_life(&Scenario::with_provider("4.3.0"));
}

#[test]
fn it_survives_a_hosts_life_with_provider_5() {
    a_hosts_life(&Scenario::with_provider("5.7.0"));
}

#[test]
#[should_panic(expected = "[404]")]
fn it_is_deleted_with_its_interface_without_create_before_destroy() {
    a_hosts_life(&Scenario::new().without(Safeguard::CreateBeforeDestroy));
}

#[test]
fn it_survives_a_new_motherboard_with_provider_4() {
    a_new_motherboard(&Scenario::with_provider("4.3.0"));
}

#[test]
fn it_survives_a_new_motherboard_with_provider_5() {
    a_new_motherboard(&Scenario::with_provider("5.7.0"));
}

/// The `moved` blocks leave the placeholder under the NIC's old label, where Terraform no longer orders its delete.
#[test]
fn it_leaves_a_placeholder_for_a_nic_that_has_had_another_name() {
    let s = Scenario::new();
    s.lan();
    s.device("web1", BOOTED_HOST);
    for name in ["eth0", "eno1"] {
        s.reality("web1", &[&nic(name, "198.18.15.1/24")]);
        s.apply();
    }
    let held = s.netbox.primary("web1");
    s.reality("web1", &[&nic("eno1", "")]);
    apply_and_find(&s, &held, "bootstrap");
    s.reality("web1", &[&nic("eno1", &held.address)]);
    assert_eq!(apply_and_find(&s, &held, "eno1"), ["netbox_device_interface.web1_eth0"]);
}

fn a_hosts_life(s: &Scenario) {
    s.lan();
    s.device("web1", NEW_HOST);
    s.apply();
    let held = s.netbox.primary("web1");
    assert_eq!(s.netbox.interface_of(&held), "bootstrap");

    s.reality("web1", &[&nic("enp1s0", &held.address)]);
    apply_and_find(s, &held, "enp1s0");
    assert_eq!(s.netbox.interfaces("web1"), ["enp1s0"]);

    s.device("web1", BOOTED_HOST);
    assert!(apply_and_find(s, &held, "enp1s0").is_empty());

    s.reality("web1", &[&nic("eno1", &held.address)]);
    apply_and_find(s, &held, "eno1");

    let bond = format!("name: bond0, mac: \"a4:bb:6d:00:00:01\", physical: false, ips: [{}]", held.address);
    s.reality("web1", &[&bond, &nic("eno1", "")]);
    apply_and_find(s, &held, "bond0");
    assert_eq!(s.netbox.interfaces("web1"), ["bond0", "eno1"]);

    s.remove(&Estate::path("reality", "web1"));
    apply_and_find(s, &held, "bootstrap");
    assert_eq!(s.netbox.interfaces("web1"), ["bootstrap"]);
}

fn a_new_motherboard(s: &Scenario) {
    s.lan();
    s.device("web1", BOOTED_HOST);
    s.reality("web1", &[&nic("enp1s0", "198.18.15.1/24")]);
    s.apply();
    let held = s.netbox.primary("web1");

    // The new board has to boot from the network before it can report its NIC.
    s.device("web1", &format!("{BOOTED_HOST}bootstrap_mac: a4:bb:6d:00:00:99\n"));
    apply_and_find(s, &held, "bootstrap");
    assert_eq!(s.netbox.one("dcim/devices/?mac_address=a4:bb:6d:00:00:99")["name"], "web1");

    s.edit(&Estate::path("reality", "web1"), "00:00:01", "00:00:99");
    apply_and_find(s, &held, "enp1s0");
    assert_eq!(s.netbox.texts("dcim/mac-addresses/", "mac_address"), ["A4:BB:6D:00:00:99"]);
}

/// Returns what the apply destroyed.
#[track_caller]
fn apply_and_find(s: &Scenario, held: &Address, interface: &str) -> Vec<String> {
    let applied = s.apply();
    assert_eq!(s.netbox.addresses("web1"), std::slice::from_ref(held), "web1 was re-addressed");
    assert_eq!(&s.netbox.primary("web1"), held);
    assert_eq!(s.netbox.interface_of(held), interface);
    applied.destroyed.into_iter().map(|resource| resource.address).collect()
}
