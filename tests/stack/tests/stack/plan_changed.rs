//! `make plan-changed` runs only the units that have changed, and takes a full plan's actions.

use infragen_stack::{Estate, Scenario, cache};
use serde_json::json;

use crate::{NEW_HOST, nic};

#[test]
fn it_reads_what_it_updates_and_leaves_the_rest_alone() {
    let s = two_dcs(Scenario::new());
    let id = s.netbox.device("auto1")["id"].clone();
    s.netbox.patch(&format!("dcim/devices/{id}/"), &json!({"comments": "Set since the last apply"}));
    let held = s.netbox.primary("auto1");

    s.device("auto1", &format!("{NEW_HOST}description: Edited\n"));
    s.reality("auto1", &[&nic("eth0", &held.address)]);
    let planned = s.apply_changed().says("netbox_available_ip_address.auto1_mgmt: Refreshing").output();
    for unread in ["au/mel1", "global/catalog"] {
        assert!(!planned.contains(unread), "{unread} was planned:\n{planned}");
    }
    let device = s.netbox.device("auto1");
    assert_eq!([&device["description"], &device["comments"]], ["Edited", "Set since the last apply"]);
    assert_eq!(s.netbox.primary("auto1"), held);

    s.remove(&Estate::path("devices", "web1"));
    s.apply_changed().says("- web1_addresses");
    s.shell("make plan-changed && make apply").succeeds().says("There is nothing to plan since HEAD");
}

#[test]
fn a_new_allocation_waits_for_a_fixed_address_that_was_deleted_by_hand() {
    let s = two_dcs(Scenario::new());
    s.netbox.delete(&format!("ipam/ip-addresses/{}/", s.netbox.primary("web1").id));
    s.device("auto2", "networks: {mgmt: \"\"}\n");
    s.infragen(&["init"]).succeeds();
    s.render();
    s.shell("make plan-changed && make apply").succeeds();
    assert_eq!(s.netbox.addresses("web1")[0].address, "198.18.15.1/24");
    assert_eq!(s.netbox.primary("auto2").address, "198.18.15.3/24");
}

#[test]
fn it_works_with_terraform_under_terragrunt_0_67() {
    let mut s = Scenario::new();
    s.set_variable("TG_TF_PATH", "terraform");
    let mut s = two_dcs(s);
    s.set_variable("TERRAGRUNT", cache().join("terragrunt-0.67/bin/terragrunt").to_str().unwrap());
    s.set_variable("TERRAGRUNT_TFPATH", "terraform");
    s.infragen(&["init"]).succeeds();
    s.infragen(&["rename", "device", "auto1", "auto2"]).succeeds();
    s.render();
    s.commit();
    s.shell("make plan-changed BASE=HEAD~ && make apply").succeeds().says("Terraform will perform");
    assert_eq!(s.netbox.primary("auto2").address, "198.18.15.2/24");
    s.assert_settled();
}

/// Applied and committed: `web1` on .1, `auto1` on .2, and a host in another dc.
fn two_dcs(s: Scenario) -> Scenario {
    s.subnet("lan", "prefix: 198.18.15.0/24\n");
    s.network("mgmt", "subnet: lan\n");
    s.device("web1", "networks: {mgmt: 198.18.15.1}\n");
    s.device("auto1", NEW_HOST);
    s.device("au/mel1/db1", "");
    s.apply();
    s.commit();
    s
}
