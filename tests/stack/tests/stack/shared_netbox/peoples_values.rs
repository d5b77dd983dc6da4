//! A value for each field that people may set on an object of ours.

use infragen_stack::NetBox;
use serde_json::{Value, json};

use super::make;
use crate::custom_fields::define_every_type;

/// The objects that people's values refer to, by a name of the test's own.
pub struct Theirs(Value);

const WITH_CUSTOM_FIELDS: [&str; 14] = [
    "dcim.device",
    "dcim.devicerole",
    "dcim.devicetype",
    "dcim.interface",
    "dcim.inventoryitem",
    "dcim.macaddress",
    "dcim.manufacturer",
    "dcim.platform",
    "ipam.ipaddress",
    "ipam.iprange",
    "ipam.prefix",
    "ipam.role",
    "ipam.vlan",
    "ipam.vrf",
];

impl Theirs {
    pub fn make(netbox: &NetBox) -> Self {
        let device = netbox.device("web1");
        let (site, web1, our_maker) =
            (&device["site"]["id"], &device["id"], &device["device_type"]["manufacturer"]["id"]);
        let mut ids = json!({"site": site, "our_maker": our_maker});
        ids["custom_fields"] = define_every_type(netbox, "their", &WITH_CUSTOM_FIELDS);
        let unset = json!({"type": "object", "related_object_type": "dcim.site", "object_types": WITH_CUSTOM_FIELDS});
        make(netbox, "extras/custom-fields", "never_filled", unset);
        let mut add =
            |name: &str, list: &str, more: &dyn Fn(&Value) -> Value| ids[name] = make(netbox, list, name, more(&ids));
        for (name, list) in [
            ("tag", "extras/tags"),
            ("tenant", "tenancy/tenants"),
            ("tenant_group", "tenancy/tenant-groups"),
            ("region", "dcim/regions"),
            ("site_group", "dcim/site-groups"),
            ("maker", "dcim/manufacturers"),
            ("platform", "dcim/platforms"),
            ("role", "dcim/device-roles"),
            ("item_role", "dcim/inventory-item-roles"),
            ("ipam_role", "ipam/roles"),
            ("vrf", "ipam/vrfs"),
            ("target", "ipam/route-targets"),
            ("vlan_group", "ipam/vlan-groups"),
            ("policy", "ipam/vlan-translation-policies"),
            ("cluster_type", "virtualization/cluster-types"),
            ("cluster_group", "virtualization/cluster-groups"),
            ("profile", "extras/config-context-profiles"),
            ("chassis", "dcim/virtual-chassis"),
        ] {
            add(name, list, &|_| json!({}));
        }
        add("owner", "users/owners", &|_| json!({"group": null}));
        add("template", "extras/config-templates", &|_| json!({"template_code": "x"}));
        add("room", "dcim/locations", &|_| json!({"site": site}));
        add("rack", "dcim/racks", &|ids| json!({"site": site, "location": ids["room"]}));
        add("cluster", "virtualization/clusters", &|ids| json!({"type": ids["cluster_type"]}));
        add("vm", "virtualization/virtual-machines", &|ids| json!({"cluster": ids["cluster"]}));
        add("vm_port", "virtualization/interfaces", &|ids| json!({"virtual_machine": ids["vm"]}));
        add("vrrp", "ipam/fhrp-groups", &|_| json!({"protocol": "vrrp3", "group_id": 1}));
        add("vlan", "ipam/vlans", &|_| json!({"vid": 90}));
        add("outer_vlan", "ipam/vlans", &|_| json!({"vid": 91, "qinq_role": "svlan"}));
        add("wlan", "wireless/wireless-lans", &|_| json!({"ssid": "staff"}));
        add("context", "dcim/virtual-device-contexts", &|_| json!({"device": web1, "status": "active"}));
        add("lag", "dcim/interfaces", &|_| json!({"device": web1, "type": "lag"}));
        add("bridge", "dcim/interfaces", &|_| json!({"device": web1, "type": "bridge"}));
        add("bay", "dcim/module-bays", &|_| json!({"device": web1}));
        add("card", "dcim/module-types", &|ids| json!({"manufacturer": ids["maker"], "model": "card"}));
        add(
            "module",
            "dcim/modules",
            &|ids| json!({"device": web1, "module_bay": ids["bay"], "module_type": ids["card"]}),
        );
        add("board", "dcim/inventory-items", &|_| json!({"device": web1}));
        add("inside", "ipam/ip-addresses", &|_| json!({"address": "192.0.2.1/24"}));
        add(
            "oob",
            "ipam/ip-addresses",
            &|ids| json!({"address": "192.0.2.2/24", "assigned_object_type": "dcim.interface", "assigned_object_id": ids["lag"]}),
        );
        Self(ids)
    }

    pub fn id(&self, name: &str) -> &Value {
        &self.0[name]
    }

    /// For any kind that has these fields.
    pub fn common(&self) -> Value {
        let ids = &self.0;
        json!({
            "description": "By hand", "comments": "Ask before you touch it.", "owner": ids["owner"], "tags": [ids["tag"]],
            "tenant": ids["tenant"], "config_template": ids["template"], "custom_fields": ids["custom_fields"],
        })
    }

