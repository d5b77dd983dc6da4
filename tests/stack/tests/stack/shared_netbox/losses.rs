//! What `drift` says ahead of an apply that would fail or lose something, and what `pull` lets `check` refuse.

use infragen_stack::{Estate, Scenario};
use serde_json::json;

use super::{assert_no_drift, findings, make};
use crate::{BOOTED_HOST, NEW_HOST, nic};

/// Each finding as `code subject: message`.
fn said(s: &Scenario) -> String {
    let line =
        |it: &serde_json::Value| format!("{} {}: {}\n", it["code"], it["subject"], it["message"]).replace('"', "");
    findings(s).iter().map(line).collect()
}

#[track_caller]
fn assert_says(said: &str, lines: &[&str]) {
    lines.iter().for_each(|line| assert!(said.contains(line), "no {line:?} in:\n{said}"));
}

#[test]
fn a_removal_that_would_fail_or_cut_a_cable_is_named_beforehand() {
    let s = Scenario::new();
    s.subnet("lan", "prefix: 198.18.15.0/24\n");
    s.network("mgmt", "subnet: lan\n");
    s.device("web1", NEW_HOST);
    s.reality("web1", &[&nic("eth0", ""), "name: eth1, mac: \"a4:bb:6d:00:00:02\", physical: true"]);
    s.device("pve1", BOOTED_HOST);
    s.apply();

    let (netbox, pve1) = (&s.netbox, s.netbox.device("pve1")["id"].clone());
    let port = |query: &str| json!([{"object_type": "dcim.interface", "object_id": netbox.one(&format!("dcim/interfaces/?{query}"))["id"]}]);
    netbox.post("dcim/cables/", &json!({"a_terminations": port("name=eth1"), "b_terminations": port("device=pve1")}));
    let kind = make(netbox, "virtualization/cluster-types", "kvm", json!({}));
    let cluster = make(netbox, "virtualization/clusters", "pve", json!({"type": kind}));
    netbox.patch(&format!("dcim/devices/{pve1}/"), &json!({"cluster": cluster, "comments": "On loan"}));
    let vm = make(netbox, "virtualization/virtual-machines", "dns1", json!({"cluster": cluster, "device": pve1}));
    assert_no_drift(&s);

    // With no git, the objects' own looks say that they were ours.
    s.reality("web1", &[&nic("eth0", "")]);
    assert_says(&said(&s), &["removed interface eth1 of web1", "from web1 eth1 to pve1 bootstrap, is cut off"]);
    s.remove(&Estate::path("devices", "pve1"));
    let lines =
        ["removed device pve1", "blocked device pve1: NetBox will not delete it while VM dns1", "comments `On loan`"];
    assert_says(&said(&s), &lines);

    s.refused("blocked").says("while VM dns1 is on it");
    netbox.delete(&format!("virtualization/virtual-machines/{vm}/"));
    s.accept(&s.refused("takes-others").says("cable web1 eth1 to pve1 bootstrap"));
    s.apply();
    assert_no_drift(&s);
}

#[test]
fn what_only_netbox_knows_is_refused_offline_once_it_is_pulled() {
    let s = Scenario::new();
    s.subnet("lan", "prefix: 198.18.15.0/24\nsite: syd1\ndhcp: {start: 200, stop: 220}\n");
    s.network("mgmt", "subnet: lan\n");
    s.netbox.post("ipam/ip-addresses/", &json!({"address": "198.18.15.1/24", "dns_name": "printer.example.net"}));
    s.device("web1", NEW_HOST);
    s.apply();
    s.infragen(&["pull", "--check"]).exits(1);
    s.infragen(&["pull"]).succeeds();
    s.infragen(&["pull", "--check"]).succeeds();
    s.infragen(&["render", "--check"]).succeeds();
    assert_eq!(s.netbox.primary("web1").address, "198.18.15.2/24");
    s.infragen(&["ips", "web1"]).succeeds().says("198.18.15.2");

    s.device("db1", "networks: {mgmt: 198.18.15.2}\n");
    s.infragen(&["check"]).exits(1).says("NetBox has allocated 198.18.15.2 to web1");
    assert_says(&said(&s), &["taken address 198.18.15.2/24 of db1: NetBox has it on `web1 bootstrap`"]);
    s.device("db1", "networks: {mgmt: 198.18.15.1}\n");
    s.infragen(&["check"]).succeeds().says("NetBox already has 198.18.15.1 for `printer.example.net`");
    assert_says(&said(&s), &["taken address 198.18.15.1/24 of db1"]);
    s.remove(&Estate::path("devices", "db1"));
    s.edit(&Estate::path("subnets", "lan"), "start: 200", "start: 2");
    s.infragen(&["check"]).exits(1).says("the pool covers 198.18.15.2, which NetBox has allocated to web1");
}
