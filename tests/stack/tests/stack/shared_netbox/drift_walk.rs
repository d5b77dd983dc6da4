//! `drift` agrees with the plan, over a seeded walk of edits that people make in NetBox.

use std::collections::BTreeSet;

use fastrand::Rng;
use infragen_stack::{Estate, RunExt, Scenario};
use serde_json::{Value, json};

use super::{assert_no_drift, findings, make};
use crate::{NEW_HOST, nic};

#[test]
fn drift_agrees_with_the_plan_with_provider_4() {
    walk(&Scenario::with_provider("4.3.0"), 4);
}

#[test]
fn drift_agrees_with_the_plan_with_provider_5() {
    walk(&Scenario::with_provider("5.7.0"), 5);
}

fn walk(s: &Scenario, default_seed: u64) {
    s.subnet("lan", "prefix: 198.18.15.0/24\nsite: syd1\nrouter: 254\ndhcp: {start: 200, stop: 220}\nvlan: {id: 15}\n");
    s.network("mgmt", "subnet: lan\ndns: [198.18.19.16]\n");
    s.write("config/au/syd1/managed-ips.yaml", "- {address: 198.18.15.250, dns_name: vip.example.net}\n");
    s.device("web1", &format!("{NEW_HOST}provision: {{platform: almalinux9}}\n"));
    s.device("db1", "networks: {mgmt: 198.18.15.40}\ndescription: Ours\ncustom_fields: {port: 161, backup: true}\n");
    for (name, kind) in [("port", "integer"), ("backup", "boolean"), ("theirs", "integer")] {
        s.netbox.post("extras/custom-fields/", &json!({"name": name, "type": kind, "object_types": ["dcim.device"]}));
    }
    s.reality("web1", &[&nic("eth0", "")]);
    let identity = "identity: {serial: S1}\ninventory: {memory_bytes: 1024}\ninterfaces:";
    s.edit(&Estate::path("reality", "web1"), "interfaces:", identity);
    s.apply();
    assert_no_drift(s);

    // Each edit is made once. Those of one step touch different objects, and are undone before the next.
    let seed = std::env::var("INFRAGEN_WALK_SEED").map_or(default_seed, |seed| seed.parse().unwrap());
    let (mut edits, mut random) = (edits(s), Rng::with_seed(seed));
    let mut agreed = BTreeSet::new();
    while !edits.is_empty() {
        let (mut undo, mut made) = (Vec::<(String, Value)>::new(), Vec::new());
        for _ in 0..edits.len().min(16) {
            let index = random.usize(..edits.len());
            if undo.iter().all(|(path, _)| *path != edits[index].0) {
                let (path, change) = edits.swap_remove(index);
                let old = s.netbox.get(&path);
                undo.push((
                    path.clone(),
                    change.as_object().unwrap().keys().map(|key| (key, super::plain(&old[key]))).collect(),
                ));
                s.netbox.patch(&path, &change);
                made.push((path, change));
            }
        }
        let drifted = drifted(s);
        assert_eq!(drifted, planned(s), "after {made:#?}");
        agreed.extend(drifted);
        undo.iter().for_each(|(path, old)| _ = s.netbox.patch(path, old));
    }
    assert!(agreed.len() >= 10, "{agreed:?}");

    for list in ["dcim/inventory-items/", "ipam/ip-ranges/", "extras/config-contexts/"] {
        s.netbox.delete(&format!("{list}{}/", s.netbox.one(list)["id"]));
    }
    assert_eq!(drifted(s).len(), 3);
    assert_eq!(drifted(s), planned(s));
    s.apply();
    assert_no_drift(s);
}

