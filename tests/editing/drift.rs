use serde_json::{Value, json};

use crate::{filled::Filled, netbox::TOKEN, *};

fn commit(estate: &Sandbox) {
    for line in ["init -q", "add -A", "-c user.name=test -c user.email=test@example.net commit -qm step"] {
        let mut git = std::process::Command::new("git");
        git.args(line.split(' ')).current_dir(estate.root()).env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE");
        Run::of(&mut git).exits(0);
    }
}

#[test]
fn peoples_fields_and_objects_are_no_finding() {
    let (estate, netbox) = (Sandbox::small(), applied::netbox());
    assert_eq!(netbox.run(&estate, "drift").exits(0).stdout, "No drift in 18 resources.\n");
    netbox.set(
        netbox.id("dcim/devices", "prodnxsr0014"),
        json!({"serial": "S1", "comments": "Theirs", "rack": {"id": 1}}),
    );
    netbox.host("sw1", &["198.18.15.9/24", "198.19.0.1/24"]);
    let report = netbox.run(&estate, "drift").exits(0).stdout;
    assert_holds(
        &report,
        &[
            "foreign    device sw1",
            "address 198.18.15.9/24: in net-198-18-15, on sw1 bootstrap",
            "Not ours: 2 objects.",
        ],
    );
}

#[test]
fn a_change_is_told_with_both_values_and_its_author_in_each_format() {
    let (estate, netbox) = (Sandbox::small(), applied::netbox());
    let device = netbox.id("dcim/devices", "prodnxsr0014");
    netbox.set(device, json!({"description": "a | b @ops\u{1b}[2J\u{202e}", "primary_ip4": null}));
    netbox.set(netbox.id("ipam/ip-ranges", "198.18.15.200/24"), json!({"vrf": {"id": 9}}));
    netbox.add(
        "core/object-changes",
        json!({
            "changed_object_id": device, "user_name": "noc", "time": "2031-02-03T04:05:06Z",
            "prechange_data": {"description": ""}, "postchange_data": {"description": "a | b"},
        }),
    );
    let printed = ["human", "markdown", "json"]
        .map(|format| netbox.run(&estate, &format!("drift --format {format}")).exits(1).stdout);
    insta::assert_snapshot!("drift", printed.join("\n"));

    netbox.spoil(
        "core/object-changes",
        403,
        "\r\n{\"detail\": \"You do not have permission to perform this action.\"}",
    );
    let run = netbox.run(&estate, "drift").exits(1);
    assert!(run.stderr.contains("may not read the change log") && !run.stdout.contains("set by"), "{run:?}");
}

#[test]
fn the_base_commit_tells_an_edited_key_from_a_removal() {
    let (estate, netbox) = (Sandbox::small(), applied::netbox());
    commit(&estate);
    estate.replace(&syd1("subnets/net-198-18-15"), "router: 254", "router: 253");
    estate.replace(&syd1("subnets/net-198-18-15"), "enabled: true", "enabled: false");
    estate.replace(&syd1("networks/mgmt"), ".254", ".253");
    netbox.set(netbox.id("ipam/ip-ranges", "198.18.15.200/24"), json!({"tenant": {"id": 9, "name": "Acme"}}));
    let lines = [
        "address is `198.18.15.254/24` in NetBox, and `198.18.15.253/24` here",
        "removed    ip range",
        "it goes with tenant `Acme`",
    ];
    assert_holds(&netbox.run(&estate, "drift").exits(1).stdout, &lines);
    assert_stops(&estate, 2, "nowhere", || netbox.run(&estate, "drift --base nowhere"));
}

