//! How each resource type maps to NetBox's API, as read in the provider's source and its API client's.

use anyhow::{Context, Result};

use crate::contract::Kind;

pub struct Mapping {
    pub name: &'static str,
    pub path: &'static str,
    /// The method of an update.
    pub update: &'static str,
    /// Attributes that are sent when empty. Any other is left out, so NetBox keeps its old value.
    pub sent_empty: &'static [&'static str],
    /// Numbers that are sent as null when empty.
    pub nulled: &'static [&'static str],
    /// Attributes that an update clears by sending a space, which NetBox trims.
    pub blanked: &'static [&'static str],
    /// Attributes that an update sends only if they change, and as 0 when they are removed, which NetBox refuses.
    pub zeroed: &'static [&'static str],
    /// With `Some`, creation is a POST without these attributes, then an update.
    pub second_step: Option<&'static [&'static str]>,
    pub never_read: &'static [&'static str],
    /// Attributes whose state stays as it was when NetBox has no value.
    pub read_if_set: &'static [&'static str],
    pub fails_to_delete_missing: bool,
    pub fails_to_read_missing: bool,
    /// Lists of NetBox's that the resource has no attribute for, and that every request sends empty.
    pub wiped: &'static [&'static str],
}

pub fn mapping(name: &str) -> Result<&'static Mapping> {
    // Each plural data source lists the objects of its singular.
    let found = MAPPINGS.iter().find(|mapping| name.strip_suffix('s') == Some(mapping.name) || name == mapping.name);
    found.with_context(|| format!("the stand-in does not model netbox_{name}"))
}

/// The API's name for an attribute of this kind of resource.
pub fn field_of<'a>(kind: &Kind, attribute: &'a str) -> &'a str {
    match (kind.name.as_str(), attribute) {
        ("fhrp_group", "group_id") | ("fhrp_group_assignment", "interface_id") => attribute,
        _ => field(attribute),
    }
}

/// The name that an attribute has in most of the API.
pub fn field(attribute: &str) -> &str {
    match attribute {
        "asn_ids" => "asns",
        "address_family" => "family",
        "bridge_interface_id" => "bridge",
        "cluster_group_id" => "group",
        "cluster_type_id" => "type",
        "color_hex" => "color",
        "content_types" => "object_types",
        "disk_size_mb" => "disk",
        "ip_address" => "address",
        "lag_device_interface_id" => "lag",
        "max_percent_utilization" => "max_utilization",
        "memory_mb" => "memory",
        "mgmtonly" => "mgmt_only",
        "nat_inside_address_id" => "nat_inside",
        "nat_outside_addresses" => "nat_outside",
        "parent_device_interface_id" | "parent_region_id" => "parent",
        "primary_ipv4" => "primary_ip4",
        "primary_ipv6" => "primary_ip6",
        "rack_face" => "face",
        "rack_position" => "position",
        "size_mb" => "size",
        "tags_all" => "tags",
        "timezone" => "time_zone",
        "virtual_chassis_position" => "vc_position",
        "virtual_chassis_priority" => "vc_priority",
        "component_id" | "facility_id" | "part_id" => attribute,
        _ => attribute.strip_suffix("_id").unwrap_or(attribute),
    }
}

/// For a kind that has one of [`SCOPES`]: the fields for that object's type and ID.
pub fn scope_fields(kind: &Kind) -> Option<[&'static str; 2]> {
    match kind.name.as_str() {
        "cluster" | "prefix" => Some(["scope_type", "scope_id"]),
        "circuit_termination" => Some(["termination_type", "termination_id"]),
        _ => None,
    }
}

/// The attributes that scope an object, and the type of what each names.
pub const SCOPES: [(&str, &str); 5] = [
    ("site_id", "dcim.site"),
    ("site_group_id", "dcim.sitegroup"),
    ("location_id", "dcim.location"),
    ("region_id", "dcim.region"),
    ("provider_network_id", "circuits.providernetwork"),
];

/// The attributes that name a service's host, and its `parent_object_type`, which only version 5 knows.
pub const SERVICE_HOSTS: [(&str, &str); 2] =
    [("virtual_machine_id", "virtualization.virtualmachine"), ("device_id", "dcim.device")];

/// The attributes that attach an address or a MAC, and their `assigned_object_type` unless `object_type` gives it.
pub const ASSIGNMENTS: [(&str, Option<&str>); 3] = [
    ("virtual_machine_interface_id", Some("virtualization.vminterface")),
    ("device_interface_id", Some("dcim.interface")),
    ("interface_id", None),
];

