use serde_json::{Value, json};

use crate::*;

const PULLED: &str = "config/au/syd1/netbox-ips.yaml";

#[test]
fn the_record_has_a_line_for_each_address_and_changes_no_output() {
    let (estate, netbox) = (Sandbox::small(), applied::netbox());
    netbox.host("sw1", &["198.18.15.10/24", "198.19.0.1/24"]);
    netbox.add("ipam/ip-addresses", json!({"address": "198.18.15.9/32", "description": "no: {x}, \"y\"\n# z"}));
    run(&estate, "render").exits(0);
    assert_stops(&estate, 1, "", || netbox.run(&estate, "pull --check"));
    netbox.run(&estate, "pull").exits(0);
    insta::assert_snapshot!("pulled", estate.read(PULLED));
    netbox.run(&estate, "pull --check").exits(0);
    run(&estate, "render --check").exits(0);

    let report: Value = netbox.run(&estate, "pull --format json").exits(0).stdout.parse().unwrap();
    assert_eq!(
        (&report["changed"], &report["dcs"][0]["allocations"][0]["address"]),
        (&json!([]), &json!("198.18.15.1/24"))
    );
}

#[test]
fn ips_answers_for_a_host_and_offers_no_address_that_netbox_has() {
    let (estate, netbox) = (Sandbox::small(), applied::netbox());
    assert_holds(&run(&estate, "ips prodnxsr0015").exits(0).stdout, &["known only to NetBox", "infragen pull"]);
    netbox.host("sw1", &["198.18.15.253/24"]);
    netbox.run(&estate, "pull").exits(0);
    run(&estate, "rename device prodnxsr0015 web1").exits(0);
    run(&estate, "rename network mgmt oob").exits(0);
    let shown: Value = run(&estate, "ips web1 --format json").exits(0).stdout.parse().unwrap();
    assert_eq!(
        (&shown["addresses"][0]["address"], &shown["addresses"][0]["network"]),
        (&json!("198.18.15.1"), &json!("oob"))
    );
    assert_eq!(run(&estate, "ips --next 1").exits(0).stdout, "198.18.15.252\n");
    assert_holds(&run(&estate, "ips oob").exits(0).stdout, &["sw1 bootstrap"]);
}

#[test]
fn a_pinned_allocation_is_no_clash_with_its_own_record() {
    let (estate, netbox) = (Sandbox::small(), applied::netbox());
    netbox.run(&estate, "pull").exits(0);
    netbox.run(&estate, "pin prodnxsr0015").exits(0);
    run(&estate, "check --deny-warnings").exits(0);
}

#[test]
fn a_broken_record_is_replaced_and_a_clash_is_recorded_and_shown() {
    let (estate, netbox) = (Sandbox::small(), applied::netbox());
    estate.write(PULLED, "<<<<<<< ours\n");
    estate.replace(&syd1("subnets/net-198-18-15"), "stop: 220", "stop: 220\nallocate: {start: 1, stop: 9}");
    estate.write(&syd1("managed-ips"), "- address: 198.18.15.250");
    netbox.set(netbox.id("ipam/ip-addresses", "198.18.15.1/24"), json!({"address": "198.18.15.201/24"}));
    assert_holds(&netbox.run(&estate, "pull").exits(1).stderr, &["the pool covers 198.18.15.201"]);
    assert_holds(&estate.read(PULLED), &["198.18.15.201/24"]);
    assert_holds(&netbox.run(&estate, "drift").exits(1).stdout, &["in-pool"]);
}

#[test]
fn no_address_is_offered_from_a_range_of_other_peoples() {
    let (estate, netbox) = (Sandbox::small(), applied::netbox());
    let range = json!({"start_address": "198.18.15.240/24", "end_address": "198.18.15.253/24", "description": "VPN?"});
    netbox.add("ipam/ip-ranges", range);
    netbox.run(&estate, "pull").exits(0);
    assert_holds(
        &estate.read(PULLED),
        &["ranges:\n  - {start: 198.18.15.240, stop: 198.18.15.253, holder: \"VPN?\"}\n"],
    );
    assert_eq!(run(&estate, "ips --next 1").exits(0).stdout, "198.18.15.239\n");
    assert_holds(&run(&estate, "ips mgmt").exits(0).stdout, &["198.18.15.240-253  foreign range  VPN?"]);

    netbox.spoil("ipam/ip-ranges", 403, "\r\n{\"detail\": \"No.\"}");
    assert_holds(&netbox.run(&estate, "pull").exits(0).stderr, &["may not read ipam/ip-ranges"]);
}

#[test]
fn the_record_of_a_full_16_is_within_the_limits() {
    let estate = Sandbox::small();
    estate.write(&syd1("subnets/campus"), "prefix: 10.0.0.0/16\n");
    let line = |n: u32| {
        format!("  - {{address: 10.0.{}.{}/16, holder: workstation-{n}.campus.example.net}}\n", n >> 8, n & 255)
    };
    estate.write(PULLED, "others:\n".to_owned() + &(1..65_534).map(line).collect::<String>());
    assert_eq!(run(&estate, "ips campus --next 1").exits(0).stdout, "10.0.255.254\n");
}
