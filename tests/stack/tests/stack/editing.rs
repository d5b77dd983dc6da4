//! `rename`, `pin` and `adopt` keep every ID and address.

use std::collections::BTreeSet;

use infragen_stack::{Address, RunExt, Scenario};

use crate::{BOOTED_HOST, NEW_HOST, nic};

const IMPORTS: &str = "generated/au/syd1/imports.tf";

/// Every object as its kind and ID, whatever it is called, and every address.
fn identities(s: &Scenario) -> (BTreeSet<String>, BTreeSet<Address>) {
    let without_name = |line: &String| {
        let (kind, id) = (line.split(' ').next().unwrap(), line.rsplit(' ').next().unwrap());
        format!("{kind} {id}")
    };
    let addresses = s.netbox.list("ipam/ip-addresses/").iter().map(Address::of).collect();
    (s.netbox.everything().iter().map(without_name).collect(), addresses)
}

#[test]
fn rename_then_pin_keep_every_id_and_address() {
    let s = Scenario::new();
    s.lan();
    s.device("web1", NEW_HOST);
    s.reality("web1", &[&nic("eth0", "")]);
    s.device("web2", BOOTED_HOST);
    s.device("db1", "networks: {mgmt: 198.18.15.40}\n");
    s.apply();
    let (mut objects, addresses) = identities(&s);
    let held = ["web1", "web2"].map(|host| s.netbox.primary(host));

    for arguments in [["device", "web1", "app1"], ["subnet", "lan", "office"], ["network", "mgmt", "oob"]] {
        s.infragen(&[&["rename"], &arguments[..]].concat()).succeeds();
    }
    assert_eq!(s.apply().destroyed_addresses(), ["kea_subnet.office", "terraform_data.lookup_tag_net-mgmt"]);
    objects.insert(format!("extras/tags #{}", s.netbox.one("extras/tags/?name=net:oob")["id"]));
    let before = (objects, addresses);
    assert_eq!(identities(&s), before);

    // One rename goes back to an earlier name, and neither is applied before its host is pinned.
    s.infragen(&["rename", "device", "app1", "web1"]).succeeds();
    s.infragen(&["rename", "device", "web2", "app2"]).succeeds();
    s.infragen(&["pin", "web1"]).succeeds();
    s.infragen(&["pin", "app2"]).succeeds();
    assert!(s.read("config/au/syd1/devices/app2.yaml").contains(held[1].address.trim_end_matches("/24")));
    assert_eq!(s.apply().destroyed_addresses(), [""; 0]);
    s.remove(IMPORTS);
    s.assert_settled();
    assert_eq!(identities(&s), before);
    assert_eq!(["web1", "app2"].map(|host| s.netbox.primary(host)), held);
}

#[test]
fn adopt_rebuilds_a_lost_state_with_provider_4() {
    let mut s = Scenario::with_vault();
    let token = s.netbox.token.clone();
    s.set_variable("NETBOX_API_TOKEN", &token);
    adopt_after_losing_the_state(&s);
}

#[test]
fn adopt_rebuilds_a_lost_state_with_provider_5_and_terraform() {
    let mut s = Scenario::with_provider("5.7.0");
    s.set_variable("TG_TF_PATH", "terraform");
    adopt_after_losing_the_state(&s);
}

fn adopt_after_losing_the_state(s: &Scenario) {
    s.lan();
    let storage = "prefix: 198.18.16.0/24\nsite: syd1\nvrf: blue\nvlan: {id: 16}\nallocate: {start: 50, stop: 60}\n";
    s.subnet("san", storage);
    s.network("storage", "subnet: san\n");
    s.write("config/au/syd1/managed-ips.yaml", "- {address: 198.18.15.250, role: vip}\n");
    s.device("web1", "networks: {mgmt: \"\", storage: \"\"}\nprovision: {platform: almalinux9}\n");
    s.device("db1", "networks: {mgmt: 198.18.15.40}\n");
    let shared = "name: kube-lb0, ips: [198.18.200.7/32]";
    s.reality("web1", &[&nic("eth0", "198.18.15.1/24"), shared]);
    s.reality("db1", &[shared]);
    s.edit("config/au/syd1/reality/db1.yaml", "interfaces:", "inventory: {cpu: {count: 6}}\ninterfaces:");
    s.apply();
    let before = (s.netbox.everything(), identities(s), s.netbox.primary("web1"));

    s.command("consul").args(["kv", "delete", "-recurse", "infra/"]).run().succeeds();
    let report = s.infragen(&["adopt"]).succeeds().stdout;
    assert_eq!(report.matches(" 0 missing, 0 ambiguous").count(), 2, "{report}");
    let applied = s.apply();
    assert!(applied.log.contains("will be imported"), "{}", applied.log);
    assert_eq!(applied.destroyed_addresses(), [""; 0]);

    s.remove(IMPORTS);
    s.remove("generated/global/catalog/imports.tf");
    s.assert_settled();
    assert_eq!((s.netbox.everything(), identities(s), s.netbox.primary("web1")), before);
}