#[test]
fn what_would_fail_the_next_apply_is_a_finding() {
    let (estate, netbox) = (Sandbox::small(), applied::netbox());
    netbox.host("sw1", &[]);
    estate.write(&syd1("devices/sw1"), BASICS);
    estate.write(&syd1("devices/web1"), format!("{BASICS}site: mel1\n"));
    estate.write("config/infragen.yaml", "providers: {netbox: {version: 5.7.0}}\nexisting: {roles: r}");
    estate.remove(&syd1("devices/prodnxsr0014"));
    let device = netbox.id("dcim/devices", "prodnxsr0014");
    netbox.add(
        "virtualization/virtual-machines",
        json!({"name": "dns1", "device": {"id": device, "url": format!("/api/dcim/devices/{device}/")}}),
    );
    let report: Value = netbox.run(&estate, "drift --format json").exits(1).stdout.parse().unwrap();
    let said: Vec<_> = report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| format!("{} {}", it["code"], it["subject"]).replace('"', ""))
        .collect();
    let wanted = [
        "taken device sw1",
        "not-found site mel1",
        "not-found role r",
        "provider provider 5.7.0",
        "blocked device prodnxsr0014",
    ];
    assert_holds(&said.join("\n"), &wanted);
}

#[test]
fn a_provider_that_is_only_old_is_a_warning() {
    let (estate, netbox) = (Sandbox::small(), applied::netbox());
    netbox.spoil("status", 200, "\r\n{\"netbox-version\": \"4.4.1-Docker-3.4.0\"}");
    assert_holds(
        &netbox.run(&estate, "drift").exits(0).stdout,
        &["this is 4.4.1; set `providers.netbox.version` to 5.7.0"],
    );
}

#[test]
fn a_bad_answer_stops_every_command_with_nothing_written_and_no_token_shown() {
    let elsewhere = applied::netbox();
    for (status, rest, message) in [
        (
            403,
            "\r\n{\"detail\": \"You do not have permission to perform this action.\"}".into(),
            "ipam/prefixes/ answered 403 Forbidden: `You do not have permission to perform this action.`",
        ),
        (403, "\r\n{\"detail\": \"Quell-IP nicht zul\\u00e4ssig\"}".into(), "`Quell-IP nicht zulässig`"),
        (403, "\r\n<h1>Access proxy</h1>".into(), "403 Forbidden with `<h1>Access proxy</h1>`"),
        (429, "Retry-After: 3600\r\n\r\n".into(), "asks to wait 3600 s more"),
        (503, "Retry-After: Fri, 01 Jan 2100 00:00:00 GMT\r\n\r\n".into(), "asks to wait"),
        (200, "Content-Length: 999\r\n\r\n{\"count\": 1, \"results\": [".into(), "the answer was cut off"),
        (200, "\r\n{\"count\": 3, \"results\": []}".into(), "sent too few objects"),
        (200, "\r\n{\"count\": 2, \"results\": [{\"id\": 1}]}".into(), "sent too few objects"),
        (200, "\r\n<html>Sign in</html>".into(), "did not send the expected JSON"),
        (500, format!("\r\n{}Authorization: Token {TOKEN}", "x".repeat(170)), "Token (the tok"),
        (302, format!("Location: {}/{TOKEN}\r\n\r\n", elsewhere.url), "is not followed"),
    ] {
        let (estate, netbox) = (Sandbox::small(), applied::netbox());
        netbox.spoil("ipam/prefixes", status, &rest);
        for command in ["drift", "pull", "adopt"] {
            let stderr = assert_stops(&estate, 2, message, || netbox.run(&estate, command));
            assert!(!stderr.contains(&TOKEN[..8]), "{stderr}");
        }
    }
    assert_eq!(elsewhere.requests(), 0);
}

