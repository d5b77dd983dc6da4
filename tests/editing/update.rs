//! `import --update`: an edit that someone made in NetBox is taken into the estate.

use serde_json::{Value, json};

use crate::{
    filled::{Filled, tidy},
    *,
};

fn imported() -> (Sandbox, Filled) {
    let (estate, it) = (Sandbox::empty(), tidy());
    it.netbox.run(&estate, "import").exits(0);
    run(&estate, "render --prune").exits(0);
    (estate, it)
}

fn object(it: &Filled, list: &str, name: &str) -> Value {
    json!({"id": it.netbox.id(list, name), "name": name})
}

#[track_caller]
fn assert_no_drift(it: &Filled, estate: &Sandbox) {
    assert_holds(&it.netbox.run(estate, "drift").exits(0).stdout, &["No drift"]);
    run(estate, "render --check").exits(0);
}

#[test]
fn every_sort_of_edit_is_taken_in_and_the_comments_stay() {
    let (estate, it) = imported();
    let path = syd1("devices/sw1");
    estate.write(
        &path,
        format!("# The core.\n{}", estate.read(&path).replace("position: 10", "position: 10 # by the door")),
    );
    let named = |list, name: &str| it.netbox.nested(list, json!({"name": name, "slug": name.to_lowercase()}));
    let edits = json!({
        "status": {"value": "offline"}, "description": "On loan", "position": 14.0, "serial": "", "tags": [],
        "role": named("dcim/device-roles", "Core"), "custom_fields": {"owner": null, "theirs": 1},
        "local_context_data": {"ntp": ["b"], "theirs": true},
    });
    it.set(&object(&it, "dcim/devices", "sw1"), edits);
    it.set(
        &object(&it, "dcim/interfaces", "Po1"),
        json!({"mtu": 1500, "mode": {"value": "access"}, "tagged_vlans": []}),
    );
    it.set(&object(&it, "ipam/ip-addresses", "198.18.15.1/24"), json!({"dns_name": "core.example.net"}));
    it.set(&object(&it, "ipam/ip-addresses", "198.18.15.254/24"), json!({"description": "Gateway", "role": null}));
    it.set(
        &object(&it, "ipam/prefixes", "198.18.15.0/24"),
        json!({"description": "", "status": {"value": "reserved"}}),
    );
    it.set(&object(&it, "ipam/vlans", "Data"), json!({"name": "Offices"}));
    it.set(&object(&it, "ipam/vlans", "Voice"), json!({"tenant": named("tenancy/tenants", "Umbrella")}));

    let (line, files) = ("import --update sw1 subnet/data Voice 198.18.15.254", estate.files());
    let foretold = it.netbox.run(&estate, &format!("{line} --dry-run")).exits(0).stdout;
    assert!(estate.files() == files);
    it.netbox.run(&estate, line).exits(0);
    insta::assert_snapshot!("update", format!("{foretold}\n{}", estate.read(&path)));
    assert_no_drift(&it, &estate);
    assert_holds(&it.netbox.run(&estate, line).exits(0).stdout, &["Nothing to take in."]);
}

#[test]
fn the_command_that_drift_prints_takes_one_field_and_leaves_the_other() {
    let (estate, it) = imported();
    it.set(&object(&it, "dcim/devices", "sw2"), json!({"status": {"value": "offline"}, "description": "Theirs"}));
    let command = "import --update sw2 --field status";
    assert_holds(&it.netbox.run(&estate, "drift").exits(1).stdout, &[&format!("  infragen {command}\n")]);
    assert_holds(&it.netbox.run(&estate, command).exits(0).stdout, &["status: offline", "to put back: description."]);
    assert_holds(&it.netbox.run(&estate, "drift").exits(1).stdout, &["description is `Theirs`", "1 finding in"]);
}

