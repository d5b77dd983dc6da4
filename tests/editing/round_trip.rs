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
    for key in known.iter().filter(|key| !key.starts_with("settings ") && !is_no_ports_own(key)) {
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

/// One schema serves every kind of port. So it has the keys of the other kinds, and those of a cable in the short form.
fn is_no_ports_own(key: &str) -> bool {
    let particular: [(&str, &[&str]); 6] = [
        ("front_ports", &["rear_port", "rear_port_position"]),
        ("rear_ports", &["positions"]),
        ("power", &["allocated_draw", "maximum_draw"]),
        ("outlets", &["power_port", "feed_leg"]),
        ("console", &[]),
        ("console_server_ports", &[]),
    ];
    let [_, ports, _, key, ..] = &parts(key)[..] else { return false };
    let Some((_, own)) = particular.iter().find(|(kind, _)| kind == ports) else { return false };
    !own.contains(&&**key) && !["cable", "type", "label", "description"].contains(&&**key)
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
    it.set(&device, common.clone());

    let bond = it.port(&device, "Po1", json!({"type": status("lag"), "mtu": 9000, "description": "Ours"}));
    it.set(&bond, json!({"mode": status("tagged"), "tagged_vlans": [voice], "untagged_vlan": data}));
    let member = it.port(&device, "Et1", json!({"lag": bond, "enabled": false}));
    let edge = it.port(&it.device("edge", json!({"location": hall})), "Et1", json!({"mgmt_only": true}));
    it.cable(&member, &edge);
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
    let vm = it.add("virtualization/virtual-machines", json!({"name": "vm2", "cluster": cluster}), json!({}));
    it.add("virtualization/virtual-disks", json!({"name": "root", "virtual_machine": vm}), json!({"size": 20000}));
    let service = json!({"name": "dns", "virtual_machine": vm, "protocol": status("udp"), "ports": [53]});
    it.netbox.add("ipam/services", service);

    it.set(&rack, json!({"starting_unit": 2, "desc_units": true}));
    it.set(&it.stack("Core stack", &[&device]), json!({"domain": "d1", "description": "Ours", "custom_fields": owned}));
    let (group, _) = it.router_group("198.18.15.254/24", &[&bond]);
    it.set(&group, json!({"name": "gw", "description": "Ours", "protocol": "hsrp"}));
    let ends = json!({"start_address": "198.18.15.50/24", "end_address": "198.18.15.59/24"});
    it.add("ipam/ip-ranges", ends, json!({"description": "Ours"}));
    let loopback = it.port(&edge["device"], "Lo0", json!({}));
    it.set(&edge["device"], json!({"primary_ip4": it.address("198.18.255.2/32", &loopback, json!({}))}));
    let targets = json!([{"name": "65000:1"}]);
    let vrf = json!({"name": "Red 1", "rd": "65000:1", "description": "Ours", "tenant": tenant});
    it.add("ipam/vrfs", vrf, json!({"import_targets": targets, "export_targets": targets}));
    let context = json!({"name": "All NTP", "description": "Ours", "weight": 5, "data": {"ntp": "a"}});
    let platform = json!({"id": it.netbox.id("dcim/platforms", "eos")});
    it.add(
        "extras/config-contexts",
        context,
        json!({"roles": [it.role], "sites": [it.syd1], "platforms": [platform], "tags": ["pci"]}),
    );
    add_utilities(&it, &device, (&rack, &odd), &common);
    it
}

/// Ports of each kind on `device` with their cables, feeds and circuits. `odd` is a site that a file must name.
fn add_utilities(it: &Filled, device: &Value, (rack, odd): (&Value, &Value), common: &Value) {
    let choice = |word| json!({"value": word});
    let cable = |a: &Value, b: &Value| {
        let cable = it.cable(a, b);
        it.set(&cable, common.clone());
        it.set(
            &cable,
            json!({"label": "A-1", "type": "cat6", "color": "ff0000", "length": 2.0, "length_unit": choice("m")}),
        );
    };
    let port = |list, name: &str, connector, more| {
        let port =
            it.connector(device, list, name, json!({"type": choice(connector), "label": "L", "description": "Ours"}));
        it.set(&port, more);
        port
    };
    let rear = port("rear-ports", "trunk", "mpo", json!({"positions": 2}));
    let front = port("front-ports", "f2", "lc", json!({"rear_port": rear, "rear_port_position": 2}));
    let power = port("power-ports", "PSU", "ita-i", json!({"allocated_draw": 100, "maximum_draw": 200}));
    cable(&port("power-outlets", "Out", "ita-i", json!({"power_port": power, "feed_leg": choice("A")})), &power);
    for (name, far) in [("s1", rear), ("s2", front), ("s3", port("console-ports", "con", "de-9", json!({})))] {
        cable(&port("console-server-ports", name, "de-9", json!({})), &far);
    }
    for list in ["rear-port", "front-port", "power-port", "power-outlet", "console-port", "console-server-port"] {
        it.netbox.add(&format!("dcim/{list}-templates"), json!({"name": "spare", "device_type": it.model}));
    }

    let named = |list, name: &str| it.netbox.nested(list, json!({"name": name, "slug": name.to_lowercase()}));
    let (provider, kind) = (named("circuits/providers", "Telco"), named("circuits/circuit-types", "Transit"));
    for (cid, site) in [("T 1", &it.syd1), ("T2", odd)] {
        let circuit = json!({"cid": cid, "provider": provider, "type": kind, "commit_rate": 500});
        let end = it.circuit_end(&it.add("circuits/circuits", circuit, common.clone()), "Z", site);
        it.set(&end, json!({"port_speed": 1000}));
        let feed = it.feed(
            "A 1",
            &it.netbox.nested("dcim/power-panels", json!({"name": "MSB", "site": site})),
            common.clone(),
        );
        if site == &it.syd1 {
            cable(&end, &it.port(device, "Et2", json!({})));
            it.set(&feed, json!({"rack": rack, "voltage": 48, "amperage": 32, "max_utilization": 90}));
            it.set(&feed, json!({"phase": choice("three-phase"), "supply": choice("dc"), "type": choice("redundant")}));
        }
    }
}
