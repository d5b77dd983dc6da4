//! The stand-in provider is as awkward as the real ones, or the other scenarios would prove little.
//! These apply HCL that infragen must never emit, and must pass alike on the real NetBox provider.

use infragen_stack::{Run, RunExt, Scenario, repository};

#[test]
fn mistakes_fail_as_they_do_with_the_real_providers() {
    let s = unit("4.3.0");
    let prefix = |more: &str| format!("resource \"netbox_prefix\" \"p\" {{\nprefix = \"198.18.15.0/24\"\n{more}\n}}\n");
    tofu(&s, &prefix("status = \"Active\""), "validate").exits(1).says("Active");

    s.netbox.post("extras/tags/", &serde_json::json!({"name": "taken", "slug": "taken"}));
    let mistakes = prefix("status = \"active\"\ntags = [\"missing\"]")
        + r#"resource "netbox_tag" "t" { name = "taken" }
            resource "kea_subnet" "k" {
              name   = "lan"
              subnet = "198.18.15.0/24"
              pools  = []
            }"#;
    tofu(&s, &mistakes, "apply -auto-approve")
        .exits(1)
        .says("could not locate referenced tag")
        .says("extras/tags/][400]")
        .says("Provider produced inconsistent result after apply");
}

#[test]
fn wrong_tokens_are_refused() {
    let mut s = unit("4.3.0");
    let kea = "resource \"kea_clientclass\" \"c\" {\nname = \"pxe\"\narch_hex = [\"0007\"]\n}\n";
    s.set_variable("KEA_API_TOKEN", "wrong");
    tofu(&s, kea, "apply -auto-approve").exits(1).says("[401]");
    s.set_variable("NETBOX_API_TOKEN", "wrong");
    tofu(&s, "resource \"netbox_tag\" \"t\" { name = \"t\" }\n", "plan").exits(1).says("[403]");
}

#[test]
fn some_removed_values_stay_and_some_clear() {
    let s = unit("4.3.0");
    let objects = |is_set: bool| {
        let optional = |line: &'static str| if is_set { line } else { "" };
        format!(
            r#"resource "netbox_vrf" "v" {{ name = "blue" }}
            resource "netbox_prefix" "p" {{
              prefix = "198.18.15.0/24"
              status = "active"
              {description}
              {vrf}
            }}
            resource "netbox_ip_range" "r" {{
              start_address = "198.18.15.200/24"
              end_address   = "198.18.15.220/24"
              {description}
              {vrf}
            }}"#,
            description = optional("description = \"Old\""),
            vrf = optional("vrf_id = netbox_vrf.v.id"),
        )
    };
    tofu(&s, &objects(true), "apply -auto-approve").succeeds();
    tofu(&s, &objects(true), "plan -detailed-exitcode").succeeds();
    tofu(&s, &objects(false), "apply -auto-approve").succeeds();

    let (prefix, range) = (s.netbox.one("ipam/prefixes/"), s.netbox.one("ipam/ip-ranges/"));
    assert!(prefix["description"] == "" && prefix["vrf"].is_null(), "{prefix}");
    assert!(range["description"] == "Old" && range["vrf"]["name"] == "blue", "{range}");
    tofu(&s, &objects(false), "plan -detailed-exitcode").exits(2).says("1 to change");
}

#[test]
fn a_new_parent_replaces_an_allocation_only_in_version_5() {
    for (version, fate) in [("4.3.0", "will be updated in-place"), ("5.7.0", "must be replaced")] {
        let s = unit(version);
        let allocation = |parent: usize| {
            format!(
                r#"resource "netbox_prefix" "p" {{
                  count  = 2
                  prefix = "198.18.${{count.index}}.0/24"
                  status = "active"
                }}
                resource "netbox_available_ip_address" "a" {{ prefix_id = netbox_prefix.p[{parent}].id }}"#
            )
        };
        tofu(&s, &allocation(0), "apply -auto-approve").succeeds();
        tofu(&s, &allocation(1), "plan").succeeds().says(&format!("netbox_available_ip_address.a {fate}"));
    }
}

#[test]
fn tags_that_are_unknown_at_plan_time_fail_an_update() {
    let s = unit("4.3.0");
    let context = |name: &str| {
        format!(
            r#"resource "netbox_tag" "{name}" {{ name = "{name}" }}
            data "netbox_tag" "t" {{
              name       = "{name}"
              depends_on = [netbox_tag.{name}]
            }}
            resource "netbox_config_context" "c" {{
              name = "c"
              data = jsonencode({{ a = 1 }})
              tags = [data.netbox_tag.t.slug]
            }}"#
        )
    };
    tofu(&s, &context("old"), "apply -auto-approve").succeeds();
    tofu(&s, &context("new"), "apply -auto-approve").exits(1).says("inconsistent final plan");
}

#[test]
fn a_rack_a_cable_and_a_vm_change_as_with_provider_4() {
    change_a_small_site("4.3.0");
}

#[test]
fn a_rack_a_cable_and_a_vm_change_as_with_provider_5() {
    let s = change_a_small_site("5.7.0");
    let primaries = r#"resource "netbox_device_oob_ip" "o" {
          device_id     = netbox_device.d.id
          ip_address_id = netbox_ip_address.bmc.id
        }
        resource "netbox_virtual_machine_interface_primary_mac_address" "m" {
          interface_id   = netbox_interface.i.id
          mac_address_id = netbox_mac_address.m.id
        }"#;
    let site = s.read("main.tf");
    tofu(&s, &format!("{site}\n{primaries}"), "apply -auto-approve").succeeds();
    assert_eq!(s.netbox.one("virtualization/interfaces/")["mac_address"], "02:00:00:00:00:01");

    // The MAC's resource sends the old MAC along with its null, and the address's leaves its null out.
    tofu(&s, &site, "apply -auto-approve")
        .exits(1)
        .says("values conflict")
        .says("netbox_device_oob_ip.o: Destruction complete");
    assert_eq!(s.netbox.device("d")["oob_ip"]["address"], "198.18.15.2/24");
}

