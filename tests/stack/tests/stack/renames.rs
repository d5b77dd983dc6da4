//! With `renamed_from`, a host, network or subnet keeps its objects and addresses.

use infragen_stack::{Estate, RunExt, Safeguard, Scenario};

use crate::{NEW_HOST, nic};

#[test]
fn they_keep_every_address_with_provider_4() {
    rename_each_in_turn(&Scenario::with_provider("4.3.0"));
}

#[test]
#[should_panic(expected = "the rename destroyed")]
fn they_destroy_without_the_moved_blocks() {
    rename_each_in_turn(&Scenario::new().without(Safeguard::MovedBlocks));
}

/// Version 5 replaces an allocation whose prefix changes, so this is where a lost `ignore_changes` would show.
#[test]
fn all_at_once_keeps_every_address_with_provider_5() {
    let s = Scenario::with_provider("5.7.0");
    two_hosts(&s);
    let before = identities(&s, ["web1", "db1"]);

    rename_hosts(&s);
    rename_network(&s);
    rename_subnet(&s);
    s.apply();

    assert_eq!(identities(&s, ["web2", "db2"]), before);
}

fn rename_each_in_turn(s: &Scenario) {
    two_hosts(s);
    let before = identities(s, ["web1", "db1"]);

    rename_hosts(s);
    s.render();
    let plan = s.terragrunt(&["plan"]).run().succeeds().output();
    assert!(!plan.contains("will be destroyed"), "the rename destroyed something:\n{plan}");
    s.apply();
    assert_eq!(identities(s, ["web2", "db2"]), before);

    rename_network(s);
    s.apply();
    assert_eq!(identities(s, ["web2", "db2"]), before);
    assert_eq!(s.netbox.device("web2")["config_context"]["networks"]["admin"]["gateway"], "198.18.15.254");

    rename_subnet(s);
    // Kea knows a subnet by its name alone.
    assert_eq!(s.apply().destroyed_addresses(), ["kea_subnet.servers"]);
    assert_eq!(identities(s, ["web2", "db2"]), before);
    assert_eq!(s.kea.subnets().keys().collect::<Vec<_>>(), ["au-syd1-servers"]);
}

fn two_hosts(s: &Scenario) {
    s.lan();
    s.device("web1", NEW_HOST);
    s.reality("web1", &[&nic("enp1s0", "198.18.15.1/24")]);
    s.device("db1", "networks: {mgmt: 198.18.15.14}\n");
    s.apply();
}

fn rename_hosts(s: &Scenario) {
    rename(s, "devices", "web1", "web2");
    s.remove(&Estate::path("reality", "web1"));
    s.reality("web2", &[&nic("enp1s0", "198.18.15.1/24")]);
    rename(s, "devices", "db1", "db2");
}

fn rename_network(s: &Scenario) {
    rename(s, "networks", "mgmt", "admin");
    for host in ["web2", "db2"] {
        s.edit(&Estate::path("devices", host), "mgmt:", "admin:");
    }
}

fn rename_subnet(s: &Scenario) {
    rename(s, "subnets", "lan", "servers");
    s.edit(&Estate::path("networks", "admin"), "subnet: lan", "subnet: servers");
}

fn rename(s: &Scenario, folder: &str, old: &str, new: &str) {
    let yaml = s.read(&Estate::path(folder, old));
    s.remove(&Estate::path(folder, old));
    s.write(&Estate::path(folder, new), &format!("{yaml}renamed_from: [{old}]\n"));
}

/// The IDs that a rename must keep, with the hosts' addresses.
fn identities(s: &Scenario, hosts: [&str; 2]) -> Vec<String> {
    let hosts = hosts.map(|host| format!("device {} at {:?}", s.netbox.device(host)["id"], s.netbox.primary(host)));
    let others =
        ["ipam/prefixes/", "ipam/ip-ranges/", "ipam/ip-addresses/", "dcim/interfaces/", "extras/config-contexts/"];
    let ids = others.iter().flat_map(|path| {
        s.netbox.list(&format!("{path}?ordering=id")).into_iter().map(move |object| format!("{path}{}", object["id"]))
    });
    hosts.into_iter().chain(ids).collect()
}
