//! `next`, and the forms of `new` that take what is free.

use serde_json::{Value, json};

use crate::*;

const PULLED: &str = "config/au/syd1/netbox-ips.yaml";

/// Requires that `next` offers these, which are separated by spaces. Gives its notes.
#[track_caller]
fn assert_offers(estate: &Sandbox, arguments: &str, expected: &str) -> String {
    let ran = run(estate, &format!("next {arguments}")).exits(0);
    assert_eq!(ran.stdout.lines().collect::<Vec<_>>().join(" "), expected, "{arguments}");
    ran.stderr
}

fn catalog(estate: &Sandbox, file: &str, text: &str) {
    estate.write(&format!("config/global/catalog/{file}.yaml"), text);
}

/// The small estate with the container `campus`.
fn campus() -> Sandbox {
    let estate = Sandbox::small();
    estate.write(&syd1("subnets/campus"), "prefix: 10.0.0.0/16\nstatus: container\nsite: syd1\n");
    estate
}

/// The small estate with a rack of 12 units, which holds two switches and a PDU. The preset `server` is 2U.
fn racked() -> Sandbox {
    let estate = Sandbox::small();
    let port = |name: String, kind: &str| format!("  - {{name: {name}, type: {kind}}}\n");
    let access: String = (1..=10).map(|n| port(format!("Ethernet{n}"), "25gbase-x-sfp28")).collect();
    let others =
        "  - {name: Ethernet11, type: 100gbase-x-qsfp28}\n  - {name: Admin, type: 1000base-t, mgmt_only: true}\n";
    let shallow = |slug| format!("manufacturer: M\nmodel: {slug}\nslug: {slug}\nis_full_depth: false\n");
    catalog(&estate, "models/leaf", &format!("{}interfaces:\n{access}{others}", shallow("leaf")));
    let outlets: String = (1..=4).map(|n| port(format!("Outlet {n}"), "iec-60320-c13")).collect();
    catalog(&estate, "models/pdu", &format!("{}power-outlets:\n{outlets}", shallow("pdu")));
    let inlet = "power-ports: [{name: PSU1, type: iec-60320-c14}]";
    catalog(&estate, "models/big", &format!("manufacturer: M\nmodel: big\nslug: big\nu_height: 2\n{inlet}\n"));
    let bonded = "interfaces:\n  eno[1-2]: {type: 25gbase-x-sfp28, lag: bond0}\n  bond0: {}\n";
    catalog(&estate, "presets/server", &format!("role: r\nmodel_hint: big\nrack: r1\n{bonded}"));
    estate.write(&syd1("racks/r1"), "height: 12\n");
    for (name, model, position) in [("tor1", "leaf", 12), ("tor2", "leaf", 11), ("pdu1", "pdu", 2)] {
        let text = format!("role: r\nmodel_hint: {model}\nrack: r1\nposition: {position}\nface: rear\n");
        estate.write(&syd1(&format!("devices/{name}")), text);
    }
    estate
}

#[test]
fn a_prefix_keeps_clear_of_all_that_its_vrf_has() {
    let estate = campus();
    assert_offers(&estate, "prefix campus", "10.0.0.0/24");
    estate.write(&syd1("subnets/a"), "prefix: 10.0.0.128/25\n");
    estate.write("config/au/mel1/subnets/b.yaml", "prefix: 10.0.2.0/23\nstatus: container\n");
    estate.write(&syd1("managed-ips"), "- address: 10.0.4.9/32\n");
    estate.write(&syd1("subnets/red"), "prefix: 10.0.1.0/24\nvrf: red\n");
    let notes = assert_offers(&estate, "prefix campus --length 24 --count 2", "10.0.1.0/24 10.0.5.0/24");
    assert_holds(&notes, &["10.0.1.0/24 is free in the global table, and overlaps au/syd1/red in the VRF `red`"]);
    assert_offers(&estate, "prefix campus --length /26", "10.0.0.0/26");
    assert_offers(&estate, "prefix campus --length 22", "10.0.8.0/22");
    assert_offers(&estate, "prefix au/mel1/b", "10.0.2.0/24");
    assert_offers(&estate, "prefix 10.0.4.0/22", "10.0.5.0/24");
    assert_offers(&estate, "prefix 10.0.0.0/16 --vrf red --count 2", "10.0.0.0/24 10.0.2.0/24");

    run(&estate, "render").exits(0);
    run(&estate, "release subnet a").exits(0);
    assert_offers(&estate, "prefix campus --length 25 --count 2", "10.0.0.0/25 10.0.1.0/25");
}

