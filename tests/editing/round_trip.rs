//! Every key of the schemas comes back through `import`, or `not-imported.txt` says why not.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::{filled::Filled, support::keys, *};

#[test]
fn every_key_comes_back_or_has_a_reason() {
    let (estate, it) = (Sandbox::empty(), netbox_with_everything());
    // A site gets no new file, so import can only fill one in.
    estate.write(&syd1("site"), "{}\n");
    estate.write("config/infragen.yaml", "providers: {netbox: {version: 5.7.0}}\n");
    let report = it.netbox.run(&estate, "import").exits(0).stdout;
    assert!(!report.contains("Passed over:"), "{report}");
    run(&estate, "check").exits(0);

    let (mut written, mut shown) = (BTreeSet::new(), String::new());
    for (path, text) in config_of(&estate) {
        add_paths(&serde_saphyr::from_str(&text).unwrap(), vec![keys::record_at(&path).into()], &mut written);
        shown += &format!("-- {path}\n{text}\n");
    }
    insta::assert_snapshot!("everything", shown);

    let lines = include_str!("not-imported.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let excused: Vec<_> = lines.map(|line| line.split_once(" | ").expect("each key has a reason").0).collect();
    let (known, mut wrong) = (keys::of_schemas(), Vec::new());
    // The settings describe no object.
    for key in known.iter().filter(|key| !key.starts_with("settings ")) {
        let came_back = written.iter().any(|path| starts_with(path, key));
        match (came_back, excused.iter().any(|start| starts_with(&parts(key), start))) {
            (false, false) => wrong.push(format!("{key} does not come back, and has no reason")),
            (true, true) => wrong.push(format!("{key} comes back, so it needs no reason")),
            _ => {}
        }
    }
    for start in excused.iter().filter(|start| !known.iter().any(|key| starts_with(&parts(key), start))) {
        wrong.push(format!("{start} has a reason, and is no key"));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn parts(key: &str) -> Vec<String> {
    key.split([' ', '.']).map(String::from).collect()
}

fn starts_with(path: &[String], pattern: &str) -> bool {
    let pattern = parts(pattern);
    pattern.len() <= path.len() && pattern.iter().zip(path).all(|(wanted, part)| wanted == "*" || wanted == part)
}

/// Adds the path to each scalar.
fn add_paths(value: &Value, path: Vec<String>, paths: &mut BTreeSet<Vec<String>>) {
    let below: Vec<_> = match value {
        Value::Object(entries) => entries.iter().map(|(key, inner)| (key.as_str(), inner)).collect(),
        Value::Array(items) => items.iter().map(|item| ("*", item)).collect(),
        _ => {
            paths.insert(path);
            return;
        }
    };
    for (key, inner) in below {
        add_paths(inner, [&path[..], &[key.into()]].concat(), paths);
    }
}

/// Each field that infragen has a key for differs from its default somewhere.
fn netbox_with_everything() -> Filled {
    let it = Filled::new();
    let named = |list, name: &str| it.netbox.nested(list, json!({"name": name, "slug": name.to_lowercase()}));
    let with_site = |list, fields| it.add(list, json!({"site": it.syd1}), fields);
    let (tenant, tag, vrf) =
        (named("tenancy/tenants", "Acme"), named("extras/tags", "PCI"), named("ipam/vrfs", "Blue"));
    let status = |word| json!({"value": word});
    let owned = json!({"owner": "noc"});
    let common = json!({"description": "Ours", "tenant": tenant, "status": status("planned"), "custom_fields": owned});

    it.set(&it.syd1, json!({"name": "Sydney", "facility": "Hall 2", "time_zone": "Australia/Sydney"}));
    it.set(&it.syd1, common.clone());
    let hall = with_site("dcim/locations", json!({"name": "Hall A", "slug": "hall-a", "description": "Ours"}));
    let row =
        with_site("dcim/locations", json!({"name": "row", "slug": "row", "parent": hall, "custom_fields": owned}));
    // A file must name a site whose slug cannot be a dc's name.
    let odd = named("dcim/sites", "subnets");
    with_site("dcim/locations", json!({"name": "yard", "slug": "yard", "site": odd}));
    with_site("dcim/racks", json!({"name": "Rack 2", "site": odd}));
    let rack = with_site("dcim/racks", json!({"name": "r1", "u_height": 24, "location": row}));
    it.set(&rack, common.clone());
    let cluster = named("virtualization/clusters", "pve");

    let group =
        it.add("ipam/vlan-groups", json!({"slug": "campus", "scope_type": "dcim.site", "scope_id": 1}), json!({}));
    let data = with_site("ipam/vlans", json!({"vid": 15, "name": "Data", "group": group}));
    let voice = with_site("ipam/vlans", json!({"vid": 16, "name": "Voice 2", "group": group}));
    let lan = it.prefix("198.18.15.0/24", json!({"vlan": data, "is_pool": true, "custom_fields": {"owner": "noc"}}));
    it.set(&lan, json!({"role": named("ipam/roles", "Lab"), "tags": [tag, named("extras/tags", "net:lan")]}));
    for object in [&voice, &lan] {
        it.set(
            object,
            json!({"description": "Ours", "tenant": tenant, "status": status("reserved"), "custom_fields": owned}),
        );
    }
    let network = json!({"gateway": "198.18.15.254", "dns": ["198.18.19.16"], "search": ["example.net"]});
    it.netbox.add("extras/config-contexts", json!({"name": "au-syd1-lan", "data": {"networks": {"lan": network}}}));
    it.prefix("198.18.16.0/24", json!({"vrf": vrf}));
    it.prefix("2001:db8::/64", json!({"scope_type": "dcim.location", "scope_id": hall["id"], "scope": hall}));
    let dhcp = named("ipam/roles", "DHCP");
    for (start, vrf) in [("198.18.15.10", &Value::Null), ("198.18.15.20", &Value::Null), ("198.18.16.10", &vrf)] {
        let ends = json!({"start_address": format!("{start}0/24"), "end_address": format!("{start}9/24")});
        it.add("ipam/ip-ranges", ends, json!({"role": dhcp, "vrf": vrf}));
    }
    let vip = json!({"vrf": vrf, "role": status("vip"), "status": status("reserved"), "description": "Ours"});
    it.set(
        &it.address("198.18.16.9/24", &Value::Null, vip),
        json!({"dns_name": "vip.example.net", "custom_fields": owned}),
    );

    it.set(&it.model, json!({"u_height": 2.0, "is_full_depth": true, "manufacturer": {"name": "Acme"}}));
    let hardware = json!({"manufacturer": "Acme", "model": "C9200", "uuid": "u1"});
    let context = json!({"pxe": true, "provision": {"profile": "base"}, "hardware": hardware, "ntp": "a"});
    let device =
        it.device("Core 1", json!({"rack": rack, "position": 10.0, "face": status("rear"), "cluster": cluster}));
    it.set(&device, json!({"serial": "S1", "asset_tag": "A1", "tags": [tag], "custom_fields": {"owner": "noc"}}));
    it.set(&device, json!({"local_context_data": context, "platform": named("dcim/platforms", "eos")}));
    it.set(&device, common);

    let bond = it.port(&device, "Po1", json!({"type": status("lag"), "mtu": 9000, "description": "Ours"}));
    it.set(&bond, json!({"mode": status("tagged"), "tagged_vlans": [voice], "untagged_vlan": data}));
    let member = it.port(&device, "Et1", json!({"lag": bond, "enabled": false}));
    let edge = it.port(&it.device("edge", json!({"location": hall})), "Et1", json!({"mgmt_only": true}));
    it.set(&it.cable(&member, &edge), json!({"custom_fields": owned}));
    it.add(
        "dcim/interface-templates",
        json!({"name": "Et9", "type": status("1000base-t")}),
        json!({"device_type": it.model}),
    );
    let mac = json!({"mac_address": "A4:BB:6D:00:00:01", "assigned_object_type": "dcim.interface"});
    it.add("dcim/mac-addresses", mac, json!({"assigned_object_id": member["id"]}));
    let child = it.port(&device, "Po1.16", json!({"type": status("virtual"), "parent": bond}));
    let v4 = it.address("198.18.15.1/24", &bond, json!({"dns_name": "core.example.net", "custom_fields": owned}));
    it.set(&device, json!({"primary_ip4": v4, "primary_ip6": it.address("2001:db8::1/64", &bond, json!({}))}));
    it.address("198.18.16.1/24", &child, json!({"vrf": vrf}));
    it.address("198.18.255.1/32", &child, json!({}));

    let sizes = json!({"vcpus": 2.0, "memory": 1024, "disk": 20000});
    it.add(
        "virtualization/virtual-machines",
        json!({"name": "vm1", "site": it.syd1, "cluster": cluster, "device": device}),
        sizes,
    );
    it.add("virtualization/virtual-machines", json!({"name": "vm2", "cluster": cluster}), json!({}));
    it
}