    /// For one object, by what NetBox displays. One interface cannot have every field at once.
    pub fn of(&self, list: &str, object: &Value) -> Value {
        let (ids, id) = (&self.0, &object["id"]);
        let slug = format!("their-own-{id}");
        match (list, object["display"].as_str().unwrap()) {
            ("extras/tags", "net:mgmt" | "net:storage") => json!({"color": "ff0000"}),
            ("extras/tags", _) => {
                json!({"slug": slug, "color": "ff0000", "weight": 5, "object_types": ["dcim.device"]})
            }
            ("dcim/manufacturers", _) => json!({"slug": slug}),
            ("dcim/platforms", _) => json!({"slug": slug, "parent": ids["platform"], "manufacturer": ids["our_maker"]}),
            ("dcim/device-roles", _) => {
                json!({"slug": slug, "color": "00ff00", "vm_role": false, "parent": ids["role"]})
            }
            ("dcim/device-types", _) => json!({
                "model": "OptiPlex 3070 Micro", "part_number": "D10U", "u_height": 2, "is_full_depth": true,
                "default_platform": ids["platform"], "exclude_from_utilization": true, "subdevice_role": "parent",
                "airflow": "passive", "cooling_method": "air", "weight": 1.5, "weight_unit": "kg", "end_of_life": "2031-01-01",
            }),
            ("ipam/roles", _) => json!({"slug": slug, "weight": 5}),
            ("ipam/vrfs", _) => json!({
                "rd": "65000:1", "enforce_unique": false, "import_targets": [ids["target"]], "export_targets": [ids["target"]],
            }),
            ("ipam/vlans", _) => json!({
                "site": null, "group": ids["vlan_group"], "status": "reserved", "role": ids["ipam_role"],
                "qinq_role": "cvlan", "qinq_svlan": ids["outer_vlan"],
            }),
            ("ipam/prefixes", "198.18.15.0/24") => {
                json!({"role": ids["ipam_role"], "is_pool": true, "mark_utilized": true})
            }
            ("ipam/prefixes", _) => json!({"scope_type": "dcim.region", "scope_id": ids["region"]}),
            ("ipam/ip-ranges", _) => json!({"status": "reserved", "role": ids["ipam_role"], "mark_utilized": true}),
            ("extras/config-contexts", _) => json!({
                "weight": 5, "profile": ids["profile"], "is_active": false, "regions": [ids["region"]],
                "site_groups": [ids["site_group"]], "locations": [ids["room"]], "device_types": [1], "roles": [ids["role"]],
                "platforms": [ids["platform"]], "cluster_types": [ids["cluster_type"]], "clusters": [ids["cluster"]],
                "cluster_groups": [ids["cluster_group"]], "tenant_groups": [ids["tenant_group"]], "tenants": [ids["tenant"]],
            }),
            ("dcim/devices", "web1") => json!({
                "serial": "S1", "location": ids["room"], "rack": ids["rack"], "position": 10.5, "face": "front",
                "latitude": -33.5, "longitude": 151.25, "airflow": "passive", "cooling_method": "air", "oob_ip": ids["oob"],
                "cluster": ids["cluster"], "virtual_chassis": ids["chassis"], "vc_position": 1, "vc_priority": 2,
            }),
            ("dcim/devices", _) => json!({"platform": ids["platform"]}),
            ("dcim/interfaces", "eth0") => json!({
                "type": "1000base-t", "label": "NIC 1", "enabled": false, "lag": ids["lag"], "mtu": 9000, "speed": 1_000_000,
                "duplex": "full", "wwn": "00:11:22:33:44:55:66:77", "mgmt_only": true, "mode": "tagged",
                "untagged_vlan": ids["vlan"], "tagged_vlans": [ids["outer_vlan"]], "poe_mode": "pd",
                "poe_type": "type1-ieee802.3af", "mark_connected": true, "vdcs": [ids["context"]], "module": ids["module"],
                "vrf": ids["vrf"], "primary_mac_address": object["mac_addresses"][0]["id"],
            }),
            ("dcim/interfaces", "wlan0") => json!({
                "rf_role": "station", "rf_channel": "2.4g-1-2412-22", "rf_channel_frequency": 2412, "rf_channel_width": 22,
                "tx_power": 20, "wireless_lans": [ids["wlan"]], "bridge": ids["bridge"],
            }),
            ("dcim/interfaces", "eth0.10") => json!({
                "parent": ids["lag"], "mode": "q-in-q", "qinq_svlan": ids["outer_vlan"], "vlan_translation_policy": ids["policy"],
            }),
            ("dcim/inventory-items", _) => json!({
                "parent": ids["board"], "label": "DIMM", "status": "planned", "role": ids["item_role"],
                "manufacturer": ids["maker"], "part_id": "P1", "serial": "S2", "asset_tag": "A2", "discovered": false,
                "component_type": "dcim.interface", "component_id": ids["lag"],
            }),
            ("ipam/ip-addresses", "198.18.15.254/24") => json!({
                "status": "reserved", "dns_name": "gw.example.net",
                "assigned_object_type": "ipam.fhrpgroup", "assigned_object_id": ids["vrrp"],
            }),
            ("ipam/ip-addresses", "198.18.15.250/24") => {
                json!({"assigned_object_type": "virtualization.vminterface", "assigned_object_id": ids["vm_port"]})
            }
            ("ipam/ip-addresses", _) => {
                json!({"status": "reserved", "role": "secondary", "dns_name": "host.example.net", "nat_inside": ids["inside"]})
            }
            _ => json!({}),
        }
    }
}
