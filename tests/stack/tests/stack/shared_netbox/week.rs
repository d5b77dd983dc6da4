//! A week on a NetBox that people built by hand. Each step is one command and one apply.

use infragen_stack::{Estate, Scenario};
use serde_json::{Value, json};

use super::{LISTS, Snapshot, assert_no_drift, findings, lost, make, snapshot_of};
use crate::custom_fields::define_every_type;

#[test]
fn it_loses_nothing_with_provider_4() {
    live_it(&Scenario::with_provider("4.3.0"));
}

#[test]
fn it_loses_nothing_with_provider_5() {
    live_it(&Scenario::with_provider("5.7.0"));
}

fn live_it(s: &Scenario) {
    build_by_hand(s);
    let device = |name: &str| format!("dcim/devices/{}/", s.netbox.device(name)["id"]);
    // Runs a command and applies. It gives whether that wrote anything to NetBox.
    let step = |line: &str| {
        let (before, logged) = (snapshot(s), s.netbox.last_change());
        s.shell(line).succeeds();
        s.apply_as_rendered();
        s.commit();
        (lost(&before, &snapshot(s)), s.netbox.last_change() != logged)
    };
    let untouched = ([].into(), false);

    s.infragen(&["import"]).succeeds();
    let planned = s.planned_actions();
    let is_a_takeover = |line: &&String| line.contains("will be imported") || line.contains("primary_ip.");
    // No provider reads what an imported MAC is on, nor 4.3.0 an address, so they show that as a change.
    let is_old = s.read("config/infragen.yaml").contains("4.3.0");
    let is_unread =
        |line: &&String| line.contains("netbox_mac_address.") || is_old && line.contains("netbox_ip_address.");
    let others: Vec<_> =
        planned.iter().filter(|line| line.contains(" will be ") && !is_a_takeover(line) && !is_unread(line)).collect();
    assert_eq!(others, [""; 0], "{planned:#?}");
    let before = snapshot(s);
    assert_eq!(step("true"), untouched);
    assert_eq!(lost(&snapshot(s), &before), [].into(), "the takeover made or filled something");
    assert_no_drift(s);

    let add = |position| {
        let place = format!("rack: r1\nposition: {position}\ninterfaces: {{eth0: {{cable: tor1/Et3}}}}");
        let network = "networks: {lan: {address: '', interface: eth0}}";
        s.write(&Estate::path("devices", "web3"), &format!("role: server\nmodel_hint: r740\n{place}\n{network}\n"));
    };
    add(13);
    s.infragen(&["check"]).exits(1).says("rack-conflict");
    add(14);
    let (gone, _) = step("infragen render");
    assert!(gone.iter().all(|field| is_of_cabling(field)), "{gone:#?}");
    assert_eq!(s.netbox.one("dcim/interfaces/?device=tor1&name=Et3")["link_peers"][0]["device"]["name"], "web3");

    s.netbox.patch(
        &device("web1"),
        &json!({"status": "offline", "description": "Mine", "custom_fields": {"web_integer": 7}}),
    );
    let drift = findings(s);
    let command = |field: &str| drift.iter().find(|it| it["field"] == field).unwrap()["command"].as_str().unwrap();
    let (gone, _) = step(&format!("{} && {}", command("status"), command("custom_fields.web_integer")));
    assert_eq!(gone, [format!("dcim/devices {} description", s.netbox.device("web1")["id"])].into());
    let web1 = s.netbox.device("web1");
    assert_eq!((&web1["status"]["value"], &web1["custom_fields"]["web_integer"]), (&json!("offline"), &json!(7)));

    s.netbox.patch(&device("web1"), &json!({"name": "app1"}));
    s.netbox.patch(&format!("ipam/ip-addresses/{}/", web1["primary_ip4"]["id"]), &json!({"address": "10.1.0.21/24"}));
    assert_eq!(step("infragen import --update web1").0, [].into());
    assert!(s.exists(&Estate::path("devices", "app1")));
    assert_no_drift(s);

    assert_eq!(step("infragen release device web2"), untouched);
    s.netbox.patch(&device("web2"), &json!({"description": "Theirs now"}));
    s.infragen(&["import"]).succeeds().says("Written: nothing.");
    assert_no_drift(s);

    let (gone, _) = step(&format!("rm {} && infragen render", Estate::path("devices", "web3")));
    assert!(
        gone.iter().all(|field| before.keys().all(|(list, id)| !field.starts_with(&format!("{list} {id} ")))
            || is_of_cabling(field)),
        "{gone:#?}"
    );
    assert_eq!(s.netbox.texts("dcim/devices/", "name"), ["app1", "tor1", "web2"]);
    assert_eq!(s.netbox.list("dcim/interfaces/?device=tor1").len(), 3);

    assert_eq!(step("infragen import web2").0, [].into());
    assert_no_drift(s);
    assert_eq!(step("infragen release dc syd1"), untouched);
    s.infragen(&["render", "--prune"]).succeeds();
    s.infragen(&["import"]).succeeds().says("Written: nothing.");
}

