//! What hangs on an object in NetBox, and what deleting that object does to it.

#[derive(Clone, Copy, Debug)]
pub struct Dependent {
    pub noun: &'static str,
    /// Its list, under `/api/`.
    pub list: &'static str,
    /// The filter of that list which takes the object's ID, or a tag's slug.
    pub filter: &'static str,
    /// Whether that filter takes only one object: several tags would mean "all of them".
    pub is_single: bool,
    /// The filter that takes the object's type, where it can hang on objects of many.
    pub type_filter: Option<&'static str>,
    /// The object's field that says how many it has, which may save the search.
    pub counted_in: Option<&'static str>,
    /// For a part of a device: the list of the templates that make such parts.
    pub templates: Option<&'static str>,
    pub fate: Fate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// NetBox refuses to delete the object.
    Blocks,
    Deleted,
    /// It stays, and no longer refers to the object.
    Detached,
}

/// A noun, and its list under `/api/`.
pub(super) type Listing = (&'static str, &'static str);

pub(super) const ADDRESSES: Listing = ("address", "ipam/ip-addresses");
pub(super) const CABLES: Listing = ("cable", "dcim/cables");
pub(super) const CLUSTERS: Listing = ("cluster", "virtualization/clusters");
pub(super) const DEVICES: Listing = ("device", "dcim/devices");
pub(super) const INTERFACES: Listing = ("interface", "dcim/interfaces");
pub(super) const PREFIXES: Listing = ("prefix", "ipam/prefixes");
pub(super) const RACK_LIST: Listing = ("rack", "dcim/racks");
pub(super) const RANGES: Listing = ("ip range", "ipam/ip-ranges");
pub(super) const SERVICES: Listing = ("service", "ipam/services");
pub(super) const VLANS: Listing = ("VLAN", "ipam/vlans");
pub(super) const VM_INTERFACES: Listing = ("VM interface", "virtualization/interfaces");
pub(super) const VMS: Listing = ("VM", "virtualization/virtual-machines");

pub(super) const fn blocks((noun, list): Listing, filter: &'static str) -> Dependent {
    Dependent {
        noun,
        list,
        filter,
        is_single: false,
        type_filter: None,
        counted_in: None,
        templates: None,
        fate: Fate::Blocks,
    }
}

pub(super) const fn deleted(list: Listing, filter: &'static str) -> Dependent {
    Dependent { fate: Fate::Deleted, ..blocks(list, filter) }
}

pub(super) const fn detached(list: Listing, filter: &'static str) -> Dependent {
    Dependent { fate: Fate::Detached, ..blocks(list, filter) }
}

impl Dependent {
    pub(super) const fn one_at_a_time(self) -> Self {
        Self { is_single: true, ..self }
    }
}

pub(super) const fn on_any(list: Listing, filter: &'static str, type_filter: &'static str) -> Dependent {
    Dependent { type_filter: Some(type_filter), ..deleted(list, filter) }
}

pub(super) const fn part(list: Listing, counted_in: &'static str, templates: &'static str) -> Dependent {
    Dependent { counted_in: Some(counted_in), templates: Some(templates), ..deleted(list, "device_id") }
}

pub(super) const fn template(list: Listing, counted_in: &'static str) -> Dependent {
    Dependent { counted_in: Some(counted_in), ..deleted(list, "device_type_id") }
}

pub(super) const JOURNAL: Dependent =
    on_any(("journal entry", "extras/journal-entries"), "assigned_object_id", "assigned_object_type");
pub(super) const CONTACTS: Dependent = on_any(("contact", "tenancy/contact-assignments"), "object_id", "object_type");
pub(super) const IMAGES: Dependent = on_any(("image", "extras/image-attachments"), "object_id", "object_type");
pub(super) const MACS: Listing = ("MAC", "dcim/mac-addresses");
pub(super) const FHRP: Dependent = Dependent {
    counted_in: Some("count_fhrp_groups"),
    ..on_any(("FHRP membership", "ipam/fhrp-group-assignments"), "interface_id", "interface_type")
};
pub(super) const L2VPNS: Listing = ("L2VPN termination", "vpn/l2vpn-terminations");
pub(super) const TUNNELS: Listing = ("tunnel termination", "vpn/tunnel-terminations");
