//! An update writes what the plan showed and nothing else, and the relay is there wherever Terragrunt is.

use std::process::Stdio;
use std::time::Duration;

use infragen_stack::{Estate, Fault, RunExt, Scenario, Trigger, cache};
use serde_json::{Value, json};

use crate::shared_netbox::make;
use crate::{BOOTED_HOST, NEW_HOST, nic};

#[test]
fn it_writes_only_the_planned_fields_with_provider_4() {
    planned_fields(&Scenario::with_provider("4.3.0"));
}

#[test]
fn it_writes_only_the_planned_fields_with_provider_5() {
    planned_fields(&Scenario::with_provider("5.7.0"));
}

fn planned_fields(s: &Scenario) {
    s.lan();
    s.device("web1", &format!("{NEW_HOST}tags: [gold, old]\ncontext: {{ntp: a, old: 1}}\n"));
    (2..5).for_each(|number| s.device(&format!("web{number}"), BOOTED_HOST));
    s.apply();
    let writes = |requests: &[String]| Vec::from_iter(requests.iter().filter(|it| !it.starts_with("GET")).cloned());

    // A stack member at position 0, which the provider would send as no position.
    let (device, chassis) = (s.netbox.device("web1"), make(&s.netbox, "dcim/virtual-chassis", "stack", json!({})));
    let path = format!("dcim/devices/{}/", device["id"]);
    let mut tags = vec![make(&s.netbox, "extras/tags", "synced", json!({}))];
    tags.extend(device["tags"].as_array().unwrap().iter().map(|tag| tag["id"].clone()));
    let mut context = device["local_context_data"].clone();
    context["theirs"] = json!(9_007_199_254_740_993_u64);
    let by_hand = json!({"tags": tags, "local_context_data": context, "virtual_chassis": chassis, "vc_position": 0});
    s.netbox.patch(&path, &by_hand);

    let (plan, requests) = s.requests_of(&["plan", "-detailed-exitcode"]);
    plan.succeeds();
    assert_eq!(writes(&requests), [""; 0]);
    let is_single =
        |it: &&String| it.trim_end_matches(['/', ' ']).ends_with(|c: char| c.is_ascii_digit()) && !it.contains('?');
    assert_eq!(Vec::from_iter(requests.iter().filter(is_single)), [""; 0], "these were not read in bulk");

    s.edit(&Estate::path("devices", "web1"), "tags:", "description: Edited\ntags:");
    let (apply, requests) = s.requests_of(&["apply"]);
    apply.succeeds();
    assert_eq!(writes(&requests), [format!("PATCH /api/{path} {}", json!({"description": "Edited"}))]);

    s.device("web1", &format!("{NEW_HOST}tags: [gold]\ncontext: {{ntp: b}}\n"));
    s.apply();
    let device = s.netbox.device("web1");
    let tags: Vec<_> = device["tags"].as_array().unwrap().iter().map(|tag| &tag["name"]).collect();
    assert_eq!(tags, ["gold", "net:mgmt", "synced"]);
    assert_eq!(device["local_context_data"], json!({"pxe": false, "ntp": "b", "theirs": context["theirs"]}));
    assert_eq!((&device["description"], &device["vc_position"]), (&json!(""), &json!(0)));
}

#[test]
fn ports_that_a_template_made_are_taken_over_with_provider_4() {
    templates(&Scenario::with_provider("4.3.0"));
}

#[test]
fn ports_that_a_template_made_are_taken_over_with_provider_5() {
    templates(&Scenario::with_provider("5.7.0"));
}

