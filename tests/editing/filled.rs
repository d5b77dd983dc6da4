//! The stand-in NetBox, filled as people fill a real one.

use serde_json::{Value, json};

use crate::netbox::NetBox;

/// The stand-in, with the catalogue entries that a device needs.
pub struct Filled {
    pub netbox: NetBox,
    pub role: Value,
    pub model: Value,
    pub syd1: Value,
}

impl Filled {
    pub fn new() -> Self {
        let netbox = NetBox::start();
        netbox.set(1, json!({"region": {"slug": "au"}}));
        netbox.spoil("status", 200, "\r\n{\"netbox-version\": \"4.4.1\"}");
        let role = netbox.nested("dcim/device-roles", json!({"name": "Access Switch"}));
        let model = netbox.nested(
            "dcim/device-types",
            json!({"model": "C9200", "slug": "C9200_48P", "manufacturer": {"name": "Acme"}, "u_height": 1.0}),
        );
        Self { netbox, role, model, syd1: json!({"id": 1, "slug": "syd1"}) }
    }

    pub fn add(&self, list: &str, defaults: Value, more: Value) -> Value {
        let entries = |value: Value| value.as_object().unwrap().clone().into_iter();
        let active = json!({"status": {"value": "active"}});
        self.netbox.nested(list, [active, defaults, more].into_iter().flat_map(entries).collect())
    }

    pub fn device(&self, name: impl Into<Value>, more: Value) -> Value {
        let defaults = json!({"name": name.into(), "site": self.syd1, "role": self.role, "device_type": self.model});
        self.add("dcim/devices", defaults, more)
    }

    pub fn port(&self, device: &Value, name: &str, more: Value) -> Value {
        self.add("dcim/interfaces", json!({"name": name, "device": device, "type": {"value": "1000base-t"}}), more)
    }

    pub fn prefix(&self, prefix: &str, more: Value) -> Value {
        self.add(
            "ipam/prefixes",
            json!({"prefix": prefix, "scope_type": "dcim.site", "scope_id": 1, "scope": self.syd1}),
            more,
        )
    }

    /// On `port`, unless that is null.
    pub fn address(&self, address: &str, port: &Value, more: Value) -> Value {
        let of = if port["device"].is_null() { "virtualization.vminterface" } else { "dcim.interface" };
        let defaults = json!({"address": address, "assigned_object_type": of, "assigned_object_id": port["id"]});
        self.add("ipam/ip-addresses", defaults, more)
    }

    /// `list` is such as `power-ports`. It remembers its type of object, for a cable.
    pub fn connector(&self, device: &Value, list: &str, name: &str, more: Value) -> Value {
        let kind = format!("dcim.{}", list.replace('-', "").trim_end_matches('s'));
        self.add(&format!("dcim/{list}"), json!({"name": name, "device": device, "kind": kind}), more)
    }

    pub fn feed(&self, name: &str, panel: &Value, more: Value) -> Value {
        let usual = json!({
            "name": name, "power_panel": panel, "kind": "dcim.powerfeed", "voltage": 120, "amperage": 20,
            "max_utilization": 80,
        });
        self.add("dcim/power-feeds", usual, more)
    }

    pub fn circuit_end(&self, circuit: &Value, side: &str, site: &Value) -> Value {
        let end = json!({"circuit": circuit, "term_side": side, "kind": "circuits.circuittermination"});
        let at = json!({"termination_type": "dcim.site", "termination_id": site["id"], "termination": site});
        self.add("circuits/circuit-terminations", end, at)
    }

    /// The first of `members` is its master.
    pub fn stack(&self, name: &str, members: &[&Value]) -> Value {
        let master = json!({"id": members[0]["id"]});
        let stack = self.netbox.nested("dcim/virtual-chassis", json!({"name": name, "master": master}));
        for (position, member) in members.iter().enumerate() {
            self.set(member, json!({"virtual_chassis": stack, "vc_position": position}));
        }
        stack
    }

    /// A VRRP group with its address. Gives it, then its memberships, whose priorities are 100, 200 and so on.
    pub fn router_group(&self, address: &str, ports: &[&Value]) -> (Value, Vec<Value>) {
        let group = self.netbox.nested("ipam/fhrp-groups", json!({"protocol": "vrrp3", "group_id": 15}));
        let on_it = json!({"assigned_object_type": "ipam.fhrpgroup", "role": {"value": "vrrp"}});
        self.set(&group, json!({"ip_addresses": [self.address(address, &group, on_it)]}));
        let member = |(port, priority): (&&Value, u64)| {
            let member = json!({"group": group, "interface_type": "dcim.interface", "interface_id": port["id"]});
            self.add("ipam/fhrp-group-assignments", member, json!({"priority": priority}))
        };
        let members = ports.iter().zip((100..).step_by(100)).map(member).collect();
        (group, members)
    }

