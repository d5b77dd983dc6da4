//! `import` and one apply change nothing.

use std::time::Instant;

use infragen_stack::{NetBox, RunExt, Scenario, repository};
use serde_json::Value;

use super::{LISTS, Snapshot, assert_no_drift, lost};

/// What an import describes or looks up, beyond the lists that the other scenarios compare.
const FURTHER: [&str; 27] = [
    "circuits/circuit-terminations",
    "circuits/circuit-types",
    "circuits/circuits",
    "circuits/providers",
    "dcim/cables",
    "dcim/console-ports",
    "dcim/console-server-ports",
    "dcim/front-ports",
    "dcim/locations",
    "dcim/power-feeds",
    "dcim/power-outlets",
    "dcim/power-panels",
    "dcim/power-ports",
    "dcim/racks",
    "dcim/rear-ports",
    "dcim/sites",
    "dcim/virtual-chassis",
    "ipam/fhrp-group-assignments",
    "ipam/fhrp-groups",
    "ipam/services",
    "ipam/vlan-groups",
    "tenancy/tenants",
    "virtualization/cluster-types",
    "virtualization/clusters",
    "virtualization/interfaces",
    "virtualization/virtual-disks",
    "virtualization/virtual-machines",
];

#[test]
fn the_colo_example_comes_back_from_netbox_whole() {
    let s = Scenario::new();
    s.netbox.list("dcim/sites/").iter().for_each(|site| s.netbox.delete(&format!("dcim/sites/{}/", site["id"])));
    s.copy_in(&repository().join("examples/colo/config"));
    s.apply();
    assert_no_drift(&s);
    s.infragen(&["import"]).succeeds().says("Written: nothing.");
    let units: Value = s.infragen(&["adopt", "--dry-run", "--format", "json"]).succeeds().stdout.parse().unwrap();
    for resource in units.as_array().unwrap().iter().flat_map(|unit| unit["resources"].as_array().unwrap()) {
        assert!(resource["status"] == "matched" && resource["overwrites"][0].is_null(), "{resource}");
    }
    let vm = s.netbox.one("virtualization/virtual-machines/?name=dns1");
    s.infragen(&["pull"]).succeeds();
    s.infragen(&["ips", "dns1"])
        .succeeds()
        .says(vm["primary_ip"]["address"].as_str().unwrap().split('/').next().unwrap());
    let hosts = |s: &Scenario| {
        s.files("config").into_iter().filter(|it| it.contains("/devices/") || it.contains("/vms/")).count()
    };
    let (before, written) = (snapshot(&s.netbox), hosts(&s));

    s.shell("find . -mindepth 1 -delete").succeeds();
    let report = import_and_adopt(&s);
    assert_eq!(hosts(&s), written);
    let lists = [
        ("cable", "dcim/cables/"),
        ("address", "ipam/ip-addresses/"),
        ("feed", "dcim/power-feeds/"),
        ("circuit", "circuits/circuits/"),
        ("stack", "dcim/virtual-chassis/"),
        ("router group member", "ipam/fhrp-group-assignments/"),
        ("service", "ipam/services/"),
        ("disk", "virtualization/virtual-disks/"),
    ];
    for (kind, list) in lists {
        let written = report["written"][kind].as_u64().unwrap_or(0);
        assert_eq!(written, s.netbox.list(list).len() as u64, "{kind}: {}", report["passed_over"]);
    }
    s.apply();
    let after = snapshot(&s.netbox);
    assert_eq!((lost(&before, &after), lost(&after, &before)), ([].into(), [].into()));
    assert_no_drift(&s);
}

#[test]
#[ignore = "a benchmark, which needs NetBox's demo data"]
fn demo_benchmark() {
    let folder =
        std::env::var("INFRAGEN_NETBOX_DEMO").expect("INFRAGEN_NETBOX_DEMO names the folder of the demo's dump");
    let mut s = Scenario::new();
    s.load_database(&format!("{folder}/netbox-demo-migrated-4.7.3.sql.gz"));
    // More units at once would only queue at NetBox's one worker.
    s.set_variable("TG_PARALLELISM", "2");
    s.remove("config");
    let (before, started) = (snapshot(&s.netbox), Instant::now());
    let lap = |step: &str| println!("{step} after {:.0} s", started.elapsed().as_secs_f64());

    let report = import_and_adopt(&s);
    lap(&format!("{} imported and adopted", report["written"]));
    let counts = [
        ("prefix", 90),
        ("address", 180),
        ("VLAN", 63),
        ("VM", 180),
        ("device", 72),
        ("cable", 105),
        ("circuit", 29),
        ("feed", 48),
        ("stack", 4),
    ];
    for (kind, count) in counts {
        assert_eq!(report["written"][kind], count, "{kind}");
    }
    assert_eq!(report["written"].as_object().unwrap().values().filter_map(Value::as_u64).sum::<u64>(), 2250);
    s.render();
    assert_eq!(s.read("infragen.lock").lines().filter(|line| line.starts_with("dc ")).count(), 24);
    let applied = s.terragrunt(&["apply"]).run().succeeds().output();
    assert_eq!(applied.matches(" imported, 0 added, 0 changed, 0 destroyed").count(), 25);
    lap("applied");
    let after = snapshot(&s.netbox);
    assert_eq!(lost(&before, &after), [].into());
    assert_eq!(Vec::from_iter(after.keys().filter(|key| !before.contains_key(key))), Vec::<&(_, _)>::new());
    assert_eq!(lost(&after, &before), [].into());
    assert_no_drift(&s);
    s.infragen(&["import"]).succeeds().says("Written: nothing.");
    lap("nothing lost, no drift, and nothing more to import");
    s.assert_settled();
    lap("second plan empty");
}

/// The way in from an empty folder, with a state of its own. Gives the import's report.
fn import_and_adopt(s: &Scenario) -> Value {
    s.settings("tokens: env\nconsul: {path: imported}\n");
    let report = s.infragen(&["import", "--format", "json"]).succeeds().stdout.parse().unwrap();
    let adopted = s.infragen(&["adopt", "--dry-run"]).succeeds().output();
    assert!(!adopted.contains("overwrites"), "{adopted}");
    report
}

fn snapshot(netbox: &NetBox) -> Snapshot {
    let mut snapshot = Snapshot::new();
    for list in LISTS.into_iter().chain(FURTHER) {
        for offset in (0..).step_by(1000) {
            let page = netbox.get(&format!("{list}/?limit=1000&offset={offset}&exclude=config_context"));
            let objects = page["results"].as_array().unwrap().iter();
            snapshot.extend(objects.map(|object| ((list, object["id"].as_u64().unwrap()), object.clone())));
            if page["next"].is_null() {
                break;
            }
        }
    }
    snapshot
}
