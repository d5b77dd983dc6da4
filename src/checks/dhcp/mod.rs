//! What Kea would refuse, and what a host needs to boot.

pub mod dhcp_on_ipv6;
pub mod duplicate_subnet_id;
pub mod invalid_class_test;
pub mod invalid_dhcp_option;
pub mod nested_dhcp;
pub mod pxe_without_dhcp;
pub mod pxe_without_mac;

use super::{Check, checks};

pub static ALL: &[Check] = checks![
    dhcp_on_ipv6,
    duplicate_subnet_id,
    invalid_class_test,
    invalid_dhcp_option,
    nested_dhcp,
    pxe_without_dhcp,
    pxe_without_mac
];
