//! Adopting what people made by hand overwrites what `adopt` lists, and nothing else.

use infragen_stack::Scenario;
use serde_json::{Value, json};

use super::{assert_no_drift, lost, make, snapshot};

#[test]
fn a_netbox_made_by_hand_loses_nothing_with_provider_4() {
    adopt(&Scenario::with_provider("4.3.0"));
}

#[test]
fn a_netbox_made_by_hand_loses_nothing_with_provider_5() {
    adopt(&Scenario::with_provider("5.7.0"));
}

fn adopt(s: &Scenario) {
    let add = |list, name, more| make(&s.netbox, list, name, more);
    let site = s.netbox.one("dcim/sites/?slug=syd1")["id"].clone();
    let [tag, tenant, target] =
        ["extras/tags", "tenancy/tenants", "ipam/route-targets"].map(|list| add(list, "theirs", json!({})));
    let theirs = |mut more: Value| {
        (more["tenant"], more["tags"]) = (tenant.clone(), json!([tag]));
        more
    };
    let vrf = add(
        "ipam/vrfs",
        "blue",
        theirs(json!({"rd": "65000:1", "import_targets": [target], "export_targets": [target]})),
    );
    let group = add("ipam/vlan-groups", "syd1", json!({"scope_type": "dcim.site", "scope_id": site}));
    add("ipam/vlans", "Data", theirs(json!({"vid": 15, "group": group})));
    let dhcp = add("ipam/roles", "DHCP", theirs(json!({})));
    let prefix =
        json!({"prefix": "198.18.15.0/24", "vrf": vrf, "tenant": tenant, "role": dhcp, "description": "Office"});
    add("ipam/prefixes", "-", prefix);
    let pool = json!({"start_address": "198.18.15.200/24", "end_address": "198.18.15.220/24", "vrf": vrf, "mark_populated": true});
    add("ipam/ip-ranges", "-", theirs(pool));
    let vrrp = add("ipam/fhrp-groups", "edge", json!({"protocol": "vrrp3", "group_id": 1}));
    let address = |address: &str, kind: &str, holder: &Value, role: Option<&str>| {
        let more = json!({"address": address, "vrf": vrf, "assigned_object_type": kind, "assigned_object_id": holder, "role": role});
        add("ipam/ip-addresses", "-", theirs(more))
    };
    address("198.18.15.254/24", "ipam.fhrpgroup", &vrrp, Some("vrrp"));

    let maker = add("dcim/manufacturers", "Dell", theirs(json!({"slug": "dell-inc"})));
    let model = |name, slug| {
        add(
            "dcim/device-types",
            "-",
            theirs(json!({"manufacturer": maker, "model": name, "slug": slug, "u_height": 2})),
        )
    };
    let role = add("dcim/device-roles", "Server", theirs(json!({"slug": "srv", "color": "ff0000"})));
    for (name, model, ip) in
        [("web1", model("PowerEdge R640", "Dell-R640"), 7), ("db1", model("OptiPlex 3070", "optiplex-3070"), 40)]
    {
        let more = json!({"site": site, "role": role, "device_type": model, "tenant": tenant, "serial": "S1", "comments": "Theirs"});
        let device = add("dcim/devices", name, more);
        let port = add("dcim/interfaces", "eth0", theirs(json!({"device": device, "type": "1000base-t", "mtu": 9000})));
        address(&format!("198.18.15.{ip}/24"), "dcim.interface", &port, None);
    }

    let lan =
        "prefix: 198.18.15.0/24\nsite: syd1\nvrf: blue\nvlan: {id: 15, name: Data}\nrouter: 254\nrouter_role: vrrp\n";
    s.subnet("lan", &format!("{lan}dhcp: {{start: 200, stop: 220}}\n"));
    s.network("mgmt", "subnet: lan\n");
    s.device("web1", "role: Server\nmodel_hint: PowerEdge R640\nnetworks: {mgmt: {address: \"\", interface: eth0}}\n");
    s.device("db1", "role: Server\nnetworks: {mgmt: {address: 198.18.15.40, interface: eth0}}\n");
    s.edit("config/infragen.yaml", "tokens: env", "tokens: env\nmanufacturers: {optiplex-3070: Dell}");
    let advice = "`{name: \"PowerEdge R640\", slug: Dell-R640}`";
    let report = s.infragen(&["adopt"]).exits(1).says(advice);
    report.says("overwrites netbox_ipam_role.dhcp: name `DHCP` with `dhcp`");
    s.render();
    s.infragen(&["render", "--check"]).exits(1);

    let existing =
        format!("tokens: env\nexisting: {{ipam_roles: [DHCP], device_types: [{}]}}", advice.trim_matches('`'));
    s.edit("config/infragen.yaml", "tokens: env", &existing);
    let report = s.infragen(&["adopt"]).succeeds().says("An apply overwrites 1 value.");
    report.says("netbox_prefix.lan: description `Office` with nothing");
    let before = snapshot(&s.netbox);
    s.apply();
    s.infragen(&["render", "--check"]).succeeds();
    assert_no_drift(s);
    assert_eq!(Vec::from_iter(lost(&before, &snapshot(&s.netbox))), ["ipam/prefixes 1 description"]);
    assert_eq!((s.netbox.list("ipam/vlans/").len(), &*s.netbox.primary("web1").address), (1, "198.18.15.7/24"));
}
