//! An apply that can be seen to fail, or to destroy by accident, is refused before its first write.

use infragen_stack::{Estate, RunExt, Scenario};
use serde_json::json;

use crate::shared_netbox::make;
use crate::{BOOTED_HOST, NEW_HOST};

#[test]
fn a_deleted_dc_is_refused_by_the_hook_and_by_make_until_it_is_accepted() {
    let s = Scenario::new();
    s.lan();
    s.device("web1", BOOTED_HOST);
    s.infragen(&["init"]).succeeds();
    s.apply();
    s.commit();

    s.remove("config/au/syd1");
    s.device("au/mel1/db1", "role: new\n");
    s.render();
    s.shell("git add --all && infragen render --hook").exits(1).says("refused[dc-removed]");
    let before = s.netbox.last_change();
    s.shell("echo yes | make apply").exits(2).says("refused[dc-removed]");
    assert_eq!(s.netbox.last_change(), before, "the other units were applied");

    s.shell("infragen accept && git add --all && infragen render --hook && make plan apply").succeeds();
    assert_eq!(s.netbox.texts("dcim/devices/", "name"), ["db1"]);
}

#[test]
fn an_acceptance_covers_its_own_subjects_only() {
    let s = Scenario::new();
    let remove = |number: u8| s.remove(&Estate::path("devices", &format!("web{number}")));
    (1..=8).for_each(|number| s.device(&format!("web{number}"), ""));
    s.apply();

    (1..=5).for_each(remove);
    s.accept(&s.refused("many-removed"));
    remove(6);
    let refusal = s.refused("many-removed").says("device web6");
    assert!(!refusal.output().contains("refused[many-removed] device web5"));
    s.accept(&refusal);
    s.apply();
    assert_eq!(s.netbox.texts("dcim/devices/", "name"), ["web7", "web8"]);
}

#[test]
fn a_host_that_is_only_renamed_is_never_destroyed() {
    let s = Scenario::new();
    s.lan();
    s.device("web1", BOOTED_HOST);
    s.apply();
    let held = s.netbox.primary("web1");

    s.remove(&Estate::path("devices", "web1"));
    s.device("web2", BOOTED_HOST);
    s.refused("looks-renamed").says("device web1 for web2");

    // Someone has renamed it in NetBox too, and its new file is adopted.
    s.netbox.patch("dcim/devices/1/", &json!({"name": "web2"}));
    s.infragen(&["adopt"]).succeeds();
    s.refused("imported-and-destroyed");

    s.shell("rm generated/*/*/imports.tf").succeeds();
    s.device("web2", &format!("{BOOTED_HOST}renamed_from: web1\n"));
    s.apply();
    assert_eq!(s.netbox.primary("web2"), held);
}

#[test]
fn a_swap_is_refused_and_applies_in_the_steps_given_with_provider_4() {
    swap(&Scenario::with_provider("4.3.0"));
}

#[test]
fn a_swap_is_refused_and_applies_in_the_steps_given_with_provider_5() {
    swap(&Scenario::with_provider("5.7.0"));
}

fn swap(s: &Scenario) {
    let place = |host: &str, last: u8, unit: &str| {
        s.device(host, &format!("networks: {{mgmt: 198.18.15.{last}}}\nrack: r1\nposition: {unit}\n"));
    };
    s.lan();
    s.write(&Estate::path("racks", "r1"), "status: active\n");
    s.device("auto1", NEW_HOST);
    place("web1", 11, "1");
    place("web2", 12, "2");
    s.apply();

    place("web1", 12, "2");
    place("web2", 11, "1");
    s.refused("order").says("it takes unit 2 of that rack").says("it takes that address");

    // Nothing has pulled auto1's address, so only NetBox knows it.
    place("web1", 1, "1");
    place("web2", 12, "2");
    s.refused("taken").says("198.18.15.1/24 on auto1 bootstrap");

    for [(first, unit), (second, other_unit)] in
        [[(13, "\"\""), (12, "2")], [(13, "\"\""), (11, "1")], [(12, "2"), (11, "1")]]
    {
        place("web1", first, unit);
        place("web2", second, other_unit);
        s.apply();
    }
    assert_eq!(["web1", "web2"].map(|host| s.netbox.primary(host).address), ["198.18.15.12/24", "198.18.15.11/24"]);
}

#[test]
fn an_accepted_renumbering_moves_the_allocations_with_provider_4() {
    renumber(&Scenario::with_provider("4.3.0"));
}

#[test]
fn an_accepted_renumbering_moves_the_allocations_with_provider_5() {
    renumber(&Scenario::with_provider("5.7.0"));
}

fn renumber(s: &Scenario) {
    s.subnet("lan", "prefix: 198.18.15.0/24\n");
    s.network("mgmt", "subnet: lan\n");
    s.device("web1", NEW_HOST);
    s.apply();

    // Without the guard, the allocation is left outside every prefix, and the next plan is empty.
    s.set_guard(false);
    s.subnet("lan", "prefix: 198.18.16.0/24\n");
    s.apply();
    s.set_guard(true);
    s.render();
    s.terragrunt(&["plan"]).run().succeeds().says("refused[renumbered] web1 on mgmt to 198.18.16.0/24");
    s.accept(&s.refused("renumbered"));
    s.apply();
    let moved = s.netbox.primary("web1");
    assert_eq!(moved.address, "198.18.16.1/24");

    s.infragen(&["render", "--prune"]).succeeds();
    s.infragen(&["rename", "device", "web1", "web2"]).succeeds();
    s.apply();
    assert_eq!(s.netbox.addresses("web2"), [moved]);

    s.commit();
    s.subnet("other", "prefix: 198.18.17.0/24\n");
    s.network("mgmt", "subnet: other\n");
    s.infragen(&["accept"]).succeeds().says("web2 on mgmt to 198.18.17.0/24");
    s.apply();
    assert_eq!(s.netbox.texts("ipam/ip-addresses/", "address"), ["198.18.17.1/24"]);

    s.netbox.delete(&format!("ipam/ip-addresses/{}/", s.netbox.primary("web2").id));
    s.refused("allocation-released").says("198.18.17.1/24 has gone from NetBox");
}

