//! Locations, and the racks, devices and prefixes that are in them.

use infragen_stack::{Estate, Scenario};
use serde_json::{Value, json};

#[test]
fn they_apply_and_change_with_provider_4() {
    a_halls_life(&Scenario::with_provider("4.3.0"));
}

#[test]
fn they_apply_and_change_with_provider_5() {
    a_halls_life(&Scenario::with_provider("5.7.0"));
}

fn a_halls_life(s: &Scenario) {
    let site = s.netbox.one("dcim/sites/?slug=syd1")["id"].clone();
    s.netbox.post("dcim/locations/", &json!({"name": "Loading dock", "slug": "dock", "site": site}));
    let write = |folder, name, text| s.write(&Estate::path(folder, name), text);
    let location_of = |query| s.netbox.one(query)["location"]["slug"].clone();
    let scope = || s.netbox.one("ipam/prefixes/")["scope"]["slug"].clone();
    write("locations", "hall-a", "{}\n");
    write("locations", "hall-b", "{}\n");
    write("locations", "a1", "name: Row 1\nparent: hall-a\n");
    write("locations", "b1", "name: Row 1\nparent: hall-b\n");
    write("racks", "r1", "location: a1\n");
    s.subnet("lan", "prefix: 198.18.15.0/24\nsite: syd1\nlocation: hall-a\n");
    s.device("web1", "rack: r1\nposition: 5\n");
    s.device("spare", "location: Loading dock\n");
    s.apply();
    assert_eq!([location_of("dcim/devices/?name=web1"), location_of("dcim/devices/?name=spare")], ["a1", "dock"]);
    assert_eq!(scope(), "hall-a");
    s.infragen(&["drift"]).succeeds();

    // The device moves to a new rack in another hall, while its old rack leaves a location that goes.
    write("racks", "r2", "location: b1\n");
    write("racks", "r1", "location: \"\"\n");
    s.device("web1", "rack: r2\nposition: 5\n");
    s.remove(&Estate::path("locations", "a1"));
    s.infragen(&["rename", "location", "hall-b", "hall-c"]).succeeds();
    assert_eq!(s.apply().destroyed_addresses(), ["netbox_location.a1"]);
    assert_eq!(
        [location_of("dcim/devices/?name=web1"), location_of("dcim/racks/?name=r1")],
        [json!("b1"), Value::Null]
    );

    // A silent key leaves the prefix in the hall, and NetBox would delete it with the hall.
    s.subnet("lan", "prefix: 198.18.15.0/24\ndescription: Edited\n");
    s.remove(&Estate::path("locations", "hall-a"));
    s.refused("takes-others").says("location hall-a with prefix 198.18.15.0/24");
    s.subnet("lan", "prefix: 198.18.15.0/24\nsite: syd1\n");
    write("locations", "b1", "name: Row 1\n");
    s.apply();
    assert_eq!([scope(), s.netbox.one("dcim/locations/?slug=b1")["parent"].clone()], [json!("syd1"), Value::Null]);

    // Once an apply has seen the key gone, Terraform no longer knows that the prefix must leave first.
    write("locations", "cage", "{}\n");
    for keys in ["location: cage\n", ""] {
        s.subnet("lan", &format!("prefix: 198.18.15.0/24\n{keys}"));
        s.apply();
    }
    s.subnet("lan", "prefix: 198.18.15.0/24\nlocation: \"\"\n");
    s.remove(&Estate::path("locations", "cage"));
    s.refused("order").says("location cage");
    write("locations", "cage", "{}\n");
    s.apply();
    assert_eq!(scope(), Value::Null);

    s.infragen(&["import"]).succeeds().says("Written: 1 location");
    s.infragen(&["adopt"]).succeeds();
    assert_eq!(s.apply().destroyed_addresses(), [""; 0]);
    assert_eq!(s.netbox.list("dcim/locations/").len(), 4);
    s.infragen(&["drift"]).succeeds();
}
