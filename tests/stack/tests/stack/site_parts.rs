//! Feeds, circuits, stacks, panels and the smaller parts of a site, in a NetBox that people work in too.

use infragen_stack::{Estate, Scenario};
use serde_json::{Value, json};

#[test]
fn they_come_change_and_go_with_provider_4() {
    their_life(&Scenario::with_provider("4.3.0"));
}

#[test]
fn they_come_change_and_go_with_provider_5() {
    their_life(&Scenario::with_provider("5.7.0"));
}

fn their_life(s: &Scenario) {
    let write = |folder, name, text| s.write(&Estate::path(folder, name), text);
    let edit = |folder, name, old, new| s.edit(&Estate::path(folder, name), old, new);
    let one = |query: &str| s.netbox.one(query);
    let (context, vrf) = ("config/global/catalog/contexts/ntp.yaml", "config/global/catalog/vrfs/blue.yaml");
    let carrier =
        s.netbox.post("circuits/providers/", &json!({"name": "Carrier", "slug": "c", "comments": "Call first"}));
    s.write(context, "data: {ntp: [198.18.0.1]}\nweight: 900\nroles: [server]\n");
    s.write(vrf, "rd: \"65000:10\"\n");
    s.subnet("lan", "prefix: 198.18.15.0/24\nvrf: blue\nranges: [{start: 100, stop: 109, description: Printers}]\n");
    s.network("mgmt", "subnet: lan\n");
    write("feeds", "a", "panel: PP-1\n");
    write("circuits", "wan", "provider: Carrier\ntype: Transit\nid: C-1\n");
    write("stacks", "core", "members: {sw1: 0, sw2: 1}\nmaster: sw1\n");
    write("clusters", "pve", "type: Proxmox\n");
    write("vms", "dns1", "cluster: pve\ndisks: {root: 20000, data: 40000}\nservices: {dns: udp/53}\n");
    s.device("sw1", "interfaces: {ae0: {type: lag}, xe0: {cable: circuit/wan}}\npower: {PSU: feed/a}\n");
    s.device("sw2", "interfaces: {xe1: {lag: sw1/ae0}}\n");
    let loopback = "interfaces: {lo: {type: virtual, addresses: [198.18.15.200/32]}}\nprimary_address: 198.18.15.200\n";
    s.device("web1", &format!("role: server\nnetworks: {{mgmt: \"\"}}\nservices: {{ssh: tcp/22}}\n{loopback}"));
    s.apply();
    s.infragen(&["drift"]).succeeds();
    assert_eq!(s.netbox.primary("web1").address, "198.18.15.200/32");
    assert_eq!(s.netbox.device("web1")["config_context"]["ntp"], json!(["198.18.0.1"]));
    assert_eq!(one("ipam/vrfs/")["rd"], "65000:10");
    assert_eq!(one("virtualization/virtual-machines/")["disk"], 60000);
    assert_eq!(one("circuits/circuits/")["provider"]["id"], carrier["id"]);
    assert_eq!(s.netbox.device("sw1")["vc_position"], 0);
    let allocated = s.netbox.addresses("web1");

    // People add to them, and then each is edited.
    let lists = ["dcim/power-feeds", "dcim/power-ports?device=sw1", "circuits/circuits", "dcim/virtual-chassis"];
    let path = |query: &str| {
        let (list, filter) = query.split_once('?').unwrap_or((query, ""));
        format!("{list}/{}/", one(&format!("{list}/?{filter}"))["id"])
    };
    let lists = Vec::from_iter(
        lists.into_iter().chain(["ipam/services?name=ssh", "virtualization/virtual-disks?name=data"]).map(path),
    );
    let tag = s.netbox.post("extras/tags/", &json!({"name": "audited", "slug": "audited"}))["id"].clone();
    for object in &lists {
        s.netbox.patch(object, &json!({"description": "By hand", "tags": [tag]}));
    }
    s.netbox.patch(&lists[2], &json!({"commit_rate": 500}));
    s.netbox.patch(&path("dcim/devices?name=sw2"), &json!({"vc_priority": 7}));
    s.infragen(&["drift"]).succeeds();
    s.commit();
    write("feeds", "a", "panel: PP-2\nvoltage: 230\n");
    write("circuits", "wan", "provider: Other\ntype: Transit\nid: C-2\nport_kbps: 1000\n");
    write("stacks", "core", "domain: hall\nmembers: {sw1: 0, sw2: 2}\nmaster: sw2\n");
    edit("devices", "sw1", "feed/a", "{cable: {to: feed/a, label: P-1}, allocated_draw: 90}");
    edit("devices", "web1", "tcp/22", "tcp/2222");
    edit("vms", "dns1", "40000", "50000");
    edit("subnets", "lan", "start: 100, stop: 109", "start: 105, stop: 120");
    s.edit(context, "900", "800");
    s.apply();
    s.infragen(&["drift"]).succeeds();
    for object in lists.iter().map(|path| s.netbox.get(path)) {
        assert_eq!([&object["description"], &object["tags"][0]["id"]], [&json!("By hand"), &tag], "{object}");
    }
    let [feed, port, circuit, stack, service, disk] = [0, 1, 2, 3, 4, 5].map(|at| s.netbox.get(&lists[at]));
    assert_eq!(
        json!([feed["power_panel"]["name"], port["cable"]["label"], circuit["cid"], circuit["commit_rate"]]),
        json!(["PP-2", "P-1", "C-2", 500])
    );
    assert_eq!(json!([stack["master"]["name"], service["ports"], disk["size"]]), json!(["sw2", [2222], 50000]));
    assert_eq!(json!([s.netbox.device("sw2")["vc_position"], s.netbox.device("sw2")["vc_priority"]]), json!([2, 7]));
    assert_eq!(s.netbox.addresses("web1"), allocated);

    // A circuit's far end is people's, and NetBox would delete it with the circuit.
    let far_end = json!({"circuit": circuit["id"], "term_side": "Z", "termination_type": "dcim.site", "termination_id": one("dcim/sites/?slug=syd1")["id"]});
    let far_end = s.netbox.post("circuits/circuit-terminations/", &far_end);
    s.commit();
    for (folder, name) in [("feeds", "a"), ("circuits", "wan"), ("stacks", "core")] {
        s.remove(&Estate::path(folder, name));
    }
    s.device("sw1", "interfaces: {ae0: {type: lag}}\n");
    s.device("sw2", "interfaces: {xe1: {}}\n");
    s.refused("takes-others").says("circuit termination").says("sw2 xe1 is in another member's LAG");
    s.device("sw2", "");
    s.netbox.delete(&format!("circuits/circuit-terminations/{}/", far_end["id"]));
    s.apply();
    for list in ["dcim/power-feeds/", "circuits/circuits/", "dcim/virtual-chassis/", "dcim/cables/"] {
        assert_eq!(s.netbox.list(list), [] as [Value; 0], "{list}");
    }
    assert_eq!(one("circuits/providers/?name=Carrier")["comments"], "Call first");
}

