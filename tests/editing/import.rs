use serde_json::{Value, json};

use crate::{
    filled::{Filled, tidy},
    *,
};

impl Filled {
    /// Imports, and requires a valid estate that a second import leaves alone. Gives the report, then every file.
    #[track_caller]
    pub fn import(&self, estate: &Sandbox, line: &str) -> String {
        let report = self.netbox.run(estate, line).exits(0).stdout;
        run(estate, "check").exits(0);
        let files = estate.files();
        assert_holds(&self.netbox.run(estate, line).exits(0).stdout, &["Written: nothing."]);
        assert!(estate.files() == files, "a second import changed files");
        let shown = |(path, text): (String, String)| format!("\n-- {path}\n{text}");
        let lines = report.lines().filter(|line| !line.starts_with(['+', '~']) && !line.ends_with(" more"));
        lines.map(|line| format!("{line}\n")).chain(config_of(estate).into_iter().map(shown)).collect()
    }
}

#[test]
fn an_empty_folder_becomes_an_estate_that_is_ready_for_a_plan() {
    let (estate, it) = (Sandbox::empty(), tidy());
    insta::assert_snapshot!("import", it.import(&estate, "import"));
    run(&estate, "render --check").exits(0);
    assert!(estate.exists("Makefile") && !estate.exists("config/au/lab1"));
    let hcl: String = estate
        .files()
        .into_iter()
        .filter(|(path, _)| path.ends_with(".tf"))
        .map(|it| String::from_utf8(it.1).unwrap())
        .collect();
    assert!(!["pxe", "net:", "netbox_config_context"].iter().any(|annotation| hcl.contains(annotation)), "{hcl}");

    // The separate commands find nothing left to do.
    let files = estate.files();
    run(&estate, "init").exits(0);
    let adopted = it.netbox.run(&estate, "adopt").exits(0).stdout;
    assert!(!adopted.contains("overwrites") && !adopted.contains("  missing"), "{adopted}");
    run(&estate, "render").exits(0);
    assert!(estate.files() == files);
}

#[test]
fn a_new_estate_takes_the_choices_of_init_and_an_old_one_keeps_its_annotations() {
    let (estate, it) = (Sandbox::empty(), tidy());
    it.netbox.run(&estate, "import --state local --kea file --tokens env --netbox-version 4.2").exits(0);
    let choices =
        ["\nstate: {backend: local}", "\nkea: file", "\ntokens: env", "version: 4.3.0}}", "\nannotate: false"];
    assert_holds(&estate.read("config/infragen.yaml"), &choices);
    assert_holds(&estate.read(".gitignore"), &["/state/"]);
    assert_holds(&it.netbox.run(&estate, "import --kea false").exits(1).stderr, &["they need:", "kea: false"]);

    let old = Sandbox::empty();
    old.write(&syd1("subnets/other"), "prefix: 10.9.0.0/24\n");
    it.netbox.run(&old, "import").exits(0);
    assert!(!old.read("config/infragen.yaml").contains("annotate") && !old.exists("Makefile"));
    assert_holds(&old.read("generated/au/syd1/device.sw2.tf"), &["pxe"]);
    assert!(!old.read(IMPORTS).contains("netbox_prefix.other"));
}

#[test]
fn an_imported_estate_knows_its_ports_its_heights_and_its_racks() {
    let (estate, it) = (Sandbox::empty(), tidy());
    it.set(&it.model, json!({"u_height": 2.0}));
    it.netbox.set(it.netbox.id("dcim/devices", "sw2"), json!({"position": 20.0}));
    it.netbox.set(it.netbox.id("dcim/racks", "Comms closet"), json!({"u_height": 24}));
    it.netbox.run(&estate, "import").exits(0);
    let server = |keys: &str| estate.write(&syd1("devices/web1"), format!("{BASICS}rack: Comms-closet\n{keys}"));
    server("position: 12\ninterfaces: {eth0: {cable: sw1/Gi1/0/2}}\n");
    run(&estate, "check").exits(0);
    server("position: 11\n");
    assert_refused(&estate, "check", "rack-conflict");
    server("position: 25\n");
    assert_refused(&estate, "check", "outside-rack");
}

