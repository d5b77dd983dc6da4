//! `backfill --from`. The facts are composed; the stack suite compares what the real programs report.

use serde_json::{Value, json};

use crate::{
    backfill, composed, config_files, estate,
    server::{Fleet, Server},
    support::sandbox::{Run, Sandbox},
};

const WEB1: &str = "config/au/syd1/reality/web1.yaml";

/// What `setup` gives of a machine with these interfaces, by the names that it lists, and these further facts.
fn setup(interfaces: Value, further: Value) -> Value {
    let mut facts = json!({"module_setup": true, "ansible_interfaces": []});
    for (name, interface) in interfaces.as_object().unwrap() {
        facts["ansible_interfaces"].as_array_mut().unwrap().push(json!(name));
        facts[format!("ansible_{}", name.replace('-', "_"))] = interface.clone();
    }
    for (name, value) in further.as_object().unwrap() {
        facts[format!("ansible_{name}")] = value.clone();
    }
    facts
}

fn v4(address: &str, netmask: &str) -> Value {
    json!({"address": address, "netmask": netmask, "broadcast": ""})
}

fn v6(address: &str, scope: &str) -> Value {
    json!({"address": address, "prefix": "64", "scope": scope})
}

fn cpus(count: usize, model: &str) -> Vec<String> {
    (0..count).flat_map(|number| [number.to_string(), "GenuineIntel".into(), model.into()]).collect()
}

/// The machine of `bond-vlan-bridge.json`.
fn hypervisor() -> Value {
    let (mac, local) = ("b0:26:28:10:00:04", v6("fe80::b226:28ff:fe10:4", "link"));
    let disk = |vendor: &str, model: &str, bytes: u64, serial: Value, masters: &[&str]| {
        let links = json!({"ids": [], "masters": masters});
        json!({"vendor": vendor, "model": model, "sectors": bytes / 512, "sectorsize": "512", "serial": serial, "links": links})
    };
    let interfaces = json!({
        "lo": {"device": "lo", "ipv4": v4("127.0.0.1", "255.0.0.0"), "ipv6": [{"address": "::1", "prefix": "128", "scope": "host"}]},
        "eno2": {"device": "eno2", "macaddress": mac, "perm_macaddress": "b0:26:28:10:00:05", "pciid": "0000:18:00.1"},
        "eno1": {"device": "eno1", "macaddress": mac, "perm_macaddress": mac, "pciid": "0000:18:00.0"},
        "eno3": {"device": "eno3", "macaddress": "b0:26:28:10:00:06", "pciid": "0000:19:00.0"},
        "idrac": {"device": "idrac", "macaddress": "d0:8e:79:10:00:07", "pciid": "1-14.3:1.0", "ipv4": v4("169.254.1.2", "255.255.255.0")},
        "bond0": {"device": "bond0", "macaddress": mac, "type": "bonding", "slaves": ["eno1", "eno2"], "ipv6": [local]},
        "bond0.15": {"device": "bond0.15", "macaddress": mac},
        "bond0.16": {"device": "bond0.16", "macaddress": mac, "ipv4": v4("198.18.16.4", "255.255.255.0"), "ipv6": [local]},
        "br15": {
            "device": "br15", "macaddress": mac, "type": "bridge", "ipv4": v4("198.18.15.4", "255.255.255.0"),
            "ipv6": [v6("2001:db8:15::4", "global"), local, v6("2001:db8:15:0:91c4:7e02:55aa:1b3f", "global")],
        },
        "vnet0": {"device": "vnet0", "macaddress": "fe:54:00:10:00:04", "ipv6": [v6("fe80::fc54:ff:fe10:4", "link")]},
    });
    let further = json!({
        "hostname": "hv0004", "system_vendor": "Dell Inc.", "product_name": "PowerEdge R640", "product_serial": "2FJ6WP3",
        "product_uuid": "B3D1B35C-FB5E-5059-ADF7-3A2FEE1F23F0", "memtotal_mb": 191_850,
        "processor": cpus(40, "Intel(R) Xeon(R) Silver 4210 CPU @ 2.20GHz"), "processor_vcpus": 40,
        "devices": {
            "sda": disk("DELL", "PERC H730P Mini", 479_559_942_144, json!("00a1b2c3d4e5f60000000104"), &[]),
            "sdb": disk("iDRAC", "Virtual Floppy", 0, Value::Null, &[]),
            "sdc": disk("iDRAC", "MAS022", 322_961_408, Value::Null, &[]),
            "sdd": disk("DellEMC", "ME4", 1 << 40, json!("00c0ff5000000104"), &["dm-0"]),
            "sde": disk("DellEMC", "ME4", 1 << 40, json!("00c0ff5000000104"), &["dm-0"]),
            "sr0": disk("iDRAC", "Virtual CD", 1_073_741_312, Value::Null, &[]),
            "dm-0": {
                "vendor": null, "model": null, "sectors": 1_u64 << 31, "sectorsize": "512", "wwn": "0x600c0ff000000104",
                "links": {"ids": ["dm-name-mpatha", "dm-uuid-mpath-3600c0ff000000104", "wwn-0x600c0ff000000104"]},
            },
            "loop0": {"vendor": null, "model": null, "sectors": 8192, "sectorsize": "512"},
        },
    });
    setup(interfaces, further)
}

