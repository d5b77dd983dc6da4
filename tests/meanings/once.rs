//! The ways to say a thing once: host numbers, dual stack, a dc's presets, VLAN names, mirrored ports and subfolders.

use crate::{DEVICE, Output, device};

const WEB1: &str = "device.web1.tf";
const SIX: (&str, &str) = ("subnets/six.yaml", "prefix: 2001:db8::/64\nrouter: 1");
const DUAL: (&str, &str) = ("networks/mgmt.yaml", "subnet: net-198-18-15\nsubnet6: six");

/// The addresses that a file gives.
fn addresses(output: &Output, file: &str) -> Vec<String> {
    output.text(file).split("ip_address = \"").skip(1).map(|rest| rest.split('"').next().unwrap().into()).collect()
}

/// One interface's block.
fn interface(output: &Output, host: &str, name: &str) -> Option<String> {
    let text = output.text(&format!("device.{host}.tf"));
    let start = format!("\"netbox_device_interface\" \"{host}_{name}\"");
    text.split("resource ").find(|block| block.starts_with(&start)).map(String::from)
}

#[test]
fn what_each_form_gives_on_a_dual_stack_network() {
    for (entry, wanted) in [
        ("20", &["198.18.15.20/24", "2001:db8::14/64"][..]),
        ("198.18.15.20", &["198.18.15.20/24"]),
        ("2001:db8::20", &["2001:db8::20/64"]),
        ("\"\"", &[]),
        ("{address: 20, address6: false}", &["198.18.15.20/24"]),
        ("{address: 20, address6: \"2001:db8::20\"}", &["198.18.15.20/24", "2001:db8::20/64"]),
        ("{address: \"\", address6: 5}", &["2001:db8::5/64"]),
    ] {
        let output = device(&format!("networks:\n  mgmt: {entry}"), &[SIX, DUAL]);
        assert_eq!(addresses(&output, WEB1), wanted, "{entry}");
        let has_ipv6 = wanted.iter().any(|address| address.contains(':'));
        assert_eq!(output.text(WEB1).contains("ip_address_version = 6"), has_ipv6, "{entry}");
    }
}

#[test]
fn adding_subnet6_only_adds() {
    let v6 = [("subnets/other.yaml", "prefix: 2001:db8:1::/64"), ("networks/v6.yaml", "subnet: other"), SIX];
    let keys = "networks: {mgmt: 20, v6: 7}";
    let before = device(keys, &[&v6[..], &[("networks/mgmt.yaml", "subnet: net-198-18-15")]].concat());
    let after = device(keys, &[&v6[..], &[DUAL]].concat());
    assert!(addresses(&after, WEB1).contains(&"2001:db8::14/64".into()));
    for file in [WEB1, "device.prodnxsr0014.tf", "device.prodnxsr0015.tf"] {
        for block in before.files[&format!("generated/au/syd1/{file}")].split("\n\n") {
            assert!(after.files[&format!("generated/au/syd1/{file}")].contains(block.trim()), "lost {block}");
        }
    }
}

#[test]
fn a_new_ipv6_address_follows_the_ipv4_one_to_its_nic() {
    let files = [
        SIX,
        ("subnets/san.yaml", "prefix: 198.18.16.0/24"),
        ("networks/san.yaml", "subnet: san\nsubnet6: six"),
        (
            "reality/web1.yaml",
            "interfaces:\n- {name: eth0, physical: true, ips: [198.18.15.20/24]}\n- {name: eth1, physical: true, ips: [198.18.16.20/24]}",
        ),
    ];
    let text = device("networks: {mgmt: 20, san: 20}\nprimary_network6: san", &files).text(WEB1);
    let block = text.split("resource ").find(|block| block.contains("2001:db8::14/64")).unwrap();
    assert!(block.contains("web1_eth1.id"), "{block}");
    assert!(text.contains("ip_address_id = netbox_ip_address.web1_2001-db8--14.id"), "{text}");
}

#[test]
fn false_leaves_out_a_network_that_the_dc_need_not_have() {
    let preset = ("/config/global/catalog/presets/server.yaml", "networks: {mgmt: 20, storage: \"\"}");
    let output = device("extends: server\nnetworks: {storage: false}", &[preset]);
    assert_eq!(addresses(&output, WEB1), ["198.18.15.20/24"]);
    output.lacks(WEB1, "storage");
}

