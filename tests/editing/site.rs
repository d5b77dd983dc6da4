//! The editing commands on racks, VMs, cables and presets.

use crate::*;

const PRESET: &str = "config/global/catalog/presets/big.yaml";

fn site() -> Sandbox {
    Sandbox::copy_of("tests/cases/site")
}

#[test]
fn a_renamed_device_is_followed_by_its_cables_and_its_vms() {
    let estate = site();
    run(&estate, "rename device tor core").exits(0);
    run(&estate, "rename device srv1 srv2").exits(0);
    assert_holds(&estate.read(&syd1("devices/srv2")), &["eno1: {cable: core/1/1, renamed_from: em1}"]);
    assert_holds(&estate.read(&syd1("vms/dns1")), &["host: srv2\n"]);
}

#[test]
fn a_vm_a_rack_and_a_cluster_are_renamed_with_what_names_them() {
    let estate = site();
    for rename in ["vm dns1 ns1", "rack a01 b02", "cluster pve pve1"] {
        run(&estate, &format!("rename {rename}")).exits(0);
    }
    assert_holds(&estate.read(&syd1("vms/ns1")), &["cluster: pve1\n", "renamed_from: [dns1]"]);
    assert!(estate.exists(&syd1("reality/ns1")));
    assert_holds(&estate.read(&syd1("devices/srv1")), &["rack: b02\n"]);
    run(&estate, "render").exits(0);
    assert_holds(&estate.read("generated/au/syd1/rack.b02.tf"), &["from = netbox_rack.a01\n  to   = netbox_rack.b02"]);
    assert_holds(&estate.read("generated/au/syd1/vm.ns1.tf"), &["from = netbox_available_ip_address.dns1_prod"]);
}

#[test]
fn a_location_is_renamed_with_what_names_it() {
    let estate = Sandbox::copy_of("tests/cases/locations");
    run(&estate, "rename location hall-a hall-1").exits(0);
    run(&estate, "rename location a.1 a1").exits(0);
    assert_holds(&estate.read(&syd1("locations/a1")), &["parent: hall-1\n", "[row, a.1]"]);
    assert_holds(&estate.read(&syd1("subnets/lan")), &["location: hall-1\n"]);
    assert_eq!(estate.read(&syd1("racks/r1")), "location: a1\n");
    assert!(!estate.read(&syd1("devices/web1")).contains("location"));
}

#[test]
fn a_preset_follows_a_rename_unless_another_dc_extends_it() {
    let estate = site();
    run(&estate, "rename network oob bmc").exits(0);
    assert_holds(&estate.read(PRESET), &["  bmc: {interface: ilo}"]);
    assert_holds(&estate.read(&syd1("devices/srv1")), &["  bmc: {address: 198.18.16.11,"]);

    estate.write("config/global/catalog/presets/racked.yaml", format!("{BASICS}rack: a01\n"));
    estate.write(&syd1("devices/a"), "extends: racked\n");
    estate.write("config/au/mel1/devices/b.yaml", "extends: racked\n");
    assert_refused(&estate, "rename rack a01 b02", "hosts of au/mel1 extend that too");
}

#[test]
fn new_hosts_take_a_preset_a_rack_and_a_cluster() {
    let estate = site();
    run(&estate, "new device srv2 --extends big --rack a01 --position 12 --network oob=198.18.16.12").exits(0);
    assert_eq!(
        estate.read(&syd1("devices/srv2")),
        "extends: big\nrack: a01\nposition: 12\nnetworks:\n  oob: \"198.18.16.12\"\n"
    );
    run(&estate, "new vm dns2 --cluster pve --vcpus 2 --memory-mb 4096 --network prod=next").exits(0);
    assert_eq!(estate.read(&syd1("vms/dns2")), "cluster: pve\nvcpus: 2\nmemory_mb: 4096\nnetworks:\n  prod: \"\"\n");
    assert_refused(
        &estate,
        "new device srv3 --extends big --rack a01 --position 11 --network oob=next",
        "rack-conflict",
    );
}