#[test]
fn an_object_is_imported_alone_by_its_name() {
    let (estate, it) = (Sandbox::empty(), tidy());
    it.netbox.run(&estate, "import").exits(0);
    let sw2 = json!({"id": it.netbox.id("dcim/devices", "sw2")});
    it.set(&sw2, json!({"serial": "S2"}));
    it.cable(
        &it.port(&sw2, "Gi1/0/9", json!({"mtu": 1400})),
        &it.port(&it.device("web7", json!({})), "eth0", json!({})),
    );
    it.port(&sw2, "Gi1/0/10", json!({"mtu": 1400}));
    it.device("web8", json!({}));
    it.prefix("10.8.0.0/24", json!({}));
    it.address("198.18.15.253/24", &Value::Null, json!({}));

    let before = config_of(&estate);
    assert_holds(
        &it.netbox.run(&estate, "import web7").exits(0).stdout,
        &["Written: 1 cable, 1 device, 2 interfaces."],
    );
    let after = config_of(&estate);
    let changed: Vec<_> = after.keys().filter(|path| before.get(*path) != after.get(*path)).cloned().collect();
    assert_eq!(changed, [syd1("devices/sw2"), syd1("devices/web7")]);
    assert_holds(&estate.read(&syd1("devices/sw2")), &["Gi1/0/9: {type: 1000base-t, cable: web7/eth0}"]);
    assert_holds(&estate.read(IMPORTS), &["netbox_device.web7", "netbox_cable.sw2_Gi1-slash-0-slash-9_web7_eth0"]);
    assert_holds(&it.netbox.run(&estate, "import 10.8.0.0/24").exits(0).stdout, &["Written: 1 prefix."]);
    assert_stops(&estate, 1, "nothing released is called `web9`", || it.netbox.run(&estate, "import web9"));
}

#[test]
fn what_is_untidy_is_expressed_or_passed_over_with_its_reason() {
    let it = Filled::new();
    let site = |slug: &str| it.netbox.nested("dcim/sites", json!({"slug": slug}));
    let (mel1, odd) = (site("mel1"), site("_devices"));
    for name in ["../../x: y", "東京", "Web1", "twin", "TWIN", "no"] {
        it.device(name, json!({}));
    }
    it.device(Value::Null, json!({}));
    it.device("web1", json!({"site": mel1}));
    it.device(
        "edge",
        json!({"site": odd, "description": "a: [b, {c}] # \"d\"\n${e}\u{2028}\u{85}", "asset_tag": "null"}),
    );
    it.device("custom", json!({"status": {"value": "on-loan"}}));
    it.device("booted", json!({"local_context_data": {"pxe": "ipxe"}}));
    it.device("known", json!({"local_context_data": {"pxe": true, "hardware": {"model": "C9200"}, "<<": {"1": "2"}}}));
    let rack = it.add("dcim/racks", json!({"name": "r1", "site": it.syd1}), json!({}));
    for (name, face) in [("front", "front"), ("also-front", "front")] {
        it.device(name, json!({"rack": rack, "position": 1.0, "face": {"value": face}}));
    }

    let vrf = |name: &str| it.netbox.nested("ipam/vrfs", json!({"name": name}));
    let (blue, red, _) = (vrf("Blue"), vrf("Red"), vrf("Red"));
    for (prefix, vrf) in
        [("10.0.0.0/24", &Value::Null), ("10.0.0.0/25", &Value::Null), ("10.0.0.0/24", &blue), ("10.0.0.0/24", &red)]
    {
        it.prefix(prefix, json!({"vrf": vrf}));
    }
    for prefix in ["10.1.0.0/24"; 2] {
        _ = it.prefix(prefix, json!({}));
    }
    it.prefix("10.7.0.0/24", json!({"vrf": blue}));
    let shared = it.add("ipam/vlans", json!({"vid": 7, "name": "Everywhere"}), json!({}));
    it.prefix("10.2.0.0/24", json!({"vlan": shared}));
    it.prefix("10.3.0.0/24", json!({"vlan": shared, "scope_id": mel1["id"]}));
    it.add("ipam/ip-ranges", json!({"start_address": "10.2.0.10/24", "end_address": "10.2.0.19/24"}), json!({}));
    for address in ["10.0.0.200/16", "10.2.0.0/24", "192.0.2.1/24", "10.2.0.5/24", "10.2.0.5/32"] {
        it.address(address, &Value::Null, json!({}));
    }
    it.address("10.0.0.201/24", &Value::Null, json!({"vrf": blue}));

    let router = it.device("router", json!({}));
    let uplink =
        it.port(&router, "ge-0/0/0", json!({"type": {"value": "new-in-netbox-9"}, "mode": {"value": "tagged-all"}}));
    it.set(&router, json!({"primary_ip4": it.address("203.0.113.2/30", &uplink, json!({}))}));
    it.address("10.2.0.9/24", &uplink, json!({}));
    it.address("10.7.0.9/24", &uplink, json!({}));
    it.address("10.2.0.8/24", &it.port(&router, "xe[0-3]", json!({})), json!({}));
    it.cable(&uplink, &it.port(&it.device("far", json!({"site": mel1})), "eth0", json!({})));
    it.netbox.add("virtualization/virtual-machines", json!({"name": "lost"}));
    let templated = json!({"name": "templated", "site": it.syd1, "config_template": {"id": 1, "name": "cloud-init"}});
    it.netbox.add("virtualization/virtual-machines", templated);
    it.netbox.spoil("vpn/tunnels", 403, "\r\n{\"detail\": \"You do not have permission to perform this action.\"}");
    it.netbox.add("vpn/tunnels", json!({}));
    insta::assert_snapshot!("import-untidy", it.import(&Sandbox::empty(), "import"));
}

