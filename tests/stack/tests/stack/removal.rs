//! What is removed goes, and nothing else.

use infragen_stack::{Estate, Fault, RunExt, Scenario, Trigger};

use crate::{BOOTED_HOST, NEW_HOST, nic};

#[test]
fn a_device_goes_alone_and_destroy_leaves_the_sites_with_provider_4() {
    remove_devices_then_destroy(&Scenario::with_provider("4.3.0"));
}

#[test]
fn a_device_goes_alone_and_destroy_leaves_the_sites_with_provider_5() {
    remove_devices_then_destroy(&Scenario::with_provider("5.7.0"));
}

#[test]
fn a_deleted_dc_destroys_what_it_made() {
    let s = Scenario::new();
    s.lan();
    s.device("web1", BOOTED_HOST);
    s.apply();
    let one_dc = s.netbox.everything();
    s.subnet("au/mel1/lan", "prefix: 198.18.16.0/24\nrouter: 1\ndhcp: {start: 200, stop: 220}\n");
    s.network("au/mel1/mgmt", "subnet: lan\n");
    s.device("au/mel1/web2", NEW_HOST);
    s.apply();
    assert_eq!(s.kea.subnets().len(), 2);

    s.remove("config/au/mel1");
    s.accept(&s.refused("dc-removed"));
    let applied = s.apply();

    assert!(applied.destroyed.iter().all(|resource| resource.unit == "au/mel1"), "{:?}", applied.destroyed);
    assert_eq!(s.netbox.everything(), one_dc);
    assert_eq!(s.kea.subnets().keys().collect::<Vec<_>>(), ["au-syd1-lan"]);

    s.infragen(&["render", "--prune"]).succeeds();
    assert!(!s.exists("environments/au/mel1/terragrunt.hcl") && !s.exists("config/accepted.yaml"));
    s.assert_settled();
}

#[test]
fn an_ipv6_address_outlives_the_hosts_last_update() {
    addresses_outlive_the_last_update("4.3.0", "2001:db8::/64", "networks: {mgmt: \"\", other: \"2001:db8::14\"}\n");
}

#[test]
fn a_bmcs_address_outlives_the_hosts_last_update() {
    let host =
        "interfaces: {bmc: {bmc: true}}\nnetworks: {mgmt: \"\", other: {address: 198.18.16.14, interface: bmc}}\n";
    addresses_outlive_the_last_update("5.7.0", "198.18.16.0/24", host);
}

/// Without the relay, each of the host's two links updates it as it goes. NetBox refuses that if an address is deleted meanwhile.
fn addresses_outlive_the_last_update(version: &str, prefix: &str, host: &str) {
    let s = Scenario::with_provider(version);
    s.set_guard(false);
    s.lan();
    s.subnet("other", &format!("prefix: {prefix}\n"));
    s.network("other", "subnet: other\n");
    s.device("web1", host);
    s.apply();

    s.remove(&Estate::path("devices", "web1"));
    s.apply_with_fault(Trigger("PATCH", "dcim/devices/"), Fault::RefuseLater).exits(1).says("injected fault");
    assert_eq!(s.netbox.addresses("web1").len(), 2);
    s.apply();
    assert_eq!(s.netbox.list("dcim/devices/").len(), 0);
}

fn remove_devices_then_destroy(s: &Scenario) {
    let sites = s.netbox.everything();
    s.lan();
    s.device("web1", BOOTED_HOST);
    s.apply();
    let one_host = s.netbox.everything();
    // A static host is part of the barrier that web1's allocation depends on.
    s.device("db1", "networks: {mgmt: 198.18.15.14}\n");
    s.reality("db1", &[&nic("eth0", "198.18.15.14/24, \"2001:db8::14/64\"")]);
    let inventory = "inventory: {cpu: {model: Xeon, count: 6}, disks: [{name: sda, size_bytes: 256060514304}]}\n";
    s.write(&Estate::path("reality", "db1"), &(s.read(&Estate::path("reality", "db1")) + inventory));
    s.device("web2", &format!("{BOOTED_HOST}bootstrap_mac: a4:bb:6d:00:00:02\n"));
    s.apply();
    assert_eq!(s.netbox.addresses("db1").len(), 2);
    assert_eq!(s.netbox.list("dcim/inventory-items/").len(), 2);

    s.remove(&Estate::path("devices", "db1"));
    s.remove(&Estate::path("devices", "web2"));
    let applied = s.apply();
    assert!(applied.destroyed_addresses().contains(&"netbox_device.db1"), "{:?}", applied.destroyed);
    assert_eq!(s.netbox.everything(), one_host);

    s.accept(&s.terragrunt(&["destroy"]).run().exits(1).says("refused[dc-removed]"));
    s.terragrunt(&["destroy"]).run().succeeds();
    assert_eq!(s.netbox.everything(), sites);
    assert!(s.kea.subnets().is_empty());
}
