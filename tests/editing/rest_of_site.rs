//! `import` and `import --update` for panels, power, circuits, stacks, router groups and the catalogue's files.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::{filled::Filled, *};

/// A NetBox, and those of its objects that a test edits.
struct Site {
    it: Filled,
    named: BTreeMap<&'static str, Value>,
}

fn choice(word: &str) -> Value {
    json!({"value": word})
}

fn model(it: &Filled, slug: &str) -> Value {
    let fields = json!({"model": slug, "slug": slug, "manufacturer": {"name": "Acme"}, "u_height": 1.0});
    it.netbox.nested("dcim/device-types", fields)
}

/// A port as its device's type makes it, and its template.
fn built_in(it: &Filled, device: &Value, list: &str, name: &str, fields: Value) -> (Value, Value) {
    let template = json!({"name": name, "device_type": device["device_type"]});
    let template = it.add(&format!("dcim/{}-templates", list.trim_end_matches('s')), template, fields.clone());
    (it.connector(device, list, name, fields), template)
}

/// A panel's front port and the rear port of the same name, as NetBox 4.5 joins them.
fn panel_ports(it: &Filled, panel: &Value, name: &str) -> (Value, Value) {
    let behind = |rear: &Value| json!({"rear_ports": [{"rear_port": rear["id"], "rear_port_position": 1}]});
    let (rear, rear_template) = built_in(it, panel, "rear-ports", name, json!({"type": choice("lc"), "positions": 1}));
    let (front, template) = built_in(it, panel, "front-ports", name, json!({"type": choice("lc")}));
    it.set(&front, behind(&rear));
    it.set(&template, behind(&rear_template));
    (front, rear)
}

/// A server that is patched to a stack, powered from a feed, and is a router; and a circuit on the panel's rear.
fn site() -> Site {
    let it = Filled::new();
    it.netbox.spoil("status", 200, "\r\n{\"netbox-version\": \"4.5.3\"}");
    let named = |list, name: &str| it.netbox.nested(list, json!({"name": name, "slug": name.to_lowercase()}));
    let rack = it.add("dcim/racks", json!({"name": "r1", "site": it.syd1}), json!({}));
    let of_type = |name: &str| it.device(name, json!({"device_type": model(&it, &format!("{name}-type"))}));
    let (server, panel, pdu, con) = (of_type("srv"), of_type("panel"), of_type("pdu"), of_type("con"));

    let racked = |position: f64| json!({"rack": rack, "position": position, "face": choice("front")});
    let members = [it.device("sw1", racked(20.0)), it.device(Value::Null, racked(21.0))];
    it.device(Value::Null, racked(30.0));
    let stack = it.stack("tor", &[&members[0], &members[1]]);
    let bond = it.port(&members[0], "Po1", json!({"type": choice("lag")}));
    let uplink = it.port(&members[1], "Et2", json!({"lag": bond}));

    let [(front1, rear1), (front2, rear2), (front3, _)] = ["1", "2", "3"].map(|name| panel_ports(&it, &panel, name));
    let nic = it.port(&server, "eno1", json!({}));
    let patch = it.cable(&nic, &front1);
    it.set(&patch, json!({"label": "A-17", "type": "smf", "length": 2.5, "length_unit": choice("m")}));
    // From the interface, `panel/1` would mean the front port.
    it.cable(&uplink, &rear1);
    let (provider, kind) = (named("circuits/providers", "Telco"), named("circuits/circuit-types", "Transit"));
    let circuit = it.add("circuits/circuits", json!({"cid": "T 1", "provider": provider, "type": kind}), json!({}));
    let end = it.circuit_end(&circuit, "Z", &it.syd1);
    it.set(&end, json!({"port_speed": 1000}));
    it.cable(&end, &rear2);

    let board = it.netbox.nested("dcim/power-panels", json!({"name": "MSB", "site": it.syd1}));
    let feeds = ["a", "b"].map(|name| it.feed(name, &board, json!({"rack": rack, "voltage": 230})));
    let (inlet, inlet_template) = built_in(&it, &pdu, "power-ports", "In", json!({"type": choice("ita-i")}));
    let outlets = ["Outlet 1", "Outlet 2"].map(|name| {
        let (outlet, template) = built_in(&it, &pdu, "power-outlets", name, json!({"power_port": inlet}));
        it.set(&template, json!({"power_port": inlet_template}));
        outlet
    });
    let supply = it.cable(&inlet, &feeds[0]);
    let (psu, _) = built_in(&it, &server, "power-ports", "PSU1", json!({"maximum_draw": 750}));
    let cord = it.cable(&psu, &outlets[0]);
    let tty = it.connector(&con, "console-server-ports", "ttyS1", json!({"label": "1"}));
    it.cable(&tty, &built_in(&it, &server, "console-ports", "Serial", json!({"type": choice("de-9")})).0);

    it.prefix("198.18.15.0/24", json!({}));
    let ends = json!({"start_address": "198.18.15.100/24", "end_address": "198.18.15.150/24"});
    let range = it.add("ipam/ip-ranges", ends, json!({"description": "Printers"}));
    let (group, memberships) = it.router_group("198.18.15.1/24", &[&nic]);
    let lan = it.address("198.18.15.2/24", &nic, json!({}));
    let loopback =
        it.address("198.18.255.1/32", &it.port(&server, "lo", json!({"type": choice("virtual")})), json!({}));
    it.set(&server, json!({"primary_ip4": loopback}));
    let service = json!({"name": "ssh", "parent_object_type": "dcim.device", "parent": server});
    let service = it.add("ipam/services", service, json!({"protocol": choice("tcp"), "ports": [22]}));
    let vm = json!({"name": "dns1", "site": it.syd1, "disk": 20000, "virtual_disk_count": 1});
    let vm = it.add("virtualization/virtual-machines", vm, json!({}));
    let disk =
        it.add("virtualization/virtual-disks", json!({"name": "root", "virtual_machine": vm}), json!({"size": 20000}));

    let vrf = it.netbox.nested("ipam/vrfs", json!({"name": "Blue", "rd": "65000:1"}));
    it.prefix("10.0.0.0/24", json!({"vrf": vrf}));
    let context = json!({"name": "ntp", "weight": 1000, "roles": [it.role], "data": {"ntp": ["a"]}});
    let context = it.netbox.nested("extras/config-contexts", context);

    let ([_, nameless], [_, feed], [_, outlet], member) = (members, feeds, outlets, memberships[0].clone());
    let named = [
        ("server", server),
        ("nameless", nameless),
        ("stack", stack),
        ("nic", nic),
        ("patch", patch),
        ("front2", front2),
        ("front3", front3),
        ("circuit", circuit),
        ("end", end),
        ("feed", feed),
        ("inlet", inlet),
        ("supply", supply),
        ("psu", psu),
        ("outlet", outlet),
        ("cord", cord),
        ("tty", tty),
        ("range", range),
        ("group", group),
        ("member", member),
        ("lan", lan),
        ("service", service),
        ("disk", disk),
        ("context", context),
        ("vrf", vrf),
    ];
    Site { it, named: named.into() }
}

