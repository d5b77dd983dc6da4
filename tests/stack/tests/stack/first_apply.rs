//! From nothing, two dcs that share a role and a network name plan, then apply in one run.

use infragen_stack::{RunExt, Safeguard, Scenario, repository};

use crate::NEW_HOST;

#[test]
fn two_dcs_plan_and_apply_on_opentofu() {
    plan_and_apply("tofu");
}

#[test]
fn two_dcs_plan_and_apply_on_terraform() {
    plan_and_apply("terraform");
}

#[test]
fn the_small_estate_applies_with_no_settings() {
    let s = Scenario::with_vault();
    s.copy_in(&repository().join("tests/cases/small/config"));
    s.apply();
    assert_eq!(s.netbox.primary("prodnxsr0014").address, "198.18.15.14/24");
    assert_eq!(s.netbox.primary("prodnxsr0015").address, "198.18.15.1/24");
    assert_eq!(s.netbox.one("dcim/devices/?mac_address=a4:bb:6d:00:00:15")["name"], "prodnxsr0015");
    assert_eq!(s.kea.subnets()["au-syd1-net-198-18-15"]["next_server"], "198.18.19.19");
}

#[test]
fn the_first_plan_fails_without_the_gates() {
    let s = Scenario::new().without(Safeguard::Gates);
    s.device("web1", "");
    s.render();
    s.terragrunt(&["plan"]).run().exits(1).says("with data.netbox_device_role.roles-base");
}

#[test]
fn the_repositorys_own_output_applies() {
    let s = Scenario::with_vault();
    for folder in ["config", "generated", "environments", "infragen.lock"] {
        s.copy_in(&repository().join(folder));
    }
    s.apply_as_rendered();
    let hosts = s.files("generated").iter().filter(|file| file.contains("/device.")).count();
    assert_eq!(s.netbox.list("dcim/devices/?has_primary_ip=true").len(), hosts);
}

fn plan_and_apply(program: &str) {
    let mut s = two_dcs();
    s.set_variable("TG_TF_PATH", program);
    s.render();
    s.terragrunt(&["plan"]).run().succeeds().says(&format!("] {program}:"));
    assert!(s.netbox.list("dcim/device-roles/").is_empty(), "the plan ran before the catalogue existed");

    s.apply();

    assert_eq!(s.netbox.primary("web1").address, "198.18.15.14/24");
    assert_eq!(s.netbox.primary("web2").address, "198.18.16.2/24");
    assert_eq!(s.netbox.device("web2")["site"]["slug"], "mel1");
    assert_eq!(s.netbox.one("dcim/device-roles/")["device_count"], 2);
    let tag = s.netbox.one("extras/tags/?name=net:mgmt");
    let tagged = format!("ipam/prefixes/?tag={}", tag["slug"].as_str().unwrap());
    assert_eq!(s.netbox.texts(&tagged, "prefix"), ["198.18.15.0/24", "198.18.16.0/24"]);
    // Each device gets its own dc's constants, although one tag selects both contexts.
    for (host, gateway) in [("web1", "198.18.15.254"), ("web2", "198.18.16.1")] {
        assert_eq!(s.netbox.device(host)["config_context"]["networks"]["mgmt"]["gateway"], gateway);
    }
    let subnets = s.kea.subnets();
    assert_eq!(subnets.keys().collect::<Vec<_>>(), ["au-mel1-lan", "au-syd1-lan"]);
    assert_eq!(subnets["au-syd1-lan"]["pools"][0], "198.18.15.200-198.18.15.220");
    assert_eq!(subnets["au-syd1-lan"]["routers"][0], "198.18.15.254");
    let states = ["au/mel1", "au/syd1", "global/catalog"].map(|unit| format!("infra/terraform/infra/{unit}/state"));
    assert_eq!(s.consul_keys(), states);
}

fn two_dcs() -> Scenario {
    let s = Scenario::with_vault();
    s.lan();
    s.device("web1", "networks: {mgmt: 198.18.15.14/24}\nprovision: {profile: base, platform: almalinux9}\n");
    s.subnet("au/mel1/lan", "prefix: 198.18.16.0/24\nrouter: 1\ndhcp: {start: 200, stop: 220}\n");
    s.network("au/mel1/mgmt", "subnet: lan\ngateway: 198.18.16.1\n");
    s.device("au/mel1/web2", NEW_HOST);
    s
}