fn templates(s: &Scenario) {
    let maker = make(&s.netbox, "dcim/manufacturers", "Acme", json!({}));
    let model = make(&s.netbox, "dcim/device-types", "box", json!({"manufacturer": maker, "model": "box"}));
    for name in ["eth0", "eth1", "eth2"] {
        let port = json!({"device_type": model, "type": "10gbase-t", "label": "From the maker"});
        make(&s.netbox, "dcim/interface-templates", name, port);
    }
    s.edit("config/infragen.yaml", "tokens: env", "tokens: env\nexisting: {device_types: [box]}");
    s.lan();
    let server = "model_hint: box\ninterfaces:\n  eth0: {mtu: 9000, mac: \"a4:bb:6d:00:00:01\"}\n";
    s.device("web1", &format!("{server}networks: {{mgmt: {{address: \"\", interface: eth0}}}}\n"));
    s.device("sw1", "model_hint: box\n");
    s.apply();
    let port = |query: &str| s.netbox.one(&format!("dcim/interfaces/?{query}"));
    let eth0 = port("device=web1&name=eth0");
    assert_eq!(
        json!([eth0["type"]["value"], eth0["label"], eth0["mtu"]]),
        json!(["10gbase-t", "From the maker", 9000])
    );
    assert_eq!(s.netbox.interface_of(&s.netbox.primary("web1")), "eth0");

    // A port of a device that is there already, unless that would hide the loss of someone's work.
    let free = format!("dcim/interfaces/{}/", port("device=sw1&name=eth1")["id"]);
    s.netbox.patch(&free, &json!({"description": "Reserved", "mark_connected": true}));
    s.device("sw1", "model_hint: box\ninterfaces: {eth1: {description: To web1, cable: web1/eth0}}\n");
    s.refused("taken").says("set its description to `Reserved`").says("marked as connected");
    s.netbox.patch(&free, &json!({"description": "", "mark_connected": false}));
    s.apply();
    assert_eq!(s.netbox.get(&free)["link_peers"][0]["id"], eth0["id"]);

    // Its other ports are the type's and not people's, so a host still goes with no ceremony.
    s.commit();
    s.device("sw1", "model_hint: box\n");
    s.remove(&Estate::path("devices", "web1"));
    assert!(!s.infragen(&["drift"]).exits(1).output().contains("eth1 of sw1"));
    s.apply();
    assert_eq!(s.netbox.texts("dcim/devices/", "name"), ["sw1"]);

    // The port that was taken over is hardware, so it stays for the next to use it.
    assert_eq!(json!([s.netbox.get(&free)["label"], s.netbox.get(&free)["cable"]]), json!(["From the maker", null]));
    s.device("sw1", "model_hint: box\ninterfaces: {eth1: {mtu: 9000}}\n");
    s.apply();
    assert_eq!(s.netbox.get(&free)["mtu"], 9000);
}

#[test]
fn the_loser_of_a_deadlock_is_tried_again() {
    let s = Scenario::new();
    s.device("web1", "interfaces:\n  eth0: {cable: web1/eth1}\n  eth1: {}\n");
    s.apply_with_fault(Trigger("POST", "dcim/cables/"), Fault::Deadlock).succeeds();
    assert_eq!(s.netbox.list("dcim/cables/").len(), 1);
}

#[test]
fn a_guarded_plan_takes_the_actions_of_an_unguarded_one_with_provider_4() {
    same_actions(&Scenario::with_provider("4.3.0"));
}

#[test]
fn a_guarded_plan_takes_the_actions_of_an_unguarded_one_with_provider_5() {
    same_actions(&Scenario::with_provider("5.7.0"));
}

fn same_actions(s: &Scenario) {
    s.lan();
    s.device("web1", NEW_HOST);
    s.device("db1", "networks: {mgmt: 198.18.15.14}\ntags: [gold]\n");
    s.write(&Estate::path("vms", "vm1"), "site: syd1\nnetworks: {mgmt: 198.18.15.30}\nvcpus: 2\n");
    s.apply();

    s.netbox.patch(&format!("dcim/devices/{}/", s.netbox.device("db1")["id"]), &json!({"status": "offline"}));
    s.netbox.delete(&format!("ipam/ip-ranges/{}/", s.netbox.one("ipam/ip-ranges/")["id"]));
    s.reality("web1", &[&nic("eth0", "198.18.15.1/24")]);
    s.device("db1", "networks: {mgmt: 198.18.15.15}\npxe: true\n");
    s.remove(&Estate::path("vms", "vm1"));
    s.device("web2", "role: new\nnetworks: {mgmt: \"\"}\n");
    let guarded = s.planned_actions();
    s.set_guard(false);

    assert!(guarded.len() > 100, "{guarded:#?}");
    assert_eq!(guarded, s.planned_actions());
}

