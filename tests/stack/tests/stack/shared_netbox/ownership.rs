//! People set every field that NetBox lets them. Each survives an update of its object.

use std::collections::{BTreeMap, BTreeSet};

use infragen_stack::{Estate, NetBox, RunExt, Scenario};
use serde_json::{Value, json};

use super::late_edits::{add_entries, plan_edit_and_apply};
use super::{LISTS, assert_no_drift, lost, peoples_values::Theirs, snapshot};

#[test]
fn peoples_fields_survive_with_provider_4() {
    survive(&Scenario::with_provider("4.3.0"));
}

#[test]
fn peoples_fields_survive_with_provider_5() {
    survive(&Scenario::with_provider("5.7.0"));
}

/// The fields that the estate of this test has a say over.
fn ours(list: &str, display: &str) -> &'static str {
    match (list, display) {
        ("extras/tags", "net:mgmt") => "name slug",
        ("dcim/device-types", _) => "manufacturer",
        ("ipam/vlans", _) => "vid name",
        ("ipam/prefixes", _) => "prefix vrf vlan status description",
        ("ipam/ip-ranges", _) => "start_address end_address vrf mark_populated",
        ("extras/config-contexts", _) => "name sites tags data",
        ("dcim/devices", _) => "name device_type role site status description asset_tag primary_ip4 primary_ip6",
        ("dcim/interfaces", _) => "name device mac_address",
        ("dcim/inventory-items", _) => "name device description",
        ("dcim/mac-addresses", _) => "mac_address assigned_object_type assigned_object_id",
        ("ipam/ip-addresses", "198.18.15.250/24") => "address vrf status role dns_name description",
        ("ipam/ip-addresses", "198.18.15.1/24") => "address vrf assigned_object assigned_object_id",
        ("ipam/ip-addresses", _) => "address vrf",
        _ => "name",
    }
}

/// Writable fields that are left alone: uploads, what needs a synced file or a breakout port, and the slug that
/// dcs find a device type by.
const NOT_SET: [&str; 6] = [
    "dcim/device-types front_image",
    "dcim/device-types rear_image",
    "dcim/device-types slug",
    "dcim/interfaces channel_id",
    "dcim/interfaces channels",
    "extras/config-contexts data_source",
];

const WEB1: &str = "role: roles::base\ntags: [gold]\nprovision: {platform: almalinux9}\nnetworks: {mgmt: \"\"}\n";

