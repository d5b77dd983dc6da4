//! What is kept of a host's facts.

use infragen::internal::{Reality, reality};
use serde_json::{Value, json};

use crate::{COMPOSED, composed};

fn of(mut facts: Value) -> Reality {
    facts.as_object_mut().unwrap().entry("networking").or_insert(json!({}));
    reality("web1.example.net", &facts).unwrap()
}

fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    if items.is_empty() { "none".into() } else { items.join(", ") }
}

/// `reality` in the words of EXPECTED.md.
fn described(facts: &Value, reality: &Reality) -> String {
    let names = |names: &[&String]| listed(names.iter().map(|name| format!("`{name}`")));
    let dropped = |all: &Value, kept: &[&String]| {
        let mut dropped: Vec<_> = all.as_object().unwrap().keys().filter(|name| !kept.contains(name)).collect();
        dropped.sort();
        names(&dropped)
    };
    let Reality { identity, interfaces, inventory, .. } = reality;
    let rows: String = interfaces
        .iter()
        .map(|nic| format!("| `{}` | {} | {} |\n", nic.name, listed(nic.mac), listed(&nic.ips)))
        .collect();
    let interfaces: Vec<_> = interfaces.iter().map(|interface| &interface.name).collect();
    let disks: Vec<_> = inventory.disks.iter().map(|disk| &disk.name).collect();
    format!(
        "{rows}\n- Interfaces dropped: {}.\n- Disks kept: {}. Dropped: {}.\n- Serial {}; CPU count {}; memory {} bytes.",
        dropped(&facts["networking"]["interfaces"], &interfaces),
        names(&disks),
        dropped(&facts["disks"], &disks),
        names(&Vec::from_iter(&identity.serial)),
        listed(inventory.cpu.count),
        listed(inventory.memory_bytes),
    )
}

#[test]
fn composed_sets_give_what_is_expected() {
    let sections: Vec<_> = include_str!("facts/EXPECTED.md").split("\n## ").skip(1).collect();
    assert_eq!(sections.len(), COMPOSED.len());
    for section in sections {
        let name = section.split(' ').next().unwrap();
        let facts = composed(name);
        let expected = section.split_once("|---|---|---|\n").unwrap().1.trim_end();
        assert_eq!(described(&facts, &of(facts.clone())), expected, "{name}");
    }
}

#[test]
fn a_file_is_sorted_and_in_block_style() {
    let text = |name| reality(composed(name)["clientcert"].as_str().unwrap(), &composed(name)).unwrap().to_yaml();
    insta::assert_snapshot!(text("k8s-optiplex-3060").unwrap());
}

#[test]
fn keys_with_no_value_are_left_out() {
    let text = of(json!({"dmi": {"product": {}}, "processors": {"models": []}, "disks": {}})).to_yaml().unwrap();
    assert_eq!(text.lines().skip(1).collect::<Vec<_>>(), ["certname: web1.example.net"]);
}