#[test]
fn a_later_import_adds_what_is_new_and_keeps_what_people_wrote() {
    let (estate, it) = (Sandbox::empty(), tidy());
    it.import(&estate, "import");
    let (sw2, subnet) = (syd1("devices/sw2"), syd1("subnets/data"));
    estate.write(&sw2, format!("# Ours since May.\n{}description: 'Mine' # stays\n", estate.read(&sw2)));
    estate.replace(&subnet, "enabled: false, ", "");
    estate.replace("config/global/catalog/presets/vm.yaml", "vcpus: 2", "vcpus: 4");
    let (switch, scope) = (it.netbox.id("dcim/devices", "sw2"), estate.read(&subnet));
    it.netbox.set(switch, json!({"description": "Theirs", "serial": "S2", "position": 20.0}));
    let port = it.port(&json!({"id": switch}), "Gi1/0/9", json!({}));
    it.cable(&port, &it.port(&it.device("sw3", json!({})), "Gi1/0/1", json!({})));
    it.netbox.set(it.netbox.id("dcim/interfaces", "Gi1/0/1"), json!({"mtu": 1500}));
    it.address("198.18.15.253/24", &Value::Null, json!({}));

    let before = config_of(&estate);
    assert_holds(
        &it.import(&estate, "import"),
        &["Written: 1 address, 1 cable, 1 device, 2 interfaces, 2 silent keys."],
    );
    let changed: Vec<_> =
        config_of(&estate).into_iter().filter(|(path, text)| before.get(path) != Some(text)).map(|it| it.0).collect();
    assert_eq!(changed, [sw2.clone(), syd1("devices/sw3"), syd1("managed-ips")]);
    assert_eq!(estate.read(&subnet), scope);
    insta::assert_snapshot!("import-again", estate.read(&sw2));
}

#[test]
fn an_estate_that_was_applied_has_nothing_to_import() {
    let (estate, netbox) = (Sandbox::small(), applied::netbox());
    let before = estate.files();
    assert_holds(&netbox.run(&estate, "import").exits(0).stdout, &["Written: nothing."]);
    assert!(estate.files() == before);
}