fn survive(s: &Scenario) {
    let reality = |mac: &str, [eth0, wlan0]: [&str; 2]| {
        let nics = [
            format!("name: eth0, mac: \"a4:bb:6d:00:00:{mac}\", physical: true, ips: [{eth0}]"),
            format!("name: wlan0, physical: true, ips: [{wlan0}]"),
        ];
        s.reality("web1", &[&nics[0], &nics[1], "name: eth0.10, ips: [198.18.16.9/24]"]);
        s.edit(&Estate::path("reality", "web1"), "interfaces:", "inventory: {memory_bytes: 33395216384}\ninterfaces:");
    };
    s.subnet("lan", "prefix: 198.18.15.0/24\nsite: syd1\nrouter: 254\ndhcp: {start: 200, stop: 220}\nvlan: {id: 15}\n");
    s.network("mgmt", "subnet: lan\n");
    s.subnet("san", "prefix: 198.18.16.0/24\nvrf: blue\n");
    s.write("config/au/syd1/managed-ips.yaml", "- {address: 198.18.15.250}\n");
    s.device("web1", WEB1);
    s.device("db1", "");
    reality("01", ["198.18.15.1/24", ""]);
    s.render();
    s.commit();
    s.apply();

    let (made, writable) = (snapshot(&s.netbox), writable_fields(&s.netbox, &LISTS));
    let (theirs, mut covered) = (Theirs::make(&s.netbox), BTreeSet::from(NOT_SET.map(String::from)));
    for list in LISTS {
        for (_, object) in made.iter().filter(|((of, _), _)| *of == list) {
            let ours: Vec<_> = ours(list, object["display"].as_str().unwrap()).split(' ').collect();
            let mut values = theirs.common();
            add_entries(&mut values, object, theirs.id("tag"), "early");
            let mut values = values.as_object().unwrap().clone();
            values.retain(|field, _| writable[list].contains(field) && !ours.contains(&field.as_str()));
            values.extend(theirs.of(list, object).as_object().unwrap().clone());
            covered.extend(values.keys().map(String::as_str).chain(ours).map(|field| format!("{list} {field}")));
            s.netbox.patch(&format!("{list}/{}/", object["id"]), &values.into());
        }
    }
    let all = writable.iter().flat_map(|(list, fields)| fields.iter().map(move |field| format!("{list} {field}")));
    assert_eq!(Vec::from_iter(all.filter(|field| !covered.contains(field))), [""; 0], "nobody sets these");
    assert_no_drift(s);
    s.assert_settled();

    // These two have an apply to themselves. While they are astray no dc can be planned, and no device edited.
    let filled = snapshot(&s.netbox);
    s.netbox.patch(&format!("ipam/roles/{}/", s.netbox.one("ipam/roles/?name=dhcp")["id"]), &json!({"name": "astray"}));
    let model = format!("dcim/device-types/{}/", s.netbox.one("dcim/device-types/?slug=optiplex-3070")["id"]);
    s.netbox.patch(&model, &json!({"manufacturer": theirs.id("maker")}));
    s.terragrunt(&["apply"]).run().succeeds().says("2 changed");
    assert_eq!(lost(&filled, &snapshot(&s.netbox)), [].into());

    // Every other object gets a reason to be updated: in the estate where that has one, and else by hand.
    s.device("web1", &WEB1.replace("gold", "Gold").replace("alma", "Alma").replace("roles::", "Roles::"));
    s.device("db1", "role: Roles::base\n");
    s.edit(&Estate::path("subnets", "san"), "blue", "Blue");
    s.edit("config/infragen.yaml", "tokens: env", "tokens: env\nmanufacturers: {optiplex-3070: GENERIC}");
    reality("02", ["", "198.18.15.1/24"]);
    for ((list, id), object) in &made {
        let change = match (*list, object["display"].as_str().unwrap()) {
            ("extras/tags", "net:mgmt") => json!({"slug": "astray"}),
            ("ipam/vlans" | "dcim/interfaces", _) => json!({"name": format!("astray{id}")}),
            ("ipam/prefixes" | "dcim/devices" | "dcim/inventory-items", _) => json!({"description": "Astray"}),
            ("ipam/ip-ranges", _) => json!({"end_address": "198.18.15.219/24"}),
            ("extras/config-contexts", _) => json!({"data": {"astray": true}}),
            ("ipam/ip-addresses", address) if address != "198.18.15.1/24" => {
                json!({"address": address.replace("/24", "/23")})
            }
            _ => continue,
        };
        s.netbox.patch(&format!("{list}/{id}/"), &change);
    }
    let mut before = plan_edit_and_apply(s, &made, &writable);
    assert_no_drift(s);

    let after = snapshot(&s.netbox);
    for (key, object) in &made {
        let is_updated = before[key]["last_updated"] != after[key]["last_updated"];
        assert!(
            is_updated || ["ipam/roles", "dcim/device-types"].contains(&key.0),
            "{} was not updated",
            object["display"]
        );
        let fields = before.get_mut(key).unwrap().as_object_mut().unwrap();
        fields.retain(|field, _| !ours(key.0, object["display"].as_str().unwrap()).split(' ').any(|it| it == field));
        if let Some(Value::Object(context)) = fields.get_mut("local_context_data") {
            context.remove("provision");
        }
    }
    assert_eq!(lost(&before, &after), [].into());
}

/// By NetBox's own OpenAPI description.
pub(super) fn writable_fields(netbox: &NetBox, lists: &[&'static str]) -> BTreeMap<&'static str, BTreeSet<String>> {
    let api = netbox.openapi();
    let fields = |list| {
        let body = &api["paths"][format!("/api/{list}/{{id}}/")]["patch"]["requestBody"]["content"]["application/json"];
        let schema = api.pointer(&body["schema"]["$ref"].as_str().unwrap()[1..]).unwrap();
        (list, schema["properties"].as_object().unwrap().keys().cloned().collect())
    };
    lists.iter().copied().map(fields).collect()
}
