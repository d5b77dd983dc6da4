use serde_json::json;

use crate::{
    netbox::{NetBox, TOKEN, import},
    *,
};

const ALLOCATION: &str = "netbox_available_ip_address.prodnxsr0015_mgmt";

#[test]
fn objects_made_by_hand_are_found_by_their_natural_keys_across_pages() {
    let (estate, netbox, elsewhere) = (Sandbox::small(), NetBox::start(), NetBox::start());
    netbox.link_pages_to(&elsewhere);
    netbox.host("other", &["198.18.15.2/24", "198.18.15.3/24", "198.18.15.4/24"]);
    netbox.add("ipam/prefixes", json!({"prefix": "198.18.15.0/24", "vrf": {"id": 99}}));
    netbox.add("dcim/devices", json!({"name": "prodnxsr0014", "site": {"id": 99}}));
    let prefix = netbox.add("ipam/prefixes", json!({"prefix": "198.18.15.0/24"}));
    let ends = json!({"start_address": "198.18.15.200/32", "end_address": "198.18.15.210/32"});
    let pool = netbox.add("ipam/ip-ranges", ends);
    let gateway = netbox.add("ipam/ip-addresses", json!({"address": "198.18.15.254/32"}));
    let fixed = netbox.host("PRODNXSR0014", &["198.18.15.14/24"])[0];
    let allocated = netbox.host("prodnxsr0015", &["198.19.0.1/24", "198.18.15.7/24"])[1];
    let tag = netbox.add("extras/tags", json!({"name": "net:mgmt", "slug": "netmgmt"}));
    let role = netbox.add("ipam/roles", json!({"name": "DHCP", "slug": "dhcp"}));

    let report = netbox.run(&estate, "adopt").exits(0).stdout;
    assert_holds(&report, &["au/syd1: 9 matched, 3 missing, 0 ambiguous", "missing    netbox_config_context.mgmt"]);
    let imports = estate.read(IMPORTS);
    for (to, id) in [
        ("netbox_prefix.net-198-18-15", prefix),
        ("netbox_ip_range.net-198-18-15_dhcp", pool),
        ("netbox_ip_address.net-198-18-15_gateway", gateway),
        ("netbox_ip_address.prodnxsr0014_198-18-15-14", fixed),
        (ALLOCATION, allocated),
    ] {
        assert_holds(&imports, &[&import(to, id)]);
    }
    let catalogue = estate.read("generated/global/catalog/imports.tf");
    assert_holds(&catalogue, &[&import("netbox_tag.net-mgmt", tag), &import("netbox_ipam_role.dhcp", role)]);
    assert_eq!(elsewhere.requests(), 0);

    run(&estate, "render").exits(0);
    netbox.run(&estate, "adopt").exits(0);
    assert_eq!(estate.read(IMPORTS), imports);
}

#[test]
fn what_is_ambiguous_or_anothers_is_reported_and_not_imported() {
    let (estate, netbox) = (Sandbox::small(), NetBox::start());
    netbox.host("fw1", &["198.18.15.16/24"]);
    estate.write(&syd1("devices/web1"), format!("{BASICS}networks: {{mgmt: 198.18.15.16}}"));
    netbox.host("prodnxsr0014", &[]);
    netbox.host("prodnxsr0014", &[]);
    netbox.host("prodnxsr0015", &["198.18.15.7/24", "198.18.15.8/24"]);
    let report = netbox.run(&estate, "adopt").exits(1).stdout;
    let reasons = [
        "web1_198-18-15-16: NetBox has it on `fw1 bootstrap`",
        "netbox_device.prodnxsr0014: it could be ID 5 or ID 7",
        "it belongs to netbox_device.prodnxsr0014",
        "it could be 198.18.15.7/24 (ID 11) or 198.18.15.8/24 (ID 12)",
        "Do not apply yet",
    ];
    assert_holds(&report, &reasons);
    let imports = estate.read(IMPORTS);
    assert!(imports.contains("netbox_device.prodnxsr0015") && !imports.contains("ip_address"), "{imports}");

    // A render goes through, so that config/ can be mended, but CI does not.
    run(&estate, "render").exits(0);
    assert_holds(&run(&estate, "render --check").exits(1).stderr, &["unsettled-import"]);
}

