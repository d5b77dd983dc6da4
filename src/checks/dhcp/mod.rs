//! What Kea would refuse or ignore, and what a host needs to boot.

pub mod class_crosses_dcs;
pub mod conflicting_definitions;
pub mod duplicate_dhcp_interface;
pub mod duplicate_duid;
pub mod duplicate_subnet_id;
pub mod futile_class_test;
pub mod ignored_dhcp_option;
pub mod invalid_boot_field;
pub mod invalid_class_test;
pub mod invalid_dhcp_option;
pub mod needs_kea_file;
pub mod nested_dhcp;
pub mod overlapping_classes;
pub mod pxe_without_dhcp;
pub mod pxe_without_mac;
pub mod refused_by_newer_kea;
pub mod restricted_scope;
mod served;
pub mod shadowed_class_option;
pub mod special_class_name;
pub mod unknown_to_kea;
pub mod unreserved_address;
pub mod wrong_dhcp_family;

use super::{Check, checks};

pub static ALL: &[Check] = checks! {
    class_crosses_dcs, conflicting_definitions, duplicate_dhcp_interface, duplicate_duid, duplicate_subnet_id,
    futile_class_test, ignored_dhcp_option, invalid_boot_field, invalid_class_test, invalid_dhcp_option, needs_kea_file,
    nested_dhcp, overlapping_classes, pxe_without_dhcp, pxe_without_mac, refused_by_newer_kea, restricted_scope,
    shadowed_class_option, special_class_name, unknown_to_kea, unreserved_address, wrong_dhcp_family,
};
