//! The Makefile that `init` writes applies what was reviewed, and nothing else.

use infragen_stack::{Estate, Scenario, cache};

#[test]
fn apply_takes_the_saved_plans() {
    let s = one_host();
    s.commit();
    s.shell("make plan").succeeds().says("netbox_device.web1 will be created");
    assert_eq!(s.shell("git status --porcelain").succeeds().stdout, "");

    s.device("web2", "");
    s.render();
    s.shell("make apply").exits(2).says("The output has changed since the plans were saved");
    assert!(s.netbox.list("dcim/device-roles/").is_empty());

    s.remove(&Estate::path("devices", "web2"));
    s.render();
    let applied = s.shell("make apply").succeeds().output();
    assert!(!applied.contains("will be created"), "it planned afresh:\n{applied}");
    assert_eq!(s.netbox.texts("dcim/devices/", "name"), ["web1"]);
    assert!(!s.exists(".plans"));
    s.assert_settled();
}

#[test]
fn with_no_saved_plans_apply_asks_on_terragrunt_0_67() {
    let mut s = one_host();
    s.set_variable("TERRAGRUNT", cache().join("terragrunt-0.67/bin/terragrunt").to_str().unwrap());
    for refusal in ["echo no | make apply", "make apply </dev/null"] {
        s.shell(refusal).exits(2).says("netbox_device.web1").says("Apply these plans?").says("Nothing was applied");
        assert!(s.netbox.list("dcim/device-roles/").is_empty());
    }

    s.shell("echo yes | make apply").succeeds();
    assert_eq!(s.netbox.texts("dcim/devices/", "name"), ["web1"]);
    s.assert_settled();
}

#[test]
fn a_plan_that_failed_is_not_applied() {
    let s = one_host();
    s.device("web1", "site: nowhere\n");
    s.render();
    s.shell("make plan").exits(2).says("netbox_site");
    s.shell("make apply </dev/null").exits(2).says("netbox_site");
    assert!(s.netbox.list("dcim/device-roles/").is_empty(), "the catalogue's plan was applied alone");
}

/// A stand-in prints the help of 0.74 to 0.77.21, as read in their source. They refuse the `run --all` that it offers.
#[test]
fn run_all_is_used_while_its_successor_is_an_experiment() {
    let estate = Estate::new();
    estate.infragen(&["init"]).succeeds();
    estate.write("stand-in", "echo '   run      Run a command.\n   run-all  Run it on a stack.\n   --all, -a'\n");
    estate.shell("make --dry-run plan 'TERRAGRUNT=sh stand-in'").succeeds().says("stand-in run-all plan");
}

#[test]
fn backfill_is_given_the_dc_and_the_hosts_as_typed() {
    let estate = Estate::new();
    estate.infragen(&["init"]).succeeds();
    let arguments = |variables: &str| {
        estate.shell(&format!("make --silent backfill 'INFRAGEN=printf [%s]' {variables}")).succeeds().stdout
    };
    assert_eq!(arguments(""), "[backfill][--]");
    assert_eq!(arguments("BACKFILL_SITE=au/mel1 BACKFILL_HOSTS='new1 *'"), "[backfill][--site][au/mel1][--][new1][*]");
}

fn one_host() -> Scenario {
    let mut s = Scenario::new();
    s.set_variable("TF_CLI_ARGS", "-no-color");
    s.device("web1", "");
    s.infragen(&["init"]).succeeds();
    s.render();
    s
}