#[test]
fn ports_of_every_kind_that_a_template_made_are_taken_over() {
    let s = Scenario::with_provider("5.7.0");
    let maker = s.netbox.post("dcim/manufacturers/", &json!({"name": "Acme", "slug": "acme"}))["id"].clone();
    let model = json!({"manufacturer": maker, "model": "box", "slug": "box"});
    let model = s.netbox.post("dcim/device-types/", &model)["id"].clone();
    let template = |kind: &str, name: &str, mut fields: Value| {
        (fields["device_type"], fields["name"], fields["label"]) = (model.clone(), name.into(), "Printed".into());
        s.netbox.post(&format!("dcim/{kind}-templates/"), &fields)["id"].clone()
    };
    let inlet = template("power-port", "In", json!({"type": "iec-60320-c14"}));
    template("power-outlet", "Out", json!({"power_port": inlet}));
    template("console-port", "Con", json!({}));
    template("console-server-port", "tty", json!({}));
    let rear = template("rear-port", "1", json!({"type": "lc"}));
    let mapping = json!([{"position": 1, "rear_port": rear, "rear_port_position": 1}]);
    template("front-port", "1", json!({"type": "lc", "rear_ports": mapping}));
    s.edit("config/infragen.yaml", "tokens: env", "tokens: env\nexisting: {device_types: [box]}");
    let cabled =
        "power: {In: b/Out}\nconsole: {Con: b/tty}\nrear_ports: {\"1\": b/1}\ninterfaces: {eth0: {cable: b/1}}\n";
    s.device("a", &format!("model_hint: box\n{cabled}"));
    let far =
        "outlets: {Out: {}}\nconsole_server_ports: {tty: {}}\nrear_ports: {\"1\": {}}\nfront_ports: {\"1\": {}}\n";
    s.device("b", &format!("model_hint: box\n{far}"));
    let lists = ["power-ports", "power-outlets", "console-ports", "console-server-ports", "rear-ports", "front-ports"];
    let assert_as_made = || {
        for list in lists {
            assert_eq!(s.netbox.texts(&format!("dcim/{list}/"), "label"), ["Printed", "Printed"], "{list}");
        }
        assert_eq!(s.netbox.texts("dcim/power-outlets/?device=b", "label"), ["Printed"]);
        assert_eq!(s.netbox.one("dcim/power-outlets/?device=b")["power_port"]["name"], "In");
        assert_eq!(s.netbox.one("dcim/front-ports/?device=b")["type"]["value"], "lc");
    };
    s.apply();
    assert_as_made();
    assert_eq!(s.netbox.list("dcim/cables/").len(), 4);
    s.infragen(&["drift"]).succeeds();

    s.commit();
    s.device("a", "model_hint: box\n");
    s.device("b", "model_hint: box\n");
    s.apply();
    assert_as_made();
    assert_eq!(s.netbox.list("dcim/cables/").len(), 0);
}