/// Whether it is a field that only says what is plugged into a port.
fn is_of_cabling(field: &str) -> bool {
    ["cable", "link_peers", "connected_endpoints", "_occupied"].iter().any(|word| field.contains(word))
}

fn snapshot(s: &Scenario) -> Snapshot {
    snapshot_of(
        &s.netbox,
        &[&LISTS[..], &["dcim/cables", "dcim/racks", "dcim/sites", "virtualization/virtual-machines"]].concat(),
    )
}

/// A switch with a free port, two 2U servers and a VM, with values that a takeover could spoil.
fn build_by_hand(s: &Scenario) {
    let (netbox, site) = (&s.netbox, s.netbox.one("dcim/sites/?slug=syd1")["id"].clone());
    let post = |list: &str, body: Value| netbox.post(&format!("{list}/"), &body)["id"].clone();
    netbox.patch(&format!("dcim/sites/{site}/"), &json!({"region": make(netbox, "dcim/regions", "au", json!({}))}));
    let fields = define_every_type(netbox, "web", &["dcim.device", "dcim.rack", "dcim.cable", "ipam.ipaddress"]);
    make(netbox, "extras/config-contexts", "boot", json!({"data": {"pxe": {"server": "boot.example.net"}}}));
    let maker = make(netbox, "dcim/manufacturers", "Acme", json!({}));
    let model = |name: &str, height: u64, ports: &[&str]| {
        let id =
            make(netbox, "dcim/device-types", name, json!({"model": name, "manufacturer": maker, "u_height": height}));
        for port in ports {
            post("dcim/interface-templates", json!({"device_type": id, "name": port, "type": "1000base-t"}));
        }
        id
    };
    let (switch, server) = (model("sw48", 1, &["Et1", "Et2", "Et3"]), model("r740", 2, &["eth0"]));
    let rack = make(netbox, "dcim/racks", "r1", json!({"site": site, "u_height": 24, "custom_fields": fields}));
    let role = make(netbox, "dcim/device-roles", "server", json!({}));
    let place = |model, position| json!({"site": site, "role": role, "device_type": model, "rack": rack, "position": position, "face": "front"});
    make(netbox, "dcim/devices", "tor1", place(&switch, 24));
    let vlan = post("ipam/vlans", json!({"vid": 10, "name": "lan", "site": site}));
    post("ipam/prefixes", json!({"prefix": "10.1.0.0/24", "scope_type": "dcim.site", "scope_id": site, "vlan": vlan}));
    let port =
        |device: &str, name: &str| netbox.one(&format!("dcim/interfaces/?device={device}&name={name}"))["id"].clone();
    let end = |id| json!([{"object_type": "dcim.interface", "object_id": id}]);
    for number in [1, 2] {
        let name = format!("web{number}");
        let id = make(netbox, "dcim/devices", &name, place(&server, 8 + 2 * number));
        let (eth0, uplink) = (port(&name, "eth0"), port("tor1", &format!("Et{number}")));
        post(
            "dcim/cables",
            json!({"a_terminations": end(uplink), "b_terminations": end(eth0.clone()), "label": "A", "custom_fields": fields}),
        );
        let on_port = |mut body: Value| {
            (body["assigned_object_type"], body["assigned_object_id"]) = ("dcim.interface".into(), eth0.clone());
            body
        };
        let address = post(
            "ipam/ip-addresses",
            on_port(json!({"address": format!("10.1.0.1{number}/24"), "custom_fields": fields})),
        );
        let mac = post("dcim/mac-addresses", on_port(json!({"mac_address": format!("a4:bb:6d:00:00:0{number}")})));
        if number == 1 {
            netbox.patch(&format!("dcim/interfaces/{eth0}/"), &json!({"primary_mac_address": mac}));
        }
        netbox.patch(&format!("dcim/devices/{id}/"), &json!({"primary_ip4": address, "custom_fields": fields}));
    }
    let odd = json!({"site": site, "memory": 0, "local_context_data": {"big": 9_007_199_254_740_993_u64}});
    make(netbox, "virtualization/virtual-machines", "vm1", odd);
}
