use serde_json::{Value, json};

use crate::{DEVICE, Output, SETTINGS};

/// Kea's file, for the subnet `lab` with these keys under `dhcp`.
#[track_caller]
fn kea(dhcp: &str, others: &[(&str, &str)]) -> (Value, Vec<&'static str>) {
    let subnet = format!("prefix: 198.18.16.0/24\ndhcp: {{start: 100, stop: 150, {dhcp}}}");
    let lab = [(SETTINGS, "kea: file"), ("subnets/lab.yaml", &subnet), ("networks/lab.yaml", "subnet: lab")];
    let output = Output::of(&[&lab, others].concat());
    let lines = output.files["generated/au/syd1/kea-dhcp4.conf"].lines().filter(|line| !line.starts_with('#'));
    (format!("{{{}}}", lines.collect::<String>()).parse().unwrap(), output.warnings)
}

#[track_caller]
fn reservations(keys: &str) -> Value {
    let (file, warnings) = kea("reservations: true", &[("devices/db7.yaml", &format!("{DEVICE}{keys}"))]);
    assert_eq!(warnings, [""; 0], "{keys}");
    file["subnet4"][0]["reservations"].clone()
}

#[test]
fn an_address_is_reserved_for_the_mac_that_asks_for_it() {
    let bond =
        "  eno2: {mac: '02:00:00:00:00:02', lag: bond0}\n  eno10: {mac: '02:00:00:00:00:10', lag: bond0}\n  bond0: {}";
    let bare = "  eno[1-2]: {lag: bond0}\n  bond0: {}";
    let on = |name| format!("networks: {{lab: {{address: 198.18.16.7, interface: {name}}}}}");
    for (interfaces, rest, mac) in [
        (bond, on("bond0"), "02"),
        (bond, on("bond0.16"), "02"),
        (bond, on("bond0") + "\nbootstrap_mac: 02:00:00:00:00:10", "10"),
        (bare, on("bond0") + "\nbootstrap_mac: 02:00:00:00:00:99", "99"),
        ("  eno1: {mac: '02:00:00:00:00:01'}\n  vmbr0: {}", on("vmbr0") + "\nbootstrap_mac: 02:00:00:00:00:01", "01"),
        (&format!("{bond}\n  vmbr0: {{}}"), on("vmbr0"), "02"),
        (bond, "networks: {lab: 198.18.16.7}".into(), "02"),
        (
            "  eno1: {mac: '02:00:00:00:00:01'}\n  ipmi: {mac: '02:00:00:00:00:09'}",
            "networks: {lab: 198.18.16.7}".into(),
            "01",
        ),
        ("  eno1: {}", on("eno1") + "\nbootstrap_mac: 02:00:00:00:00:99", "99"),
        (
            "  eth0: {mac: '02:00:00:00:00:01', addresses: [198.18.16.9/32, 198.18.16.7, 198.18.16.5]}",
            String::new(),
            "01",
        ),
        ("  eth0: {mac: '02:00:00:00:00:01', addresses: [198.18.16.5]}", on("eth0"), "01"),
    ] {
        let wanted =
            json!([{"hostname": "db7", "hw-address": format!("02:00:00:00:00:{mac}"), "ip-address": "198.18.16.7"}]);
        assert_eq!(reservations(&format!("interfaces:\n{interfaces}\n{rest}")), wanted, "{interfaces}\n{rest}");
    }
    assert_eq!(reservations(&(on("idrac") + "\nbootstrap_mac: 02:00:00:00:00:99")), json!([]));
}

#[test]
fn a_bmc_never_gets_its_hosts_name() {
    for (port, dns_name, hostname) in [
        ("mgmt0", "db7-bmc.example.net", json!("db7-bmc")),
        ("mgmt0", "db7.oob.example.net", json!(null)),
        ("iDRAC", "''", json!(null)),
        ("eno1", "www.example.net", json!("db7")),
    ] {
        let address =
            format!("{{address: 198.18.16.7, interface: {port}, mac: '02:00:00:00:00:01', dns_name: {dns_name}}}");
        let keys = format!("interfaces: {{mgmt0: {{bmc: true}}}}\nnetworks: {{lab: {address}, mgmt: 198.18.15.7}}");
        let (file, _) = kea("reservations: true", &[("devices/db7.yaml", &format!("{DEVICE}{keys}"))]);
        let reserved = &file["subnet4"][0]["reservations"][0];
        assert_eq!((&reserved["ip-address"], &reserved["hostname"]), (&json!("198.18.16.7"), &hostname), "{port}");
    }
}

#[test]
fn an_option_that_a_newer_kea_defines_is_written_as_bytes() {
    const ROUTES: &str = "18C61210C6120FFE00C6120F01";
    for (option, code, data) in [
        ("code: 121, data: 18C61210C6120FFE00C6120F01", 121, ROUTES),
        ("name: routes, code: 121, data: '18:c6:12:10:c6:12:f:fe:0:c6:12:f:1'", 121, ROUTES),
        ("name: classless-static-route, data: '198.18.16.0/24 - 198.18.15.254, 0.0.0.0/0 - 198.18.15.1'", 121, ROUTES),
        (
            "name: routes, code: 121, type: uint8, array: true, data: '24,198,18,16,198,18,15,254,0,198,18,15,1'",
            121,
            ROUTES,
        ),
        (
            "name: own, code: 151, type: [int16, boolean, ipv4-address, fqdn], data: '-2, true, 198.18.0.1, a.b'",
            151,
            "FFFE01C61200010161016200",
        ),
        ("code: 151, data: \"'ok'\"", 151, "6F6B"),
    ] {
        let (file, warnings) = kea(&format!("options: [{{{option}}}]"), &[]);
        assert_eq!(file["subnet4"][0]["option-data"], json!([{"code": code, "data": data, "csv-format": false}]));
        assert_eq!((&file["option-def"], warnings), (&json!(null), vec![]), "{option}");
    }
}

#[test]
fn classes_that_each_exclude_all_before_them_stay_short() {
    for has_order in [true, false] {
        let (mut classes, mut others) = (Vec::new(), String::new());
        // Their names run against their order.
        for number in (10..50).rev() {
            let order = if has_order { format!("order: {}\n", 50 - number) } else { String::new() };
            classes.push((
                format!("classes/c{number}.yaml"),
                format!("{order}test: option[60].hex == 'v{number}'{others}"),
            ));
            others += &format!(" and not member('c{number}')");
        }
        let (file, _) = kea("", &classes.iter().map(|(path, text)| (&**path, &**text)).collect::<Vec<_>>());
        let last = &file["client-classes"][39];
        assert_eq!(last["name"], "c10");
        assert_eq!(last["test"].as_str().unwrap().matches("member(").count(), 39);
    }
}

#[test]
fn keas_own_classes_need_no_file() {
    let (file, _) = kea("client_classes: [KNOWN]", &[("classes/a.yaml", "test: not member('SKIP_DDNS')")]);
    assert_eq!(
        file["client-classes"],
        json!([{"name": "SKIP_DDNS"}, {"name": "a", "test": "not member('SKIP_DDNS')"}])
    );
    assert_eq!(file["subnet4"][0]["pools"][0]["client-class"], "KNOWN");
}