#[test]
fn a_value_from_a_preset_is_written_in_the_hosts_own_file() {
    let (estate, it) = imported();
    let preset = "config/global/catalog/presets/vm.yaml";
    estate.write(preset, estate.read(preset) + "description: Shared\n");
    for number in 1..=4 {
        let description = if number == 2 { "" } else { "Shared" };
        it.set(
            &object(&it, "virtualization/virtual-machines", &format!("vm{number}")),
            json!({"description": description}),
        );
    }
    it.set(&object(&it, "virtualization/virtual-machines", "vm2"), json!({"vcpus": 8.0}));
    let before = estate.read(preset);
    it.netbox.run(&estate, "import --update vm2").exits(0);
    assert_holds(&estate.read("config/global/shared/vms/vm2.yaml"), &["vcpus: 8\n", "description: \"\"\n"]);
    assert_eq!(estate.read(preset), before);
    assert_no_drift(&it, &estate);

    // No value says "no platform" over a preset's.
    it.set(&object(&it, "virtualization/virtual-machines", "vm2"), json!({"platform": null}));
    assert_holds(&it.netbox.run(&estate, "import --update vm2").exits(1).stdout, &["Not taken in: VM vm2", "platform"]);
}

#[test]
fn a_rename_is_followed_by_the_change_log_or_by_a_serial() {
    for (old, asked) in [("sw1", "sw1"), ("sw2", "core1")] {
        let (estate, it) = imported();
        let device = object(&it, "dcim/devices", old);
        it.set(&device, json!({"name": "core1"}));
        if old == "sw1" {
            let port = json!({"name": "mgmt0", "device": {"id": device["id"], "name": "core1"}});
            it.set(&object(&it, "ipam/ip-addresses", "198.18.15.1/24"), json!({"assigned_object": port}));
        } else {
            let logged = json!({"changed_object_id": device["id"], "prechange_data": {"name": old, "site": 1}});
            it.netbox.add("core/object-changes", logged);
        }
        let drift = it.netbox.run(&estate, "drift").exits(1).stdout;
        assert_holds(&drift, &["name is `core1` in NetBox", &format!("--update {old} --field name"), "1 finding in"]);
        assert!(!drift.contains("foreign"), "{drift}");

        it.netbox.run(&estate, &format!("import --update {asked}")).exits(0);
        assert!(!estate.exists(&syd1(&format!("devices/{old}"))) && !estate.exists(IMPORTS));
        assert_holds(&estate.read(&syd1("devices/core1")), &[&format!("renamed_from: [{old}]")]);
        assert_no_drift(&it, &estate);
    }
}

#[test]
fn a_renamed_rack_is_one_finding_however_many_devices_it_holds() {
    let (estate, it) = imported();
    let rack = json!({"id": it.netbox.id("dcim/racks", "Comms closet"), "name": "r9"});
    it.set(&rack, json!({"name": "r9"}));
    let before = json!({"name": "Comms closet", "site": 1});
    it.netbox.add("core/object-changes", json!({"changed_object_id": rack["id"], "prechange_data": before}));
    assert_holds(&it.netbox.run(&estate, "drift").exits(1).stdout, &["name is `r9` in NetBox", "1 finding in"]);
    it.netbox.run(&estate, "import --update r9").exits(0);
    assert_no_drift(&it, &estate);
}

#[test]
fn a_name_that_no_file_can_have_is_written_as_a_key() {
    let (estate, it) = imported();
    it.set(&object(&it, "dcim/devices", "sw1"), json!({"name": "Core 1"}));
    it.netbox.run(&estate, "import --update sw1").exits(0);
    assert_holds(&estate.read(&syd1("devices/sw1")), &["name: Core 1\n"]);
    assert_no_drift(&it, &estate);
}