const fn patch(name: &'static str, path: &'static str) -> Mapping {
    Mapping {
        name,
        path,
        update: "PATCH",
        sent_empty: &[],
        nulled: &[],
        blanked: &[],
        zeroed: &[],
        second_step: None,
        never_read: &[],
        read_if_set: &[],
        fails_to_delete_missing: false,
        fails_to_read_missing: false,
        wiped: &[],
    }
}

const fn put(name: &'static str, path: &'static str) -> Mapping {
    Mapping { update: "PUT", ..patch(name, path) }
}

/// A device's port that is no interface.
const fn port(name: &'static str, path: &'static str, sent_empty: &'static [&'static str]) -> Mapping {
    Mapping {
        sent_empty,
        nulled: &["allocated_draw", "maximum_draw", "module_id", "power_port_id", "speed"],
        blanked: &["description", "label"],
        fails_to_delete_missing: true,
        ..patch(name, path)
    }
}

const MAPPINGS: &[Mapping] = &[
    Mapping {
        sent_empty: &["role", "tenant_id", "vrf_id"],
        never_read: &["role", "prefix_id", "ip_range_id"],
        read_if_set: &["dns_name"],
        ..put("available_ip_address", "ipam/ip-addresses/")
    },
    Mapping {
        sent_empty: &["color_hex", "tenant_id", "type"],
        nulled: &["length"],
        blanked: &["comments", "description", "label"],
        fails_to_delete_missing: true,
        ..patch("cable", "dcim/cables/")
    },
    Mapping { wiped: &["tags"], ..patch("circuit", "circuits/circuits/") },
    Mapping {
        fails_to_delete_missing: true,
        wiped: &["asns", "tags"],
        ..patch("circuit_provider", "circuits/providers/")
    },
    patch("circuit_termination", "circuits/circuit-terminations/"),
    Mapping { wiped: &["tags"], ..patch("circuit_type", "circuits/circuit-types/") },
    Mapping { blanked: &["comments", "description"], ..patch("cluster", "virtualization/clusters/") },
    Mapping { wiped: &["tags"], ..patch("cluster_type", "virtualization/cluster-types/") },
    Mapping {
        sent_empty: &[
            "cluster_groups",
            "cluster_types",
            "clusters",
            "device_types",
            "locations",
            "platforms",
            "regions",
            "roles",
            "site_groups",
            "sites",
            "tenant_groups",
            "tenants",
        ],
        fails_to_delete_missing: true,
        ..patch("config_context", "extras/config-contexts/")
    },
    put("custom_field", "extras/custom-fields/"),
    Mapping { blanked: &["asset_tag", "comments", "description", "serial"], ..put("device", "dcim/devices/") },
    port("device_console_port", "dcim/console-ports/", &["mark_connected", "type"]),
    port("device_console_server_port", "dcim/console-server-ports/", &["mark_connected", "type"]),
    port("device_front_port", "dcim/front-ports/", &["color_hex", "mark_connected", "rear_port_id"]),
    Mapping {
        sent_empty: &["enabled", "tagged_vlans"],
        zeroed: &["lag_device_interface_id", "mtu", "parent_device_interface_id", "speed", "untagged_vlan"],
        read_if_set: &["lag_device_interface_id", "mode", "parent_device_interface_id", "untagged_vlan"],
        wiped: &["vdcs", "wireless_lans"],
        ..patch("device_interface", "dcim/interfaces/")
    },
    port("device_power_outlet", "dcim/power-outlets/", &["feed_leg", "mark_connected", "type"]),
    port("device_power_port", "dcim/power-ports/", &["mark_connected", "type"]),
    port("device_rear_port", "dcim/rear-ports/", &["color_hex", "mark_connected"]),
    patch("device_role", "dcim/device-roles/"),
    Mapping { sent_empty: &["is_full_depth", "u_height"], ..patch("device_type", "dcim/device-types/") },
    Mapping { fails_to_read_missing: true, ..put("fhrp_group", "ipam/fhrp-groups/") },
    Mapping {
        sent_empty: &["priority"],
        fails_to_read_missing: true,
        ..put("fhrp_group_assignment", "ipam/fhrp-group-assignments/")
    },
    Mapping {
        sent_empty: &["bridge_interface_id", "enabled", "tagged_vlans"],
        zeroed: &["mtu", "untagged_vlan"],
        read_if_set: &["mode", "untagged_vlan"],
        ..patch("interface", "virtualization/interfaces/")
    },
    Mapping {
        sent_empty: &[
            "asset_tag",
            "component_id",
            "component_type",
            "discovered",
            "manufacturer_id",
            "parent_id",
            "role_id",
        ],
        blanked: &["description", "label", "part_id", "serial"],
        fails_to_delete_missing: true,
        ..patch("inventory_item", "dcim/inventory-items/")
    },
    Mapping { fails_to_delete_missing: true, ..patch("inventory_item_role", "dcim/inventory-item-roles/") },
    Mapping {
        sent_empty: &["nat_inside_address_id", "role", "tenant_id", "vrf_id"],
        blanked: &["description", "dns_name"],
        read_if_set: &["dns_name"],
        ..put("ip_address", "ipam/ip-addresses/")
    },
    Mapping {
        second_step: Some(&["role_id", "tenant_id", "vrf_id"]),
        read_if_set: &["description", "role_id", "tenant_id", "vrf_id"],
        ..put("ip_range", "ipam/ip-ranges/")
    },
    Mapping { sent_empty: &["weight"], second_step: Some(&[]), wiped: &["tags"], ..put("ipam_role", "ipam/roles/") },
    Mapping { nulled: &["parent_id"], blanked: &["description", "facility"], ..patch("location", "dcim/locations/") },
    Mapping { sent_empty: &["comments", "description"], ..patch("mac_address", "dcim/mac-addresses/") },
    Mapping { wiped: &["tags"], ..patch("manufacturer", "dcim/manufacturers/") },
    Mapping { wiped: &["tags"], ..patch("platform", "dcim/platforms/") },
    Mapping {
        sent_empty: &["mark_connected", "rack_id"],
        blanked: &["comments", "description"],
        fails_to_delete_missing: true,
        ..patch("power_feed", "dcim/power-feeds/")
    },
    Mapping {
        sent_empty: &["location_id"],
        blanked: &["comments", "description"],
        fails_to_delete_missing: true,
        ..patch("power_panel", "dcim/power-panels/")
    },
    Mapping {
        sent_empty: &["is_pool", "mark_utilized", "role_id", "tenant_id", "vlan_id", "vrf_id"],
        blanked: &["description"],
        ..put("prefix", "ipam/prefixes/")
    },
    Mapping {
        sent_empty: &[
            "asset_tag",
            "desc_units",
            "facility_id",
            "form_factor",
            "location_id",
            "outer_unit",
            "role_id",
            "tenant_id",
            "weight_unit",
        ],
        nulled: &["max_weight", "mounting_depth", "outer_depth", "outer_width", "weight"],
        blanked: &["comments", "description", "serial"],
        ..patch("rack", "dcim/racks/")
    },
    patch("region", "dcim/regions/"),
    Mapping { second_step: Some(&[]), wiped: &["ipaddresses"], ..put("service", "ipam/services/") },
    Mapping {
        sent_empty: &["asn_ids"],
        nulled: &["latitude", "longitude"],
        blanked: &["comments", "description", "physical_address", "shipping_address"],
        ..patch("site", "dcim/sites/")
    },
    Mapping { sent_empty: &["description"], ..put("tag", "extras/tags/") },
    Mapping { never_read: &["tags", "tags_all"], read_if_set: &["group_id"], ..patch("tenant", "tenancy/tenants/") },
    Mapping { blanked: &["comments", "description"], ..put("virtual_chassis", "dcim/virtual-chassis/") },
    Mapping { blanked: &["description"], ..put("virtual_disk", "virtualization/virtual-disks/") },
    Mapping {
        sent_empty: &["cluster_id", "device_id", "platform_id", "role_id", "site_id", "tenant_id"],
        nulled: &["disk_size_mb", "memory_mb", "vcpus"],
        blanked: &["comments", "description"],
        ..put("virtual_machine", "virtualization/virtual-machines/")
    },
    put("vlan", "ipam/vlans/"),
    put("vlan_group", "ipam/vlan-groups/"),
    Mapping {
        sent_empty: &["enforce_unique", "rd"],
        blanked: &["description"],
        never_read: &["tags", "tags_all"],
        wiped: &["export_targets", "import_targets"],
        ..patch("vrf", "ipam/vrfs/")
    },
];
