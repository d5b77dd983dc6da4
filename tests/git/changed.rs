//! Which units `changed` has Terraform plan. The stack suite holds those plans to full ones.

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

/// Each unit that is to be planned, with the reason.
fn reasons(estate: &Sandbox) -> Value {
    estate.run(&["render"]).exits(0);
    let listed: Vec<Value> =
        serde_json::from_str(&estate.run(&["changed", "--format", "json"]).exits(0).stdout).unwrap();
    listed.iter().map(|it| (it["unit"].as_str().unwrap().to_owned(), it["whole"].clone())).collect()
}

#[test]
fn line_ends_and_terragrunts_leavings_are_no_change() {
    let estate = applied();
    estate.write(&format!("{UNIT}/mine.tf"), "resource \"terraform_data\" \"mine\" {\n}\n");
    commit(&estate);
    estate.write(&format!("{UNIT}/mine.tf"), "\u{feff}resource \"terraform_data\" \"mine\" {\r\n}\r\n");
    estate.write("environments/au/syd1/.terraform.lock.hcl", "");
    estate.write("environments/au/syd1/.terragrunt-cache/x/terragrunt.hcl", "");
    estate.run(&["changed"]).exits(0).says("There is nothing to plan since HEAD.");
}

#[test]
fn only_a_unit_whose_files_differ_is_planned() {
    let estate = applied();
    estate.replace(AUTO, "role:", "description: Edited\nrole:");
    assert_eq!(reasons(&estate), json!({"au/syd1": "generated/au/syd1/device.auto1.tf has changed"}));

    let estate = applied();
    estate.write(&format!("{UNIT}/mine.tf.json"), "{}");
    assert_eq!(reasons(&estate), json!({"au/syd1": "generated/au/syd1/mine.tf.json has changed"}));
}

#[test]
fn the_catalogue_comes_first() {
    let estate = applied();
    estate.replace(AUTO, "role: web", "role: db");
    estate.run(&["render"]).exits(0);
    estate.run(&["changed", "--save", "saved"]).exits(0).says("au/syd1, since generated/au/syd1/device.auto1.tf");
    assert_eq!(estate.read("saved/units"), "global/catalog\nau/syd1\n");
    estate.run(&["changed", "--save", "saved"]).exits(2).says("is there already");
}

#[test]
fn a_change_to_what_a_unit_is_run_with_counts() {
    let estate = applied();
    estate.write("environments/root.local.hcl", "inputs = {}\n");
    estate.write("environments/mine/terragrunt.hcl", "");
    estate.write("config/au/mel1/subnets/lan.yaml", "prefix: 198.18.25.0/24\n");
    let why = "environments/root.local.hcl has changed";
    let all =
        json!({"global/catalog": why, "au/mel1": "it is new", "au/syd1": why, "mine": "infragen did not write it"});
    assert_eq!(reasons(&estate), all);

    let estate = applied();
    estate.write("config/infragen.yaml", "providers: {netbox: {version: 5.7.0}}\n");
    assert_eq!(reasons(&estate)["global/catalog"], "generated/global/catalog/device-types.tf has changed");
}