#[test]
fn a_prefixs_size_costs_nothing() {
    let estate = Sandbox::small();
    estate.write(&syd1("subnets/all"), "prefix: 8000::/1\nstatus: container\n");
    estate.write(&syd1("subnets/half"), "prefix: 8000::/2\nstatus: container\n");
    assert_offers(&estate, "prefix all --count 2", "c000::/64 c000:0:0:1::/64");
    assert_offers(&estate, "prefix all --length 128", "c000::/128");
    let short = run(&estate, "next prefix all --length 2 --count 2").exits(1);
    assert_eq!(short.stdout, "c000::/2\n");
    assert_holds(&short.stderr, &["8000::/1 has 1 free /2, not 2"]);
}

#[test]
fn what_cannot_be_searched_is_refused() {
    let estate = racked();
    estate.write(&syd1("subnets/campus"), "prefix: 10.0.0.0/16\nstatus: container\n");
    estate.write("config/au/mel1/subnets/campus.yaml", "prefix: 10.1.0.0/16\nstatus: container\n");
    estate.write("config/au/mel1/racks/r1.yaml", "height: 4\n");
    for (arguments, message) in [
        ("prefix campus", "write `au/mel1/campus` or `au/syd1/campus`"),
        ("prefix campsu", "did you mean `campus`?"),
        ("prefix campus --dc syd1 --length 16", "give a `--length` from 17 to 32"),
        ("prefix campus --dc syd1 --length 33", "give a `--length` from 17 to 32"),
        ("prefix campus --dc syd1 --vrf red", "is not in the VRF `red`"),
        ("prefix 10.0.0.1/16", "host bits"),
        ("prefix 198.18.15.0/25 --length 28", "is no container"),
        ("vlan", "name one with `--dc`"),
        ("unit r1", "write `au/mel1/r1` or `au/syd1/r1`"),
        ("unit r11", "there is no rack `r11`"),
        ("unit r1 --height 0", "from 0.5 to 100"),
        ("port tor1 --dc mel1", "there is no device `au/mel1/tor1`"),
        ("port tor1 --type 25gbase-x-sfp82", "did you mean `25gbase-x-sfp28`?"),
    ] {
        assert_stops(&estate, 2, message, || run(&estate, &format!("next {arguments}")));
    }
    assert_offers(&estate, "prefix campus --dc mel1", "10.1.0.0/24");
}

#[test]
fn a_clash_is_no_hindrance_but_an_unreadable_file_is() {
    let estate = racked();
    estate.write(&syd1("devices/twin"), "role: r\nmodel_hint: big\nrack: r1\nposition: 2\n");
    assert_holds(&assert_offers(&estate, "unit r1 --height 2", "4"), &["Going on despite 1 error"]);
    estate.write(&syd1("devices/twin"), "rack: [\n");
    let stopped = run(&estate, "next unit r1").exits(1);
    assert_eq!(stopped.stdout, "");
    assert_holds(&stopped.stderr, &["devices/twin.yaml", "mend it first"]);
}