/// The machine of `aliases.json`, as an older Ansible gives it.
fn desktop() -> Value {
    let (mac, in_subnet) = ("a4:bb:6d:10:00:0a", |address| v4(address, "255.255.255.0"));
    let interfaces = json!({
        "eth0": {
            "device": "eth0", "macaddress": mac, "pciid": "0000:01:00.0", "ipv4": in_subnet("192.0.2.10"),
            "ipv4_secondaries": [in_subnet("192.0.2.9"), in_subnet("192.0.2.11")],
        },
        "eth0.1": {"device": "eth0.1", "macaddress": mac, "ipv4": v4("203.0.113.130", "255.255.255.128")},
        "eth0_1": {"ipv4_secondaries": [in_subnet("192.0.2.11")]},
        "eth0_avahi": {"ipv4": v4("169.254.7.31", "255.255.0.0")},
        "eth0_web": {"ipv4": v4("198.51.100.11", "255.255.255.240")},
        "lo": {"device": "lo", "ipv4": v4("127.0.0.1", "255.0.0.0")},
        "lo_0": {"ipv4": v4("203.0.113.80", "255.255.255.255")},
    });
    let further = json!({
        "system_vendor": "Dell Inc.", "product_name": "OptiPlex 3070", "product_serial": "0012345",
        "product_uuid": "f0e286a3-e3fe-5f87-bad0-0241247d0096", "memtotal_mb": 7684,
        "processor": cpus(4, "Intel(R) Core(TM) i3-9100T CPU @ 3.10GHz"), "processor_vcpus": 4,
        "devices": {"sda": {
            "vendor": "ATA", "model": "SanDisk X600 M.2", "sectors": "250069680", "sectorsize": "512",
            "links": {"ids": ["ata-SanDisk_X600_M.2_2280_SATA_128GB_190000000107", "wwn-0x5001b44800000107"]},
        }},
    });
    setup(interfaces, further)
}

/// A machine with one NIC, and these further facts.
fn small(further: Value) -> Value {
    setup(json!({"eth0": {"device": "eth0", "macaddress": "a4:bb:6d:00:00:01", "pciid": "virtio0"}}), further)
}

fn tree(facts: &Value) -> Value {
    json!({"ansible_facts": facts, "changed": false})
}

fn from(estate: &Sandbox, arguments: &[&str]) -> Run {
    estate.run(&[&["backfill", "--from", "facts"], arguments].concat())
}

/// The reality of `web1`, from a folder with only this file.
#[track_caller]
fn reality_from(file: &str, contents: impl AsRef<[u8]>) -> String {
    let estate = estate(&[]);
    estate.write(&format!("facts/{file}"), contents);
    from(&estate, &["*"]).exits(0);
    estate.read(WEB1)
}

#[test]
fn one_machine_is_the_same_from_ansible_and_from_facter() {
    for (facter, ansible) in [("bond-vlan-bridge", hypervisor()), ("aliases", desktop())] {
        let expected = reality_from("web1.json", composed(facter).to_string());
        assert!(expected.contains("serial:") && expected.contains("physical: true"), "{expected}");
        assert_eq!(reality_from("web1", tree(&ansible).to_string()), expected, "{facter}");
    }
}

#[test]
fn a_file_from_puppetdb_is_left_unchanged_by_either() {
    let estate = estate(&[]);
    backfill(&estate, &Server::of(Fleet::default().host("web1", composed("aliases"))), &["web1"]).exits(0);
    for facts in [composed("aliases"), desktop()] {
        estate.write("facts/web1", facts.to_string());
        assert!(from(&estate, &["--check"]).exits(0).stdout.contains("1 unchanged"));
    }
}