#[test]
fn headers_for_an_access_proxy_are_sent_and_never_shown() {
    let (estate, netbox) = (Sandbox::small(), applied::netbox());
    let drift = |headers: &str| {
        let mut command = estate.command(&["drift", "--url", &netbox.url]);
        Run::of(command.env("NETBOX_API_TOKEN", TOKEN).env("INFRAGEN_NETBOX_HEADERS", headers))
    };
    let headers = r#"{"X-Access": "hunter2", "Cookie": "a=hunter3; b=hunter4"}"#;
    drift(headers).exits(0);
    assert_eq!(netbox.requests_with("x-access: hunter2"), netbox.requests());

    netbox.spoil("ipam/prefixes", 403, "\r\nno entry for hunter2, hunter3 or hunter4");
    for (headers, message) in [
        (headers, "no entry for"),
        ("X-Access: hunter2", "must be a JSON object of strings"),
        (r#"{"X-Access: hunter2": ""}"#, "that HTTP cannot send"),
        (r#"{"authorization": "hunter2"}"#, "may not set `Authorization`"),
    ] {
        assert!(!assert_stops(&estate, 2, message, || drift(headers)).contains("hunter"));
    }
}

#[test]
fn a_list_that_the_estate_has_nothing_in_is_not_read() {
    let (estate, netbox) = (Sandbox::small(), applied::netbox());
    for list in ["ipam/vlans", "ipam/vrfs", "dcim/inventory-items", "dcim/cables", "core/object-changes"] {
        netbox.spoil(list, 500, "\r\n");
    }
    netbox.run(&estate, "drift").exits(0);
}

#[test]
fn fields_that_are_slow_to_serve_are_asked_for_only_where_they_are_needed() {
    let (estate, netbox) = (Sandbox::small(), applied::netbox());
    netbox.run(&estate, "drift").exits(0);
    for (list, field) in [("ip-addresses", "assigned_object"), ("devices", "tenant"), ("mac-addresses", "device_id")] {
        assert_eq!(netbox.requests_for(list, field), 0, "{field} of {list}");
    }
    netbox.host("sw1", &["198.18.15.9/24"]);
    netbox.run(&estate, "drift").exits(0);
    assert_eq!(netbox.requests_for("ip-addresses", "assigned_object"), 1);
}

#[test]
fn racks_cables_vms_and_custom_fields_are_compared() {
    let (estate, it) = (Sandbox::empty(), filled::tidy());
    it.netbox.run(&estate, "import").exits(0);
    let before = it.netbox.run(&estate, "drift").exits(0).stdout;
    let id = |list, name| it.netbox.id(list, name);
    it.netbox.set(id("dcim/devices", "sw1"), json!({"position": 12.0, "custom_fields": {"owner": "ops", "new": "x"}}));
    it.netbox.set(id("virtualization/virtual-machines", "vm2"), json!({"vcpus": 2.5}));
    it.netbox.set(id("dcim/interfaces", "Po1"), json!({"tagged_vlans": []}));
    it.netbox.set(id("virtualization/clusters", "DO AMS3"), json!({"name": "AMS3"}));
    let spare = it.port(&json!({"id": id("dcim/devices", "sw1"), "name": "sw1"}), "Gi1/0/7", json!({}));
    let end = json!([{"object_type": "dcim.interface", "object_id": spare["id"], "object": spare}]);
    it.netbox.set(id("dcim/cables", "connected"), json!({"b_terminations": end}));
    let after = it.netbox.run(&estate, "drift").exits(1).stdout;
    let new: Vec<_> = after.lines().filter(|line| line.starts_with(' ') && !before.contains(line)).collect();
    insta::assert_snapshot!("drift-of-a-site", new.join("\n"));
}

#[test]
fn an_edit_that_is_not_applied_is_laid_at_nobodys_door() {
    let (estate, it) = (Sandbox::empty(), Filled::new());
    let vlan =
        |vid: u64| it.add("ipam/vlans", json!({"vid": vid, "name": format!("v{vid}"), "site": it.syd1}), json!({}));
    let (switch, tagged, _) = (it.device("sw1", json!({"local_context_data": {"pxe": false}})), vlan(10), vlan(20));
    let port = it.port(&switch, "e1", json!({"mtu": 9000, "mode": {"value": "tagged"}, "tagged_vlans": [tagged]}));
    let change = json!({"user_name": "ci", "time": "2031-02-03T04:05:06Z", "changed_object_id": port["id"]});
    it.add("core/object-changes", change, json!({"prechange_data": {"mtu": null}, "postchange_data": {"mtu": 9000}}));
    it.netbox.run(&estate, "import").exits(0);
    estate.replace(&syd1("devices/sw1"), "mtu: 9000, vlans: [10]", "mtu: 1500, native_vlan: 20");
    let report = it.netbox.run(&estate, "drift").exits(1).stdout;
    assert_holds(&report, &["changed    interface e1 of sw1: untagged_vlan is empty", "mtu is `9000`"]);
    assert!(!report.contains("set by") && !report.contains("by hand"), "{report}");
}

#[test]
fn many_dcs_take_no_more_requests_than_two_and_each_is_given_its_own() {
    let requests = [2, 12].map(|sites| {
        let (estate, it) = (Sandbox::empty(), Filled::new());
        it.netbox.lengthen_pages();
        let mut places = Vec::new();
        for n in 0..sites {
            let site = it.netbox.nested("dcim/sites", json!({"slug": format!("s{n}")}));
            let vlan = it.add("ipam/vlans", json!({"vid": 10, "name": "lan", "site": site}), json!({}));
            it.prefix(&format!("10.0.{n}.0/24"), json!({"scope_id": site["id"], "scope": site, "vlan": vlan}));
            let ours = json!({"site": site, "local_context_data": {"pxe": false}});
            let [a, b] =
                ["a", "b"].map(|name| it.port(&it.device(format!("{name}{n}"), ours.clone()), "e1", json!({})));
            it.cable(&a, &b);
            it.address(&format!("10.0.{n}.1/24"), &a, json!({}));
            let mac =
                json!({"mac_address": format!("A4:BB:6D:00:00:{n:02}"), "assigned_object_type": "dcim.interface"});
            let mac = it.add("dcim/mac-addresses", mac, json!({"assigned_object_id": a["id"]}));
            it.set(&a, json!({"primary_mac_address": mac}));
            places.push(site);
        }
        it.netbox.run(&estate, "import").exits(0);
        it.device("stranger", json!({"site": places[1]}));
        it.address("10.0.1.9/24", &Value::Null, json!({}));

        let before = it.netbox.requests();
        let adopted = it.netbox.run(&estate, "adopt --dry-run").exits(0).stdout;
        assert_eq!(adopted.matches(": 9 matched, 0 missing, 0 ambiguous").count(), sites, "{adopted}");
        let report: Value = it.netbox.run(&estate, "drift --format json").exits(0).stdout.parse().unwrap();
        let units: Vec<_> = report["foreign"].as_array().unwrap().iter().map(|entry| &entry["unit"]).collect();
        assert_eq!(units, ["global/s1"; 2]);
        it.netbox.requests() - before
    });
    assert_eq!(requests[0], requests[1]);
}

/// The messages of what `drift` finds.
fn changes(it: &Filled, estate: &Sandbox) -> Vec<String> {
    let report: Value = it.netbox.run(estate, "drift --format json").stdout.parse().unwrap();
    report["findings"].as_array().unwrap().iter().map(|entry| entry["message"].as_str().unwrap().into()).collect()
}

#[test]
fn a_tag_a_context_key_or_a_custom_field_counts_while_the_estate_or_its_base_has_it() {
    let (estate, it) = (Sandbox::empty(), Filled::new());
    let [ours, theirs] =
        ["ours", "theirs"].map(|name| it.netbox.nested("extras/tags", json!({"name": name, "slug": name})));
    let entries =
        json!({"tags": [ours], "local_context_data": {"pxe": false, "ntp": "a"}, "custom_fields": {"port": 161}});
    let device = it.device("sw1", entries);
    it.netbox.run(&estate, "import").exits(0);
    run(&estate, "render").exits(0);
    let context = json!({"pxe": false, "ntp": "a", "seen": 1});
    let fields = json!({"port": 161, "synced": true});
    it.set(&device, json!({"tags": [ours, theirs], "local_context_data": context, "custom_fields": fields}));
    assert_eq!(changes(&it, &estate), [""; 0]);
    let adopted = it.netbox.run(&estate, "adopt --dry-run").exits(0).stdout;
    assert!(!adopted.contains("overwrites"), "{adopted}");

    let (path, bare) = (syd1("devices/sw1"), ["role:", "model_hint:"]);
    let imported = estate.read(&path);
    let bare: Vec<_> = imported.lines().filter(|line| bare.iter().any(|key| line.starts_with(key))).collect();
    let removals = [
        "tags is `ours` in NetBox, and empty here",
        r#"local_context_data is `{"pxe":false,"ntp":"a"}` in NetBox, and empty here"#,
        "custom_fields.port is `161` in NetBox, and empty here",
    ];
    estate.write(&path, bare.join("\n"));
    assert_eq!(changes(&it, &estate), removals[2..], "outside git, only the lock remembers");
    estate.write(&path, &imported);
    commit(&estate);
    estate.write(&path, bare.join("\n"));
    assert_eq!(changes(&it, &estate), removals);
    commit(&estate);
    assert_eq!(changes(&it, &estate), [""; 0], "they are people's from now on");
}

#[test]
fn custom_fields_are_imported_and_compared_by_their_types() {
    let (estate, it) = (Sandbox::empty(), Filled::new());
    let site = |id: u64| json!({"id": id, "url": format!("/api/dcim/sites/{id}/"), "display": "syd1"});
    let mut fields = json!({
        "backup": false, "code": "007", "load": 1.5, "notes": "One\nTwo", "peers": [site(7), site(8)], "port": 161,
        "site": site(7), "spec": {"a": [1], "b": null}, "tiers": ["a", "b"], "unset": null, "wide": " x ",
    });
    let device = it.device("sw1", json!({"local_context_data": {"pxe": false}, "custom_fields": fields}));
    assert_holds(
        &it.netbox.run(&estate, "import").exits(0).stdout,
        &["`custom_fields` of 1 device (sw1): a value with spaces"],
    );
    let written = [r#"code: "007""#, r#"notes: "One\nTwo""#, "peers: [7, 8]", "port: 161", "spec: {a: [1], b: null}"];
    assert_holds(&estate.read(&syd1("devices/sw1")), &written);
    assert!(!estate.read("config/infragen.yaml").contains("custom_fields"));
    assert_eq!(changes(&it, &estate), [""; 0]);

    for (name, value) in [
        ("backup", json!(true)),
        ("wide", json!("")),
        ("peers", json!([site(8), site(7)])),
        ("port", Value::Null),
        ("site", site(8)),
    ] {
        fields[name] = value;
    }
    it.set(&device, json!({"custom_fields": fields}));
    let differences = [
        "custom_fields.backup is `true` in NetBox, and `false` here",
        "custom_fields.port is empty in NetBox, and `161` here",
        "custom_fields.site is `8` in NetBox, and `7` here",
    ];
    assert_eq!(changes(&it, &estate), differences);
    assert_holds(&it.netbox.run(&estate, "adopt --dry-run").exits(0).stdout, &["An apply overwrites 2 values."]);
}

#[test]
fn a_lost_tag_is_not_laid_at_the_door_of_whoever_added_another() {
    let (estate, it) = (Sandbox::empty(), Filled::new());
    let [ours, theirs] =
        ["ours", "theirs"].map(|name| it.netbox.nested("extras/tags", json!({"name": name, "slug": name})));
    let device = it.device("sw1", json!({"tags": [ours], "local_context_data": {"pxe": false}}));
    it.netbox.run(&estate, "import").exits(0);
    it.set(&device, json!({"tags": [theirs]}));
    // The stand-in does not sort, so the newest comes first.
    for (user, time, before, after) in [
        ("sync", "2031-02-04T04:05:06Z", json!(["old"]), json!(["theirs"])),
        ("noc", "2031-02-03T04:05:06Z", json!(["old", "ours"]), json!(["old"])),
    ] {
        let change = json!({"user_name": user, "time": time, "changed_object_id": device["id"]});
        it.add(
            "core/object-changes",
            change,
            json!({"prechange_data": {"tags": before}, "postchange_data": {"tags": after}}),
        );
    }
    assert_holds(
        &it.netbox.run(&estate, "drift").exits(1).stdout,
        &["tags is empty in NetBox, and `ours` here (set by noc,"],
    );
}