#[test]
fn text_that_yaml_1_1_would_type_is_quoted() {
    let typed = [
        "0012345",
        "12e3456",
        "1_000",
        "0x1F",
        "0b101",
        "0o17",
        "1:20",
        "12:34:56:12:34:56",
        "190:20:30.15",
        "no",
        "Y",
        "Off",
        "null",
        "~",
        ".inf",
        ".NaN",
        "2001-12-14",
        "2001-12-14 21:59:43",
        "=",
        "<<",
        "+1",
        "1.",
        "*a",
        "a: b",
        "a #b",
    ];
    let is_plain = |serial: &&str| {
        let text = of(json!({"dmi": {"product": {"serial_number": serial}}})).to_yaml().unwrap();
        !text.contains(&format!("serial: \"{serial}\"\n")) && !text.contains(&format!("serial: '{serial}'\n"))
    };
    assert_eq!(typed.into_iter().filter(is_plain).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn placeholders_are_no_identity() {
    let identity = |text: Value| {
        of(json!({"dmi": {"manufacturer": text, "product": {"name": text, "serial_number": text, "uuid": text}}}))
            .identity
    };
    for placeholder in [
        "",
        "  ",
        "0",
        "00000000",
        "NONE",
        "Unknown",
        "n/a",
        "Not Specified",
        "Not Applicable",
        "Default string",
        "System Serial Number",
        " To be filled by O.E.M. ",
        "To be filled by O.E.M",
        "SystemSerialNumb",
        "Chassis Serial Number",
        "Type2 - Board Serial Number",
        "O.E.M.",
        "Not Available",
        "............",
        "0123456789",
        "123456789",
        "1234567890",
        "00000000-0000-0000-0000-000000000000",
    ] {
        assert_eq!(identity(json!(placeholder)), Default::default(), "{placeholder:?}");
    }
    for filler in ["XXXXXXXX", "11111111", "12345678", "0123456789ABCDEF", "SYS-1234567890", "No Serial"] {
        assert_eq!(identity(json!(filler)).serial, None, "{filler}");
    }
    for real in ["QX41K07", "1234567A", "NA12345", "OEM-4471", "111"] {
        assert_eq!(identity(json!(real)).serial.as_deref(), Some(real));
    }
    assert_eq!(identity(json!("03000200-0400-0500-0006-000700080009")).uuid, None);
    assert_eq!(identity(json!("FFFFFFFF-FFFF-FFFF-FFFF-FFFFFFFFFFFF")).uuid, None);
    assert_eq!(identity(json!("CF9646C5-BEAC")).uuid.unwrap(), "cf9646c5-beac");
    assert_eq!(identity(json!(" 7QX4KT2  \0")).serial.unwrap(), "7QX4KT2");
    assert_eq!(identity(json!(12345)).serial.unwrap(), "12345");
    assert_eq!(of(composed("placeholder-serial")).identity, Default::default());
}

#[track_caller]
fn check_addresses(interface: Value, expected: &str) {
    let interfaces = of(json!({"networking": {"interfaces": {"if0": interface}}})).interfaces;
    assert_eq!(listed(interfaces.iter().flat_map(|interface| &interface.ips)), expected);
}

#[test]
fn only_routable_addresses_are_kept() {
    let v4 = |address| json!({"address": address, "netmask": "255.255.255.0"});
    let v6 = |address, flags: &[&str]| json!({"address": address, "netmask": "ffff:ffff:ffff:ffff::", "flags": flags});
    check_addresses(json!({"bindings": (["127.0.0.2", "169.254.1.1", "224.0.0.1", "0.0.0.0", "x"].map(v4))}), "none");
    let local = ["::", "::1", "0:0:fe80::214:4fff", "::ffff:192.0.2.1", "febf::1", "fe80::1%4", "ff02::1"];
    check_addresses(json!({"bindings6": local.map(|address| v6(address, &[]))}), "none");
    check_addresses(
        json!({"bindings6": [v6("2001:db8::1", &["temporary"]), v6("2001:db8::2", &["dadfailed"])]}),
        "none",
    );
    let masks = [json!(null), json!("255.0.255.0"), json!("0.0.0.0"), json!("ffff::")];
    check_addresses(json!({"bindings": masks.map(|mask| json!({"address": "192.0.2.1", "netmask": mask}))}), "none");
    check_addresses(
        json!({
            "bindings6": [v6("fd00::1%4", &[]), v6("2001:DB8::1", &["deprecated"])],
            "bindings": [v4("192.0.2.10"), {"address": "192.0.2.9", "netmask": "255.255.255.255"}, v4("192.0.2.9")],
        }),
        "192.0.2.9/24, 192.0.2.10/24, 2001:db8::1/64, fd00::1/64",
    );
}

#[test]
fn the_single_address_counts_only_without_bindings() {
    let mut interface =
        json!({"ip": "192.0.2.1", "netmask": "255.255.255.128", "ip6": "2001:db8::1", "netmask6": "ffff:ffff::"});
    check_addresses(interface.clone(), "192.0.2.1/25, 2001:db8::1/32");
    interface["bindings6"] = json!([{"address": "2001:db8::1", "netmask": "ffff:ffff::", "flags": ["temporary"]}]);
    check_addresses(interface, "192.0.2.1/25");
}

#[test]
fn without_physical_a_name_or_a_vendors_mac_marks_a_nic() {
    let (local, vendor, shared) = ("02:00:00:00:00:01", "A4:BB:6D:00:00:01", "a4:bb:6d:00:00:02");
    let nics = [
        ("eth0", shared),
        ("ens3", local),
        ("em1", local),
        ("p2p1", local),
        ("wlan0", local),
        ("Ethernet 2", vendor),
        ("bnx0", vendor),
    ];
    let others = [
        ("eth0.1", vendor),
        ("net0:1", vendor),
        ("p2p0", local),
        ("ether", local),
        ("emu", local),
        ("ovs0", shared),
        ("bond0", vendor),
        ("team0", vendor),
        ("br0", vendor),
        ("vmbr0", vendor),
        ("vlan5", vendor),
        ("lagg0", vendor),
        ("enc0", ""),
        ("eth9", "00:00:00:00:00:00"),
    ];
    let interfaces: Value = nics.iter().chain(&others).map(|(name, mac)| (*name, json!({"mac": mac}))).collect();
    let kept = of(json!({"networking": {"interfaces": interfaces}})).interfaces;
    assert_eq!(listed(kept.iter().map(|nic| &nic.name)), "Ethernet 2, bnx0, em1, ens3, eth0, p2p1, wlan0");
    assert!(kept.iter().all(|nic| nic.physical));
    assert_eq!(listed(kept[0].mac), "a4:bb:6d:00:00:01");
}

#[test]
fn physical_overrules_the_name() {
    let interfaces = json!({"eth0": {"mac": "a4:bb:6d:00:00:01", "physical": false}, "br9": {"physical": true}});
    let kept = of(json!({"networking": {"interfaces": interfaces}})).interfaces;
    assert_eq!(listed(kept.iter().map(|nic| &nic.name)), "br9");
}

#[test]
fn disks_are_kept_once_and_virtual_ones_not_at_all() {
    let mut disks = json!({
        "sdaa": {"wwn": "0x5000a"}, "sdz": {"wwn": "0x5000a"}, "sdy": {"wwn": "0x5000a", "size_bytes": 0},
        "sda": {"wwn": "0x0000"}, "sdb": {"wwn": "0x0000"}, "ada0": {"serial_number": "S1"}, "mdisk": {}, "nvme0n1": {},
        "sdc": {"vendor": "iDRAC  "}, "sdd": {"model": "Virtual HDisk0"}, "sde": {"model": "Virtual disk"},
    });
    for name in
        ["rbd0", "nbd1", "drbd10", "loop0", "zram0", "ram0", "dm-3", "md127", "zd16", "sr0", "fd0", "nvme10c2n1"]
    {
        disks[name] = json!({"size_bytes": 1});
    }
    let kept = of(json!({"disks": disks})).inventory.disks;
    assert_eq!(listed(kept.iter().map(|disk| &disk.name)), "ada0, mdisk, nvme0n1, sda, sdb, sde, sdz");
    assert_eq!(kept[0].serial.as_deref(), Some("S1"));
}

fn disk_names(disks: Value) -> String {
    listed(of(json!({"disks": disks})).inventory.disks.iter().map(|disk| &disk.name))
}

#[test]
fn parts_of_a_chip_and_network_volumes_are_no_disks() {
    let disks = json!({
        "mmcblk0": {}, "mmcblk0boot0": {}, "mmcblk0rpmb": {}, "mmcblk0gp1": {}, "mmcblk10": {}, "mtdblock0": {},
        "sda": {"vendor": "IET     ", "model": "VIRTUAL-DISK"}, "sdb": {"vendor": "LIO-ORG", "model": "pvc-1"},
        "sdc": {"vendor": "TrueNAS", "model": "iSCSI Disk"}, "nvme1n1": {"model": "Linux"}, "etherd!e0.1": {},
        "sdd": {"vendor": "Msft", "model": "Virtual Disk"}, "sde": {"vendor": "DellEMC", "model": "ME4"},
    });
    assert_eq!(disk_names(disks), "mmcblk0, mmcblk10, sdd, sde");
}

#[test]
fn drives_that_share_a_wwn_are_told_apart() {
    let disks = json!({
        "sda": {"wwn": "0x5a", "serial": "A1"}, "sdb": {"wwn": "0x5a", "serial": "A2"},
        "sdc": {"wwn": "0x5a", "serial": "A2"}, "sdd": {"wwn": "0x5a"},
        "sde": {"wwn": "0x5b", "size_bytes": 1}, "sdf": {"wwn": "0x5b", "size_bytes": 2},
    });
    assert_eq!(disk_names(disks), "sda, sdb, sde, sdf");
}

#[test]
fn memory_keeps_its_figure_until_it_moves_by_three_percent() {
    for (now, written) in [(1029, 1000), (971, 1000), (1030, 1030), (970, 970), (u64::MAX, u64::MAX)] {
        let mut reality = of(json!({"memory": {"system": {"total_bytes": now}}}));
        reality.settle_memory(1000);
        assert_eq!(reality.inventory.memory_bytes, Some(written));
    }
}

#[test]
fn facts_of_the_wrong_shape_count_as_absent() {
    for odd in [json!(null), json!("text"), json!(-1), json!([[]]), json!(true)] {
        let facts = json!({"dmi": odd, "networking": {"interfaces": {"eth0": odd}}, "processors": odd, "memory": odd, "disks": {"sda": odd}});
        assert_eq!(of(facts), of(json!({})));
        assert_eq!(reality("web1", &json!({"networking": odd})), None);
    }
}