#[test]
fn a_hand_written_resource_applies_as_it_would_without_the_guard() {
    let s = Scenario::new();
    s.netbox.post("extras/custom-fields/", &json!({"name": "team", "type": "text", "object_types": ["dcim.device"]}));
    s.device("web1", "");
    let own = |description: &str| {
        let hcl = r#"
            resource "netbox_device" "own" {
              name           = "own"
              site_id        = netbox_device.web1.site_id
              role_id        = netbox_device.web1.role_id
              device_type_id = netbox_device.web1.device_type_id
              description    = "DESCRIPTION"
              custom_fields  = { team = "DESCRIPTION" }
            }
            resource "netbox_device_interface" "own" {
              name      = "own0"
              type      = "virtual"
              device_id = netbox_device.web1.id
            }
            resource "netbox_ip_address" "own" {
              ip_address          = "192.0.2.1/24"
              status              = "active"
              device_interface_id = netbox_device_interface.own.id
            }
            resource "netbox_device_primary_ip" "own" {
              device_id     = netbox_device.web1.id
              ip_address_id = netbox_ip_address.own.id
            }
        "#;
        let hcl = hcl.replace("DESCRIPTION", description);
        s.write("generated/au/syd1/own.tf", &hcl);
    };
    own("one");
    s.apply();
    assert_eq!(s.netbox.primary("web1").address, "192.0.2.1/24");

    // It owns its tags whole, as the provider means it to.
    let tag = make(&s.netbox, "extras/tags", "theirs", json!({}));
    s.netbox.patch(&format!("dcim/devices/{}/", s.netbox.device("own")["id"]), &json!({"tags": [tag]}));
    own("two");
    s.apply();
    let device = s.netbox.device("own");
    assert_eq!(
        json!([device["description"], device["custom_fields"]["team"], device["tags"]]),
        json!(["two", "two", []])
    );

    s.remove("generated/au/syd1/own.tf");
    s.apply();
    assert_eq!(s.netbox.texts("dcim/devices/", "name"), ["web1"]);
    assert_eq!(s.netbox.device("web1")["primary_ip"], Value::Null);
}

#[test]
fn it_is_there_for_run_all_with_vault_and_a_url_in_the_settings() {
    let mut s = Scenario::with_vault();
    s.settings(&format!("endpoints: {{netbox: {:?}}}\n", s.netbox.url));
    s.set_variable("NETBOX_SERVER_URL", "");
    s.set_variable("TERRAGRUNT_TFPATH", "terraform");
    let old = cache().join("terragrunt-0.67/bin/terragrunt");
    let apply = format!("cd environments && {} run-all apply --terragrunt-non-interactive -no-color", old.display());
    s.device("web1", "");
    s.render();
    s.shell(&apply).succeeds();

    let tag = make(&s.netbox, "extras/tags", "theirs", json!({}));
    s.netbox.patch("dcim/devices/1/", &json!({"tags": [tag]}));
    s.device("web1", "description: Edited\n");
    s.shell(&apply).exits(1).says("refused[stale-output]");
    s.render();
    s.shell(&apply).succeeds();
    let device = s.netbox.device("web1");
    assert_eq!([&device["description"], &device["tags"][0]["name"]], ["Edited", "theirs"]);
}

#[test]
fn nothing_is_applied_where_the_guard_cannot_run() {
    let s = Scenario::new();
    s.device("web1", "");
    s.render();
    let without = s.terragrunt(&["apply"]).env("INFRAGEN", "not-installed").run();
    without.exits(1).says("infragen must be installed where Terragrunt runs").says("guard: false");

    let direct = format!("provider \"netbox\" {{ server_url = {:?} }}\n", s.netbox.url);
    s.write("generated/global/catalog/direct_override.tf", &direct);
    s.terragrunt(&["apply"]).run().exits(2).says("does not go through the relay").says("guard: false");
    assert!(s.netbox.list("dcim/device-roles/").is_empty());
}

#[test]
fn the_relay_ends_with_a_terragrunt_that_is_killed() {
    let s = Scenario::new();
    s.device("web1", "");
    s.render();
    let mut terragrunt = s.terragrunt(&["plan"]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let pattern = format!("guard relay {}$", terragrunt.id());
    let await_relay = |is_wanted: bool| {
        let is_there = || s.command("pgrep").args(["--full", &pattern]).run().code == Some(0);
        for _ in 0..1200 {
            if is_there() == is_wanted {
                return;
            }
            std::thread::sleep(Duration::from_millis(100));
        }
        panic!("the relay never {}", if is_wanted { "started" } else { "ended" });
    };
    await_relay(true);
    terragrunt.kill().unwrap();
    await_relay(false);
    terragrunt.wait().unwrap();
}
