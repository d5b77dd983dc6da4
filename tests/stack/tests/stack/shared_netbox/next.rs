//! After a `pull`, `next` offers what NetBox would, and what `new` takes applies.

use infragen_stack::Scenario;
use serde_json::json;

#[test]
fn what_is_offered_after_a_pull_is_free_in_netbox_and_applies() {
    let s = Scenario::new();
    s.lan();
    s.subnet("campus", "prefix: 198.19.0.0/20\nstatus: container\nsite: syd1\n");
    s.subnet("voice", "prefix: 198.19.1.0/24\nsite: syd1\nvlan: {id: 2}\n");
    s.write("config/au/syd1/racks/r1.yaml", "height: 10\n");
    s.device("tor1", "rack: r1\nposition: 2\ninterfaces: {\"Ethernet[1-4]\": {type: 1000base-t}}\n");
    s.apply();

    let add = |list: &str, fields| s.netbox.post(list, &fields)["id"].clone();
    let named = |list, name: &str| add(list, json!({"name": name, "slug": name}));
    let (site, far_site) = (s.netbox.one("dcim/sites/?slug=syd1")["id"].clone(), named("dcim/sites/", "far"));
    let (au, nz) = (named("dcim/regions/", "au"), named("dcim/regions/", "nz"));
    s.netbox.patch(&format!("dcim/sites/{site}/"), &json!({"region": au}));
    let group = |name: &str, scope_type: &str, scope, ids| {
        let fields =
            json!({"name": name, "slug": name, "scope_type": scope_type, "scope_id": scope, "vid_ranges": ids});
        add("ipam/vlan-groups/", fields)
    };
    let hall = group("hall", "dcim.site", &site, json!([[100, 101], [200, 200]]));
    let [au, nz] = [("au", &au), ("nz", &nz)].map(|(name, id)| group(name, "dcim.region", id, json!([[1, 4094]])));
    for (vid, field, id) in
        [(3, "site", &site), (4, "group", &au), (5, "group", &nz), (6, "site", &far_site), (100, "group", &hall)]
    {
        add("ipam/vlans/", json!({"vid": vid, "name": format!("theirs{vid}"), field: id}));
    }
    add("ipam/prefixes/", json!({"prefix": "198.19.0.64/26"}));
    add("ipam/prefixes/", json!({"prefix": "198.19.2.0/24", "vrf": add("ipam/vrfs/", json!({"name": "red"}))}));
    s.infragen(&["pull"]).succeeds();

    let run = |line: &str| s.infragen(&line.split(' ').collect::<Vec<_>>()).succeeds().stdout;
    assert_eq!(run("next vlan --count 3"), "5\n6\n7\n");
    assert_eq!(run("next vlan --group hall --count 2"), "101\n200\n");
    let available = s.netbox.get(&format!("ipam/vlan-groups/{hall}/available-vlans/"));
    assert_eq!([&available[0]["vid"], &available[1]["vid"]], [101, 200]);
    assert_eq!(run("next prefix campus"), "198.19.2.0/24\n");

    let campus = s.netbox.one("ipam/prefixes/?prefix=198.19.0.0/20")["id"].clone();
    let taken = s.netbox.post(&format!("ipam/prefixes/{campus}/available-prefixes/"), &json!({"prefix_length": 24}));
    assert_eq!(taken["prefix"], "198.19.2.0/24");
    s.infragen(&["pull"]).succeeds();
    run("new subnet storage --within campus --vlan next --vlan-group hall --router 1");
    run("new device web[1-2] --role r --model m --rack r1 --position next --cable eth0=tor1/next --network mgmt=next");
    s.apply();
    assert_eq!(s.netbox.one("ipam/prefixes/?prefix=198.19.3.0/24")["vlan"]["vid"], 101);
    assert_eq!(s.netbox.device("web2")["position"], 3.0);
    assert_eq!(s.netbox.one("dcim/interfaces/?device=web2&name=eth0")["link_peers"][0]["name"], "Ethernet2");

    // What is ours is not recorded as other people's.
    s.infragen(&["pull"]).succeeds();
    let record = s.read("config/au/syd1/netbox-ips.yaml");
    assert!(!record.contains("198.19.3.0") && !record.contains("id: 101") && !record.contains("id: 2,"), "{record}");
}
