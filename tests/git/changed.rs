//! What `changed` has Terraform plan. The stack suite holds those plans to full ones.

use serde_json::{Value, json};

use super::*;

const UNIT: &str = "generated/au/syd1";
const AUTO: &str = "config/au/syd1/devices/auto1.yaml";
const FIXED: &str = "config/au/syd1/devices/web1.yaml";
const SUBNET: &str = "config/au/syd1/subnets/lan.yaml";

fn applied() -> Sandbox {
    let estate = Sandbox::empty();
    estate.write(SUBNET, "prefix: 198.18.15.0/24\n");
    estate.write("config/au/syd1/networks/mgmt.yaml", "subnet: lan\n");
    estate.write(AUTO, "role: web\nmodel_hint: nuc\nnetworks: {mgmt: \"\"}\n");
    estate.write(FIXED, "role: web\nmodel_hint: nuc\nnetworks: {mgmt: 198.18.15.14}\n");
    estate.run(&["render"]).exits(0);
    commit(&estate);
    estate
}

/// Each unit's reason if it is planned whole, or else its targets.
fn scopes(estate: &Sandbox) -> Value {
    estate.run(&["render"]).exits(0);
    let listed: Vec<Value> =
        serde_json::from_str(&estate.run(&["changed", "--format", "json"]).exits(0).stdout).unwrap();
    let scope = |it: &Value| if it["whole"].is_null() { it["targets"].clone() } else { it["whole"].clone() };
    listed.iter().map(|it| (it["unit"].as_str().unwrap().to_owned(), scope(it))).collect()
}

fn saved(estate: &Sandbox, name: &str) -> String {
    estate.run(&["render"]).exits(0);
    estate.run(&["changed", "--save", "saved"]).exits(0);
    estate.read(&format!("saved/au/syd1/{name}"))
}

#[test]
fn comments_line_ends_and_terragrunts_leavings_are_no_change() {
    let estate = applied();
    estate.write(&format!("{UNIT}/mine.tf"), "resource \"terraform_data\" \"mine\" {\n}\n");
    commit(&estate);
    estate.write(&format!("{UNIT}/mine.tf"), "\u{feff}# Mine.\r\nresource \"terraform_data\" \"mine\" {\r\n}\r\n");
    estate.write("environments/au/syd1/.terraform.lock.hcl", "");
    estate.write("environments/au/syd1/.terragrunt-cache/x/terragrunt.hcl", "");
    estate.run(&["changed"]).exits(0).says("There is nothing to plan since HEAD.");
}

#[test]
fn an_update_does_not_reach_what_takes_only_the_id() {
    let estate = applied();
    estate.replace(AUTO, "role:", "description: Edited\nrole:");
    estate.replace(SUBNET, "prefix:", "description: Edited\nprefix:");
    assert_eq!(scopes(&estate), json!({"au/syd1": ["netbox_device.auto1", "netbox_prefix.lan"]}));
    assert_eq!(saved(&estate, "arguments"), "-target=netbox_device.auto1\n-target=netbox_prefix.lan\n");
}

#[test]
fn the_catalogue_comes_first() {
    let estate = applied();
    estate.replace(AUTO, "role: web", "role: db");
    estate.run(&["render"]).exits(0);
    assert_eq!(estate.run(&["changed"]).exits(0).stdout, "global/catalog: 1 target\nau/syd1: 3 targets\n");
}

#[test]
fn a_rename_targets_both_labels_and_drops_the_old_output() {
    let estate = applied();
    estate.run(&["rename", "device", "auto1", "auto2"]).exits(0);
    let targets = scopes(&estate)["au/syd1"].to_string();
    for name in ["auto1", "auto2"] {
        assert!(targets.contains(&format!("\"netbox_available_ip_address.{name}_mgmt\"")), "{targets}");
    }
    assert!(
        saved(&estate, "module/dropped-outputs+.tf").starts_with("output \"auto1_addresses\" {\n  value      = null")
    );
    assert!(!estate.read("saved/au/syd1/module/subnet.lan.tf").contains("web1"), "a moved allocation is not new");
}