#[test]
fn a_second_run_drops_what_no_longer_matches_and_settles_the_rest() {
    let (estate, netbox) = (Sandbox::small(), NetBox::start());
    let second = netbox.host("prodnxsr0015", &["198.18.15.7/24", "198.18.15.8/24"])[1];
    netbox.host("prodnxsr0014", &[]);
    netbox.run(&estate, "adopt").exits(1);
    netbox.set(second, json!({"role": {"value": "vip"}}));
    netbox.set(netbox.id("dcim/devices", "prodnxsr0014"), json!({"name": "other"}));
    netbox.run(&estate, "adopt").exits(0);
    let imports = estate.read(IMPORTS);
    assert!(imports.contains(ALLOCATION) && !imports.contains("prodnxsr0014"), "{imports}");
    run(&estate, "render").exits(0);
    run(&estate, "render --check").exits(0);

    estate.remove(&syd1("devices/prodnxsr0015"));
    netbox.run(&estate, "adopt").exits(0);
    assert!(!estate.exists(IMPORTS));
}

#[test]
fn a_dry_run_lists_each_overwritten_value_and_writes_nothing() {
    let (estate, netbox) = (Sandbox::small(), NetBox::start());
    let theirs =
        json!({"prefix": "198.18.15.0/24", "description": "Office\u{1b}[2J", "tenant": {"id": 9, "name": "Acme"}});
    netbox.add("ipam/prefixes", theirs);
    let on_vrrp =
        json!({"address": "198.18.15.254/32", "assigned_object_id": 4, "assigned_object": {"display": "edge"}});
    netbox.add("ipam/ip-addresses", on_vrrp);
    let before = estate.files();
    let report = netbox.run(&estate, "adopt --dry-run --dc syd1").exits(0).stdout;
    let lines = [
        "netbox_prefix.net-198-18-15: description `Office\\u{1b}[2J` with `syd1 production`",
        "net-198-18-15_gateway: address `198.18.15.254/32` with `198.18.15.254/24`",
        "An apply overwrites 2 values.",
    ];
    assert_holds(&report, &lines);
    assert!(estate.files() == before);

    let units: serde_json::Value = netbox.run(&estate, "adopt --format json").exits(0).stdout.parse().unwrap();
    let prefix = units[1]["resources"].as_array().unwrap().last().unwrap();
    let overwrites = json!([{"field": "description", "netbox": "Office\u{1b}[2J", "estate": "syd1 production"}]);
    assert_eq!(
        *prefix,
        json!({"resource": "netbox_prefix.net-198-18-15", "status": "matched", "id": 2, "overwrites": overwrites})
    );
}

#[test]
fn a_managed_address_is_never_taken_for_an_allocation() {
    let (estate, netbox) = (Sandbox::small(), NetBox::start());
    let held = netbox.host("prodnxsr0015", &["198.18.15.50/24", "198.18.15.1/24"]);
    estate.write(&syd1("managed-ips"), "- {address: 198.18.15.50}");
    netbox.run(&estate, "adopt").exits(0);
    assert_holds(&estate.read(IMPORTS), &[&import(ALLOCATION, held[1])]);
    netbox.run(&estate, "pin prodnxsr0015").exits(0);
    assert_holds(&estate.read(&syd1("devices/prodnxsr0015")), &["mgmt: 198.18.15.1\n"]);
}

#[test]
fn existing_entries_are_looked_up_as_netbox_spells_them() {
    let estate = Sandbox::small();
    estate.write(
        "config/infragen.yaml",
        "existing: {ipam_roles: DHCP, device_types: {name: optiplex-3070, slug: Dell-3070}}",
    );
    run(&estate, "render").exits(0);
    assert_holds(&estate.read("generated/au/syd1/lookups.tf"), &["slug = \"Dell-3070\"\n}", "name = \"DHCP\"\n}"]);
}

#[test]
fn an_answer_that_cannot_be_trusted_writes_nothing() {
    let (estate, netbox) = (Sandbox::small(), NetBox::start());
    let adopt = |arguments: &[&str], token| Run::of(estate.command(arguments).env("NETBOX_API_TOKEN", token));
    assert_stops(&estate, 2, "NetBox's URL is not known", || adopt(&["adopt"], TOKEN));
    assert_stops(&estate, 2, "NETBOX_API_TOKEN is not set", || adopt(&["adopt", "--url", &netbox.url], ""));
    estate.write("config/infragen.yaml", format!("endpoints: {{netbox: \"{}\"}}\n", netbox.url));
    let stderr = assert_stops(&estate, 2, "403 Forbidden: `Invalid token`; NETBOX_API_TOKEN must", || {
        adopt(&["adopt"], "hunter2")
    });
    assert!(!stderr.contains("hunter2"));
    netbox.lose_an_object();
    assert_stops(&estate, 2, "changed while it was being read", || adopt(&["adopt"], TOKEN));
}

