use crate::{
    netbox::{NetBox, import},
    *,
};

fn forget(label: &str) -> String {
    format!(
        "removed {{\n  from = netbox_available_ip_address.{label}\n\n  lifecycle {{\n    destroy = false\n  }}\n}}\n"
    )
}

#[test]
fn each_pin_adds_to_the_blocks_of_the_last() {
    let (estate, netbox) = (two_dcs(), NetBox::start());
    let file =
        |mgmt, storage| format!("{BASICS}networks:\r\n  mgmt: {mgmt}  # 1\r\n  storage: {{address: {storage}}}\r\n");
    estate.write(&syd1("devices/a"), file("\"\"", "''"));
    let ids = netbox.host("a", &["198.18.15.7/24", "198.18.16.9/24"]);

    netbox.run(&estate, "pin a --network storage").exits(0);
    assert_eq!(estate.read(&syd1("devices/a")), file("\"\"", "198.18.16.9"));
    netbox.run(&estate, "pin a a").exits(0);
    assert_eq!(estate.read(&syd1("devices/a")), file("198.18.15.7", "198.18.16.9"));
    run(&estate, "render").exits(0);
    assert_eq!(netbox.run(&estate, "pin a").exits(0).stdout, "Nothing to pin.\n");

    let imports = estate.read(IMPORTS);
    let addresses = [("a_198-18-15-7", ids[0]), ("a_198-18-16-9", ids[1])];
    let imported = addresses.map(|(label, id)| import(&format!("netbox_ip_address.{label}"), id));
    for block in [forget("a_mgmt"), forget("a_storage")].iter().chain(&imported) {
        assert_eq!(imports.matches(block).count(), 1, "{block} in:\n{imports}");
    }

    estate.write(&syd1("devices/a"), file("\"\"", "198.18.16.9"));
    run(&estate, "render").exits(0);
    let kept = [forget("a_mgmt"), imported[0].clone(), forget("a_storage"), imported[1].clone()];
    assert_eq!(kept.map(|block| estate.read(IMPORTS).contains(&block)), [false, false, true, true]);
}

#[test]
fn a_rename_that_is_not_applied_yet_loses_no_address() {
    let (estate, netbox) = (Sandbox::small(), NetBox::start());
    let id = netbox.host("prodnxsr0015", &["198.18.15.7/24"])[0];
    run(&estate, "rename device prodnxsr0015 web1").exits(0);
    run(&estate, "rename network mgmt oob").exits(0);
    netbox.run(&estate, "pin web1").exits(0);
    let imports = estate.read(IMPORTS);
    assert!(imports.contains(&import("netbox_ip_address.web1_198-18-15-7", id)), "{imports}");
    for label in ["prodnxsr0015_mgmt", "prodnxsr0015_oob", "web1_mgmt", "web1_oob"] {
        assert!(imports.contains(&forget(label)), "{imports}");
    }
}

#[test]
fn a_pin_takes_the_place_of_an_adoption_that_is_not_applied_yet() {
    let (estate, netbox) = (Sandbox::small(), NetBox::start());
    let ids = netbox.host("prodnxsr0015", &["198.18.15.6/24", "198.18.15.7/24"]);
    netbox.make_primary(ids[1]);
    netbox.run(&estate, "adopt").exits(0);
    netbox.run(&estate, "pin prodnxsr0015").exits(0);
    let imports = estate.read(IMPORTS);
    assert!(imports.contains(&import("netbox_device.prodnxsr0015", 2)), "{imports}");
    assert!(imports.contains(&import("netbox_ip_address.prodnxsr0015_198-18-15-7", ids[1])), "{imports}");
    assert!(!imports.contains("to = netbox_available_ip_address"), "{imports}");
    run(&estate, "render").exits(0);
}

#[test]
fn one_host_that_cannot_be_pinned_stops_them_all() {
    let (estate, netbox) = (Sandbox::small(), NetBox::start());
    netbox.host("prodnxsr0015", &["198.18.15.7/24"]);
    netbox.host("twice", &["198.18.15.8/24", "198.18.15.9/24"]);
    netbox.host("pooled", &["198.18.15.205/24"]);
    for host in ["twice", "pooled", "unborn"] {
        estate.write(&syd1(&format!("devices/{host}")), format!("{BASICS}networks: {{mgmt: \"\"}}\n"));
    }
    for (arguments, message) in [
        ("twice", "twice's address on mgmt is unclear"),
        ("pooled", "ip-in-pool"),
        ("unborn", "NetBox has no address for unborn"),
        ("nobody", "there is no device `nobody`"),
        ("--network oob", "does not join `oob`"),
    ] {
        assert_stops(&estate, 1, message, || netbox.run(&estate, &format!("pin prodnxsr0015 {arguments}")));
    }
}

#[test]
fn a_vm_whose_preset_asks_for_an_address_is_pulled_and_pinned() {
    let (estate, netbox) = (Sandbox::small(), applied::netbox());
    estate.write("config/global/catalog/presets/guest.yaml", "networks: {mgmt: \"\"}\n");
    estate.write(&syd1("vms/dns1"), "extends: guest\nname: DNS 1\n");
    let vm = netbox.nested("virtualization/virtual-machines", serde_json::json!({"name": "DNS 1", "site": {"id": 1}}));
    let port =
        netbox.nested("virtualization/interfaces", serde_json::json!({"name": "bootstrap", "virtual_machine": vm}));
    let address = serde_json::json!({
        "address": "198.18.15.2/24", "assigned_object_type": "virtualization.vminterface",
        "assigned_object_id": port["id"], "assigned_object": port,
    });
    let id = netbox.add("ipam/ip-addresses", address);
    netbox.run(&estate, "pull").exits(0);
    assert_holds(&estate.read(&syd1("netbox-ips")), &["{host: dns1, network: mgmt, address: 198.18.15.2/24}"]);
    netbox.run(&estate, "pin dns1").exits(0);
    assert_holds(&estate.read(&syd1("vms/dns1")), &["networks: {mgmt: 198.18.15.2}\n"]);
    assert_holds(&estate.read(IMPORTS), &[&format!("id = \"{id}\"")]);
}

#[test]
fn an_allocation_from_before_a_change_of_mask_takes_its_subnets() {
    let (estate, netbox) = (two_dcs(), NetBox::start());
    estate.write(&syd1("subnets/san"), "prefix: 198.18.16.0/23\n");
    estate.write(&syd1("devices/a"), format!("{BASICS}networks: {{storage: ''}}\n"));
    netbox.host("a", &["198.18.16.9/24"]);
    netbox.run(&estate, "pin a").exits(0);
    run(&estate, "render").exits(0);
    assert_holds(&estate.read("generated/au/syd1/device.a.tf"), &["\"198.18.16.9/23\""]);
}
