//! `release`: Terraform forgets all of an object, destroys nothing, and `import` and `drift` pass it over.

use std::process::Command;

use serde_json::Value;

use crate::{filled::tidy, *};

const RELEASED: &str = "config/released.yaml";

pub fn commit(estate: &Sandbox) {
    run(estate, "render").exits(0);
    for words in ["init -q", "add -A", "-c user.name=t -c user.email=t@example.net commit -qm t"] {
        assert!(Command::new("git").args(words.split(' ')).current_dir(estate.root()).status().unwrap().success());
    }
}

/// Runs a release, and gives what it has Terraform forget. It may do nothing else, and be no danger.
#[track_caller]
pub fn forgotten_by(estate: &Sandbox, line: &str) -> Vec<String> {
    run(estate, line).exits(0);
    run(estate, "render --check").exits(0);
    let diff: Value = run(estate, "diff --format json").stdout.parse().unwrap();
    assert_eq!(diff["dangers"], serde_json::json!([]), "{line}");
    let units = diff["units"].as_array().unwrap();
    let listed = |action: &'static str| units.iter().flat_map(move |unit| unit[action].as_array().unwrap());
    let texts = |action| listed(action).map(|it| it.as_str().unwrap().to_owned());
    let written: Vec<_> =
        texts("add").chain(texts("destroy")).filter(|it| !it.starts_with("terraform_data.")).collect();
    assert_eq!(written, [""; 0], "{line}");
    let forgotten = texts("forget").collect();
    commit(estate);
    forgotten
}

#[test]
fn a_device_takes_its_cables_along_and_what_ran_on_it_stays() {
    let estate = Sandbox::small();
    estate.write(&syd1("clusters/pve"), "type: Proxmox\n");
    estate.write(
        &syd1("devices/pve1"),
        "role: hypervisor\nmodel_hint: m\nnetworks: {mgmt: 198.18.15.30}\ninterfaces: {eth0: {}}\n",
    );
    estate.write(&syd1("reality/pve1"), "inventory: {memory_bytes: 1024}\n");
    estate.write(
        &syd1("devices/tor1"),
        format!("{BASICS}interfaces:\n  Et1: {{mtu: 9000, cable: pve1/eth0}} # the first\n"),
    );
    estate.write(&syd1("vms/dns1"), "cluster: pve\nhost: pve1\n");
    commit(&estate);

    let forgotten = forgotten_by(&estate, "release device pve1");
    for address in
        ["netbox_cable.pve1_eth0_tor1_Et1", "netbox_inventory_item.pve1_memory", "netbox_device_role.hypervisor"]
    {
        assert!(forgotten.iter().any(|it| it == address), "{forgotten:?}");
    }
    let files = [RELEASED, "config/infragen.yaml", &syd1("devices/tor1"), &syd1("vms/dns1"), &syd1("netbox-ips")];
    insta::assert_snapshot!("release", files.map(|path| format!("-- {path}\n{}", estate.read(path))).join("\n"));
    assert!(!estate.exists(&syd1("devices/pve1")) && !estate.exists(&syd1("reality/pve1")));

    // A prune leaves the blocks, since nothing offline says that they have been applied.
    run(&estate, "render --prune").exits(0);
    assert_holds(&estate.read("generated/au/syd1/released.tf"), &["from = netbox_device.pve1\n"]);
    estate.write(&syd1("devices/pve1"), BASICS);
    assert_holds(&run(&estate, "render").exits(0).stderr, &["released-object"]);
    assert!(!estate.read("generated/au/syd1/released.tf").contains("from = netbox_device.pve1\n"));
}

#[test]
fn every_kind_can_be_released() {
    let estate = Sandbox::small();
    for (file, text) in [
        ("site", "{}"),
        ("locations/hall", "name: Hall A"),
        ("racks/r1", "location: hall"),
        ("clusters/pve", "type: Proxmox\nsite: mel1"),
        ("vlans/voice", "id: 16"),
        ("classes/uefi", "arch_hex: ['0x0007']"),
        ("subnets/lab", "prefix: 10.9.0.0/24\nvlan: {id: 9}\nrouter: 1\ndhcp: {start: 10, stop: 20}"),
        ("networks/lab", "subnet: lab"),
        ("networks/spare", "subnet: lab"),
        ("managed-ips", "- {address: 198.18.15.250}\n- {address: 198.18.15.251}"),
        ("vms/dns1", "cluster: pve"),
        ("devices/tor1", "role: r\nmodel_hint: m\nrack: r1\ninterfaces: {Et1: {cable: tor2/Et1}, Et2: {mtu: 9000}}"),
        ("devices/tor2", "role: r\nmodel_hint: m\nlocation: hall\ninterfaces: {Et1: {}}"),
    ] {
        estate.write(&syd1(file), format!("{text}\n"));
    }
    commit(&estate);
    for (object, resource) in [
        ("cable tor2/Et1", "netbox_cable.tor1_Et1_tor2_Et1"),
        ("interface tor1/Et2", "netbox_device_interface.tor1_Et2"),
        ("address 198.18.15.250", "netbox_ip_address.managed_ip_198-18-15-250"),
        ("vlan voice", "netbox_vlan.vlan_16_syd1"),
        ("class uefi", "kea_clientclass.uefi"),
        ("location hall", "netbox_location.hall"),
        ("rack r1", "netbox_rack.r1"),
        ("cluster pve", "netbox_cluster.pve"),
        ("vm dns1", "netbox_virtual_machine.dns1"),
        ("site syd1", "netbox_site.syd1"),
        ("role r", "netbox_device_role.r"),
    ] {
        let forgotten = forgotten_by(&estate, &format!("release {object}"));
        assert!(forgotten.iter().any(|it| it == resource), "{object}: {forgotten:?}");
    }
    assert_holds(&estate.read(&syd1("devices/tor2")), &["location: Hall A"]);
    forgotten_by(&estate, "release network spare");
    assert_holds(&estate.read(&syd1("subnets/lab")), &["tags: [net:spare]"]);
    let forgotten = forgotten_by(&estate, "release subnet lab").join(" ");
    assert_holds(&forgotten, &["kea_subnet.lab", "netbox_ip_range.lab_dhcp", "netbox_vlan.vlan_9", "lab_gateway"]);
    assert_eq!(run(&estate, "check").exits(0).stderr, "");
}