/// Without the relay, which mends each of these but the last.
#[test]
fn a_stack_a_panel_and_a_service_go_wrong_as_with_the_real_providers() {
    let device = |position: u8| {
        format!(
            r#"data "netbox_site" "s" {{ slug = "syd1" }}
            resource "netbox_manufacturer" "m" {{ name = "m" }}
            resource "netbox_virtual_chassis" "c" {{ name = "c" }}
            resource "netbox_device_type" "t" {{
              model           = "t"
              manufacturer_id = netbox_manufacturer.m.id
            }}
            resource "netbox_device_role" "r" {{
              name      = "r"
              color_hex = "9e9e9e"
            }}
            resource "netbox_device" "d" {{
              name                     = "d"
              site_id                  = data.netbox_site.s.id
              role_id                  = netbox_device_role.r.id
              device_type_id           = netbox_device_type.t.id
              virtual_chassis_id       = netbox_virtual_chassis.c.id
              virtual_chassis_position = {position}
              virtual_chassis_master   = true
            }}
            resource "netbox_device_rear_port" "r" {{
              name      = "1"
              device_id = netbox_device.d.id
              type      = "lc"
              positions = 1
            }}
            resource "netbox_device_front_port" "f" {{
              name               = "1"
              device_id          = netbox_device.d.id
              type               = "lc"
              rear_port_id       = netbox_device_rear_port.r.id
              rear_port_position = 1
            }}
            resource "netbox_service" "s" {{
              name      = "ssh"
              device_id = netbox_device.d.id
              protocol  = "tcp"
              ports     = [22]
            }}
            "#
        )
    };
    let s = unit("4.3.0");
    tofu(&s, &device(0), "apply -auto-approve").exits(1).says("vc_position");
    tofu(&s, &device(1), "apply -auto-approve").exits(1).says("parent_object");
    assert_eq!(s.netbox.one("dcim/virtual-chassis/")["master"]["name"], "d");
    assert_eq!(s.netbox.one("dcim/front-ports/")["rear_ports"], serde_json::json!([]));
    tofu(&s, &device(1), "plan").succeeds().says("netbox_device_front_port.f will be updated").says(" 1 to change");
    drop(s);

    let s = unit("5.7.0");
    let group = "resource \"netbox_fhrp_group\" \"g\" {\nprotocol = \"hsrp\"\ngroup_id = 0\n}\n";
    tofu(&s, group, "apply -auto-approve").succeeds();
    s.netbox.delete(&format!("ipam/fhrp-groups/{}/", s.netbox.one("ipam/fhrp-groups/")["id"]));
    tofu(&s, group, "plan").exits(1).says("[404]");
}

fn change_a_small_site(version: &str) -> Scenario {
    let s = unit(version);
    s.netbox.post("ipam/vlan-groups/", &serde_json::json!({"name": "Lab", "slug": "lab"}));
    let first = std::fs::read_to_string(repository().join("tests/stack/fixtures/small-site/main.tf")).unwrap();
    tofu(&s, &first, "apply -auto-approve").succeeds().says("found = true");
    tofu(&s, &first, "plan -detailed-exitcode").succeeds();
    let cable = s.netbox.one("dcim/cables/")["id"].clone();

    let kept: Vec<_> = first.lines().filter(|line| !line.ends_with("# goes")).collect();
    let second = kept.join("\n").replace("port[1]", "port[2]").replace("\"old\"", "\"new\"");
    let second = second.replace("netbox_ip_address.old", "netbox_ip_address.new").replace("15.10/", "15.11/");
    // The VM's update names the primary address that has just been destroyed.
    tofu(&s, &second, "apply -auto-approve").exits(1).says("primary_ip4");
    tofu(&s, &second, "apply -auto-approve").succeeds();

    let [site, rack, vm, moved] =
        ["dcim/sites/?slug=lab1", "dcim/racks/", "virtualization/virtual-machines/", "dcim/cables/"]
            .map(|list| s.netbox.one(list));
    assert!(site["facility"] == "Hall 1" && site["description"] == "" && !site["tenant"].is_null(), "{site}");
    assert!(rack["tenant"].is_null() && rack["description"] == "", "{rack}");
    assert!(
        vm["device"].is_null() && vm["memory"].is_null() && vm["primary_ip"]["address"] == "198.18.15.11/24",
        "{vm}"
    );
    assert!(moved["id"] == cable && moved["b_terminations"][0]["object"]["name"] == "eth2", "{moved}");
    tofu(&s, &second, "plan -detailed-exitcode").exits(2).says("netbox_site.s will be updated").says(" 1 to change");
    s
}

/// A folder of plain HCL with local state, initialised.
fn unit(version: &str) -> Scenario {
    let s = Scenario::new();
    let providers = format!(
        r#"terraform {{
          required_providers {{
            netbox = {{ source = "e-breuninger/netbox", version = "{version}" }}
            kea    = {{ source = "artifactapi.k8s.syd1.au.unkin.net/terraform-unkin/kea" }}
          }}
        }}
        provider "kea" {{ endpoint = "{}" }}"#,
        s.kea.url()
    );
    s.write("providers.tf", &providers);
    tofu(&s, "", "init").succeeds();
    s
}

fn tofu(s: &Scenario, hcl: &str, arguments: &str) -> Run {
    s.write("main.tf", hcl);
    s.command("tofu").args(arguments.split(' ')).arg("-no-color").run()
}
