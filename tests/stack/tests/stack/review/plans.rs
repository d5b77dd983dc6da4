//! What a real plan does is what `diff` had announced.

use std::collections::BTreeSet;

use infragen_stack::{Estate, LAN, RunExt, Scenario};
use serde_json::Value;

#[test]
fn diff_announces_every_step_of_a_series_of_edits() {
    let s = Scenario::new();
    s.commit();
    s.lan();
    s.device("auto1", "networks: {mgmt: \"\"}\nbootstrap_mac: a4:bb:6d:00:00:01\n");
    s.device("web1", "role: web\nnetworks: {mgmt: 198.18.15.14}\n");
    s.device("au/mel1/db1", "");
    apply_as_announced(&s);

    // Reality, a new address, a rename that replaces Kea's scope, and a dc that goes.
    s.reality("auto1", &["name: eth0, mac: \"a4:bb:6d:00:00:01\", physical: true, ips: [198.18.15.1/24]"]);
    s.device("web1", "networks: {mgmt: 198.18.15.41}\n");
    s.remove(&Estate::path("subnets", "lan"));
    s.subnet("prod", &format!("{LAN}renamed_from: lan\n"));
    s.network("mgmt", "subnet: prod\n");
    s.remove("config/au/mel1");
    apply_as_announced(&s);

    // A prune, a host that goes, a host's rename, and a subnet that is renumbered and loses its DHCP.
    s.infragen(&["render", "--prune"]).succeeds();
    for (folder, name) in [("devices", "web1"), ("devices", "auto1"), ("reality", "auto1")] {
        s.remove(&Estate::path(folder, name));
    }
    s.device("auto2", "renamed_from: auto1\nnetworks: {mgmt: \"\"}\n");
    s.subnet("prod", "prefix: 198.18.16.0/24\nrouter: 254\n");
    apply_as_announced(&s);
    assert_eq!(s.netbox.primary("auto2").address, "198.18.16.1/24");
}

#[test]
fn the_commands_for_a_move_to_another_dc_carry_a_static_address_over() {
    let s = Scenario::new();
    s.lan();
    s.network("au/mel1/mgmt", "subnet: au/syd1/lan\n");
    s.device("web1", "networks: {mgmt: 198.18.15.14}\nasset_tag: A-1\n");
    s.device("web2", "networks: {mgmt: \"\"}\n");
    s.apply();
    s.commit();
    let neighbour = s.netbox.primary("web2");

    s.infragen(&["rename", "device", "web1", "au/mel1/web1"]).succeeds();
    s.infragen(&["accept"]).succeeds().says("accepted[looks-renamed]");
    s.render();
    take_the_way_out(&s, &diff(&s), "changes-dc");

    assert_eq!(s.netbox.device("web1")["site"]["slug"], "mel1");
    assert_eq!(s.netbox.primary("web1").address, "198.18.15.14/24");
    assert_eq!(s.netbox.primary("web2"), neighbour);
}

fn diff(s: &Scenario) -> Value {
    serde_json::from_str(&s.infragen(&["diff", "--format", "json"]).succeeds().stdout).unwrap()
}

/// Runs the commands that a danger lists, which must leave nothing to plan.
#[track_caller]
fn take_the_way_out(s: &Scenario, report: &Value, code: &str) {
    let danger = report["dangers"].as_array().unwrap().iter().find(|danger| danger["code"] == code).unwrap();
    for command in danger["commands"].as_array().unwrap() {
        let command = command.as_str().unwrap().replace(" apply", " apply -auto-approve");
        s.command("sh").args(["-c", &command]).run().succeeds();
    }
    s.assert_settled();
}

/// Accepts, applies and commits. Each unit's plan must add, change and destroy exactly what `diff` listed.
#[track_caller]
fn apply_as_announced(s: &Scenario) {
    s.infragen(&["accept"]).succeeds();
    let report = diff(s);
    let announced = |action: &str| -> BTreeSet<(&str, &str)> {
        let units = report["units"].as_array().unwrap().iter();
        let listed = units.flat_map(|unit| unit[action].as_array().unwrap().iter().map(move |it| (&unit["unit"], it)));
        listed.map(|(unit, address)| (unit.as_str().unwrap(), address.as_str().unwrap())).collect()
    };
    let applied = s.apply();
    let planned = |fates: &[&str]| -> BTreeSet<(&str, &str)> {
        let resources = applied.log.lines().filter_map(|line| {
            let (prefix, message) = line.split_once("  # ")?;
            let (address, fate) = message.split_once(' ')?;
            fates.contains(&fate).then_some((prefix.split_once(']')?.0.split_once('[')?.1, address))
        });
        resources.collect()
    };
    assert_eq!(announced("destroy"), applied.destroyed.iter().map(|it| (&*it.unit, &*it.address)).collect());
    assert_eq!(announced("add"), planned(&["will be created", "must be replaced"]));
    assert_eq!(announced("change"), planned(&["will be updated in-place"]));
    s.commit();
}