#[test]
fn a_site_can_be_imported_alone_and_a_dry_run_writes_nothing() {
    let (estate, it) = (Sandbox::empty(), tidy());
    let report: Value =
        it.netbox.run(&estate, "import --dry-run --format json --dc eu/cloud").exits(0).stdout.parse().unwrap();
    assert_eq!((&report["written"]["VM"], &report["without_key"]["dcim/modules"]), (&json!(4), &json!(1)));
    assert_stops(&estate, 2, "no site with the slug `syd2`", || it.netbox.run(&estate, "import --site syd2"));
    assert!(estate.files().is_empty());
    it.import(&estate, "import --site syd1");
    assert!(estate.exists(&syd1("devices/sw1")) && !estate.exists("config/global/shared"));
    it.import(&estate, "import --dc eu/cloud");
    assert!(estate.exists("config/eu/cloud/vms/vm1.yaml"));
}

#[test]
fn a_partial_answer_writes_nothing() {
    let (estate, it) = (Sandbox::empty(), tidy());
    it.netbox.spoil("dcim/cables", 200, "\r\n{\"count\": 3, \"results\": []}");
    assert_stops(&estate, 2, "sent too few objects", || it.netbox.run(&estate, "import"));
}

#[test]
fn an_address_keeps_its_vrf_or_is_passed_over_and_costs_no_other_its_place() {
    let (estate, it) = (Sandbox::empty(), Filled::new());
    let vrf = |name: &str| it.netbox.nested("ipam/vrfs", json!({"name": name}));
    let (blue, red, mel1) = (vrf("blue"), vrf("red"), it.netbox.nested("dcim/sites", json!({"slug": "mel1"})));
    let host = |name, site: &Value, address, vrf: &Value| {
        it.address(address, &it.port(&it.device(name, json!({"site": site})), "e1", json!({})), json!({"vrf": vrf}));
    };
    it.prefix("10.0.2.0/24", json!({}));
    host("r1", &it.syd1, "10.0.2.1/24", &blue);
    host("r2", &it.syd1, "10.0.2.1/24", &Value::Null);
    // Each would take the VRF of its own dc's prefix, which is the other's.
    it.prefix("10.9.0.0/24", json!({"vrf": blue}));
    it.prefix("10.9.0.0/24", json!({"vrf": red, "scope_id": mel1["id"]}));
    host("r3", &it.syd1, "10.9.0.1/32", &red);
    host("r4", &mel1, "10.9.0.1/32", &blue);
    assert_holds(&it.import(&estate, "import"), &["3 addresses (", "it would be in another VRF"]);
    assert_holds(&estate.read(&syd1("devices/r2")), &["10.0.2.1/24"]);
}

#[test]
fn no_value_is_respelt_and_none_is_dropped_in_silence() {
    let (estate, it) = (Sandbox::empty(), Filled::new());
    it.prefix("10.0.0.0/24", json!({"status": {"value": "leased-out"}}));
    it.address("10.0.0.1/24", &Value::Null, json!({"dns_name": "gw.example.net."}));
    it.address("10.0.0.2/24", &Value::Null, json!({"status": {"value": "quarantined"}}));
    it.add("ipam/ip-ranges", json!({"start_address": "10.0.0.4/24", "end_address": "10.0.0.99/24"}), json!({}));
    let ntp = it.device("ntp1", json!({"status": {"value": "on-loan"}, "local_context_data": {"skew": 0.25}}));
    it.device("precise", json!({"local_context_data": {"skew": 1e-9}}));
    let port = it.port(&ntp, "e1", json!({"description": "spare?"}));
    it.set(&ntp, json!({"primary_ip4": it.address("10.0.0.3/24", &port, json!({"dns_name": "ntp.example.net."}))}));
    let [group, _] = [1, 2]
        .map(|site| json!({"slug": "campus", "scope_type": "dcim.site", "scope_id": site}))
        .map(|group| it.netbox.nested("ipam/vlan-groups", group));
    it.add("ipam/vlans", json!({"vid": 16, "name": "Voice", "group": group}), json!({}));
    insta::assert_snapshot!("import-exact", it.import(&estate, "import"));

    assert_eq!(run(&estate, "ips --next 1").exits(0).stdout, "10.0.0.100\n");
    let adopted = it.netbox.run(&estate, "adopt").exits(0).stdout;
    assert!(!adopted.contains("overwrites"), "{adopted}");
    run(&estate, "render").exits(0);
    let device = estate.read("generated/au/syd1/device.ntp1.tf");
    assert!(!device.contains("\"custom\"") && device.contains("skew = 0.25"), "{device}");

    it.address("10.0.0.100/24", &Value::Null, json!({"dns_name": "new.example.net."}));
    it.import(&estate, "import");
    assert_eq!(run(&estate, "ips --next 1").exits(0).stdout, "10.0.0.101\n");
}