/// Fields of ours and of people's alike, each with its object's path.
fn edits(s: &Scenario) -> Vec<(String, Value)> {
    let [tag, tenant, platform, role] = ["extras/tags", "tenancy/tenants", "dcim/platforms", "dcim/device-roles"]
        .map(|list| make(&s.netbox, list, "theirs", json!({})));
    let port = make(
        &s.netbox,
        "dcim/interfaces",
        "theirs",
        json!({"device": s.netbox.device("db1")["id"], "type": "virtual"}),
    );
    let vrrp = make(&s.netbox, "ipam/fhrp-groups", "theirs", json!({"protocol": "vrrp3", "group_id": 1}));
    let mel1 = &s.netbox.one("dcim/sites/?slug=mel1")["id"];
    let ours = &s.netbox.device("db1")["tags"][0]["id"];
    let by_object = json!({
        "dcim/devices/?name=web1": [
            {"status": "offline"}, {"serial": "S2"}, {"platform": platform}, {"tags": [tag]}, {"primary_ip4": null},
            {"tenant": tenant, "comments": "Theirs"},
        ],
        "dcim/devices/?name=db1": [
            {"description": ""}, {"serial": "S3", "platform": platform}, {"role": role}, {"name": "DB1"}, {"asset_tag": "A1"},
            {"local_context_data": {"pxe": false, "ntp": []}}, {"local_context_data": {"ntp": []}}, {"tags": [ours, tag]},
            {"custom_fields": {"port": 162}}, {"custom_fields": {"backup": null}}, {"custom_fields": {"theirs": 7}},
        ],
        "dcim/interfaces/?name=eth0": [{"mtu": 9000, "type": "1000base-t"}, {"tags": [tag], "enabled": false}],
        "dcim/inventory-items/": [{"description": "Theirs"}, {"label": "DIMM", "serial": "S4"}],
        "dcim/mac-addresses/": [{"description": "Theirs"}],
        "ipam/prefixes/": [
            {"status": "reserved"}, {"vlan": null}, {"scope_type": "dcim.site", "scope_id": mel1}, {"tags": []},
            {"tenant": tenant, "is_pool": true},
        ],
        "ipam/vlans/": [{"name": "Theirs"}, {"status": "reserved", "tenant": tenant}],
        "ipam/ip-ranges/": [{"end_address": "198.18.15.210/24"}, {"description": "Theirs"}, {"mark_populated": false}],
        "ipam/ip-addresses/?address=198.18.15.1": [{"dns_name": "web1.example.net", "status": "reserved"}, {"role": "vip"}],
        "ipam/ip-addresses/?address=198.18.15.40": [
            {"address": "198.18.15.40/25"}, {"role": "secondary", "description": "Theirs"},
            {"assigned_object_type": "dcim.interface", "assigned_object_id": port},
        ],
        "ipam/ip-addresses/?address=198.18.15.250": [{"dns_name": ""}, {"dns_name": "theirs.example.net"}, {"status": "dhcp"}],
        "ipam/ip-addresses/?address=198.18.15.254": [
            {"role": "vrrp"}, {"assigned_object_type": "ipam.fhrpgroup", "assigned_object_id": vrrp}, {"description": "Theirs"},
        ],
        "extras/config-contexts/": [{"data": {"networks": {}}}, {"weight": 5}, {"sites": [mel1]}],
        "dcim/device-roles/?name=roles::base": [{"color": "ff0000", "slug": "base"}],
        "dcim/device-types/": [{"u_height": 2, "model": "OptiPlex"}],
        "dcim/manufacturers/": [{"name": "GENERIC"}],
    });
    let of_object = |(query, changes): (&String, &Value)| {
        let path = format!("{}{}/", query.split('?').next().unwrap(), s.netbox.one(query)["id"]);
        changes.as_array().unwrap().iter().map(|change| (path.clone(), change.clone())).collect::<Vec<_>>()
    };
    by_object.as_object().unwrap().iter().flat_map(of_object).collect()
}

fn drifted(s: &Scenario) -> BTreeSet<String> {
    findings(s)
        .iter()
        .map(|finding| finding["resource"].as_str().unwrap_or_else(|| panic!("{finding}")).to_owned())
        .collect()
}

/// NetBox's resources that a plan would touch.
fn planned(s: &Scenario) -> BTreeSet<String> {
    let log = s.terragrunt(&["plan"]).run().succeeds().output();
    let actions = log.lines().filter_map(|line| line.split_once("  # ")?.1.split_once(" will be "));
    actions.map(|(address, _)| address.to_owned()).filter(|address| address.starts_with("netbox_")).collect()
}
