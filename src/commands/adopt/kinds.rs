//! How each kind of resource is known in NetBox, apart from its ID.
//!
//! Kea's objects are not here: creating one is a PUT by name, which takes over any that exists. Nor are primary
//! addresses and MACs, which are fields of other objects, and harmless to set again.

/// An attribute of the resource, and where the same value is in NetBox's answer.
pub type Part = (&'static str, &'static str);

pub struct Kind {
    pub resource: &'static str,
    /// Under `/api/`.
    pub path: &'static str,
    pub fields: &'static str,
    /// An attribute that is also a filter of the list, where the whole list could be long.
    pub within: Option<&'static str>,
    /// Natural keys, best first. The first that any object has decides.
    pub keys: &'static [&'static [Part]],
}

const NAME: Part = ("name", "/name");
const SLUG: Part = ("slug", "/slug");
const SITE: Part = ("site_id", "/site/id");
const VRF: Part = ("vrf_id", "/vrf/id");
const DEVICE: Part = ("device_id", "/device/id");
const START: Part = ("start_address", "/start_address");
const END: Part = ("end_address", "/end_address");
const MAC: Part = ("mac_address", "/mac_address");
const HOLDER: [Part; 2] = [("object_type", "/assigned_object_type"), ("interface_id", "/assigned_object_id")];

const fn kind(resource: &'static str, path: &'static str, fields: &'static str, keys: &'static [&[Part]]) -> Kind {
    Kind { resource, path, fields, within: None, keys }
}

/// NetBox would refuse a second with either the name or the slug.
const fn named(resource: &'static str, path: &'static str) -> Kind {
    kind(resource, path, "id,name,slug", &[&[NAME], &[SLUG]])
}

const fn of_host(resource: &'static str, path: &'static str) -> Kind {
    Kind { within: Some(DEVICE.0), ..kind(resource, path, "id,name,device", &[&[DEVICE, NAME]]) }
}

pub const SITES: Kind = kind("netbox_site", "dcim/sites", "id,slug", &[&[SLUG]]);
pub const VRFS: Kind = kind("netbox_vrf", "ipam/vrfs", "id,name", &[&[NAME]]);
pub const DEVICES: Kind = Kind {
    within: Some(SITE.0),
    ..kind("netbox_device", "dcim/devices", "id,name,site,primary_ip4,primary_ip6", &[&[SITE, NAME]])
};
pub const ADDRESSES: Kind = kind(
    "netbox_ip_address",
    "ipam/ip-addresses",
    "id,address,vrf,assigned_object_type,assigned_object_id,assigned_object",
    &[&[("ip_address", "/address"), VRF]],
);

/// Each comes after those that its keys refer to.
pub const ALL: &[Kind] = &[
    SITES,
    VRFS,
    named("netbox_tag", "extras/tags"),
    named("netbox_device_role", "dcim/device-roles"),
    named("netbox_ipam_role", "ipam/roles"),
    named("netbox_platform", "dcim/platforms"),
    named("netbox_manufacturer", "dcim/manufacturers"),
    kind(
        "netbox_device_type",
        "dcim/device-types",
        "id,model,slug,manufacturer",
        &[&[SLUG, ("manufacturer_id", "/manufacturer/id")], &[SLUG], &[("model", "/model")]],
    ),
    kind("netbox_config_context", "extras/config-contexts", "id,name", &[&[NAME]]),
    kind("netbox_vlan", "ipam/vlans", "id,vid,site", &[&[("vid", "/vid"), SITE]]),
    kind("netbox_prefix", "ipam/prefixes", "id,prefix,vrf", &[&[("prefix", "/prefix"), VRF]]),
    // Ranges cannot overlap, so one that shares an end is this one, resized.
    kind("netbox_ip_range", "ipam/ip-ranges", "id,start_address,end_address,vrf", &[&[START, VRF], &[END, VRF]]),
    DEVICES,
    of_host("netbox_device_interface", "dcim/interfaces"),
    of_host("netbox_inventory_item", "dcim/inventory-items"),
    kind(
        "netbox_mac_address",
        "dcim/mac-addresses",
        "id,mac_address,assigned_object_type,assigned_object_id",
        &[&[MAC, HOLDER[0], HOLDER[1]]],
    ),
    ADDRESSES,
];

impl Kind {
    /// A value in the form by which NetBox tells two objects apart.
    pub fn canonical(&self, attribute: &str, value: &str) -> String {
        match attribute {
            "ip_address" | "start_address" | "end_address" => value.split('/').next().unwrap_or_default().into(),
            "mac_address" => value.to_lowercase(),
            "name" if self.resource == DEVICES.resource => value.to_lowercase(),
            _ => value.into(),
        }
    }
}
