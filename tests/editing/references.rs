//! `rename` and `release` mend whatever names the object: cables in every form, stacks, bonds and router groups.

use serde_json::{Value, json};

use crate::{
    release::{commit, forgotten_by},
    *,
};

const CONTEXT: &str = "config/global/catalog/contexts/ntp.yaml";

const FILES: [(&str, &str); 8] = [
    ("clusters/pve", "type: Proxmox"),
    ("vms/dns1", "cluster: pve\ndisks: {root: 20000, data: 40000}"),
    ("site", "{}"),
    ("racks/r1", "{}"),
    ("feeds/a", "panel: P1\nrack: r1"),
    ("circuits/up", "provider: Acme\ntype: Transit"),
    ("stacks/core", "members:\n  sw1: 1 # upper\n  sw2: 2\nmaster: sw1"),
    (
        "subnets/edge",
        "prefix: 198.18.19.0/24\nrouter: 1\nrouter_group:\n  protocol: vrrp3\n  id: 19\n  \
         members: {sw1/irb: 200, sw2/irb: 100}\nranges:\n- {start: 100, stop: 109}\n- {start: 50, stop: 59}\n- {start: 20, stop: 29}",
    ),
];

const DEVICES: [(&str, &str); 7] = [
    ("pdu1", "power: {In: feed/a}\noutlets:\n  o1: {}\n  o2: {}\n  o3: sw1/PSU1 # blue"),
    ("con1", "console_server_ports: {ttyS4: {}}"),
    ("panel1", "front_ports: {\"1\": {}}\nrear_ports: {\"1\": {cable: panel2/1}}"),
    ("panel2", "front_ports: {\"1\": {cable: {to: sw1/e1, label: B}}}"),
    (
        "srv1",
        "interfaces: {eno1: {cable: panel1/1}}\npower:\n  PSU1: pdu1/o1\n  PSU2: {to: pdu1/o2, label: A}\n\
         console: {Serial: con1/ttyS4}\nservices: {ssh: tcp/22}",
    ),
    (
        "sw1",
        "power: {PSU1: {}}\ninterfaces:\n  ae0: {type: lag}\n  e1: {}\n  irb: {type: virtual, addresses: [198.18.19.2/24]}",
    ),
    (
        "sw2",
        "interfaces:\n  e1: {lag: sw1/ae0}\n  wan: {cable: circuit/up}\n  irb: {type: virtual, addresses: [198.18.19.3/24]}",
    ),
];

fn site() -> Sandbox {
    let estate = Sandbox::small();
    estate.write("config/infragen.yaml", "providers: {netbox: {version: 5.7.0}}\n");
    estate.write(CONTEXT, "data: {ntp: a}\nsites: [syd1, mel1]\n");
    for (file, text) in FILES {
        estate.write(&syd1(file), format!("{text}\n"));
    }
    for (name, text) in DEVICES {
        estate.write(&syd1(&format!("devices/{name}")), format!("{BASICS}{text}\n"));
    }
    commit(&estate);
    estate
}

/// The command, and the lines that it changed in the files which were there before and still are.
fn transcript(estate: &Sandbox, line: &str, before: &BTreeMap<String, String>) -> String {
    let mut text = format!("$ infragen {line}\n");
    for (path, new) in config_of(estate) {
        let Some(old) = before.get(&path).filter(|old| **old != new) else { continue };
        text += &format!("{path}\n");
        for (mark, side, other) in [('-', old, &new), ('+', &new, old)] {
            for line in side.lines().filter(|line| other.lines().all(|theirs| theirs != *line)) {
                text += &format!("  {mark} {line}\n");
            }
        }
    }
    text + "\n"
}

#[test]
fn a_rename_moves_every_resource_and_destroys_none() {
    let (estate, mut said) = (site(), String::new());
    for names in [
        "device sw1 top",
        "device pdu1 pdu9",
        "device panel2 panel9",
        "device con1 con9",
        "feed a left",
        "circuit up transit",
        "stack core spine",
        "rack r1 r9",
        "subnet edge border",
        "context ntp time",
    ] {
        let (line, before) = (format!("rename {names}"), config_of(&estate));
        run(&estate, &line).exits(0);
        said += &transcript(&estate, &line, &before);

        let diff: Value = run(&estate, "diff --format json").exits(0).stdout.parse().unwrap();
        assert_eq!(diff["dangers"], json!([]), "{line}");
        assert_eq!(diff["changes"].as_array().unwrap().len(), 1, "{line}: {}", diff["changes"]);
        for unit in diff["units"].as_array().unwrap() {
            assert_eq!([&unit["add"], &unit["destroy"]], [&json!([]); 2], "{line}");
        }
        commit(&estate);
    }
    insta::assert_snapshot!("renames", said);
}

#[test]
fn a_release_takes_its_cables_and_memberships_along() {
    let mut said = String::new();
    for object in [
        "device pdu1",
        "device srv1",
        "device panel2",
        "device sw1",
        "device sw2",
        "feed a",
        "circuit up",
        "stack core",
        "rack r1",
        "context ntp",
        "service srv1/ssh",
        "disk dns1/data",
        "router-group edge",
        "range 198.18.19.100 edge/198.18.19.20",
        "interface sw2/irb",
        "power-port srv1/PSU2",
        "power-outlet pdu1/o1",
        "console-port srv1/Serial",
        "front-port panel2/1",
        "cable sw1/PSU1",
        "cable pdu1/In",
        "cable panel1/rear_ports/1",
        "cable au/syd1/panel1/front_ports/1",
    ] {
        let estate = site();
        let (line, before) = (format!("release {object}"), config_of(&estate));
        let forgotten = forgotten_by(&estate, &line);
        said += transcript(&estate, &line, &before).trim_end();
        said += &format!("\nforgets\n  {}\n\n", forgotten.join("\n  "));
    }
    insta::assert_snapshot!("releases", said);
}

#[test]
fn the_addresses_of_a_released_interface_or_range_are_not_offered() {
    let estate = site();
    let on_offer = || run(&estate, "ips edge --next 30").exits(0).stdout;
    let before = on_offer();
    run(&estate, "release interface sw2/irb").exits(0);
    run(&estate, "release range 198.18.19.20").exits(0);
    assert_eq!(on_offer(), before);
}

#[test]
fn a_port_that_is_unclear_or_still_needed_is_refused() {
    let estate = site();
    assert_refused(&estate, "release cable panel1/1", "`panel1/rear_ports/1` or `panel1/front_ports/1`");
    assert_refused(&estate, "release power-port srv1/PSU3", "srv1 has no power port `PSU3`");
    assert_refused(&estate, "release service srv1/www", "srv1 has no service `www`");
    assert_refused(&estate, "release range 198.18.19.101", "starts at `198.18.19.101`");
    assert_refused(&estate, "release router-group net-198-18-15", "has no `router_group`");
    assert_refused(&estate, "release rear-port panel1/1", "cannot be released alone");
}