impl Site {
    fn imported(&self) -> Sandbox {
        let estate = Sandbox::empty();
        self.it.netbox.run(&estate, "import").exits(0);
        run(&estate, "render --prune").exits(0);
        estate
    }

    fn set(&self, name: &str, fields: Value) {
        self.it.set(&self.named[name], fields);
    }

    #[track_caller]
    fn assert_no_drift(&self, estate: &Sandbox) {
        assert_holds(&self.it.netbox.run(estate, "drift").exits(0).stdout, &["No drift"]);
    }
}

#[test]
fn the_rest_of_a_site_is_written_and_found_again() {
    let (estate, site) = (Sandbox::empty(), site());
    insta::assert_snapshot!("import-site", site.it.import(&estate, "import"));
    let adopted = site.it.netbox.run(&estate, "adopt --dry-run").exits(0).stdout;
    assert!(!adopted.contains("overwrites") && !adopted.contains("  missing"), "{adopted}");
    site.assert_no_drift(&estate);
    let nameless = netbox::import("netbox_device.tor-1", site.named["nameless"]["id"].as_u64().unwrap());
    assert_holds(&estate.read(IMPORTS), &[&nameless]);

    // A lookup that waited for the catalogue would show all that is in its VRF as a change in the first plan.
    run(&estate, "render --prune").exits(0);
    let lookups = estate.read("generated/au/syd1/lookups.tf");
    assert!(lookups.contains("\"netbox_vrf\" \"blue\"") && !lookups.contains("terraform_data"), "{lookups}");
}

#[test]
fn a_new_host_can_take_free_ports_of_imported_devices_and_a_loopback_for_its_primary() {
    let estate = site().imported();
    let ports =
        "interfaces: {eth0: {cable: panel/3}, lo: {addresses: [198.18.255.2/32]}}\npower: {PSU1: pdu/Outlet 2}\n";
    estate.write(&syd1("devices/web1"), format!("{BASICS}{ports}primary_address: 198.18.255.2\n"));
    run(&estate, "render").exits(0);
    assert_holds(&estate.read("generated/au/syd1/device.web1.tf"), &["netbox_device_primary_ip"]);
    let panel = estate.read("generated/au/syd1/device.panel.tf");
    assert!(!panel.contains("resource \"netbox_device_interface\""), "{panel}");
    assert_holds(&panel, &["resource \"netbox_device_front_port\" \"panel_3\""]);
}

