//! What `ownership` shows for a host and its addresses, for the kinds that describe a whole site.

use std::collections::BTreeSet;

use infragen_stack::{Estate, NetBox, Scenario};
use serde_json::{Value, json};

use super::late_edits::{add_entries, plan_edit_and_apply};
use super::ownership::writable_fields;
use super::{assert_no_drift, lost, make, snapshot_of};
use crate::custom_fields::define_every_type;

#[test]
fn peoples_fields_survive_with_provider_4() {
    survive(&Scenario::with_provider("4.3.0"));
}

#[test]
fn peoples_fields_survive_with_provider_5() {
    survive(&Scenario::with_provider("5.7.0"));
}

/// Each list, its type, and the fields that the estate of this test has a say over.
const KINDS: [(&str, &str, &str); 8] = [
    ("tenancy/tenants", "tenancy.tenant", "name"),
    ("dcim/sites", "dcim.site", "name slug"),
    ("dcim/racks", "dcim.rack", "name site status"),
    ("dcim/cables", "dcim.cable", "a_terminations b_terminations"),
    ("virtualization/cluster-types", "virtualization.clustertype", "name"),
    ("virtualization/clusters", "virtualization.cluster", "name type scope_type scope_id"),
    (
        "virtualization/virtual-machines",
        "virtualization.virtualmachine",
        "name site cluster tenant status description primary_ip4 primary_ip6",
    ),
    ("virtualization/interfaces", "virtualization.vminterface", "name virtual_machine mtu mac_address"),
];

/// Writable fields that are left alone: one overrides the rack's other fields, and one rules out tagged VLANs.
const NOT_SET: [&str; 2] = ["dcim/racks rack_type", "virtualization/interfaces qinq_svlan"];

fn survive(s: &Scenario) {
    let lists = KINDS.map(|(list, ..)| list);
    s.netbox.list("dcim/sites/").iter().for_each(|site| s.netbox.delete(&format!("dcim/sites/{}/", site["id"])));
    s.write("config/au/syd1/site.yaml", "name: Sydney\n");
    s.write(&Estate::path("racks", "r1"), "status: active\n");
    s.write(&Estate::path("clusters", "pve1"), "type: proxmox\n");
    s.subnet("lan", "prefix: 198.18.15.0/24\n");
    s.network("mgmt", "subnet: lan\n");
    s.device("web1", "cluster: pve1\ninterfaces:\n  eth0: {cable: web1/eth1}\n  eth[1-2]: {}\n");
    let vm = "cluster: pve1\ntenant: acme\ninterfaces: {eth0: {mtu: 1500}}\nnetworks: {mgmt: {address: \"\", interface: eth0}}\n";
    s.write(&Estate::path("vms", "vm1"), vm);
    s.render();
    s.commit();
    s.apply();

    let (made, writable) = (snapshot_of(&s.netbox, &lists), writable_fields(&s.netbox, &lists));
    let (common, own) = peoples_values(&s.netbox);
    let mut covered = BTreeSet::from(NOT_SET.map(String::from));
    for (list, _, ours) in KINDS {
        let ((_, id), object) = made.iter().find(|((of, _), _)| *of == list).unwrap();
        let mut values = common.clone();
        add_entries(&mut values, object, &common["tags"][0], "early");
        let mut values = values.as_object().unwrap().clone();
        values.retain(|field, _| writable[list].contains(field) && !ours.split(' ').any(|ours| ours == field));
        values.extend(own[list].as_object().unwrap().clone());
        covered.extend(values.keys().map(String::as_str).chain(ours.split(' ')).map(|field| format!("{list} {field}")));
        s.netbox.patch(&format!("{list}/{id}/"), &values.into());
    }
    let all = writable.iter().flat_map(|(list, fields)| fields.iter().map(move |field| format!("{list} {field}")));
    assert_eq!(Vec::from_iter(all.filter(|field| !covered.contains(field))), [""; 0], "nobody sets these");
    assert_no_drift(s);
    s.assert_settled();

    // Every object gets a reason to be updated: in the estate where that has one, and else by hand.
    s.write("config/au/syd1/site.yaml", "name: Sydney 1\n");
    s.write(&Estate::path("racks", "r1"), "status: reserved\n");
    s.write(&Estate::path("clusters", "pve1"), "type: Proxmox\nname: PVE 1\n");
    s.write(&Estate::path("vms", "vm1"), &(vm.replace("acme", "Acme").replace("1500", "9000") + "status: offline\n"));
    let spare = json!({"object_type": "dcim.interface", "object_id": s.netbox.one("dcim/interfaces/?name=eth2")["id"]});
    s.netbox.patch("dcim/cables/1/", &json!({"b_terminations": [spare]}));
    let before = plan_edit_and_apply(s, &made, &writable);
    assert_no_drift(s);

    let after = snapshot_of(&s.netbox, &lists);
    for (key, object) in &made {
        assert_ne!(before[key]["last_updated"], after[key]["last_updated"], "{} was not updated", object["display"]);
    }
    let is_ours = |loss: &String| {
        let [list, _, field] = loss.split(' ').collect::<Vec<_>>()[..] else { panic!("{loss}") };
        KINDS.iter().any(|(of, _, ours)| *of == list && ours.split(' ').any(|ours| ours == field))
    };
    assert_eq!(Vec::from_iter(lost(&before, &after).into_iter().filter(|loss| !is_ours(loss))), [""; 0]);
}

