//! Racks, interfaces and names: what NetBox would refuse of a site's layout.

pub mod duplicate_dns_name;
pub mod duplicate_name;
pub mod invalid_interface;
pub mod invalid_port;
pub mod invalid_router_group;
pub mod mismatched_link;
pub mod needs_guard;
pub mod needs_newer_provider;
pub mod newer_interface_type;
pub mod outside_rack;
pub mod overloaded_feed;
pub mod parent_cycle;
mod rack_conflict;
pub mod shared_short_name;
pub mod similar_interface;
pub mod site_mismatch;
pub mod unexpanded_range;
pub mod unknown_interface;
pub mod unknown_interface_type;
pub mod unknown_vlan;
pub mod unlisted_port;
pub mod unsupported_key;

use super::{Check, checks};

pub static ALL: &[Check] = checks! {
    duplicate_dns_name, duplicate_name, invalid_interface, invalid_port, invalid_router_group, mismatched_link, needs_guard, needs_newer_provider,
    newer_interface_type, outside_rack, overloaded_feed, parent_cycle, rack_conflict, shared_short_name, similar_interface,
    site_mismatch, unexpanded_range, unknown_interface, unknown_interface_type, unknown_vlan, unlisted_port, unsupported_key,
};