#[test]
fn a_later_import_adds_to_ports_groups_and_stacks() {
    let site = site();
    let (estate, it) = (site.imported(), &site.it);
    let srv2 = it.device("srv2", json!({"virtual_chassis": site.named["stack"], "vc_position": 2}));
    let nic = it.port(&srv2, "eno1", json!({}));
    it.address("198.18.15.3/24", &nic, json!({}));
    let member = json!({"group": site.named["group"], "interface_type": "dcim.interface", "interface_id": nic["id"]});
    it.add("ipam/fhrp-group-assignments", member, json!({"priority": 50}));
    it.cable(&site.named["front2"], &nic);
    it.cable(&site.named["outlet"], &it.connector(&srv2, "power-ports", "PSU1", json!({})));
    it.add(
        "ipam/ip-ranges",
        json!({"start_address": "198.18.15.200/24", "end_address": "198.18.15.209/24"}),
        json!({}),
    );
    // Its port is in the short form, which takes no further key.
    site.set("psu", json!({"description": "Left"}));

    let before = config_of(&estate);
    let report = it.import(&estate, "import");
    let mut shown = String::from(report.lines().find(|line| line.starts_with("Written")).unwrap());
    for (path, text) in config_of(&estate).iter().filter(|(path, text)| before.get(*path) != Some(text)) {
        shown += &format!("\n-- {path}\n{text}");
    }
    insta::assert_snapshot!("import-site-again", shown);
    site.assert_no_drift(&estate);
}

#[test]
fn edits_to_the_rest_of_a_site_are_taken_in() {
    let site = site();
    let (estate, it, named) = (site.imported(), &site.it, &site.named);
    it.plug(&named["patch"], &named["front3"], &named["nic"]);
    it.plug(&named["cord"], &named["psu"], &named["outlet"]);
    it.plug(&named["supply"], &named["inlet"], &named["feed"]);
    let core = it.netbox.nested("dcim/device-roles", json!({"name": "Core"}));
    let stack = json!({"id": named["stack"]["id"], "name": "tor", "master": {"id": named["nameless"]["id"]}});
    it.netbox.set(it.netbox.id("dcim/devices", "sw1"), json!({"virtual_chassis": stack}));
    let edits = [
        ("patch", json!({"label": "", "length": 3.0})),
        ("tty", json!({"label": "One"})),
        ("feed", json!({"voltage": 240})),
        ("end", json!({"port_speed": 2000})),
        ("nameless", json!({"vc_position": 4, "virtual_chassis": stack})),
        ("server", json!({"primary_ip4": named["lan"]})),
        ("service", json!({"ports": [22, 2222]})),
        ("disk", json!({"size": 40000})),
        ("vrf", json!({"rd": "65000:2"})),
        ("group", json!({"group_id": 16})),
        ("member", json!({"priority": 150})),
        ("range", json!({"end_address": "198.18.15.160/24", "description": "Phones"})),
        ("context", json!({"roles": [core], "data": {"ntp": ["b"], "zone": "x"}})),
    ];
    for (name, fields) in edits {
        site.set(name, fields);
    }
    let line = "import --update srv pdu con feed/b T-1 sw1 tor-1 dns1 subnet/net-198-18-15-0-24 ntp Blue";
    insta::assert_snapshot!("update-site", it.netbox.run(&estate, &format!("{line} --dry-run")).exits(0).stdout);
    it.netbox.run(&estate, line).exits(0);
    assert_holds(&estate.read(&syd1("devices/srv")), &["PSU1: pdu/Outlet 2"]);
    site.assert_no_drift(&estate);
    run(&estate, "render --check").exits(0);
}

#[test]
fn a_pulled_cord_and_a_member_that_has_left_its_stack_are_taken_in() {
    let site = site();
    let estate = site.imported();
    site.set("psu", json!({"cable": null}));
    site.set("cord", json!({"a_terminations": [], "b_terminations": []}));
    site.set("nameless", json!({"virtual_chassis": null, "vc_position": null}));
    site.it.netbox.set(site.it.netbox.id("dcim/interfaces", "Et2"), json!({"lag": null}));
    site.it.netbox.run(&estate, "import --update srv tor-1").exits(0);
    assert!(!estate.read(&syd1("devices/srv")).contains("pdu/"));
    assert!(!estate.read(&syd1("stacks/tor")).contains("tor-1"));
}