#[test]
fn other_peoples_prefixes_count_once_they_are_pulled() {
    let (estate, netbox) = (campus(), applied::netbox());
    estate.write(&syd1("subnets/ours"), "prefix: 10.0.1.0/24\n");
    estate.write(&syd1("subnets/six"), "prefix: 2001:db8::/32\nstatus: container\nvrf: red\n");
    let red = netbox.nested("ipam/vrfs", json!({"name": "red"}));
    for prefix in [
        json!({"prefix": "10.0.0.0/8"}),
        json!({"prefix": "10.0.0.0/16"}),
        json!({"prefix": "10.0.1.0/24"}),
        json!({"prefix": "10.0.2.0/23", "status": {"value": "container"}}),
        json!({"prefix": "10.0.2.0/24"}),
        json!({"prefix": "10.0.0.64/26", "description": "Lab: {x}"}),
        json!({"prefix": "10.0.4.0/24", "vrf": red}),
        json!({"prefix": "10.1.0.0/24"}),
        json!({"prefix": "2001:db8::/48", "vrf": red}),
        json!({"prefix": "2001:db8:1::/48"}),
    ] {
        netbox.add("ipam/prefixes", prefix);
    }
    netbox.add("ipam/ip-addresses", json!({"address": "10.0.5.1/32"}));
    netbox.add("ipam/ip-ranges", json!({"start_address": "10.0.6.250/16", "end_address": "10.0.7.1/16"}));

    // As an earlier release wrote it.
    estate.write(PULLED, "allocations: []\nothers: []\n");
    assert_holds(
        &assert_offers(&estate, "prefix campus", "10.0.0.0/24"),
        &["not counted. `infragen pull` records them"],
    );
    assert_holds(&netbox.run(&estate, "pull").exits(0).stdout, &["1 address and 4 prefixes of other people's"]);
    let listed = r#"containers:
  - {prefix: 10.0.0.0/16}
  - {prefix: 2001:db8::/32, vrf: red}
prefixes:
  - {prefix: 10.0.0.64/26, holder: "Lab: {x}"}
  - {prefix: 10.0.2.0/23, container: true}
  - {prefix: 10.0.2.0/24}
  - {prefix: 2001:db8::/48, vrf: red}
"#;
    assert_holds(&estate.read(PULLED), &[listed]);
    let notes = assert_offers(&estate, "prefix campus --count 2", "10.0.4.0/24 10.0.8.0/24");
    assert_holds(&notes, &["as of the last `infragen pull`"]);
    assert_offers(&estate, "prefix six", "2001:db8:1::/64");
    assert_offers(&estate, "prefix 10.0.2.0/23", "10.0.3.0/24");
    assert_refused(&estate, "next prefix 10.0.2.0/24 --length 26", "has no free /26");

    // The record is older than these.
    estate.write(&syd1("subnets/later"), "prefix: 10.1.0.0/16\nstatus: container\n");
    assert_holds(&assert_offers(&estate, "prefix later", "10.1.0.0/24"), &["not counted"]);
    assert_holds(&assert_offers(&estate, "prefix 10.2.0.0/16", "10.2.0.0/24"), &["`status: container`"]);
}

#[test]
fn a_vlan_id_is_free_at_the_dcs_site_and_in_its_groups() {
    let estate = two_dcs();
    estate.write(&syd1("vlans/a"), "id: 2\n");
    estate.write(&syd1("subnets/b"), "prefix: 10.0.0.0/24\nvlan: {id: 3, group: metro}\n");
    estate.write("config/au/mel1/vlans/c.yaml", "id: 4\ngroup: metro\n");
    estate.write("config/au/mel1/vlans/d.yaml", "id: 5\nsite: syd1\n");
    estate.write("config/au/mel1/vlans/e.yaml", "id: 6\n");
    assert_holds(&assert_offers(&estate, "vlan --dc syd1 --count 2", "6 7"), &["not counted"]);
    assert_offers(&estate, "vlan --dc syd1 --group other --count 2", "4 6");
    assert_refused(&estate, "next vlan --dc syd1 --from 4094 --count 2", "has 1 free VLAN ID, not 2");

    run(&estate, "render").exits(0);
    run(&estate, "release vlan a").exits(0);
    run(&estate, "release subnet b").exits(0);
    // With the subnet has gone the dc's only tie to the group.
    assert_offers(&estate, "vlan --dc syd1", "4");
}