#[test]
fn a_dcs_preset_lies_over_the_catalogues_for_its_own_hosts() {
    let catalog = [
        ("/config/global/catalog/presets/base.yaml", "context: {a: base, b: base, c: base, d: base}"),
        ("/config/global/catalog/presets/server.yaml", "extends: base\ncontext: {a: server, b: server}"),
        ("presets/base.yaml", "context: {b: own-base, c: own-base}"),
        ("presets/local.yaml", "context: {e: local}"),
        ("/config/au/mel1/devices/far1.yaml", &format!("{DEVICE}extends: server")),
    ];
    for extends in ["local", "[server, local]"] {
        let own = format!("extends: {extends}\ncontext: {{a: own-server}}");
        device("extends: server", &[&catalog[..], &[("presets/server.yaml", &own)]].concat())
            .has(WEB1, r#"a = "own-server" b = "server" c = "own-base" d = "base" e = "local""#)
            .has("/generated/au/mel1/device.far1.tf", r#"a = "server" b = "server" c = "base" d = "base" }"#);
    }
}

#[test]
fn a_vlans_name_is_its_id_in_each_dc() {
    let files = [
        ("/config/global/catalog/presets/server.yaml", "interfaces: {eth0: {vlans: [san, 30], native_vlan: lab}}"),
        ("subnets/san.yaml", "prefix: 198.18.16.0/24\nsite: syd1\nvlan: {id: 20}"),
        ("vlans/lab.yaml", "id: 30"),
        ("/config/au/mel1/vlans/san.yaml", "id: 21"),
        ("/config/au/mel1/vlans/lab.yaml", "id: 30"),
        ("/config/au/mel1/devices/far1.yaml", &format!("{DEVICE}extends: server")),
    ];
    device("extends: server", &files)
        .has(WEB1, "untagged_vlan = netbox_vlan.vlan_30_syd1.id tagged_vlans = [netbox_vlan.vlan_20_syd1.id, netbox")
        .has("/generated/au/mel1/device.far1.tf", "tagged_vlans = [netbox_vlan.vlan_21_mel1.id, netbox");
}

#[test]
fn a_subfolder_changes_only_the_header() {
    let nested = Output::of(&[("devices/Row 1/r1/web1.yaml", DEVICE), ("devices/Row 1/plan.json", "[]")]);
    assert_eq!(nested.text(WEB1).replace("Row 1/r1/", ""), device("", &[]).text(WEB1));
    assert_eq!(nested.warnings, device("", &[]).warnings);
}

const BONDED: &str = "interfaces:
  bond0: {mtu: 9000, vlans: [lab]}
  eth0: {lag: bond0, cable: sw1/Ethernet10}
  eth1: {lag: bond0, cable: sw1/Ethernet9}";

fn mirrored(switch: &str, host: &str, more: &[(&str, &str)]) -> Output {
    let switch = format!("role: switch\nmodel_hint: sw\n{switch}");
    let model = "manufacturer: Acme\nmodel: sw\nslug: sw\ninterfaces: [{name: Ethernet9, type: other}, {name: Ethernet10, type: other}]";
    let files = [
        ("devices/sw1.yaml", &*switch),
        ("vlans/lab.yaml", "id: 30"),
        ("/config/global/catalog/models/sw.yaml", model),
    ];
    device(host, &[&files, more].concat())
}

#[test]
fn a_bond_gets_one_lag_named_for_its_lowest_port() {
    let output = mirrored("mirror_ports: {lag: \"ae{port}\"}", BONDED, &[]);
    for port in ["Ethernet9", "Ethernet10"] {
        let wanted =
            r#"description = "web1" lag_device_interface_id = netbox_device_interface.sw1_ae9.id mtu = 9000 lifecycle"#;
        assert!(interface(&output, "sw1", port).unwrap().contains(wanted));
    }
    let wanted = r#"type = "lag" description = "web1" mtu = 9000 mode = "tagged" tagged_vlans = [netbox_vlan.vlan_30"#;
    assert!(interface(&output, "sw1", "ae9").unwrap().contains(wanted));
    assert_eq!(interface(&output, "sw1", "ae10"), None);

    let output = mirrored("mirror_ports: {lag: false}", BONDED, &[]);
    output.lacks("device.sw1.tf", "\"lag\"");
    assert!(interface(&output, "sw1", "Ethernet9").unwrap().contains("mtu = 9000 mode = \"tagged\""));
    mirrored("mirror_ports: false", BONDED, &[]).lacks("device.sw1.tf", "web1");
}

#[test]
fn the_switchs_own_keys_win() {
    let own = "mirror_ports: true\ninterfaces:\n  Ethernet10: {lag: Po1, description: Ours}\n  Po1: {mtu: 9216}";
    let output = mirrored(own, BONDED, &[]);
    assert!(interface(&output, "sw1", "Ethernet10").unwrap().contains("description = \"Ours\""));
    assert!(interface(&output, "sw1", "Ethernet9").unwrap().contains("sw1_Po1.id"));
    assert!(interface(&output, "sw1", "Po1").unwrap().contains("mtu = 9216 mode = \"tagged\""));
    output.lacks("device.sw1.tf", "Port-Channel");
}

#[test]
fn a_bond_across_a_stack_gets_one_lag() {
    let others = [
        ("devices/syd1-sw2.yaml", "role: switch\nmodel_hint: sw\nmirror_ports: true"),
        ("stacks/sw.yaml", "members: {sw1: 1, syd1-sw2: 2}"),
    ];
    mirrored("mirror_ports: true", &BONDED.replace("sw1/Ethernet10", "sw2/Ethernet10"), &others)
        .has("device.syd1-sw2.tf", "lag_device_interface_id = netbox_device_interface.sw1_Port-Channel9.id")
        .lacks("device.syd1-sw2.tf", "type = \"lag\"");
}

#[test]
fn a_port_that_its_host_has_left_is_cleared_and_no_other() {
    let host = "interfaces: {eth0: {mtu: 9000, vlans: [lab], cable: sw1/Ethernet9}}";
    let switch = "mirror_ports: true\ninterfaces: {Ethernet10: {}}";
    let first = mirrored(switch, host, &[]);
    let lock = [("/infragen.lock", &*first.files["infragen.lock"])];
    assert_eq!(mirrored(switch, host, &lock).files, first.files);

    let output = mirrored(switch, "", &lock);
    let [left, other] = ["Ethernet9", "Ethernet10"].map(|port| interface(&output, "sw1", port).unwrap());
    for attribute in ["description", "mtu", "mode", "tagged_vlans", "untagged_vlan"] {
        assert!(!left.contains(attribute) && other.contains(attribute), "{attribute}: {left} {other}");
    }
}