#[test]
fn a_new_address_and_a_repatched_cable_are_imported_in_place_of_the_old() {
    let (estate, it) = imported();
    it.set(&object(&it, "ipam/ip-addresses", "198.18.15.1/24"), json!({"address": "198.18.15.2/24"}));
    let mut port = object(&it, "dcim/interfaces", "Gi1/0/2");
    port["device"] = object(&it, "dcim/devices", "sw1");
    let end = json!([{"object_type": "dcim.interface", "object_id": port["id"], "object": port}]);
    it.set(&object(&it, "dcim/cables", "connected"), json!({"b_terminations": end}));

    let said = it.netbox.run(&estate, "import --update sw1 sw2").exits(0).stdout;
    assert_holds(&said, &["198.18.15.2 (was 198.18.15.1)", "sw1/Gi1/0/2 (was sw1/Gi1/0/1)"]);
    let handed_over = [
        "from = netbox_ip_address.sw1_198-18-15-1\n",
        "to = netbox_ip_address.sw1_198-18-15-2\n",
        "from = netbox_cable.sw1_Gi1-slash-0-slash-1_sw2",
        "to = netbox_cable.sw1_Gi1-slash-0-slash-2_sw2",
    ];
    assert_holds(&estate.read(IMPORTS), &handed_over);
    assert_no_drift(&it, &estate);
}

#[test]
fn a_name_that_means_nothing_or_two_things_is_refused() {
    let (estate, it) = imported();
    assert_stops(&estate, 1, "did you mean `sw1`?", || it.netbox.run(&estate, "import --update sv1"));
    assert_stops(&estate, 1, "write `subnet/data` or `au/syd1/network/data` or", || {
        it.netbox.run(&estate, "import --update data")
    });
}

#[test]
fn one_of_the_two_addresses_that_a_host_number_gives_is_taken_in_alone() {
    let (estate, it) = (Sandbox::empty(), Filled::new());
    it.prefix("198.18.15.0/24", json!({}));
    it.prefix("2001:db8::/64", json!({}));
    let device = it.device("web1", json!({}));
    let port = it.port(&device, "eth0", json!({}));
    let [v4, v6] = ["198.18.15.20/24", "2001:db8::14/64"].map(|address| it.address(address, &port, json!({})));
    it.set(&device, json!({"primary_ip4": v4, "primary_ip6": v6}));
    it.netbox.run(&estate, "import").exits(0);

    // What `import` wrote as two networks becomes one.
    let path = syd1("devices/web1");
    let networks: Vec<_> = config_of(&estate).into_keys().filter(|path| path.contains("/networks/")).collect();
    for path in networks {
        estate.remove(&path);
    }
    let subnet = |prefix| {
        let (path, _) = config_of(&estate)
            .into_iter()
            .find(|(path, text)| path.contains("/subnets/") && text.contains(prefix))
            .unwrap();
        path.rsplit('/').next().unwrap().replace(".yaml", "")
    };
    estate.write(&syd1("networks/lan"), format!("subnet: {}\nsubnet6: {}\n", subnet("198.18"), subnet("2001:")));
    let keys = estate.read(&path).split_once("networks:").unwrap().0.to_owned();
    estate.write(&path, keys + "networks:\n  lan: {address: 20, interface: eth0}\n");
    run(&estate, "render --prune").exits(0);
    assert_no_drift(&it, &estate);

    it.set(&v4, json!({"address": "198.18.15.21/24"}));
    it.netbox.run(&estate, "import --update web1").exits(0);
    assert_holds(&estate.read(&path), &["198.18.15.21", "2001:db8::14"]);
    assert_no_drift(&it, &estate);

    estate.replace(&path, "interface: eth0", "interface: eth0, dns_name: old.example.net");
    run(&estate, "render").exits(0);
    it.set(&v4, json!({"dns_name": "old.example.net"}));
    it.set(&v6, json!({"dns_name": "web1.example.net"}));
    assert_holds(&it.netbox.run(&estate, "import --update web1").exits(1).stdout, &["Not taken in", "dns_name"]);
    it.set(&v4, json!({"dns_name": "web1.example.net"}));
    it.netbox.run(&estate, "import --update web1").exits(0);
    assert_no_drift(&it, &estate);
}