#[test]
fn other_peoples_vlans_count_once_they_are_pulled() {
    let (estate, netbox) = (Sandbox::small(), applied::netbox());
    estate.write(&syd1("vlans/ours"), "id: 2\n");
    let (here, there) = (json!({"id": 1, "slug": "syd1"}), netbox.nested("dcim/sites", json!({"slug": "mel1"})));
    let group = |slug: &str, scope: &str, id: &Value, ids: Value| {
        let fields = json!({"slug": slug, "scope_type": scope, "scope_id": id, "vid_ranges": ids});
        netbox.nested("ipam/vlan-groups", fields)
    };
    let local = group("local", "dcim.site", &here["id"], json!([[5, 6], [100, 101]]));
    let far = group("far", "dcim.site", &there["id"], json!([[1, 4094]]));
    let [au, nz] = ["au", "nz"].map(|slug| group(slug, "dcim.region", &json!(1), json!([[1, 4094]])));
    for vlan in [
        json!({"vid": 2, "name": "ours", "site": here}),
        json!({"vid": 3, "name": "no", "site": here}),
        json!({"vid": 4, "name": "global"}),
        json!({"vid": 5, "name": "local", "group": local}),
        json!({"vid": 6, "name": "regional", "group": au, "available_at": 1}),
        json!({"vid": 7, "name": "elsewhere", "site": there}),
        json!({"vid": 8, "name": "far", "group": far}),
        json!({"vid": 9, "name": "abroad", "group": nz, "available_at": there["id"]}),
    ] {
        netbox.add("ipam/vlans", vlan);
    }
    netbox.run(&estate, "pull").exits(0);
    let listed = r#"vlans:
  - {id: 3, name: "no"}
  - {id: 4, name: global}
  - {id: 5, group: local, name: local}
  - {id: 6, group: au, name: regional}
vlan_groups:
  - {slug: au}
  - {slug: local, ids: [{start: 5, stop: 6}, {start: 100, stop: 101}]}
"#;
    assert_holds(&estate.read(PULLED), &[listed]);
    assert_holds(&assert_offers(&estate, "vlan --count 3", "7 8 9"), &["as of the last `infragen pull`"]);
    assert_offers(&estate, "vlan --group local --count 3", "6 100 101");
    assert_refused(&estate, "next vlan --group local --from 102", "no free VLAN ID");
    assert_holds(&assert_offers(&estate, "vlan --group far", "5"), &["found no group `far`"]);

    netbox.spoil("ipam/vlans", 403, "\r\n{\"detail\": \"No.\"}");
    assert_holds(&netbox.run(&estate, "pull").exits(0).stderr, &["may not read ipam/vlans"]);
    assert_holds(&assert_offers(&estate, "vlan", "3"), &["not counted"]);
}

#[test]
fn a_unit_is_free_on_the_faces_that_the_device_needs() {
    let estate = racked();
    assert_holds(&assert_offers(&estate, "unit r1 --count 2", "1 3"), &["NetBox may have other people's equipment"]);
    assert_offers(&estate, "unit r1 --height 2 --count 4", "3 5 7 9");
    assert_offers(&estate, "unit r1 --height 12 --face front", "1");
    assert_offers(&estate, "unit r1 --height 0.5 --count 3", "1 1.5 3");
    assert_offers(&estate, "unit r1 --from 9.5", "10");
    assert_refused(&estate, "next unit r1 --height 9", "r1 has no free 9U place");
    estate.write(&syd1("racks/r2"), "name: Cage 2\nheight: 2\nstarting_unit: 20\n");
    assert_eq!(estate.run(&["next", "unit", "Cage 2", "--height", "2"]).exits(0).stdout, "20\n");

    estate.write(&syd1("devices/guest"), "role: r\nmodel_hint: big\nrack: theirs\nposition: 1\n");
    let report: Value = run(&estate, "next unit theirs --format json").exits(0).stdout.parse().unwrap();
    assert_eq!(report["free"], json!([3]));
    assert_eq!(report["notes"][0], "The rack theirs has no file, so it counts as 42 units high.");
}

