//! Which interface each address sits on, and which label a managed address has.

use regex::Regex;

use crate::case::Case;

const PROD: &str = "--- write subnets/prod\nprefix: 198.18.5.0/24\n--- write networks/prod\nsubnet: prod\n";

fn rendered(steps: &str, file: &str) -> String {
    let rendered = infragen::render(&Case::of(&format!("title\n{PROD}{steps}")).after).unwrap();
    assert!(!rendered.files.is_empty(), "{:#?}", rendered.findings);
    rendered.files[&format!("generated/au/syd1/{file}")].clone()
}

/// Each match of `pattern`, as its groups with a space between them.
fn matches(text: &str, pattern: &str) -> Vec<String> {
    let pattern = Regex::new(pattern).unwrap();
    pattern.captures_iter(text).map(|found| format!("{} {}", &found[1], &found[2])).collect()
}

/// The label of each of db1's addresses, with its interface.
fn carriers(device: &str, reality: &str) -> Vec<String> {
    let steps = format!("--- write devices/db1\n{device}\n--- write reality/db1\ninterfaces: [{reality}]");
    let pattern = r#"(?s)ip_address" "db1_([^"]+)".*?interface_id += \w+\.db1_([^.]+)"#;
    matches(&rendered(&steps, "device.db1.tf"), pattern)
}

#[test]
fn another_network_shares_a_named_port_only_if_it_is_the_hosts_own() {
    let boot_mac = "bootstrap_mac: a4:bb:6d:00:00:09";
    let boot_nic = "{name: p1, physical: true, mac: 'a4:bb:6d:00:00:09'}";
    for (port, more, reality, carrier) in [
        ("idrac", "", "", "bootstrap"),
        ("idrac", boot_mac, "", "bootstrap"),
        ("idrac", boot_mac, boot_nic, "p1"),
        // A server may have a USB link to its BMC, under the same name.
        ("idrac", "", "{name: idrac}", "bootstrap"),
        ("eno1", "", "", "eno1"),
        ("lan0", "", "{name: lan0, ips: [198.18.15.20/24]}", "lan0"),
    ] {
        let device =
            format!("networks: {{mgmt: {{address: 198.18.15.20, interface: {port}}}, prod: 198.18.5.10}}\n{more}");
        let expected = [format!("198-18-15-20 {port}"), format!("198-18-5-10 {carrier}")];
        assert_eq!(carriers(&device, reality), expected, "{device}\n{reality}");
    }
}

#[test]
fn an_allocation_is_never_placed_by_a_service_address() {
    for (reality, carrier) in [
        ("{name: kube-lb0, ips: [198.18.15.9/24]}", "bootstrap"),
        ("{name: a, ips: [198.18.15.254/24, 198.18.15.14/24, 198.18.15.9/32]}, {name: b, ips: [198.18.15.99/24]}", "b"),
        ("{name: a, ips: [198.18.15.205/24]}, {name: b, ips: [198.18.15.99/23]}", "b"),
        ("{name: leased, ips: [198.18.15.205/24]}", "leased"),
    ] {
        assert_eq!(carriers("networks: {mgmt: ''}", reality), [format!("mgmt {carrier}")], "{reality}");
    }
}

#[test]
fn an_interface_named_like_the_placeholder_keeps_its_mac() {
    let own = "mac: 'd0:8e:79:10:00:07'";
    for steps in [
        format!("networks: {{mgmt: {{address: 198.18.15.20, interface: bootstrap, {own}}}}}"),
        format!("--- write reality/db1\ninterfaces: [{{name: bootstrap, {own}}}]"),
    ] {
        let file =
            rendered(&format!("--- write devices/db1\nbootstrap_mac: a4:bb:6d:00:00:20\n{steps}"), "device.db1.tf");
        let macs = matches(&file, r#""netbox_mac_address" "db1_(\w+)" \{\s+mac_address += "(.*)""#);
        assert_eq!(macs, ["bootstrap d0:8e:79:10:00:07", "bootstrap2 a4:bb:6d:00:00:20"]);
    }
}

/// Terraform refuses a move from a label that is declared, and two moves from or to one label.
#[test]
fn a_managed_address_is_moved_from_its_other_label_where_that_is_free() {
    for (vrfs, entries, moves) in [
        (&["blue"][..], &[""][..], &["5_blue 5"][..]),
        (&["blue"], &["blue"], &["5_blue 5"]),
        (&["blue"], &["red", "blue"], &["5_blue 5"]),
        (&["blue", "red"], &["red", "blue"], &["5 5_red"]),
        (&["blue", ""], &["blue", ""], &[]),
    ] {
        let key = |vrf: &str| if vrf.is_empty() { String::new() } else { format!(", vrf: {vrf}") };
        let subnet = |vrf: &&str| format!("--- write subnets/s{vrf}\n{{prefix: 198.18.30.0/24{}}}\n", key(vrf));
        let entry = |vrf: &&str| format!("- {{address: 198.18.30.5/24{}}}\n", key(vrf));
        let (subnets, list): (String, String) =
            (vrfs.iter().map(subnet).collect(), entries.iter().map(entry).collect());
        let file = rendered(&format!("{subnets}--- write managed-ips\n{list}"), "managed-ips.tf");
        assert_eq!(matches(&file, r"from += \S+-30-(\w+)\s+to += \S+-30-(\w+)"), moves, "{list}");
    }
}
