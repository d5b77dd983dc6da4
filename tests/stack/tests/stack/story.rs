//! A host's whole story: intent with a `bootstrap_mac`, its first Puppet run, backfill, and the MAC's removal.
//! At every step NetBox can answer the boot service's question.

use infragen_stack::{Estate, PuppetDb, Scenario};
use serde_json::{Value, json};

use crate::NEW_HOST;

const MAC: &str = "a4:bb:6d:00:00:01";

#[test]
fn a_new_host_boots_reports_and_is_backfilled() {
    let puppetdb = PuppetDb::start();
    let s = Scenario::with_vault();
    s.lan();
    s.device(
        "story1",
        &format!("{NEW_HOST}provision: {{profile: almalinux9-dell_3070, platform: almalinux9}}\npxe: true\n"),
    );
    s.apply();
    let held = s.netbox.primary("story1");
    let answer = json!({
        "host": "story1",
        "address": "198.18.15.1/24",
        "profile": "almalinux9-dell_3070",
        "gateway": "198.18.15.254",
        "dns": ["198.18.19.16"],
    });
    assert_eq!(boot_answer(&s), answer);

    puppetdb.submit("story1.example.net", &facts());
    s.infragen(&["backfill", "--url", &puppetdb.url]).succeeds();
    s.infragen(&["backfill", "--url", &puppetdb.url, "--check"]).succeeds();
    s.render().says("bootstrap_mac");
    s.apply();
    assert_eq!(boot_answer(&s), answer);
    assert_eq!(s.netbox.primary("story1"), held);
    assert_eq!(s.netbox.interface_of(&held), "enp1s0");
    assert_eq!(s.netbox.interfaces("story1"), ["enp1s0", "flannel.1", "kube-lb0"]);
    let addresses = s.netbox.texts("ipam/ip-addresses/?device=story1", "address");
    assert_eq!(addresses, ["198.18.15.1/24", "198.18.200.4/32", "198.19.1.0/32", "2001:db8::1/64"]);
    assert_eq!(s.netbox.device("story1")["serial"], "7QX4KT2");
    assert_eq!(s.netbox.list("dcim/inventory-items/?device=story1").len(), 3, "the CPU, the memory and one disk");

    s.edit(&Estate::path("devices", "story1"), &format!("bootstrap_mac: {MAC}\n"), "");
    assert!(s.apply().destroyed.is_empty());
    assert_eq!(boot_answer(&s), answer);
    assert_eq!(s.netbox.primary("story1"), held);
}

/// Which device has this MAC, and how is it to boot?
fn boot_answer(s: &Scenario) -> Value {
    let device = s.netbox.one(&format!("dcim/devices/?mac_address={MAC}"));
    let context = &device["config_context"];
    json!({
        "host": device["name"],
        "address": device["primary_ip4"]["address"],
        "profile": context["provision"]["profile"],
        "gateway": context["networks"]["mgmt"]["gateway"],
        "dns": context["networks"]["mgmt"]["dns"],
    })
}

/// Model-made facts in the shape that Facter 4 gives for a Kubernetes node.
fn facts() -> Value {
    let binding = |address: &str, netmask: &str| json!([{"address": address, "netmask": netmask}]);
    let host_mask = "255.255.255.255";
    json!({
        "is_virtual": false,
        "dmi": {"manufacturer": "Dell Inc.", "product": {"name": "OptiPlex 3070", "serial_number": "7QX4KT2"}},
        "processors": {"count": 2, "models": ["Intel(R) Core(TM) i5-9500T", "Intel(R) Core(TM) i5-9500T"]},
        "memory": {"system": {"total_bytes": 33_395_216_384_u64}},
        "disks": {
            "sda": {"model": "Samsung SSD 870", "serial": "S6PPNX0T100101", "size_bytes": 2_000_398_934_016_u64},
            "rbd0": {"size_bytes": 10_737_418_240_u64},
        },
        "networking": {"interfaces": {
            "enp1s0": {
                "mac": MAC,
                "physical": true,
                "bindings": binding("198.18.15.1", "255.255.255.0"),
                "bindings6": binding("2001:db8::1", "ffff:ffff:ffff:ffff::"),
            },
            "flannel.1": {"mac": "0a:00:00:00:00:01", "physical": false, "bindings": binding("198.19.1.0", host_mask)},
            "kube-lb0": {"mac": "0a:00:00:00:00:02", "physical": false, "bindings": binding("198.18.200.4", host_mask)},
            "cali84a516841ba": {"mac": "ee:ee:ee:ee:ee:ee", "physical": false},
            "lo": {"physical": false, "bindings": binding("127.0.0.1", "255.0.0.0")},
        }},
    })
}