#[test]
fn a_port_is_free_if_it_has_no_cable_and_no_other_purpose() {
    let estate = racked();
    let ports = "interfaces:\n  Ethernet2: {description: Spare}\n  Ethernet3: {enabled: false}\n  Ethernet4: {mtu: 9000}\n  Vlan1: {}";
    estate.replace(&syd1("devices/tor1"), "face: rear", &format!("face: rear\n{ports}"));
    estate.write(
        &syd1("devices/a"),
        "extends: server\ninterfaces: {eno1: {cable: tor1/Ethernet1}}\npower: {PSU1: pdu1/Outlet 1}\n",
    );
    let all = "Ethernet4 Ethernet5 Ethernet6 Ethernet7 Ethernet8 Ethernet9 Ethernet10 Ethernet11";
    assert_holds(
        &assert_offers(&estate, "port tor1 --count 8", all),
        &["NetBox may have other people's cables on tor1"],
    );
    assert_refused(&estate, "next port tor1 --count 9", "Passed over 2 ports of tor1, such as Ethernet2");
    assert_offers(&estate, "port tor1 --among Ethernet[1-2,40]", "Ethernet2");
    assert_offers(&estate, "port tor1 --type 100gbase-x-qsfp28", "Ethernet11");
    assert_refused(&estate, "next port tor1 --type 1000base-t", "tor1 has no free interface");
    assert_offers(&estate, "port pdu1", "Outlet 2");
    assert_refused(
        &estate,
        "next port prodnxsr0014",
        "has no interface to offer, in its model file or under `interfaces`",
    );
}

#[test]
fn a_new_subnet_takes_the_next_prefix_and_its_containers_vrf() {
    let estate = campus();
    let added = run(&estate, "new subnet storage --within campus --length 23 --vlan next --router 1").exits(0);
    assert_holds(&added.stdout, &["Added the subnet storage: 10.0.0.0/23, on VLAN 2."]);
    assert_holds(&added.stderr, &["other people's prefixes", "other people's VLANs"]);
    let expected = "prefix: 10.0.0.0/23\nsite: syd1\nvlan: {id: 2, name: storage}\nrouter: 1\n";
    assert_eq!(estate.read(&syd1("subnets/storage")), expected);

    estate.write("config/au/mel1/subnets/six.yaml", "prefix: 2001:db8::/48\nstatus: container\nvrf: red\nsite: mel1\n");
    assert_refused(&estate, "new subnet storage6 --within six", "name one with `--dc`");
    run(&estate, "new subnet storage6 --within six --dc syd1 --vlan 2").exits(0);
    assert_eq!(estate.read(&syd1("subnets/storage6")), "prefix: 2001:db8::/64\nsite: syd1\nvrf: red\nvlan: {id: 2}\n");
    run(&estate, "new subnet 10 --within au/mel1/six").exits(0);
    assert_eq!(estate.read("config/au/mel1/subnets/10.yaml"), "prefix: 2001:db8:0:1::/64\nsite: mel1\nvrf: red\n");

    for (arguments, message) in [
        ("storage --within campus", "already exists"),
        ("big --within 10.0.0.0/23", "au/syd1/storage is no container"),
        ("big --within campus --length 30 --router 9", "ip-outside-subnet"),
    ] {
        assert_refused(&estate, &format!("new subnet {arguments} --dc syd1"), message);
    }
    run(&estate, "new subnet half --within campus --length 17 --dc syd1").exits(0);
    assert_refused(&estate, "new subnet more --within campus --length 17 --dc syd1", "has no free /17");
}

const SERVERS: &str = "--extends server --position next --cable eno1=tor1/next --cable eno2=tor2/next";

#[test]
fn a_range_of_servers_is_racked_and_cabled_in_one_command() {
    let estate = racked();
    // A bond takes the same port on both switches, so Ethernet1 of tor2 stays free.
    estate.write(&syd1("devices/old"), "role: r\nmodel_hint: m\ninterfaces: {eth0: {cable: tor1/Ethernet1}}\n");
    let line = format!("new device web[08-10] {SERVERS} --cable PSU1=pdu1/next --network mgmt=198.18.15.[31-33]");
    let added = run(&estate, &line).exits(0);
    let first = "web08: unit 3 of r1, eno1 to tor1/Ethernet2, eno2 to tor2/Ethernet2, PSU1 to pdu1/Outlet 1\n";
    assert_holds(&added.stdout, &[first, "Added 3 devices."]);
    assert_eq!(added.stderr.matches("equipment in the rack r1").count(), 1);
    let written = estate.read(&syd1("devices/web10"));
    assert_holds(
        &written,
        &["position: 7\n", "tor1/Ethernet4", "tor2/Ethernet4", "PSU1: pdu1/Outlet 3", "198.18.15.33"],
    );
    run(&estate, "check --deny-warnings").exits(0);
    assert_offers(&estate, "port tor2", "Ethernet1");
}