#[test]
fn every_form_that_ansible_saves_is_read() {
    let facts = hypervisor();
    let expected = reality_from("web1", tree(&facts).to_string());
    let mut tagged = facts.clone();
    tagged["ansible_product_serial"] = json!({"value": "2FJ6WP3", "tags": [], "__ansible_type": "_AnsibleTaggedStr"});
    tagged["ansible_product_name"] = json!({"__ansible_unsafe": "PowerEdge R640"});
    let cached = json!({"__payload__": tagged.to_string()}).to_string();
    let bare = facts.as_object().unwrap().iter().map(|(key, value)| (key.replace("ansible_", ""), value.clone()));
    let printed = format!("web1 | SUCCESS => {:#}\n", tree(&facts));
    let coloured = printed.lines().map(|line| format!("\x1b[0;32m{line}\x1b[0m\n")).collect();
    for (file, text) in [
        ("web1", format!("{facts:#}")),
        ("s1_web1", cached.clone()),
        ("ansible_facts_s1_web1", cached),
        ("web1.JSON", Value::from_iter(bare).to_string()),
        ("copied.txt", format!("$ ansible web1 -m setup | tee copied.txt\n[WARNING]: Platform linux\n{printed}$ ")),
        ("one-line", format!("web1 | SUCCESS => {}\n", tree(&facts))),
        ("coloured", coloured),
    ] {
        assert_eq!(reality_from(file, text), expected, "{file}");
    }
}

#[test]
fn files_saved_on_windows_are_the_same() {
    for text in [format!("{:#}\n", composed("aliases")), format!("web1 | SUCCESS => {:#}\n", tree(&desktop()))] {
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect::<Vec<_>>();
        let expected = reality_from("web1.txt", &text);
        for bytes in [marked.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            assert_eq!(reality_from("web1.txt", bytes), expected);
        }
    }
}

#[test]
fn what_cannot_be_used_is_named_and_the_rest_is_read() {
    let estate = estate(&[("au/syd1/devices/absent.yaml", ""), ("au/syd1/reality/down.yaml", "certname: down\n")]);
    let good = tree(&small(json!({})));
    let mut filtered = small(json!({}));
    filtered.as_object_mut().unwrap().remove("ansible_eth0");
    let down = json!({"changed": false, "msg": "Failed to connect to the host via ssh: No route to host", "unreachable": true});
    for (file, text) in [
        ("web1", good.to_string()),
        (
            "all.txt",
            format!("db1 | SUCCESS => {good:#}\ndb2 | UNREACHABLE! => {down:#}\ndb3 | UNREACHABLE!: timed out\n"),
        ),
        ("down", down.to_string()),
        ("failed", json!({"changed": false, "msg": "Missing sudo password"}).to_string()),
        ("minimal", tree(&json!({"ansible_hostname": "minimal", "gather_subset": ["min"]})).to_string()),
        ("pinged", json!({"discovered_interpreter_python": "/usr/bin/python3"}).to_string()),
        ("filtered", filtered.to_string()),
        ("windows", json!({"ansible_interfaces": [{"connection_name": "Ethernet"}]}).to_string()),
        ("facter2.json", json!({"facterversion": "2.5.1", "interfaces": "eth0"}).to_string()),
        ("twice", small(json!({})).to_string()),
        ("s1_twice", json!({"__payload__": small(json!({})).to_string()}).to_string()),
        ("twin.a.example", good.to_string()),
        ("twin.b.example", good.to_string()),
        ("192.0.2.1", down.to_string()),
        ("192.0.2.2", good.to_string()),
        ("192.0.2.3", tree(&small(json!({"hostname": "named"}))).to_string()),
        ("package.json", json!({"name": "left-pad"}).to_string()),
        ("plain.txt", "\ndisks => {\n  sda => {}\n}\n".into()),
        ("empty", String::new()),
        ("cut.json", "{\n  \"networking\": {\n".into()),
        ("comma.txt", "$ ansible\ncomma | SUCCESS => {\n  \"changed\": false,\n}\n".into()),
        ("s1_payload", json!({"__payload__": "{"}).to_string()),
        (".DS_Store", "ignored".into()),
        ("old/web1", "ignored".into()),
    ] {
        estate.write(&format!("facts/{file}"), text);
    }
    estate.write("facts/latin1.json", b"{\n\"motd\": \"caf\xe9\"}");
    let run = from(&estate, &["*"]).exits(1);
    insta::assert_snapshot!(run.stdout + &run.stderr);
    assert_eq!(estate.read("config/au/syd1/reality/down.yaml"), "certname: down\n");
    let written = estate.files().into_keys().filter(|path| path.contains("/reality/"));
    assert!(written.eq(["db1", "down", "named", "web1"].map(|host| format!("config/au/syd1/reality/{host}.yaml"))));
}

#[test]
fn with_no_hosts_named_only_those_with_files_are_read_and_only_a_bad_file_fails() {
    let estate = estate(&[("au/syd1/devices/web1.yaml", ""), ("au/syd1/devices/down.yaml", "")]);
    estate.write("facts/web1.example.net", small(json!({})).to_string());
    estate.write("facts/web2", small(json!({})).to_string());
    estate.write("facts/down", json!({"unreachable": true, "msg": "timed out"}).to_string());
    assert!(from(&estate, &["--check"]).exits(1).stdout.contains("+certname: web1.example.net"));
    assert!(!estate.exists(WEB1));

    let said = from(&estate, &[]).exits(0).stderr;
    assert!(said.contains("warning: skipped 1 host") && said.contains("1 host with no files yet"), "{said}");
    assert!(estate.exists(WEB1) && !estate.exists("config/au/syd1/reality/web2.yaml"));
    estate.write("facts/README.md", "# Facts\n");
    assert!(from(&estate, &[]).exits(1).stderr.contains("error: facts/README.md:1: "));
}