#[test]
fn a_whole_dc_is_forgotten_with_what_only_it_used() {
    let estate = Sandbox::copy_of("examples/colo");
    commit(&estate);
    let dc = estate.read("infragen.lock").lines().find_map(|line| line.strip_prefix("dc ")).unwrap().to_owned();
    let forgotten = forgotten_by(&estate, &format!("release dc {dc} --stop-dhcp"));
    assert!(forgotten.len() > 100 && !config_of(&estate).keys().any(|path| path.contains(&dc)), "{forgotten:?}");
    run(&estate, "render --prune").exits(0);
    assert!(!estate.files().keys().any(|path| path.contains(&dc)));
}

#[test]
fn a_rename_that_is_not_applied_yet_is_forgotten_under_both_names() {
    let estate = Sandbox::small();
    commit(&estate);
    run(&estate, "rename device prodnxsr0015 web1").exits(0);
    let forgotten = forgotten_by(&estate, "release device web1");
    assert!(forgotten.contains(&"netbox_available_ip_address.prodnxsr0015_mgmt".into()), "{forgotten:?}");
}

#[test]
fn a_router_keeps_its_gateway() {
    let estate = Sandbox::small();
    estate.write(&syd1("devices/fw1"), format!("{BASICS}networks: {{mgmt: 198.18.15.254}}\n"));
    commit(&estate);
    forgotten_by(&estate, "release device fw1");
    assert!(!estate.read("infragen.lock").contains("gateway "));
}

#[test]
fn what_cannot_be_mended_is_refused_with_the_reason() {
    let estate = Sandbox::small();
    assert_refused(&estate, "release subnet net-198-18-15", "it has the addresses of prodnxsr0014, prodnxsr0015");
    assert_refused(&estate, "release network mgmt", "it is joined by prodnxsr0014");
    assert_refused(&estate, "release device prodnxsr014", "did you mean `prodnxsr0014`?");
    assert_refused(&estate, "release interface prodnxsr0014/bootstrap", "cannot be released alone");
    estate.write(&syd1("vlans/voice"), "id: 16\n");
    estate.write(&syd1("devices/tor1"), format!("{BASICS}interfaces: {{Et1: {{vlans: [16]}}}}\n"));
    assert_refused(&estate, "release vlan voice", "VLAN 16 is on ports of tor1");

    estate.write("config/infragen.yaml", "kea: file\n");
    estate.write(&syd1("subnets/lab"), "prefix: 10.9.0.0/24\ndhcp: {start: 10, stop: 20}\n");
    assert_refused(&estate, "release subnet lab", "Kea would stop serving");
    run(&estate, "release subnet lab --stop-dhcp").exits(0);

    estate.write("config/infragen.yaml", "dcs: {au/syd1: {targets: {own: {}}}}\n");
    let template = "{% for it in devices %}resource \"null_resource\" \"{{ it.name }}\" {}\n{% endfor %}";
    estate.write("templates/targets/own/main.tf.j2", template);
    assert_refused(&estate, "release device tor1", "would destroy null_resource.tor1");
}

#[test]
fn import_and_drift_pass_it_over_until_it_is_named() {
    let (estate, it) = (Sandbox::empty(), tidy());
    it.netbox.run(&estate, "import").exits(0);
    let imported = config_of(&estate);
    for (object, name) in [("device sw1", "sw1"), ("vlan Voice", "Voice"), ("rack Comms-closet", "Comms-closet")] {
        if name == "Voice" {
            run(&estate, "release interface sw1/Gi1/0/1").exits(0);
            run(&estate, "release interface sw1/Po1").exits(0);
        }
        run(&estate, &format!("release {object}")).exits(0);
        assert_holds(&it.netbox.run(&estate, "import").exits(0).stdout, &["it was released", "Written: nothing."]);
        let drift = it.netbox.run(&estate, "drift").exits(0).stdout;
        assert!(!drift.contains("sw1"), "{drift}");
        it.netbox.run(&estate, &format!("import {name}")).exits(0);
        assert!(imported.keys().all(|path| estate.exists(path)), "{object}");
    }
    it.netbox.run(&estate, "import sw1/Po1 sw1/Gi1/0/1").exits(0);
    assert!(!estate.exists(RELEASED));
    assert_eq!(run(&estate, "check").exits(0).stderr, "");

    run(&estate, "release dc au/syd1").exits(1);
    run(&estate, "release vm vm1").exits(0);
    run(&estate, "release network global/shared/data").exits(0);
    run(&estate, "release dc syd1").exits(0);
    assert_holds(&it.netbox.run(&estate, "import").exits(0).stdout, &["Written: nothing."]);
    it.netbox.run(&estate, "import au/syd1").exits(0);
    assert!(estate.exists(&syd1("devices/sw2")) && estate.exists(&syd1("subnets/data")));
}