#[test]
fn another_modules_state_is_not_destroyed() {
    let s = Scenario::new();
    s.device("web1", "");
    s.write("generated/au/syd1/old.tf", "module \"infra\" { source = \"./old\" }\n");
    let module = "terraform {\n  required_providers {\n    netbox = { source = \"e-breuninger/netbox\" }\n  }\n}\n";
    s.write("generated/au/syd1/old/main.tf", &format!("{module}resource \"netbox_tag\" \"a\" {{ name = \"a\" }}\n"));
    s.apply();

    s.remove("generated/au/syd1/old.tf");
    s.accept(&s.refused("foreign-state").says("module.infra"));
    s.apply();
    assert!(s.netbox.list("extras/tags/").is_empty());
}

#[test]
fn a_saved_plan_does_not_write_over_a_later_edit() {
    let s = Scenario::with_vault();
    s.device("web1", "description: One\n");
    s.infragen(&["init"]).succeeds();
    s.apply();

    s.device("web1", "description: Two\n");
    s.shell("make render plan").succeeds();
    s.netbox.patch("dcim/devices/1/", &json!({"description": "Theirs"}));
    s.shell("make apply").exits(2).says("refused[edited-since] device web1: someone has changed its description");

    s.shell("make plan").succeeds();
    s.netbox.patch("dcim/devices/1/", &json!({"status": "offline"}));
    s.shell("make apply").succeeds();
    let device = s.netbox.device("web1");
    assert_eq!([&device["description"], &device["status"]["value"]], ["Two", "offline"]);
}

#[test]
fn a_removal_that_takes_peoples_objects_has_to_be_accepted() {
    let s = Scenario::new();
    s.device("web1", "tags: [gold, silver]\n");
    s.device("web2", "");
    s.apply();
    let (netbox, web1) = (&s.netbox, s.netbox.device("web1"));
    let entry = json!({"assigned_object_type": "dcim.device", "assigned_object_id": web1["id"], "comments": "On loan"});
    netbox.post("extras/journal-entries/", &entry);
    let [contact, role] =
        ["tenancy/contacts", "tenancy/contact-roles"].map(|list| make(netbox, list, "Desk", json!({})));
    let assignment = json!({"object_type": "dcim.device", "object_id": web1["id"], "contact": contact, "role": role});
    netbox.post("tenancy/contact-assignments/", &assignment);
    let [gold, silver] = [0, 1].map(|at| &web1["tags"][at]["id"]);
    netbox.post("ipam/prefixes/", &json!({"prefix": "192.0.2.0/24", "tags": [gold]}));
    netbox.post("ipam/ip-addresses/", &json!({"address": "192.0.2.1/24", "tags": [silver]}));
    s.commit();

    s.remove(&Estate::path("devices", "web1"));
    s.infragen(&["drift"]).exits(1).says("journal entry").says("contact");
    s.accept(&s.refused("takes-others").says("journal entry").says("contact"));
    s.apply();

    s.infragen(&["render", "--prune"]).succeeds();
    s.refused("takes-others").says("tag gold with prefix 192.0.2.0/24").says("tag silver with 1 of other kinds");
}

#[test]
fn what_only_netbox_knows_of_racks_platforms_and_disks_is_refused() {
    let s = Scenario::new();
    let add = |list, name, more| make(&s.netbox, list, name, more);
    let site = s.netbox.one("dcim/sites/?slug=syd1")["id"].clone();
    for (rack, first) in [("r1", 1), ("r2", 31)] {
        let hall = add("dcim/locations", rack, json!({"site": site}));
        add("dcim/racks", rack, json!({"site": site, "location": hall, "starting_unit": first}));
    }
    let maker = add("dcim/manufacturers", "Acme", json!({}));
    add("dcim/device-types", "tall", json!({"manufacturer": maker, "model": "tall", "u_height": 2}));
    add("dcim/platforms", "acmeos", json!({"manufacturer": maker}));
    s.settings("tokens: env\nexisting: {device_types: [tall], platforms: [acmeos]}\n");
    s.device("tall1", "model_hint: tall\nrack: r1\nposition: 10\n");
    s.write(&Estate::path("vms", "vm1"), "site: syd1\ndisk_mb: 100\n");
    s.apply();

    let vm = s.netbox.one("virtualization/virtual-machines/")["id"].clone();
    add("virtualization/virtual-disks", "root", json!({"virtual_machine": vm, "size": 300}));
    s.device("above", "rack: r1\nposition: 11\n");
    s.device("low", "rack: r2\nposition: 5\nprovision: {platform: acmeos}\n");
    s.refused("taken")
        .says("unit 11 of that rack for device tall1")
        .says("has units 31 to 72")
        .says("only for devices from Acme")
        .says("Take `disk_mb` out");

    ["above", "low"].iter().for_each(|name| s.remove(&Estate::path("devices", name)));
    s.write(&Estate::path("vms", "vm1"), "site: syd1\nvcpus: 4\n");
    s.device("tall1", "model_hint: tall\nrack: r2\nposition: 40\n");
    s.refused("blocked").says("in a location that its rack or its site is not in");

    s.device("tall1", "model_hint: tall\nrack: r2\nposition: 40\nlocation: r2\n");
    s.apply();
    assert_eq!(s.netbox.one("virtualization/virtual-machines/")["disk"], 300);
}
