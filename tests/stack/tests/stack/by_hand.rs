//! What people set by hand in NetBox is neither a change to plan nor lost by an update.

use infragen_stack::{Estate, Scenario};
use serde_json::json;

use crate::NEW_HOST;

#[test]
fn a_custom_field_and_a_rack_stay_with_provider_4() {
    set_by_hand(&Scenario::with_provider("4.3.0"));
}

#[test]
fn a_custom_field_and_a_rack_stay_with_provider_5() {
    set_by_hand(&Scenario::with_provider("5.7.0"));
}

fn set_by_hand(s: &Scenario) {
    s.lan();
    s.device("web1", &format!("{NEW_HOST}pxe: true\n"));
    s.write(&Estate::path("reality", "web1"), "certname: web1.example.net\ninventory: {memory_bytes: 33395216384}\n");
    s.apply();

    let owned = [
        ("dcim.device", "dcim/devices/"),
        ("dcim.devicetype", "dcim/device-types/"),
        ("dcim.inventoryitem", "dcim/inventory-items/"),
        ("dcim.macaddress", "dcim/mac-addresses/"),
        ("ipam.ipaddress", "ipam/ip-addresses/"),
        ("ipam.iprange", "ipam/ip-ranges/"),
        ("ipam.prefix", "ipam/prefixes/"),
    ];
    let object_types = owned.map(|(object_type, _)| object_type);
    for name in ["cost_centre", "never_filled"] {
        s.netbox.post("extras/custom-fields/", &json!({"name": name, "type": "text", "object_types": object_types}));
    }
    for (_, path) in owned {
        let fill = |object: &serde_json::Value| json!({"id": object["id"], "custom_fields": {"cost_centre": "A1"}});
        s.netbox.patch(path, &s.netbox.list(path).iter().map(fill).collect());
    }
    let site = json!({"slug": "syd1"});
    let tenant = s.netbox.post("tenancy/tenants/", &json!({"name": "Payments", "slug": "payments"}));
    let room = s.netbox.post("dcim/locations/", &json!({"name": "Hall", "slug": "hall", "site": site}));
    let rack = s.netbox.post("dcim/racks/", &json!({"name": "R1", "site": site, "location": room["id"]}));
    let placement =
        json!({"rack": rack["id"], "position": 10.5, "face": "front", "location": room["id"], "tenant": tenant["id"]});
    let before = s.netbox.patch(&format!("dcim/devices/{}/", s.netbox.device("web1")["id"]), &placement);
    s.assert_settled();

    s.edit(&Estate::path("devices", "web1"), "pxe: true", "pxe: false");
    s.apply();

    let after = s.netbox.device("web1");
    assert_eq!(after["local_context_data"]["pxe"], false);
    for field in ["rack", "location", "tenant"] {
        assert_eq!(after[field]["id"], placement[field], "{field}");
    }
    assert_eq!((&after["position"], &after["face"]), (&before["position"], &before["face"]));
    assert_eq!(after["custom_fields"]["cost_centre"], "A1");
}