#[test]
fn a_gateway_joins_a_router_group_and_leaves_it() {
    let s = Scenario::with_provider("5.7.0");
    let subnet = |keys: &str| s.subnet("lan", &format!("prefix: 198.18.15.0/24\nrouter: 1\n{keys}\n"));
    let gateway = || s.netbox.one("ipam/ip-addresses/?address=198.18.15.1");
    subnet("");
    s.network("mgmt", "subnet: lan\n");
    for (name, last) in [("fw1", 2), ("fw2", 3)] {
        s.device(
            name,
            &format!("interfaces: {{ix0: {{}}}}\nnetworks: {{mgmt: {{address: 198.18.15.{last}, interface: ix0}}}}\n"),
        );
    }
    s.apply();
    let id = gateway()["id"].clone();

    subnet("router_group: {protocol: vrrp3, id: 15, members: {fw1/ix0: 200, fw2/ix0: 100}}");
    s.apply();
    assert_eq!([&gateway()["id"], &gateway()["assigned_object"]["group_id"]], [&id, &json!(15)]);
    s.infragen(&["drift"]).succeeds();

    subnet("router_group: {protocol: carp, id: 16, members: {fw1/ix0: 200}}");
    s.remove(&Estate::path("devices", "fw2"));
    s.apply();
    assert_eq!(s.netbox.one("ipam/fhrp-group-assignments/")["group"]["protocol"], "carp");

    // NetBox deletes a group's addresses with it.
    subnet("");
    s.apply();
    assert_eq!([&gateway()["id"], &gateway()["assigned_object"]], [&id, &Value::Null]);
    assert_eq!(s.netbox.list("ipam/fhrp-groups/").len(), 0);
}
