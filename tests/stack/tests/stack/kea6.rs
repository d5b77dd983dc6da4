//! `kea-dhcp6.conf`, served by the real Kea to a real client, and IPv6 pools in NetBox.

use infragen_stack::{Estate, Lease, Scenario, Wire6, repository};

const SERVER: &str = "2001:db8:15::fd/64";
const STRANGER: &str = "a4:bb:6d:00:00:99";
/// As systemd makes them. It holds no MAC.
const DUID_OF_DB1: &str = "00:02:00:00:ab:11:01:02:03:04";

/// The estate whose output is a snapshot in `tests/cases`.
fn case() -> Estate {
    let estate = Estate::new();
    estate.copy_in(&repository().join("tests/cases/kea6/config"));
    estate
}

fn is_pooled(lease: &Lease) -> bool {
    lease["ip6_address"].starts_with("2001:db8:15::1:")
}

#[test]
fn a_real_client_gets_its_reservation_its_dns_and_its_boot_url() {
    let estate = case();
    estate.infragen(&["render"]).succeeds();
    let wire = Wire6::serve(&estate, SERVER);

    let web1 = wire.lease("a4:bb:6d:00:00:14", None);
    for (key, value) in [
        ("ip6_address", "2001:db8:15::14"),
        ("fqdn_hostname", "web1"),
        ("dhcp6_name_servers", "2001:db8:19::17 2001:db8:19::16"),
        ("dhcp6_domain_search", "example.net. oob.example.net. lab.example.net."),
        // `dhclient` puts a backslash before each ampersand, quote and backslash.
        ("dhcp6_bootfile_url", r#"http://[2001:db8:19::19]/ipxe.efi?menu=a,b\&say=\"\\\""#),
        ("max_life", "600"),
    ] {
        assert_eq!(web1.get(key).map(String::as_str), Some(value), "{key} in {web1:?}");
    }
    assert_eq!(wire.lease(STRANGER, Some(DUID_OF_DB1))["ip6_address"], "2001:db8:15::15", "whichever NIC asks");
    assert_eq!(wire.lease("a4:bb:6d:00:01:15", None)["ip6_address"], "2001:db8:15::115", "db1's BMC");
    assert!(is_pooled(&wire.lease(STRANGER, None)));
}

#[test]
fn a_mac_serves_only_a_client_that_shows_it() {
    let estate = case();
    estate.infragen(&["render"]).succeeds();
    let wire = Wire6::serve(&estate, SERVER);

    assert!(is_pooled(&wire.lease("a4:bb:6d:00:00:14", Some("00:02:00:00:ab:11:05:06:07:08"))));
    assert_eq!(wire.lease("a4:bb:6d:00:00:14", None)["ip6_address"], "2001:db8:15::14");
}

#[test]
fn a_scope_without_an_interface_serves_nobody_on_the_servers_own_link() {
    let estate = case();
    estate.edit(&Estate::path("subnets", "lan6"), "  interface: eth0\n", "");
    estate.infragen(&["render"]).succeeds();

    assert!(Wire6::serve(&estate, SERVER).is_refused("a4:bb:6d:00:00:14"));
}

#[test]
fn an_allocation_skips_the_largest_pool_and_is_reserved_once_pulled() {
    let s = Scenario::with_settings("kea: file\nproviders: {netbox: {version: 5.7.0}}\n");
    let pool = "start: 2, stop: \"2001:db8:15::8000:0\"";
    let dhcp = format!("dhcp: {{{pool}, interface: eth0, reservations: true}}\n");
    s.subnet("lan6", &format!("prefix: 2001:db8:15::/64\nrouter: 1\n{dhcp}"));
    s.network("six", "subnet: lan6\n");
    s.device("db1", &format!("networks: {{six: \"\"}}\nduid: {DUID_OF_DB1}\n"));
    s.apply();
    assert_eq!(s.netbox.one("ipam/ip-ranges/")["size"], i32::MAX);
    assert_eq!(s.netbox.addresses("db1")[0].address, "2001:db8:15::8000:1/64");

    s.infragen(&["pull"]).succeeds();
    s.render();
    s.infragen(&["drift"]).succeeds();
    assert_eq!(Wire6::serve(&s, SERVER).lease(STRANGER, Some(DUID_OF_DB1))["ip6_address"], "2001:db8:15::8000:1");

    // NetBox refuses this address until the pool has gone.
    s.edit(&Estate::path("subnets", "lan6"), pool, "pools: []");
    s.device("web1", "networks: {six: \"2001:db8:15::14\"}\n");
    s.apply();
    assert_eq!(s.netbox.addresses("web1")[0].address, "2001:db8:15::14/64");
    s.commit();

    s.subnet("lan6", "prefix: 2001:db8:15::/64\nrouter: 1\n");
    assert_eq!(s.dangers(), ["kea-file-removed", "dhcp-off"]);
    s.apply();
    assert!(!s.exists("generated/au/syd1/kea-dhcp6.conf"));
}
