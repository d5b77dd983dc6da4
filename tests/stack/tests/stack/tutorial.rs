//! The tutorial's commands, as they stand on its page.

use infragen_stack::{Run, Scenario, repository};
use serde_json::{Value, json};

/// Runs a section's `sh` blocks in one shell that can reach NetBox and nothing else.
#[track_caller]
fn follow(s: &Scenario, heading: &str) -> Run {
    let page = std::fs::read_to_string(repository().join("docs/tutorial.md")).unwrap();
    let section = page.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
    let commands: String = section.split("```sh\n").skip(1).map(|rest| rest.split_once("```").unwrap().0).collect();
    s.remove("config");
    let alone = "unset CONSUL_HTTP_ADDR VAULT_ADDR VAULT_TOKEN TF_VAR_kea_endpoint KEA_API_TOKEN";
    s.shell(&format!("{alone}; export TF_CLI_ARGS=-no-color\n{commands}")).succeeds()
}

#[test]
fn from_nothing_to_a_host() {
    let s = Scenario::new();
    let reservation = r#"{"hostname": "web1", "hw-address": "a4:bb:6d:00:00:01", "ip-address": "192.0.2.1"}"#;
    let said = follow(&s, "From nothing").says("reserves 192.0.2.1 for web1").says(reservation).output();
    assert!(!said.contains("warning["), "{said}");
    assert_eq!(s.netbox.primary("web1").address, "192.0.2.1/24");
    assert_eq!(s.netbox.device("web1")["site"]["name"], "Lab 1");
    let plan = s.shell("cd estate && make plan").succeeds();
    assert_eq!(plan.output().matches("No changes.").count(), 2, "{}", plan.output());
    assert_eq!(
        s.shell("cd estate && git status --porcelain -- . ':!*.lock.hcl' && git ls-files state").succeeds().stdout,
        ""
    );
}

#[test]
fn from_an_existing_netbox_to_an_empty_plan() {
    let s = Scenario::new();
    let make = |list: &str, object: Value| s.netbox.post(list, &object)["id"].clone();
    let site = s.netbox.one("dcim/sites/?slug=syd1")["id"].clone();
    let maker = make("dcim/manufacturers/", json!({"name": "Dell", "slug": "dell"}));
    let model = make("dcim/device-types/", json!({"manufacturer": maker, "model": "R640", "slug": "r640"}));
    let role = make("dcim/device-roles/", json!({"name": "Server", "slug": "server"}));
    make("ipam/prefixes/", json!({"prefix": "198.18.15.0/24", "scope_type": "dcim.site", "scope_id": site}));
    let device = make("dcim/devices/", json!({"name": "db1", "site": site, "role": role, "device_type": model}));
    let nic = make("dcim/interfaces/", json!({"device": device, "name": "eno1", "type": "1000base-t"}));
    let address =
        json!({"address": "198.18.15.7/24", "assigned_object_type": "dcim.interface", "assigned_object_id": nic});
    s.netbox.patch(&format!("dcim/devices/{device}/"), &json!({"primary_ip4": make("ipam/ip-addresses/", address)}));
    let held = s.netbox.primary("db1");

    let said = follow(&s, "From an existing").says("to import").output();
    assert!(
        !said.contains("warning[") && !said.contains("overwrites") && !said.contains("will be destroyed"),
        "{said}"
    );
    assert_eq!(said.matches("No changes.").count(), 3, "the catalogue twice, and then the dc: {said}");
    assert_eq!((s.netbox.primary("db1"), s.netbox.interfaces("db1")), (held, vec!["eno1".to_owned()]));
    assert_eq!(
        s.shell("cd estate && test -s state/global/catalog.tfstate && git ls-files state").succeeds().stdout,
        ""
    );
}
