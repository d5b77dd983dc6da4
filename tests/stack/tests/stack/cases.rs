//! The estates of `tests/cases` that give every key of ports, feeds, circuits, stacks and router groups.

use infragen_stack::{Estate, Scenario, repository};
use serde_json::json;

#[test]
fn ports_of_every_kind_apply() {
    let s = Scenario::new();
    s.copy_in(&repository().join("tests/cases/ports/config"));
    s.apply();

    assert_eq!(s.netbox.list("dcim/cables/").len(), 9);
    let cable = s.netbox.one("dcim/cables/?label=A-17");
    assert!(cable["length"] == 2.5 && cable["color"] == "ffeb3b" && cable["status"]["value"] == "planned", "{cable}");
    let feed = s.netbox.one("dcim/power-feeds/?voltage=230");
    assert!(feed["max_utilization"] == 90 && feed["power_panel"]["name"] == "DB 1", "{feed}");
    let front = s.netbox.one("dcim/front-ports/?device=panel2&name=A");
    assert_eq!(front["rear_ports"][0]["rear_port_position"], 2, "{front}");
    assert_eq!(s.netbox.one("circuits/circuit-terminations/")["term_side"], "Z");
    assert_eq!(s.netbox.one("dcim/device-types/?slug=acme-pdu-2")["u_height"], 0.0);
}

#[test]
fn a_stack_a_router_group_and_contexts_apply() {
    let s = Scenario::new();
    s.netbox.delete(&format!("dcim/sites/{}/", s.netbox.one("dcim/sites/?slug=syd1")["id"]));
    s.netbox.post("dcim/platforms/", &json!({"name": "junos", "slug": "junos"}));
    s.copy_in(&repository().join("tests/cases/routing/config"));
    s.apply();

    let first = s.netbox.device("sw1");
    assert!(first["vc_position"] == 0 && first["virtual_chassis"]["master"]["name"] == "sw1", "{first}");
    assert_eq!(first["primary_ip4"]["address"], "198.18.255.1/32");
    assert_eq!(s.netbox.one("ipam/fhrp-groups/")["ip_addresses"][0]["address"], "198.18.15.1/24");
    assert_eq!(s.netbox.list("ipam/fhrp-group-assignments/").len(), 2);
    assert_eq!(s.netbox.list("ipam/services/").len(), 2);
    assert_eq!(s.netbox.one("virtualization/virtual-machines/")["disk"], 60000);
    assert_eq!(s.netbox.one("circuits/circuit-terminations/")["description"], "");

    s.edit(&Estate::path("stacks", "core"), "sw2: 1", "sw3: 2");
    s.remove(&Estate::path("devices", "sw2"));
    s.apply();
    assert_eq!(s.netbox.device("sw3")["vc_position"], 2);

    s.edit(&Estate::path("stacks", "core"), ", sw3: 2", "");
    s.apply();
    assert!(s.netbox.device("sw3")["virtual_chassis"].is_null());
}