#[test]
fn a_sheet_gives_serials_racks_and_tenants_and_a_networks_name_comes_first() {
    let estate = site();
    estate.write("d.csv", "Name,Serial Number,Rack,Position,Tenant,vCPUs\na,0012345,a01,U3,Acme,8\n");
    let said = run(&estate, "new device --csv d.csv --role r --model m").exits(0);
    assert_holds(&(said.stdout + &said.stderr), &["not used: `vCPUs`"]);
    assert_eq!(
        estate.read(&syd1("devices/a")),
        format!("{BASICS}serial: \"0012345\"\nrack: a01\nposition: 3\ntenant: Acme\n")
    );

    estate.write(&syd1("networks/cluster"), "subnet: oob\n");
    estate.write("v.csv", "VM,Host,vCPUs,Cluster\nv1,srv1,8,next\n");
    run(&estate, "new vm --csv v.csv --cluster pve").exits(0);
    assert_eq!(estate.read(&syd1("vms/v1")), "cluster: pve\nhost: srv1\nvcpus: 8\nnetworks:\n  cluster: \"\"\n");
}

#[test]
fn an_address_that_a_preset_asks_for_is_pinned_in_the_hosts_own_file() {
    for (before, after) in [
        ("", "networks: {mgmt: 198.18.15.7}\n"),
        ("networks:\n  storage: 198.18.16.9\n", "networks:\n  mgmt: 198.18.15.7\n  storage: 198.18.16.9\n"),
        ("networks: {mgmt: {interface: e0}}\n", "networks: {mgmt: {address: 198.18.15.7, interface: e0}}\n"),
    ] {
        let (estate, netbox) = (two_dcs(), netbox::NetBox::start());
        estate.write(PRESET, format!("{BASICS}networks: {{mgmt: \"\"}}\n"));
        estate.write(&syd1("devices/a"), format!("extends: big\n{before}"));
        netbox.host("a", &["198.18.15.7/24"]);
        netbox.run(&estate, "pin a").exits(0);
        assert_eq!(estate.read(&syd1("devices/a")), format!("extends: big\n{after}"));
    }
}

#[test]
fn ips_lists_an_interfaces_further_addresses() {
    let estate = site();
    assert_holds(&run(&estate, "ips srv1").exits(0).stdout, &["198.18.255.1", "198.18.15.200"]);
    assert_holds(&run(&estate, "ips prod").exits(0).stdout, &["198.18.15.200", "on lo"]);
}

/// The lock is all that remembers a NIC's earlier name, so it has to last through later renders.
#[test]
fn a_nic_keeps_its_resource_through_its_placeholder_and_two_names() {
    let estate = Sandbox::small();
    let report = |name| {
        estate.write(
            &syd1("reality/prodnxsr0015"),
            format!("interfaces: [{{name: {name}, mac: a4bb6d000015, physical: true}}]"),
        );
        run(&estate, "render").exits(0);
    };
    report("eth0");
    estate.replace(&syd1("devices/prodnxsr0015"), "bootstrap_mac: a4:bb:6d:00:00:15\n", "");
    estate.replace(&syd1("devices/prodnxsr0015"), "mgmt: \"\"", "mgmt: {address: \"\", interface: eno1}");
    report("eno1");
    run(&estate, "render --check").exits(0);
    let moved = |from, to| {
        format!(
            "from = netbox_device_interface.prodnxsr0015_{from}\n  to   = netbox_device_interface.prodnxsr0015_{to}"
        )
    };
    let file = estate.read("generated/au/syd1/device.prodnxsr0015.tf");
    assert_holds(&file, &[&moved("bootstrap", "eth0"), &moved("eth0", "eno1")]);
}

#[test]
fn editing_one_host_changes_its_own_file_and_the_list_of_cables() {
    let estate = site();
    estate.replace(&syd1("devices/tor"), "role:", "interfaces: {\"1/[1-2]\": {}}\nrole:");
    run(&estate, "render").exits(0);
    estate.replace(&syd1("devices/srv1"), "tor/1/1", "tor/1/2");
    let changed = run(&estate, "render").exits(0).stdout;
    let files: Vec<_> = changed.lines().filter_map(|line| line.strip_prefix("~ generated/au/syd1/")).collect();
    assert_eq!(files, ["cables.tf", "device.srv1.tf"]);
}