    pub fn cable(&self, a: &Value, b: &Value) -> Value {
        let cable = self.netbox.nested("dcim/cables", json!({"status": "connected"}));
        self.plug(&cable, a, b);
        cable
    }

    pub fn plug(&self, cable: &Value, a: &Value, b: &Value) {
        for (side, port) in [("a_terminations", a), ("b_terminations", b)] {
            let kind = port["kind"].as_str().unwrap_or("dcim.interface");
            self.set(cable, json!({side: [{"object_type": kind, "object_id": port["id"], "object": port}]}));
            self.set(port, json!({"cable": {"id": cable["id"]}}));
        }
    }

    pub fn set(&self, object: &Value, fields: Value) {
        self.netbox.set(object["id"].as_u64().unwrap(), fields);
    }
}

/// Two racked switches, two servers that are cabled to one, and four VMs with no site.
pub fn tidy() -> Filled {
    let it = Filled::new();
    let named =
        |list, name: &str| it.netbox.nested(list, json!({"name": name, "slug": name.to_lowercase(), "site": it.syd1}));
    let (rack, tenant, tag) =
        (named("dcim/racks", "Comms closet"), named("tenancy/tenants", "Acme"), named("extras/tags", "PCI"));
    let vlan = it.add("ipam/vlans", json!({"vid": 15, "name": "Data", "site": it.syd1}), json!({}));
    let group =
        it.add("ipam/vlan-groups", json!({"slug": "campus", "scope_type": "dcim.site", "scope_id": 1}), json!({}));
    let voice = it.add("ipam/vlans", json!({"vid": 16, "name": "Voice", "group": group, "tenant": tenant}), json!({}));
    it.prefix("198.18.15.0/24", json!({"vlan": vlan, "tenant": tenant, "description": "Offices"}));
    it.prefix("198.18.0.0/15", json!({"scope_type": null, "scope": null, "status": {"value": "container"}}));
    let pool = json!({"start_address": "198.18.15.200/24", "end_address": "198.18.15.220/24"});
    it.add("ipam/ip-ranges", pool, json!({"role": named("ipam/roles", "DHCP")}));
    it.address("198.18.15.254/24", &Value::Null, json!({"role": {"value": "vrrp"}, "dns_name": "gw.example.net"}));
    it.netbox.add(
        "dcim/interface-templates",
        json!({"name": "Gi1/0/2", "device_type": it.model, "type": {"value": "1000base-t"}}),
    );
    it.netbox.add("dcim/modules", json!({}));

    let place =
        |position: f64, face| json!({"rack": rack, "position": position, "face": {"value": face}, "tags": [tag]});
    let (sw1, sw2) = (it.device("sw1", place(10.0, "front")), it.device("sw2", place(11.5, "rear")));
    it.set(&sw1, json!({"serial": "007", "custom_fields": {"owner": "noc", "ticket": null}, "local_context_data": {"ntp": ["a"], "weight": 1.5}}));
    let bond = it.port(&sw1, "Po1", json!({"type": {"value": "lag"}, "mtu": 9000}));
    it.set(&bond, json!({"mode": {"value": "tagged"}, "tagged_vlans": [voice], "untagged_vlan": vlan}));
    it.port(&sw1, "Gi1/0/2", json!({}));
    it.cable(&it.port(&sw2, "Gi1/0/1", json!({"enabled": false})), &it.port(&sw1, "Gi1/0/1", json!({"lag": bond})));
    let bmc = it.port(&sw1, "mgmt0", json!({"mgmt_only": true}));
    let mac = json!({"mac_address": "A4:BB:6D:00:00:01", "assigned_object_type": "dcim.interface"});
    let mac = it.add("dcim/mac-addresses", mac, json!({"assigned_object_id": bmc["id"]}));
    it.set(&bmc, json!({"primary_mac_address": mac}));
    let primary = it.address("198.18.15.1/24", &bmc, json!({"dns_name": "sw1.example.net"}));
    it.set(&sw1, json!({"primary_ip4": primary, "oob_ip": primary}));
    it.address("198.18.255.1/32", &it.port(&sw1, "Lo0", json!({"type": {"value": "virtual"}})), json!({}));

    let (cluster, platform) = (named("virtualization/clusters", "DO AMS3"), named("dcim/platforms", "Ubuntu 24.04"));
    for number in 1..=4 {
        let vm = json!({"name": format!("vm{number}"), "cluster": cluster, "platform": platform, "vcpus": 2.0});
        let vm = it.add("virtualization/virtual-machines", vm, json!({"memory": 1024 * number}));
        let port = it.add("virtualization/interfaces", json!({"name": "eth0", "virtual_machine": vm}), json!({}));
        if number == 1 {
            it.set(&vm, json!({"primary_ip4": it.address("198.18.15.51/24", &port, json!({}))}));
        }
    }
    it
}
