//! The optional keys: IPv6, VLANs, VRFs, gateways that are devices, stretched subnets and richer DHCP.

use infragen_stack::{Address, Estate, LAN, Scenario};
use serde_json::json;

#[test]
fn a_dual_stack_host_with_a_bmc_on_a_shared_vlan() {
    let stack = Scenario::new();
    stack.subnet("all", "prefix: 198.18.0.0/16\nstatus: container\n");
    stack.subnet("lan", &format!("{LAN}site: syd1\nvlan: {{id: 15, name: lan}}\ntags: [pci]\nrouter_role: vrrp\n"));
    stack.subnet("lan6", "prefix: 2001:DB8:0:15:0::/64\nsite: syd1\nvlan: {id: 15}\nrouter: 1\n");
    for (network, subnet) in [("mgmt", "lan"), ("bmc", "lan"), ("mgmt6", "lan6")] {
        stack.network(network, &format!("subnet: {subnet}\n"));
    }
    let bmc = "bmc: {address: 198.18.15.100, interface: idrac, mac: D08E.7910.0007}";
    let extras = "status: planned\ndescription: \"Front ${end} $${x} <b>\"\nasset_tag: A-100\ntags: pci\n";
    stack.device(
        "web1",
        &format!("{extras}provision: {{platform: alma}}\nnetworks: {{mgmt: \"\", mgmt6: \"\", {bmc}}}\n"),
    );
    stack.apply();

    let (netbox, web1) = (&stack.netbox, stack.netbox.device("web1"));
    assert_eq!(web1["primary_ip4"]["address"], "198.18.15.1/24");
    assert_eq!(web1["primary_ip6"]["address"], "2001:db8:0:15::2/64");
    assert_eq!(
        [&web1["status"]["value"], &web1["description"], &web1["asset_tag"]],
        ["planned", "Front ${end} $${x} <b>", "A-100"]
    );
    assert_eq!(netbox.one("dcim/interfaces/?mac_address=d0:8e:79:10:00:07")["name"], "idrac");
    assert_eq!(netbox.texts("ipam/ip-addresses/?interface=idrac", "address"), ["198.18.15.100/24"]);
    assert_eq!(netbox.texts("ipam/ip-addresses/?role=vrrp", "address"), ["198.18.15.254/24"]);
    assert_eq!(netbox.texts("ipam/prefixes/?status=container", "prefix"), ["198.18.0.0/16"]);
    assert_eq!(netbox.texts("ipam/prefixes/?tag=pci", "prefix"), ["198.18.15.0/24"]);
    assert_eq!(netbox.texts("ipam/prefixes/?vlan_vid=15", "prefix"), ["198.18.15.0/24", "2001:db8:0:15::/64"]);
    assert_eq!(netbox.one("ipam/vlans/")["name"], "lan");

    // The VLAN is renumbered, and every optional key of the device is taken out again.
    let addresses = netbox.addresses("web1");
    for subnet in ["lan", "lan6"] {
        stack.edit(&Estate::path("subnets", subnet), "id: 15", "id: 16");
    }
    stack.device("web1", &format!("networks: {{mgmt: \"\", mgmt6: \"\", {bmc}}}\n"));
    stack.apply();
    assert_eq!(netbox.one("ipam/vlans/")["vid"], 16);
    assert_eq!(netbox.addresses("web1"), addresses);
}

#[test]
fn two_vrfs_hold_the_same_addresses() {
    let stack = Scenario::new();
    for vrf in ["red", "blue"] {
        stack.subnet(vrf, &format!("prefix: 198.18.15.0/24\nvrf: {vrf}\nrouter: 1\n"));
        stack.network(vrf, &format!("subnet: {vrf}\n"));
        stack.device(&format!("{vrf}1"), &format!("networks: {{{vrf}: 198.18.15.2}}\n"));
        stack.device(&format!("{vrf}2"), &format!("networks: {{{vrf}: \"\"}}\n"));
    }
    stack.edit(&Estate::path("subnets", "red"), "router: 1\n", "router: 1\ndhcp: {start: 200, stop: 220}\n");
    stack.apply();
    for vrf in ["red", "blue"] {
        let id = &stack.netbox.one(&format!("ipam/vrfs/?name={vrf}"))["id"];
        let held = stack.netbox.texts(&format!("ipam/ip-addresses/?vrf_id={id}"), "address");
        assert_eq!(held, ["198.18.15.1/24", "198.18.15.2/24", "198.18.15.3/24"]);
    }
    assert_eq!(stack.netbox.one("ipam/ip-ranges/")["vrf"]["name"], "red");

    // Out of the VRF and back in: the provider cannot clear a range's VRF, and no address may move.
    let held = stack.netbox.primary("red2");
    for (old, new, vrf) in [("vrf: red\n", "# no vrf\n", json!(null)), ("# no vrf\n", "vrf: red\n", json!("red"))] {
        stack.edit(&Estate::path("subnets", "red"), old, new);
        stack.apply();
        assert_eq!(stack.netbox.one("ipam/ip-ranges/")["vrf"]["name"], vrf);
        assert_eq!(stack.netbox.primary("red2"), held);
    }
}

