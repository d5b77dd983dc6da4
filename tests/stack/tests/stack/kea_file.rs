//! `kea: file`, served by the real Kea to a real client.

use infragen_stack::{Estate, Lease, Scenario, Wire, repository};

const SERVER: &str = "198.18.15.253/24";
const STRANGER: &str = "a4:bb:6d:00:00:99";

/// Options 93 and 77, as `udhcpc` sends them.
const BIOS: [&str; 2] = ["-x", "0x5d:0000"];
const UEFI: [&str; 2] = ["-x", "0x5d:0007"];
const IPXE: [&str; 2] = ["-x", "0x4d:69505845"];

/// The estate whose output is a snapshot in `tests/cases`.
fn case() -> Estate {
    let estate = Estate::new();
    estate.copy_in(&repository().join("tests/cases/kea-file/config"));
    estate
}

fn is_pooled(lease: &Lease) -> bool {
    lease["ip"].strip_prefix("198.18.15.").is_some_and(|host| (200..=220).contains(&host.parse().unwrap()))
}

#[test]
fn a_real_client_gets_its_reservation_its_options_and_its_boot_file() {
    let estate = case();
    estate.write(&Estate::path("classes", "uefi"), "arch_hex: [7, 9]\nboot_file: ipxe.efi\n");
    estate.infragen(&["render"]).succeeds();
    let wire = Wire::serve(&estate, SERVER);

    let web1 = wire.lease("a4:bb:6d:00:00:14", &["-O", "224"]);
    for (key, value) in [
        ("ip", "198.18.15.14"),
        ("hostname", "web1"),
        ("subnet", "255.255.255.0"),
        ("router", "198.18.15.254"),
        ("dns", "198.18.19.17 198.18.19.16"),
        ("domain", "example.net"),
        ("ntpsrv", "198.18.19.1"),
        ("siaddr", "198.18.19.19"),
        ("lease", "3600"),
        ("boot_file", "default.0"),
        ("opt224", "01c6121302c6121303"),
        ("opt239", &"http://boot.example.net/\"ztp\"".bytes().map(|byte| format!("{byte:02x}")).collect::<String>()),
    ] {
        assert_eq!(web1.get(key).map(String::as_str), Some(value), "{key} in {web1:?}");
    }
    let installed = wire.lease("a4:bb:6d:00:00:14", &["-x", "0x3d:ff0000000100020000ab11"]);
    assert_eq!(installed["ip"], "198.18.15.14", "the host's own system has another client ID than its boot loader");
    assert_eq!(wire.lease("52:54:00:00:00:17", &[])["ip"], "198.18.15.17", "a VM");
    assert!(is_pooled(&wire.lease(STRANGER, &[])));

    // iPXE sends its architecture too, and `order` lets its class win.
    for (client, file) in [
        (&BIOS[..], "undionly.kpxe"),
        (&UEFI, "ipxe.efi"),
        (&[BIOS, IPXE].concat(), "http://boot.example.net/menu.ipxe"),
        (&[UEFI, IPXE].concat(), "http://boot.example.net/menu.ipxe"),
    ] {
        assert_eq!(wire.lease(STRANGER, client)["boot_file"], file, "{client:?}");
    }

    // Two classes define option 43, each in its own way.
    assert_eq!(wire.lease("02:00:5e:00:00:01", &["-O", "43"])["opt43"], "0a0b");
    assert_eq!(wire.lease(STRANGER, &["-O", "43", "-V", "ups"])["opt43"], "010431415043");
    assert!(wire.is_refused("02:00:5e:00:00:01", &BIOS), "DROP");
}

#[test]
fn only_the_listed_classes_draw_from_a_pool_and_drop_can_tell_who_is_known() {
    let estate = case();
    estate.edit(
        &Estate::path("subnets", "lan"),
        "  reservations:",
        "  client_classes: [bios, phones]\n  reservations:",
    );
    estate.write(&Estate::path("classes", "DROP"), "test: member('UNKNOWN') and option[77].exists\n");
    estate.infragen(&["render"]).succeeds();
    let wire = Wire::serve(&estate, SERVER);

    assert!(is_pooled(&wire.lease("02:00:5e:00:00:01", &[])) && is_pooled(&wire.lease("a4:bb:6d:00:00:98", &BIOS)));
    assert!(wire.is_refused(STRANGER, &UEFI));
    assert!(wire.is_refused(STRANGER, &[BIOS, IPXE].concat()));
    assert_eq!(wire.lease("a4:bb:6d:00:00:14", &[UEFI, IPXE].concat())["ip"], "198.18.15.14");
}

#[test]
fn an_estate_leaves_the_provider_and_reserves_what_was_pulled() {
    let mut s = Scenario::new();
    s.lan();
    s.write(&Estate::path("classes", "bios"), "arch_hex: 0\nboot_file: undionly.kpxe\n");
    s.device("web1", super::NEW_HOST);
    s.apply();
    s.commit();
    let held = s.netbox.primary("web1");

    s.settings("tokens: env\nkea: file\n");
    s.edit(&Estate::path("subnets", "lan"), "stop: 220", "stop: 220, reservations: true");
    assert_eq!(s.dangers(), ["kea-moved"]);
    assert_eq!(s.apply().destroyed_addresses(), ["kea_clientclass.bios", "kea_subnet.lan"]);
    assert!(s.kea.subnets().is_empty() && s.kea.client_classes().is_empty());
    assert!(s.read("generated/au/syd1/kea-dhcp4.conf").contains("# web1 is reserved on mgmt once"));
    s.commit();

    s.infragen(&["pull"]).succeeds();
    s.infragen(&["render", "--prune"]).succeeds();
    assert!(s.dangers().is_empty());
    // A fresh checkout, on a machine that can get no provider but NetBox's.
    s.shell(r#"sed -i 's|path = .*|&\n    include = ["e-breuninger/netbox"]|' "$TF_CLI_CONFIG_FILE""#).succeeds();
    s.shell("rm -r environments/*/*/.terra*").succeeds();
    s.set_variable("KEA_API_TOKEN", "");
    s.assert_settled();

    let lease = Wire::serve(&s, SERVER).lease("a4:bb:6d:00:00:01", &BIOS);
    assert_eq!(format!("{}/{} {}", lease["ip"], lease["mask"], lease["boot_file"]), "198.18.15.1/24 undionly.kpxe");
    assert_eq!((s.netbox.primary("web1"), &*held.address), (held.clone(), "198.18.15.1/24"));

    s.settings("tokens: env\n");
    s.edit(&Estate::path("subnets", "lan"), ", reservations: true", "");
    s.render();
    assert!(!s.exists("generated/au/syd1/kea-dhcp4.conf") && s.exists("generated/au/syd1/class.bios.tf"));
}