#[test]
fn a_render_keeps_the_imports_in_step_and_a_prune_clears_them() {
    let (estate, netbox) = (Sandbox::small(), NetBox::start());
    netbox.host("prodnxsr0015", &["198.18.15.7/24"]);
    let by_hand = format!("# Mine.\n{}{}", import("netbox_rack.r1", 8), import("hcloud_server.web1", 9));
    estate.write(IMPORTS, &by_hand);
    estate.write("generated/au/syd1/racks.tf", "resource \"netbox_rack\" \"r1\" {}\n");
    netbox.run(&estate, "adopt").exits(0);
    assert!(estate.read(IMPORTS).starts_with(&by_hand));
    run(&estate, "render").exits(0);

    let imports_of = |label: &str| {
        estate.read(IMPORTS).lines().filter(|line| line.contains("netbox_") && line.contains(label)).count()
    };
    let count = imports_of("prodnxsr0015");
    run(&estate, "rename device prodnxsr0015 web1").exits(0);
    run(&estate, "render --check").exits(1);
    run(&estate, "render").exits(0);
    assert_eq!((imports_of("prodnxsr0015"), imports_of("web1"), count), (0, count, 3));
    let (imports, device) = (estate.read(IMPORTS), estate.read(&syd1("devices/web1")));

    estate.remove(&syd1("devices/web1"));
    run(&estate, "render").exits(0);
    assert_eq!(imports_of("web1"), 0);

    estate.write(IMPORTS, &imports);
    estate.write(&syd1("devices/web1"), device);
    run(&estate, "render --prune").exits(0);
    assert_eq!(estate.read(IMPORTS), by_hand);
    estate.remove(IMPORTS);
    netbox.run(&estate, "adopt").exits(0);
    run(&estate, "render --prune").exits(0);
    assert!(!estate.exists(IMPORTS));

    estate.write(IMPORTS, "import {\n");
    assert_refused(&estate, "render", "this is not valid HCL");
    estate.remove(IMPORTS);
    run(&estate, "render").exits(0);
}

#[test]
fn a_known_host_that_would_get_a_new_address_is_pointed_out() {
    let (estate, netbox) = (Sandbox::small(), NetBox::start());
    netbox.host("prodnxsr0015", &[]);
    netbox.add("ipam/ip-addresses", json!({"address": "198.18.15.7/24"}));
    let notes = netbox.run(&estate, "adopt").exits(0).stderr;
    assert_holds(&notes, &["prodnxsr0015 is in NetBox with no address on mgmt"]);
}

#[test]
fn locations_are_matched_by_their_site_and_their_parents() {
    let (estate, netbox) = (Sandbox::small(), applied::netbox());
    let site = json!({"id": netbox.id("dcim/sites", "syd1")});
    let location = |name: &str, site: &serde_json::Value, parent: Option<u64>| {
        let parent = parent.map(|id| json!({"id": id}));
        netbox.add("dcim/locations", json!({"name": name, "slug": name, "site": site, "parent": parent}))
    };
    // `campus` has no file, so it is looked up, and another site has one too.
    location("campus", &json!({"id": 999}), None);
    let campus = location("campus", &site, None);
    let mut expected = Vec::new();
    for hall in ["east", "west"] {
        estate.write(&syd1(&format!("locations/{hall}")), "parent: campus\n");
        estate.write(&syd1(&format!("locations/a-{hall}")), format!("name: row\nparent: {hall}\n"));
        let id = location(hall, &site, Some(campus));
        expected.extend([(hall.to_owned(), id), (format!("a-{hall}"), location("row", &site, Some(id)))]);
    }
    netbox.run(&estate, "adopt").exits(0);
    for (label, id) in &expected {
        assert_holds(&estate.read(IMPORTS), &[&import(&format!("netbox_location.{label}"), *id)]);
    }
    assert_eq!(netbox.run(&estate, "drift").exits(0).stdout, "No drift in 22 resources.\n");

    estate.write(&syd1("locations/a-west"), "name: row\nparent: west\ndescription: Ours\n");
    let report = netbox.run(&estate, "drift --format json").exits(1).stdout;
    let report: serde_json::Value = report.parse().unwrap();
    let findings =
        report["findings"].as_array().unwrap().iter().map(|it| json!([it["resource"], it["id"], it["field"]]));
    assert_eq!(Vec::from_iter(findings), [json!(["netbox_location.a-west", expected[3].1, "description"])]);
}