#[test]
fn a_subset_starts_a_file_but_never_strips_one() {
    let estate = estate(&[]);
    let run = |facts: Value| {
        estate.write("facts/web1", facts.to_string());
        from(&estate, &["web1"])
    };
    run(small(json!({}))).exits(0);
    run(hypervisor()).exits(0);
    let whole = estate.read(WEB1);

    let mut without_root = hypervisor();
    without_root["ansible_product_serial"] = json!("NA");
    without_root["ansible_product_uuid"] = json!("NA");
    for (facts, lost) in [
        (without_root, "serial"),
        (small(json!({})), "model, serial, CPUs, memory, disks"),
        (json!({"networking": composed("aliases")["networking"]}), "model, serial, CPUs, memory, disks"),
    ] {
        let said = run(facts).exits(1).stdout;
        assert!(said.contains(&format!("would lose its {lost};")), "{said}");
        assert_eq!(estate.read(WEB1), whole);
    }
}

#[test]
fn ansibles_habits_do_not_reach_the_file() {
    let of = |further| reality_from("web1", small(further).to_string());
    let disk = |facts: Value| of(json!({"devices": {"sda": facts}}));
    assert!(disk(json!({"sectors": "8000", "sectorsize": "4096"})).contains("size_bytes: 4096000\n"));
    assert!(disk(json!({"sectors": 1000, "sectorsize": "4096"})).contains("size_bytes: 4096000\n"));
    assert!(disk(json!({"sectors": 1000.0, "sectorsize": "4096"})).contains("size_bytes: 4096000\n"));
    assert!(!disk(json!({"sectors": u64::MAX, "sectorsize": "4096"})).contains("size_bytes"));
    let sata = json!({"serial": "WD", "links": {"ids": ["ata-WDC_WD40EFRX-68N32N0_WD-WCC7K0000001"]}});
    assert!(disk(sata).contains("serial: WD-WCC7K0000001\n"));

    let hybrid = of(json!({"processor": cpus(20, "Core i5-13500"), "processor_vcpus": 14}));
    assert!(hybrid.contains("model: Core i5-13500\n") && hybrid.contains("count: 20\n"), "{hybrid}");
    let arm = of(json!({"processor": ["0", "1"], "product_name": "NA", "system_vendor": "NA"}));
    assert!(arm.contains("count: 2\n") && !arm.contains("model") && !arm.contains("identity"), "{arm}");

    let hyphens = json!({
        "br-lan": {"device": "br-lan"},
        "br-lan_0": {"ipv4": v4("192.0.2.1", "255.255.255.0")},
        "br-lan_2": {"device": "br-lan_2", "ipv4": v4("192.0.2.2", "255.255.255.0")},
    });
    let hyphens = reality_from("web1", setup(hyphens, json!({})).to_string());
    assert!(hyphens.contains("br-lan:0") && hyphens.contains("br-lan_2"), "{hyphens}");
}

#[test]
fn a_bsds_interfaces_are_judged_by_name_and_keep_every_address() {
    let interfaces = json!({
        "em0": {
            "device": "em0", "macaddress": "a4:bb:6d:00:00:01", "ipv4": [v4("192.0.2.1", "255.255.255.0")],
            "ipv6": [v6("fe80::1%em0", "0x1"), v6("2001:db8::1", "")],
        },
        "pflog0": {"device": "pflog0", "macaddress": "unknown", "ipv4": [], "ipv6": []},
    });
    let reality = reality_from("web1", setup(interfaces, json!({})).to_string());
    assert!(["physical: true", "192.0.2.1/24", "2001:db8::1/64"].iter().all(|it| reality.contains(it)), "{reality}");
    assert!(!reality.contains("pflog0"), "{reality}");
}

#[test]
fn a_folder_without_files_is_an_error_and_one_file_will_do() {
    let estate = estate(&[]);
    assert!(from(&estate, &["*"]).exits(2).stderr.contains("cannot list facts"));
    std::fs::create_dir_all(estate.path("facts/syd1")).unwrap();
    assert!(from(&estate, &["*"]).exits(2).stderr.contains("facts holds no files"));
    assert!(config_files(&estate).is_empty());

    estate.write("web1.json", composed("aliases").to_string());
    let mut command = estate.command(&["backfill", "--from", "web1.json", "web1"]);
    Run::of(command.env("PDBMUX_URL", "no URL, and never looked at")).exits(0);
    assert!(estate.exists(WEB1));
}