/// The values for any kind that has these fields, and those for each list.
fn peoples_values(netbox: &NetBox) -> (Value, Value) {
    let types = KINDS.map(|(_, object_type, _)| object_type);
    let custom_fields = define_every_type(netbox, "their", &types);
    let (web1, port) = (netbox.device("web1"), netbox.one("virtualization/interfaces/"));
    let new = |list: &str| make(netbox, list, "theirs", json!({}));
    let with = |list: &str, more: Value| make(netbox, list, "theirs", more);
    let vlan = |vid: u16| make(netbox, "ipam/vlans", &format!("vlan{vid}"), json!({"vid": vid}));
    let sibling = with("virtualization/interfaces", json!({"virtual_machine": port["virtual_machine"]["id"]}));
    let mac = json!({
        "mac_address": "02:00:00:00:00:01", "assigned_object_type": "virtualization.vminterface", "assigned_object_id": port["id"],
    });
    let common = json!({
        "description": "By hand", "comments": "Ask before you touch it.", "owner": with("users/owners", json!({"group": null})),
        "tags": [new("extras/tags")], "tenant": new("tenancy/tenants"), "custom_fields": custom_fields,
    });
    let own = json!({
        "tenancy/tenants": {"slug": "their-own", "group": new("tenancy/tenant-groups")},
        "dcim/sites": {
            "status": "staging", "region": new("dcim/regions"), "group": new("dcim/site-groups"), "facility": "Hall 1",
            "time_zone": "Australia/Sydney", "physical_address": "1 Front St", "shipping_address": "1 Back St",
            "latitude": -33.5, "longitude": 151.25, "asns": [with("ipam/asns", json!({"asn": 64512, "rir": new("ipam/rirs")}))],
        },
        "dcim/racks": {
            "facility_id": "A1", "location": with("dcim/locations", json!({"site": web1["site"]["id"]})),
            "group": new("dcim/rack-groups"), "role": new("dcim/rack-roles"), "serial": "S1", "asset_tag": "A1",
            "form_factor": "4-post-cabinet", "width": 21, "u_height": 47, "starting_unit": 2, "weight": 90.5, "max_weight": 900,
            "weight_unit": "kg", "desc_units": true, "outer_width": 600, "outer_height": 2000, "outer_depth": 1200,
            "outer_unit": "mm", "mounting_depth": 800, "airflow": "front-to-rear", "cooling_capability": "hybrid",
            "cooling_capacity": 5,
        },
        "dcim/cables": {
            "type": "cat6", "status": "planned", "profile": "single-1c1p", "bundle": new("dcim/cable-bundles"), "label": "C1",
            "color": "ff0000", "length": 1.5, "length_unit": "m",
        },
        "virtualization/cluster-types": {"slug": "their-own"},
        "virtualization/clusters": {"group": new("virtualization/cluster-groups"), "status": "staging"},
        "virtualization/virtual-machines": {
            "virtual_machine_type": new("virtualization/virtual-machine-types"), "role": new("dcim/device-roles"),
            "start_on_boot": "on", "device": web1["id"], "platform": new("dcim/platforms"), "vcpus": 1.5, "memory": 512,
            "disk": 8000, "serial": "S2", "config_template": with("extras/config-templates", json!({"template_code": "x"})),
        },
        "virtualization/interfaces": {
            "enabled": false, "parent": sibling, "bridge": sibling, "primary_mac_address": with("dcim/mac-addresses", mac),
            "mode": "tagged", "untagged_vlan": vlan(90), "tagged_vlans": [vlan(91)], "vrf": new("ipam/vrfs"),
            "vlan_translation_policy": new("ipam/vlan-translation-policies"),
        },
    });
    (common, own)
}
