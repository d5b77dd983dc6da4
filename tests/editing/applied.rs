//! The stand-in NetBox, holding what an apply of the small estate leaves.

use serde_json::{Value, json};

use crate::netbox::NetBox;

pub fn netbox() -> NetBox {
    let netbox = NetBox::start();
    let add = |list: &str, fields: Value| {
        let id = netbox.add(list, fields.clone());
        json!({"id": id, "url": format!("/api/{list}/{id}/"), "name": fields["name"], "address": fields["address"]})
    };
    let named = |list, name: &str, slug: &str| add(list, json!({"name": name, "slug": slug}));
    let (site, active) = (json!({"id": 1, "name": "syd1"}), json!({"value": "active", "label": "Active"}));
    let tag = named("extras/tags", "net:mgmt", "net-mgmt");
    let (role, platform) =
        (named("dcim/device-roles", "roles::base", "roles-base"), named("dcim/platforms", "almalinux9", "almalinux9"));
    named("ipam/roles", "dhcp", "dhcp");
    let maker = named("dcim/manufacturers", "Generic", "generic");
    let model =
        add("dcim/device-types", json!({"model": "optiplex-3070", "slug": "optiplex-3070", "manufacturer": maker}));

    add(
        "ipam/prefixes",
        json!({
            "prefix": "198.18.15.0/24", "scope_type": "dcim.site", "scope": site, "status": active,
            "description": "syd1 production", "tags": [tag],
        }),
    );
    add("ipam/ip-ranges", json!({"start_address": "198.18.15.200/24", "end_address": "198.18.15.220/24"}));
    add("ipam/ip-addresses", json!({"address": "198.18.15.254/24"}));
    let mgmt = json!({"prefix": "198.18.15.0/24", "gateway": "198.18.15.254", "dns": ["198.18.19.16"], "search": ["main.example.net"]});
    add(
        "extras/config-contexts",
        json!({"name": "au-syd1-mgmt", "sites": [site], "tags": ["net-mgmt"], "data": {"networks": {"mgmt": mgmt}}}),
    );

    for (number, last_octet) in [(14, 14), (15, 1)] {
        let context = json!({"pxe": true, "provision": {"profile": "almalinux9-dell_3070", "platform": "almalinux9"}});
        let device = add(
            "dcim/devices",
            json!({
                "name": format!("prodnxsr00{number}"), "site": site, "role": role, "device_type": model, "platform": platform,
                "status": active, "tags": [tag], "local_context_data": context,
            }),
        );
        let mut port = add("dcim/interfaces", json!({"name": "bootstrap", "device": device}));
        port["device"] = device.clone();
        let on_port = |field: &str, value: String| json!({field: value, "assigned_object_type": "dcim.interface", "assigned_object_id": port["id"], "assigned_object": port});
        add("dcim/mac-addresses", on_port("mac_address", format!("A4:BB:6D:00:00:{number}")));
        let address = add("ipam/ip-addresses", on_port("address", format!("198.18.15.{last_octet}/24")));
        netbox.set(device["id"].as_u64().unwrap(), json!({"primary_ip4": address}));
    }
    netbox
}
