//! An allocated address is never the gateway's, a static host's or in the pool.

use infragen_stack::{Fault, Safeguard, Scenario, Trigger};

use crate::BOOTED_HOST;

const LOW_POOL: &str = "prefix: 198.18.15.0/24\nrouter: 1\ndhcp: {start: 3, stop: 50}\n";

#[test]
fn a_low_pool_is_skipped_with_provider_5() {
    let s = Scenario::with_provider("5.7.0");
    hosts(&s, LOW_POOL, 3);
    apply_with_fixed_addresses_last(&s, "ipam/ip-ranges/");
    assert_eq!(allocated(&s, 3), [2, 51, 52]);
}

#[test]
fn a_low_pool_needs_an_allocate_range_with_provider_4() {
    let s = Scenario::with_provider("4.3.0");
    hosts(&s, LOW_POOL, 3);
    s.infragen(&["render"]).exits(1).says("allocate");

    s.subnet("lan", &format!("{LOW_POOL}allocate: {{start: 100, stop: 150}}\n"));
    s.apply();
    assert_eq!(allocated(&s, 3), [100, 101, 102]);
}

#[test]
fn many_allocations_at_once_skip_the_fixed_addresses() {
    race_the_fixed_addresses(&Scenario::new(), 5);
}

#[test]
#[should_panic(expected = "Duplicate IP address")]
fn allocations_take_the_gateway_without_the_barrier() {
    race_the_fixed_addresses(&Scenario::new().without(Safeguard::Barrier), 2);
}

/// The four lowest addresses are the gateway's, a static host's, a managed one and one that only reality knows.
fn race_the_fixed_addresses(s: &Scenario, count: u8) {
    hosts(s, "prefix: 198.18.15.0/24\nrouter: 1\n", count);
    s.device("db1", "networks: {mgmt: 198.18.15.2}\n");
    s.write("config/au/syd1/managed-ips.yaml", "- address: 198.18.15.3/24\n");
    s.reality("db1", &["name: eth0, physical: true, ips: [198.18.15.2/24, 198.18.15.4/24]"]);

    apply_with_fixed_addresses_last(s, "ipam/ip-addresses/");

    assert_eq!(allocated(s, count), (5..5 + count).collect::<Vec<_>>());
    assert_eq!(s.netbox.primary("db1").address, "198.18.15.2/24");
}

fn hosts(s: &Scenario, subnet: &str, count: u8) {
    s.subnet("lan", subnet);
    s.network("mgmt", "subnet: lan\n");
    for number in 0..count {
        s.device(&format!("web{number}"), BOOTED_HOST);
    }
}

/// The first apply makes all that does not wait for them.
#[track_caller]
fn apply_with_fixed_addresses_last(s: &Scenario, path: &'static str) {
    s.apply_with_fault(Trigger("POST", path), Fault::Refuse).exits(1).says("injected fault");
    s.apply();
}

/// The hosts' last octets, sorted.
fn allocated(s: &Scenario, count: u8) -> Vec<u8> {
    let octet = |number| {
        let address = s.netbox.primary(&format!("web{number}")).address;
        address.trim_start_matches("198.18.15.").trim_end_matches("/24").parse().unwrap()
    };
    let mut octets: Vec<u8> = (0..count).map(octet).collect();
    octets.sort_unstable();
    octets
}
