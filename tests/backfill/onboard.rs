//! From a host's facts to its first device file.

use serde_json::json;

use crate::{
    backfill, estate,
    server::{Fleet, Server},
};

/// The device file of a host with these addresses on one NIC, and what the command said.
fn onboard(hosts: &[u8]) -> (String, String) {
    let estate = estate(&[
        ("au/syd1/subnets/lan.yaml", "{prefix: 198.18.15.0/24, router: 1}"),
        ("au/syd1/networks/mgmt.yaml", "subnet: lan"),
        ("au/syd1/managed-ips.yaml", "[{address: 198.18.15.2, role: vip}]"),
    ]);
    let binding = |host| json!({"address": format!("198.18.15.{host}"), "netmask": "255.255.255.0"});
    let nic = json!({"physical": true, "bindings": hosts.iter().map(binding).collect::<Vec<_>>()});
    let fleet = Fleet::default().host("lb1.example.net", json!({"networking": {"interfaces": {"eno1": nic}}}));
    backfill(&estate, &Server::of(fleet), &["lb1"]).exits(0);
    let said = estate.run(&["new", "device", "--from-reality", "--role", "r", "--model", "m"]).exits(0).stderr;
    (estate.read("config/au/syd1/devices/lb1.yaml"), said)
}

#[test]
fn a_choice_of_addresses_is_announced() {
    let (_, said) = onboard(&[60, 5]);
    assert!(said.contains("lb1 is given 198.18.15.5 on mgmt, but also reports 198.18.15.60."), "{said}");
    assert!(!onboard(&[60]).1.contains("also reports"));
}

#[test]
fn the_routers_address_and_a_managed_one_yield_to_another() {
    let (device, _) = onboard(&[60, 1, 2]);
    assert!(device.contains("mgmt: 198.18.15.60/24"), "{device}");
}