#[test]
fn one_server_that_does_not_fit_stops_them_all() {
    let estate = racked();
    estate.write(&syd1("devices/db2"), BASICS);
    for (arguments, message) in [
        (format!("web[1-5] {SERVERS}"), "the rack r1 has no room for web5"),
        (format!("db[1-3] {SERVERS}"), "db2.yaml already exists"),
        (format!("web[1-2] {SERVERS} --network mgmt=198.18.15.[13-14]"), "duplicate-ip"),
        (format!("web[1-2] {SERVERS} --network mgmt=198.18.15.[31-33]"), "is given 3 addresses for 2 hosts"),
        (format!("web[1-2] {SERVERS} --cable eno1=tor2/next"), "eno1 is given two cables"),
        // The uplink is not for a server.
        ("web[1-11] --extends server --cable eno1=tor1/next".into(), "tor1 has no free port for eno1 of web11"),
        ("web[1-3] --extends server --cable eno1=tor1/Ethernet[9-10]".into(), "no free port for eno1 of web3"),
        ("web[1-2] --extends server --cable eno1=tor1/Ethernet9".into(), "cable-conflict"),
        ("web1 --extends server --cable eno1=tro1/next".into(), "did you mean `tor1`?"),
        ("web1 --extends server --cable psu1=pdu1/next".into(), "did you mean `PSU1`?"),
        ("web1 --extends sever --position next".into(), "unknown-preset"),
        ("web1 --role r --model big --position next".into(), "give one with `--rack`"),
    ] {
        assert_refused(&estate, &format!("new device {arguments}"), message);
    }
    for (arguments, message) in [
        ("web[3-1]", "runs backwards"),
        ("web[1-2", "write a range as"),
        ("web[1-99999]", "more than 1024"),
        ("web1 --cable eno1=tor1", "`eno1=tor1/next`"),
        ("web1 --position top", "or `next`"),
    ] {
        assert_stops(&estate, 2, message, || run(&estate, &format!("new device {arguments} --extends server")));
    }
}

#[test]
fn what_is_given_is_kept_and_the_rest_goes_around_it() {
    let estate = racked();
    estate.write("delivery.csv", "name,position,eno1 cable\na,,\nb,3,tor1/Ethernet1\n");
    let line =
        "new device --csv delivery.csv --extends server --position next --cable eno1=tor1/next --cable eno2=tor1/next";
    let placed = "a: unit 5 of r1, eno1 to tor1/Ethernet2, eno2 to tor1/Ethernet3\nb: eno2 to tor1/Ethernet4\n";
    assert_holds(&run(&estate, line).exits(0).stdout, &[placed]);

    // A preset's position is not the new device's, and takes up nothing.
    catalog(&estate, "presets/low", "extends: server\nposition: 7\n");
    let line = "new device c --extends low --position next --cable eno1=tor2/next --cable eno2=tor2/Ethernet1";
    assert_holds(
        &run(&estate, line).exits(0).stdout,
        &["c: unit 7 of r1, eno1 to tor2/Ethernet2, eno2 to tor2/Ethernet1"],
    );
}

#[test]
fn a_switch_that_mirrors_its_ports_has_them_free_again_once_their_host_is_gone() {
    let estate = racked();
    estate.write(&syd1("devices/leaves/syd1-leaf1"), "role: r\nmodel_hint: leaf\nmirror_ports: {lag: \"Po{port}\"}\n");
    let line = "new device web[1-2] --extends server --cable eno1=leaf1/next --network mgmt=[31-32]";
    assert_holds(&run(&estate, line).exits(0).stdout, &["web2: eno1 to leaf1/Ethernet2"]);
    run(&estate, "render").exits(0);
    assert_offers(&estate, "port leaf1", "Ethernet3");
    estate.remove(&syd1("devices/web1"));
    assert_offers(&estate, "port leaf1 --count 2", "Ethernet1 Ethernet3");
}
