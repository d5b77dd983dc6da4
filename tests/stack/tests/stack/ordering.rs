//! One object takes what another gives up. That applies in one run, or the gate refuses it with steps that do.

use infragen_stack::{Address, Estate, Fault, Scenario, Trigger};
use serde_json::json;

use crate::{BOOTED_HOST, nic};

const MANAGED: &str = "config/au/syd1/managed-ips.yaml";

#[test]
fn an_address_waits_for_a_pool_to_shrink_or_to_go() {
    let s = Scenario::with_provider("5.7.0");
    s.lan();
    s.apply();

    s.edit(&Estate::path("subnets", "lan"), "stop: 220", "stop: 210");
    s.write(MANAGED, "- address: 198.18.15.215\n");
    apply_with_the_pool_last(&s, "PATCH");

    s.subnet("lan", "prefix: 198.18.15.0/24\nrouter: 205\n");
    s.network("mgmt", "subnet: lan\n");
    s.device("db1", "networks: {mgmt: 198.18.15.206}\n");
    apply_with_the_pool_last(&s, "DELETE");
    let addresses = s.netbox.texts("ipam/ip-addresses/", "address");
    assert_eq!(addresses, ["198.18.15.205/24", "198.18.15.206/24", "198.18.15.215/24"]);
}

/// An address that did not wait would be refused with a 400.
#[track_caller]
fn apply_with_the_pool_last(s: &Scenario, method: &'static str) {
    let held_up = s.apply_with_fault(Trigger(method, "ipam/ip-ranges/"), Fault::Refuse).exits(1).output();
    assert!(!held_up.contains("[400]"), "{held_up}");
    s.apply();
}

#[test]
fn a_pool_passes_to_another_subnet_in_the_steps_that_diff_gives() {
    let s = Scenario::with_provider("5.7.0");
    let pool = "dhcp: {start: 198.18.15.200, stop: 198.18.15.220}\n";
    s.subnet("lan", &format!("prefix: 198.18.15.0/24\n{pool}"));
    s.apply();
    s.commit();

    s.subnet("lan", "prefix: 198.18.15.0/25\n");
    s.subnet("upper", &format!("prefix: 198.18.15.128/25\n{pool}"));
    s.refused("order");
    assert!(s.dangers().contains(&"range-passed".into()));

    s.subnet("upper", "prefix: 198.18.15.128/25\n");
    s.apply();
    s.subnet("upper", &format!("prefix: 198.18.15.128/25\n{pool}"));
    s.apply();
    assert_eq!(s.netbox.one("ipam/ip-ranges/")["description"], "DHCP pool of upper");
}

#[test]
fn a_hosts_address_becomes_the_router_in_place() {
    let s = Scenario::with_provider("5.7.0");
    s.subnet("lan", "prefix: 198.18.15.0/24\n");
    s.network("mgmt", "subnet: lan\n");
    s.device("router1", "networks: {mgmt: 198.18.15.254}\n");
    s.apply();
    let held = s.netbox.addresses("router1");

    s.subnet("lan", "prefix: 198.18.15.0/24\nrouter: 254\n");
    s.apply();

    assert_eq!(s.netbox.addresses("router1"), held);

    // It is still the host's primary address, which the provider cannot unset and NetBox will not detach.
    let device = format!("dcim/devices/{}/", s.netbox.device("router1")["id"]);
    s.remove(&Estate::path("devices", "router1"));
    s.refused("blocked").says("whose primary address it is");
    s.netbox.patch(&device, &json!({"primary_ip4": null}));
    s.apply();
    assert_eq!(Address::of(&s.netbox.one("ipam/ip-addresses/")), held[0]);
}

#[test]
fn a_subnet_enters_a_vrf_and_gains_a_host_in_the_steps_that_diff_gives() {
    let s = a_host_joins_as_its_subnet_enters_a_vrf();
    let is_warned = || s.dangers().contains(&"allocated-early".into());
    assert!(is_warned());
    s.refused("order").says("changes VRF in the same apply");

    s.remove(&Estate::path("devices", "web2"));
    assert!(!is_warned());
    s.apply();
    s.commit();
    s.device("web2", BOOTED_HOST);
    assert!(!is_warned());
    s.apply();
    assert_eq!(["web1", "web2"].map(|host| s.netbox.primary(host).address), ["198.18.15.1/24", "198.18.15.2/24"]);
}

#[test]
fn without_those_steps_or_the_guard_the_new_host_can_take_a_live_address() {
    let s = a_host_joins_as_its_subnet_enters_a_vrf();
    s.set_guard(false);
    assert_eq!(s.netbox.primary("web1").id, 1);
    s.apply_with_fault(Trigger("PUT", "ipam/ip-addresses/1/"), Fault::Refuse).exits(1);
    assert_eq!(s.netbox.texts("ipam/ip-addresses/", "address"), ["198.18.15.1/24", "198.18.15.1/24"]);
}

fn a_host_joins_as_its_subnet_enters_a_vrf() -> Scenario {
    let s = Scenario::new();
    s.subnet("lan", "prefix: 198.18.15.0/24\n");
    s.network("mgmt", "subnet: lan\n");
    s.device("web1", BOOTED_HOST);
    s.apply();
    s.commit();
    s.subnet("lan", "prefix: 198.18.15.0/24\nvrf: blue\n");
    s.reality("web1", &[&nic("eth0", "198.18.15.1/24")]);
    s.device("web2", BOOTED_HOST);
    s
}

#[test]
fn asset_tags_are_swapped_and_removed_in_the_steps_that_diff_gives() {
    let s = Scenario::new();
    let tag = |tags: [&str; 2]| {
        for (host, tag) in ["web1", "web2"].into_iter().zip(tags) {
            s.device(host, &format!("asset_tag: {tag}\n"));
        }
    };
    let tags = || ["web1", "web2"].map(|host| s.netbox.device(host)["asset_tag"].clone());
    let clear_by_hand = |host: &str| {
        s.netbox.patch(&format!("dcim/devices/{}/", s.netbox.device(host)["id"]), &json!({"asset_tag": null}))
    };
    tag(["A1", "A2"]);
    s.apply();
    s.commit();

    tag(["A2", "A1"]);
    s.refused("order").says("asset tag");
    assert_eq!(s.dangers(), ["asset-tag-passed", "asset-tag-passed"]);
    clear_by_hand("web1");
    clear_by_hand("web2");
    s.apply();
    s.commit();
    assert_eq!(tags(), ["A2", "A1"]);

    s.device("web1", "");
    s.device("web2", "");
    s.apply();
    assert!(tags().iter().all(serde_json::Value::is_null));
}