#[test]
fn the_gateway_is_one_address_whether_or_not_a_device_holds_it() {
    let stack = Scenario::new();
    stack.lan();
    stack.device("web1", "networks: {mgmt: \"\"}\n");
    stack.apply();
    let gateway = || stack.netbox.one("ipam/ip-addresses/?address=198.18.15.254");
    let (before, allocated) = (Address::of(&gateway()), stack.netbox.primary("web1"));

    stack.device("router1", "networks: {mgmt: 198.18.15.254}\n");
    stack.apply();
    assert_eq!(stack.netbox.addresses("router1"), std::slice::from_ref(&before));

    stack.remove(&Estate::path("devices", "router1"));
    stack.apply();
    assert_eq!(Address::of(&gateway()), before);
    assert!(gateway()["assigned_object"].is_null());
    assert_eq!(stack.netbox.primary("web1"), allocated);
}

#[test]
fn a_subnet_stretches_to_another_dc() {
    let stack = Scenario::new();
    stack.lan();
    stack.network("au/mel1/far", "subnet: au/syd1/lan\n");
    stack.device("au/mel1/far1", "networks: {far: 198.18.15.150}\n");
    stack.apply();
    assert_eq!(stack.netbox.primary("far1").address, "198.18.15.150/24");
    assert_eq!(stack.netbox.device("far1")["config_context"]["networks"]["far"]["gateway"], "198.18.15.254");
    assert_eq!(stack.netbox.texts("ipam/prefixes/?tag=net-far", "prefix"), ["198.18.15.0/24"]);
}

#[test]
fn bios_and_uefi_get_their_boot_files_and_pools_are_recut() {
    let stack = Scenario::new();
    stack.write(&Estate::path("classes", "bios"), "arch_hex: 0\nboot_file: undionly.kpxe\n");
    stack.write(&Estate::path("classes", "uefi"), "test: option[93].hex == 0x0007\nboot_file: ipxe.efi\n");
    let with_pools = |pools: &[(u8, u8)]| {
        let listed: Vec<_> = pools.iter().map(|(start, stop)| json!({"start": start, "stop": stop})).collect();
        let dhcp = json!({
            "pools": listed, "lease_time": 3600, "boot_file": "fallback.0", "subnet_id": 1500, "client_classes": ["bios", "uefi"],
            "options": [{"name": "ntp-servers", "data": "198.18.19.1, 198.18.19.2"}, {"code": 26, "data": "9000"}],
        });
        stack.subnet("lan", &format!("prefix: 198.18.15.0/24\ndhcp: {dhcp}\n"));
        stack.apply();
        let starts: Vec<_> = pools.iter().map(|(start, _)| format!("198.18.15.{start}/24")).collect();
        assert_eq!(stack.netbox.texts("ipam/ip-ranges/?role=dhcp", "start_address"), starts);
    };
    with_pools(&[(10, 19), (30, 39), (50, 59)]);
    let (subnet, classes) = (&stack.kea.subnets()["au-syd1-lan"], stack.kea.client_classes());
    assert_eq!(subnet["client_classes"], json!(["au-syd1-bios", "au-syd1-uefi"]));
    assert_eq!([&subnet["id"], &subnet["valid_lifetime"]], [1500, 3600]);
    assert_eq!(
        [&classes["au-syd1-bios"]["boot_file_name"], &classes["au-syd1-uefi"]["boot_file_name"]],
        ["undionly.kpxe", "ipxe.efi"]
    );

    // Each new range overlaps an old one that must go first.
    with_pools(&[(10, 35), (55, 70)]);
}

#[test]
fn moving_to_the_newer_provider_destroys_nothing() {
    let stack = Scenario::new();
    stack.lan();
    stack.device("web1", "networks: {mgmt: \"\"}\nbootstrap_mac: a4:bb:6d:00:00:01\n");
    stack.apply();
    let before = stack.netbox.everything();

    stack.settings("tokens: env\nproviders: {netbox: {version: 5.7.0}}\n");
    stack.render();
    infragen_stack::RunExt::run(&mut stack.terragrunt(&["init", "-upgrade"])).succeeds();
    assert_eq!(stack.apply().destroyed_addresses(), Vec::<&str>::new());
    assert_eq!(stack.netbox.everything(), before);
    assert_eq!(stack.netbox.one("ipam/ip-ranges/")["mark_populated"], true);
    assert_eq!(stack.netbox.one("dcim/interfaces/")["mac_address"], "A4:BB:6D:00:00:01");
}

#[test]
fn an_existing_manufacturer_is_looked_up_and_survives_a_prune() {
    let stack = Scenario::with_provider("5.7.0");
    stack.device("web1", "tags: pci\n");
    stack.apply();
    let before = stack.netbox.everything();

    let existing = "existing: {roles: roles::base, tags: pci, manufacturers: Generic}";
    stack.settings(&format!("tokens: env\nproviders: {{netbox: {{version: 5.7.0}}}}\n{existing}\n"));
    stack.apply();
    stack.infragen(&["render", "--prune"]).succeeds();
    stack.apply();
    assert_eq!(stack.netbox.everything(), before);
}
