//! `examples/fabric`, and the switch ports that mirror their hosts.

use infragen_stack::{Address, Scenario, repository};
use serde_json::{Value, json};

/// It is large, so CI leaves it out.
#[test]
fn two_dcs_apply_and_a_server_comes_and_goes() {
    let s = &Scenario::new();
    s.netbox.list("dcim/sites/").iter().for_each(|site| s.netbox.delete(&format!("dcim/sites/{}/", site["id"])));
    s.copy_in(&repository().join("examples/fabric/config"));
    s.apply();
    let device = s.netbox.device("mel1-store1");
    assert_eq!(device["primary_ip4"]["address"], "198.18.21.109/24");
    assert_eq!(device["primary_ip6"]["address"], "2001:db8:2:1::6d/64");
    assert_eq!(settings(s, "mel1-leaf2", "Port-Channel9"), json!(["mel1-store1", 9000, null, "tagged", 210, [220]]));
    assert_eq!(settings(s, "syd1-leaf1", "Port-Channel1"), json!(["syd1-web1", null, null, "access", 110, []]));
    let addresses =
        || s.netbox.list("ipam/ip-addresses/?limit=200").iter().map(|it| json!([it["id"], it["address"]])).collect();
    let held: Vec<Value> = addresses();

    let (readme, path) =
        (include_str!("../../../../examples/fabric/README.md"), "config/au/syd1/devices/store/syd1-store5.yaml");
    s.write(path, readme.split_once(&format!("# {path}\n")).unwrap().1.split_once("```").unwrap().0);
    s.apply();
    assert_eq!(s.netbox.addresses("syd1-store5").len(), 4);
    for leaf in ["syd1-leaf1", "syd1-leaf2"] {
        assert_eq!(settings(s, leaf, "Ethernet13"), json!(["syd1-store5", 9000, "Port-Channel13", null, null, []]));
        assert_eq!(settings(s, leaf, "Port-Channel13"), json!(["syd1-store5", 9000, null, "tagged", 110, [120]]));
    }

    s.remove(path);
    s.apply();
    for leaf in ["syd1-leaf1", "syd1-leaf2"] {
        assert_eq!(settings(s, leaf, "Ethernet13"), free());
        assert!(!s.netbox.interfaces(leaf).contains(&"Port-Channel13".into()));
    }
    assert_eq!(addresses(), held);
}

#[test]
fn a_port_is_cleared_when_its_host_goes_with_provider_4() {
    ports_are_cleared(&Scenario::with_provider("4.3.0"));
}

#[test]
fn a_port_is_cleared_when_its_host_goes_with_provider_5() {
    ports_are_cleared(&Scenario::with_provider("5.7.0"));
}

/// The switch's type has made its ports. Its file declares `Ethernet3`, and only cables name the others.
fn ports_are_cleared(s: &Scenario) {
    let maker = s.netbox.post("dcim/manufacturers/", &json!({"name": "Acme", "slug": "acme"}));
    let model =
        s.netbox.post("dcim/device-types/", &json!({"manufacturer": maker["id"], "model": "box", "slug": "box"}));
    let mut file = String::from("manufacturer: Acme\nmodel: box\nslug: box\ninterfaces:\n");
    for name in ["Ethernet1", "Ethernet2", "Ethernet3", "Ethernet4"] {
        s.netbox
            .post("dcim/interface-templates/", &json!({"device_type": model["id"], "name": name, "type": "10gbase-t"}));
        file += &format!("  - {{name: {name}, type: 10gbase-t}}\n");
    }
    s.write("config/global/catalog/models/box.yaml", &file);
    s.edit(
        "config/infragen.yaml",
        "tokens: env",
        "tokens: env\nexisting: {device_types: [box], manufacturers: [Acme]}",
    );
    s.write("config/au/syd1/vlans/prod.yaml", "id: 10\n");
    s.write("config/au/syd1/vlans/san.yaml", "id: 20\n");
    s.lan();
    s.subnet("lan6", "prefix: 2001:db8::/64\n");
    s.device("sw1", "model_hint: box\nmirror_ports: true\ninterfaces: {Ethernet3: {mtu: 9214}}\n");
    s.device("dns1", "networks: {mgmt: \"\"}\n");
    s.device("dns2", "networks: {mgmt: 53}\n");
    s.device(
        "web1",
        "interfaces:
  eno1: {cable: sw1/Ethernet1, lag: bond0}
  bond0: {mtu: 9000, vlans: [san]}
  eno2: {cable: sw1/Ethernet2, mtu: 9000, native_vlan: prod, vlans: [san]}
  eno3: {cable: sw1/Ethernet3, mtu: 9000, native_vlan: prod}
",
    );
    s.apply();
    assert_eq!(settings(s, "sw1", "Ethernet1"), json!(["web1", 9000, "Port-Channel1", null, null, []]));
    assert_eq!(settings(s, "sw1", "Port-Channel1"), json!(["web1", 9000, null, "tagged", null, [20]]));
    assert_eq!(settings(s, "sw1", "Ethernet2"), json!(["web1", 9000, null, "tagged", 10, [20]]));
    assert_eq!(settings(s, "sw1", "Ethernet3"), json!(["web1", 9214, null, "access", 10, []]));
    for (name, fields) in [("Ethernet2", json!({"label": "B2"})), ("Ethernet4", json!({"description": "Reserved"}))] {
        s.netbox.patch(&format!("dcim/interfaces/{}/", port(s, "sw1", name)["id"]), &fields);
    }

    // In the same change, the network becomes dual stack.
    let held = ["dns1", "dns2"].map(|host| Address::of(&s.netbox.device(host)["primary_ip4"]));
    s.edit("config/au/syd1/networks/mgmt.yaml", "subnet: lan", "subnet: lan\nsubnet6: lan6");
    s.remove("config/au/syd1/devices/web1.yaml");
    s.apply();
    assert_eq!(["dns1", "dns2"].map(|host| Address::of(&s.netbox.device(host)["primary_ip4"])), held);
    assert_eq!(s.netbox.device("dns2")["primary_ip6"]["address"], "2001:db8::35/64");
    let assert_free = || {
        assert_eq!(s.netbox.interfaces("sw1"), ["Ethernet1", "Ethernet2", "Ethernet3", "Ethernet4"]);
        assert_eq!([settings(s, "sw1", "Ethernet1"), settings(s, "sw1", "Ethernet2")], [free(), free()]);
        assert_eq!(settings(s, "sw1", "Ethernet3"), json!(["", 9214, null, null, null, []]));
        assert_eq!(port(s, "sw1", "Ethernet2")["label"], "B2");
        assert_eq!(port(s, "sw1", "Ethernet4")["description"], "Reserved");
    };
    assert_free();

    s.infragen(&["render", "--prune"]).succeeds();
    s.apply_as_rendered();
    assert_free();
}

fn port(s: &Scenario, device: &str, name: &str) -> Value {
    s.netbox.one(&format!("dcim/interfaces/?device={device}&name={name}"))
}

/// A port's description, MTU, LAG, mode, untagged VLAN and tagged ones.
fn settings(s: &Scenario, device: &str, name: &str) -> Value {
    let it = port(s, device, name);
    let tagged = Vec::from_iter(it["tagged_vlans"].as_array().unwrap().iter().map(|vlan| &vlan["vid"]));
    json!([it["description"], it["mtu"], it["lag"]["name"], it["mode"]["value"], it["untagged_vlan"]["vid"], tagged])
}

fn free() -> Value {
    json!(["", null, null, null, null, []])
}