#[test]
fn an_ipv6_pool_becomes_a_scope_that_is_turned_off() {
    let (estate, it) = (Sandbox::empty(), Filled::new());
    it.prefix("2001:db8::/64", json!({}));
    let ends = json!({"start_address": "2001:db8::1:0/64", "end_address": "2001:db8::1:ffff/64"});
    it.add("ipam/ip-ranges", ends, json!({"role": it.netbox.nested("ipam/roles", json!({"name": "DHCP"}))}));
    assert_holds(&it.import(&estate, "import"), &["enabled: false", "2001:db8::1:0", "2001:db8::1:ffff"]);
}

#[test]
fn devices_keep_their_positions_and_their_models_their_heights() {
    let (estate, it) = (Sandbox::empty(), Filled::new());
    let rack = it.add("dcim/racks", json!({"name": "r1", "site": it.syd1}), json!({}));
    let model = |slug: &str, height: f64| {
        let fields = json!({"model": slug, "slug": slug, "manufacturer": {"name": "Acme"}, "is_full_depth": true});
        it.add("dcim/device-types", fields, json!({"u_height": height}))
    };
    let (half, tall) = (model("half", 0.5), model("tall", 2.0));
    for (name, model, position) in [("a", &half, 2.0), ("b", &half, 2.5), ("c", &tall, 10.0)] {
        it.device(name, json!({"device_type": model, "rack": rack, "position": position, "face": {"value": "front"}}));
    }
    let report = it.import(&estate, "import");
    assert!(!report.contains("Passed over"), "{report}");
    assert_holds(&report, &["position: 2\n", "position: 2.5\n", "u_height: 0.5\n"]);
    run(&estate, "render").exits(0);
    assert!(!estate.files().keys().any(|path| path.ends_with("manufacturers.tf")));
    assert_refused(&estate, "new device d --role r --model half --rack r1 --position 11", "rack-conflict");
}

#[test]
fn what_an_update_leaves_alone_keeps_no_host_out() {
    let (estate, it) = (Sandbox::empty(), Filled::new());
    let tag = |name: &str| it.netbox.nested("extras/tags", json!({"name": name, "slug": name}));
    let tags = [tag("a b"), tag("a-b")];
    for (name, disks) in [("plain", 0), ("split", 2)] {
        let vm = json!({"name": name, "site": it.syd1, "disk": 8000, "virtual_disk_count": disks});
        it.add("virtualization/virtual-machines", vm, json!({"config_template": {"id": 1}, "tags": tags}));
    }
    assert_holds(&it.import(&estate, "import"), &["`tags` of 2 VMs (plain, split): its tag `a-b` is too like `a b`"]);
    assert_holds(&estate.read(&syd1("vms/plain")), &["disk_mb: 8000\n", "a b"]);
    assert!(!estate.read(&syd1("vms/split")).contains("disk_mb"));
    let adopted = it.netbox.run(&estate, "adopt").exits(0).stdout;
    assert!(!adopted.contains("overwrites"), "{adopted}");
}
