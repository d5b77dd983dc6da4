use crate::{DEVICE, Output, SETTINGS, device};

const WEB1: &str = "device.web1.tf";

#[test]
fn a_context_keeps_the_types_that_netbox_can_hold() {
    for (written, sent, is_warned_of) in [
        ("False", "false", false),
        ("TRUE", "true", false),
        ("0.50", "0.5", false),
        ("-.25", "-0.25", false),
        ("0.000001", "1e-6", false),
        ("2.5e3", "2500.0", false),
        ("9007199254740992", "9007199254740992", false),
        ("007", "\"007\"", false),
        ("+61255501234", "\"+61255501234\"", false),
        ("1.2.3", "\"1.2.3\"", false),
        ("'False'", "\"False\"", false),
        ("3.10", "3.1", true),
        ("+0.5", "\"+0.5\"", true),
        ("off", "\"off\"", true),
        ("9007199254740993", "\"9007199254740993\"", true),
        ("-99999999999999999999", "\"-99999999999999999999\"", true),
        ("3.14159265358979323846", "\"3.14159265358979323846\"", true),
        ("1e-7", "\"1e-7\"", true),
        ("1.0e999", "\"1.0e999\"", true),
    ] {
        let output = device(&format!("context: {{deep: {{value: {written}}}}}"), &[]);
        output.has(WEB1, &format!("value = {sent} }}"));
        assert_eq!(output.warnings == ["ambiguous-value"], is_warned_of, "{written}");
    }
}

#[test]
fn of_two_ranges_the_narrower_wins_and_then_the_later() {
    let mtu_of_e2 = |keys: &str| {
        let text = device(&format!("interfaces:\n{keys}"), &[]).text(WEB1);
        text.split_once("\"e2\"").unwrap().1.split_once("mtu = ").unwrap().1[..4].to_owned()
    };
    assert_eq!(mtu_of_e2("  e[1-2]: {mtu: 1500}\n  e[2-3]: {mtu: 9000}"), "9000");
    assert_eq!(mtu_of_e2("  e[2-3]: {mtu: 9000}\n  e[1-2]: {mtu: 1500}"), "1500");
    assert_eq!(mtu_of_e2("  e[2-3]: {mtu: 9000}\n  e[1-4]: {mtu: 1500}"), "9000");
}

#[test]
fn a_preset_counts_once_and_before_all_that_it_extends() {
    let presets = [
        ("/config/global/catalog/presets/base.yaml", "status: active\ninterfaces: {eno1: {mtu: 1500}}"),
        (
            "/config/global/catalog/presets/on-order.yaml",
            "extends: base\nstatus: planned\ninterfaces: {eno1: {mtu: 9000}}",
        ),
        ("/config/global/catalog/presets/database.yaml", "extends: base\ntags: [database]"),
        ("/config/global/catalog/presets/staged.yaml", "extends: base\nstatus: staged"),
        ("/config/global/catalog/presets/both.yaml", "extends: [on-order, database]"),
    ];
    for (extends, status, mtu) in [
        ("[on-order, database]", "planned", 9000),
        ("[database, on-order]", "planned", 9000),
        ("[both, database]", "planned", 9000),
        ("[on-order, staged]", "staged", 9000),
        ("[base, on-order]", "planned", 9000),
        // Named last, it is meant to win.
        ("[on-order, base]", "active", 1500),
    ] {
        let output = device(&format!("extends: {extends}"), &presets);
        output.has(WEB1, &format!("status = \"{status}\"")).has(WEB1, &format!("mtu = {mtu}"));
    }
}

#[test]
fn a_host_that_is_named_in_full_has_its_zone_once() {
    let host = format!("{DEVICE}networks: {{mgmt: 198.18.15.21}}");
    Output::of(&[
        ("networks/mgmt.yaml", "subnet: net-198-18-15\nzone: lab.example.net"),
        ("devices/web1.lab.example.net.yaml", &host),
    ])
    .has("device.web1.lab.example.net.tf", "dns_name = \"web1.lab.example.net\"");
}

#[test]
fn hosts_may_share_a_wildcard_name() {
    let keys = |last| format!("networks: {{mgmt: {{address: 198.18.15.{last}, dns_name: '*.apps.example.net'}}}}");
    device(&keys(21), &[("devices/web2.yaml", &format!("{DEVICE}{}", keys(22)))]).has(WEB1, "\"*.apps.example.net\"");
}

#[test]
fn reality_from_a_script_is_sifted_as_backfills_is() {
    let clean = "interfaces: [{name: eno1, mac: 'a4:bb:6d:00:00:21', ips: [198.18.15.21/24]}, {name: eno2}]
inventory: {disks: [{name: sda}]}";
    let raw =
        "identity: {manufacturer: To Be Filled By O.E.M., model: Default string, serial: '0123456789', uuid: 0-0-0}
interfaces:
  - {name: lo, mac: '00:00:00:00:00:00', ips: [127.0.0.1/8, '::1/128']}
  - {name: eno1, mac: 'a4:bb:6d:00:00:21', ips: [198.18.15.21/24, 169.254.0.9/16, 'fe80::1%eno1/64']}
  - {name: eno2, ips: ['fe80::2']}
  - {name: cali0123, mac: 'ee:ee:ee:ee:ee:ee', ips: ['fe80::3/64']}
  - {name: veth12ab}
inventory:
  disks:
    - {name: sda, serial: Not Specified}
    - {name: sdb, model: VIRTUAL-DISK}
    - {name: sdc, size_bytes: 0}
    - {name: loop0}
    - {name: rbd1}";
    let [clean, raw] =
        [clean, raw].map(|text| device("networks: {mgmt: 198.18.15.21}", &[("reality/web1.yaml", text)]));
    assert_eq!((raw.text(WEB1), &raw.warnings), (clean.text(WEB1), &vec![]));
    clean.has(WEB1, "\"eno2\"").has(WEB1, "Disk sda");
}

#[test]
fn an_existing_type_may_be_half_a_unit_high() {
    let others = [
        (SETTINGS, "existing: {device_types: [optiplex-3070]}"),
        ("devices/web2.yaml", &format!("{DEVICE}rack: r1\nposition: 2.5")),
    ];
    device("rack: r1\nposition: 2", &others).has("device.web2.tf", "rack_position = 2.5");
}

#[test]
fn a_face_without_a_position_is_left_to_people() {
    device("rack: r1\nface: rear", &[]).has(WEB1, "rack_id = ").lacks(WEB1, "rack_face =");
}

#[test]
fn a_custom_status_is_set_once_and_then_ignored() {
    let others = |status: &str| {
        [format!("prefix: 198.18.16.0/24\nstatus: {status}"), format!("- {{address: 198.18.16.5, status: {status}}}")]
    };
    for (status, is_ignored) in [("custom", true), ("active", false)] {
        let [subnet, managed] = others(status);
        let output =
            device(&format!("status: {status}"), &[("subnets/lab.yaml", &subnet), ("managed-ips.yaml", &managed)]);
        for file in [WEB1, "subnet.lab.tf", "managed-ips.tf"] {
            let text = output.has(file, "status = \"active\"").text(file);
            let ignored = text.split_once("ignore_changes").unwrap().1.split_once(']').unwrap().0;
            assert_eq!(ignored.contains("status"), is_ignored, "{file}");
        }
    }
}