#[test]
fn what_no_key_can_say_is_passed_over_with_its_reason() {
    let Site { it, named } = site();
    let mel1 = it.netbox.nested("dcim/sites", json!({"slug": "mel1"}));
    let far_end = it.circuit_end(&named["circuit"], "A", &mel1);
    it.cable(&far_end, &it.port(&it.device("far", json!({"site": mel1})), "eth0", json!({})));
    it.device(Value::Null, json!({}));
    let panel = &named["front2"]["device"];
    it.cable(&named["front2"], &it.connector(panel, "front-ports", "loose", json!({})));
    let (_, rear) = panel_ports(&it, panel, "4");
    it.cable(&named["front3"], &rear);
    it.set(&named["patch"], json!({"type": "rg-6", "length": 0.0}));
    it.set(&named["service"], json!({"protocol": null, "ports": null}));
    it.netbox.add("ipam/fhrp-groups", json!({"protocol": "hsrp", "group_id": 1}));
    for (name, field, value) in [("regional", "regions", json!([{"id": 1}])), ("off", "is_active", json!(false))] {
        it.netbox.add("extras/config-contexts", json!({"name": name, "data": {"a": 1}, field: value}));
    }
    it.netbox.spoil("virtualization/virtual-disks", 403, "\r\n{\"detail\": \"No.\"}");
    let report = it.import(&Sandbox::empty(), "import");
    insta::assert_snapshot!("import-site-untidy", report.split("\n-- ").next().unwrap());
}

#[test]
fn what_is_released_stays_out_until_it_is_named() {
    let site = site();
    let (estate, netbox) = (site.imported(), &site.it.netbox);
    let released = [
        ("device", "access-switch-u30"),
        ("service", "srv/ssh"),
        ("disk", "dns1/root"),
        ("router-group", "net-198-18-15-0-24"),
        ("console-server-port", "con/ttyS1"),
        ("feed", "a"),
        ("circuit", "T-1"),
        ("context", "ntp"),
    ];
    for (kind, name) in released {
        run(&estate, &format!("release {kind} {name}")).exits(0);
        assert_holds(&netbox.run(&estate, "import").exits(0).stdout, &["it was released", "Written: nothing."]);
        site.assert_no_drift(&estate);
        let report = netbox.run(&estate, &format!("import {kind}/{name}")).exits(0).stdout;
        assert!(!report.contains("Written: nothing.") && !estate.exists("config/released.yaml"), "{kind}: {report}");
        assert_holds(&netbox.run(&estate, "import").exits(0).stdout, &["Written: nothing."]);
    }
    run(&estate, "release vrf Blue").exits(0);
    assert_holds(&netbox.run(&estate, "import").exits(0).stdout, &["Written: nothing."]);
    assert!(!estate.exists("config/global/catalog/vrfs/Blue.yaml"));
}

#[test]
fn a_device_with_no_name_needs_a_position() {
    let estate = Sandbox::small();
    estate.write(&syd1("devices/panel"), format!("{BASICS}name: \"\"\n"));
    assert_refused(&estate, "check", "missing-key");
}

#[test]
fn what_is_taken_back_has_all_its_resources_again() {
    let (site, mut wrong) = (site(), Vec::new());
    let imported = site.imported().files();
    for object in [
        "feed a",
        "circuit T-1",
        "stack tor",
        "context ntp",
        "device pdu",
        "device sw1",
        "power-port srv/PSU1",
        "console-server-port con/ttyS1",
        "cable pdu/In",
        "service srv/ssh",
        "disk dns1/root",
        "router-group net-198-18-15-0-24",
        "range 198.18.15.100",
    ] {
        let estate = Sandbox::empty();
        for (path, bytes) in &imported {
            if !path.ends_with("imports.tf") {
                estate.write(path, bytes);
            }
        }
        let before = resources(&estate);
        run(&estate, &format!("release {object}")).exits(0);
        let again = site.it.netbox.run(&estate, "import").exits(0).stdout;
        if !again.contains("Written: nothing.") {
            wrong.push(format!("{object} came back unasked:\n{again}"));
        }
        let named = site.it.netbox.run(&estate, &format!("import {}", object.replacen(' ', "/", 1))).exits(0).stdout;
        let lost = Vec::from_iter(before.difference(&resources(&estate)).cloned());
        if !lost.is_empty() {
            wrong.push(format!("{object} came back without {lost:?}:\n{named}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// The first line of each resource's block.
fn resources(estate: &Sandbox) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for (_, bytes) in estate.files().into_iter().filter(|(path, _)| path.ends_with(".tf")) {
        let text = String::from_utf8(bytes).unwrap();
        found.extend(text.lines().filter(|line| line.starts_with("resource \"netbox_")).map(String::from));
    }
    found
}