#[test]
fn a_new_allocation_keeps_its_barrier() {
    let estate = applied();
    estate.write("config/au/syd1/devices/auto2.yaml", estate.read(AUTO));
    assert!(saved(&estate, "arguments").contains("-target=netbox_available_ip_address.auto2_mgmt\n"));
    assert!(!estate.exists("saved/au/syd1/module"));
    estate.run(&["changed", "--save", "saved"]).exits(2).says("is there already");
}

#[test]
fn peoples_blocks_follow_the_values_that_they_take() {
    let estate = applied();
    let mine = r#"
resource "dns_record" "named" { note = "Is ${netbox_device.auto1.description}" }
resource "dns_record" "linked" { to = dns_record.named.id }
resource "dns_record" "by_id" { to = netbox_device.auto1.id }
resource "dns_record" "after" { depends_on = [netbox_device.auto1] }
data "dns_zone" "after" { depends_on = [netbox_device.auto1] }
"#;
    estate.write(&format!("{UNIT}/mine.tf"), mine);
    commit(&estate);
    estate.replace(AUTO, "role:", "description: Edited\nrole:");
    let targets = ["data.dns_zone.after", "dns_record.linked", "dns_record.named", "netbox_device.auto1"];
    assert_eq!(scopes(&estate), json!({"au/syd1": targets}));
}

#[test]
fn an_import_is_a_target_though_its_block_is_as_it_was() {
    let estate = applied();
    estate.write(&format!("{UNIT}/imports.tf"), "import {\n  to = netbox_device.web1\n  id = \"7\"\n}\n");
    assert_eq!(scopes(&estate), json!({"au/syd1": ["netbox_device.web1"]}));
}

#[test]
fn what_cannot_be_followed_has_the_whole_unit_planned() {
    let uses = "locals {\n  all = [netbox_device.auto1.description]\n}\n";
    for (path, text, why) in [
        ("generated/au/syd1/mine.tf", uses, "uses netbox_device.auto1"),
        ("generated/au/syd1/mine.tf", "resource \"a\" \"$(b)\" {}\n", "cannot be read as Terraform's"),
        ("generated/au/syd1/mine_override.tf", uses, "names netbox_device.auto1"),
        (
            "generated/au/syd1/mine.tf.json",
            "{\"locals\": {\"a\": \"${netbox_device.auto1}\"}}",
            "names netbox_device.auto1",
        ),
        ("environments/root.local.hcl", uses, "names netbox_device.auto1"),
    ] {
        let estate = applied();
        estate.write(path, text);
        commit(&estate);
        estate.replace(AUTO, "role:", "description: Edited\nrole:");
        assert_eq!(scopes(&estate), json!({"au/syd1": format!("{path} {why}")}));
    }
}

#[test]
fn so_has_a_change_to_what_a_unit_is_run_with() {
    let estate = applied();
    estate.write("environments/root.local.hcl", "inputs = {}\n");
    estate.write("environments/mine/terragrunt.hcl", "");
    estate.write("config/au/mel1/subnets/lan.yaml", "prefix: 198.18.25.0/24\n");
    let why = "environments/root.local.hcl has changed";
    let all =
        json!({"global/catalog": why, "au/mel1": "it is new", "au/syd1": why, "mine": "infragen did not write it"});
    assert_eq!(scopes(&estate), all);

    let estate = applied();
    estate.write("config/infragen.yaml", "providers: {netbox: {version: 5.7.0}}\n");
    assert_eq!(scopes(&estate)["au/syd1"], "generated/au/syd1/versions.tf has changed");
}

#[test]
fn outputs_can_be_left_out() {
    let estate = applied();
    estate.write("config/infragen.yaml", "outputs: false\n");
    let dropped = saved(&estate, "module/dropped-outputs+.tf");
    assert!(dropped.contains("auto1_addresses") && dropped.contains("web1_addresses"));
    assert!(!estate.read(&format!("{UNIT}/device.web1.tf")).contains("output"));
}
