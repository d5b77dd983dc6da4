//! The rules that are raised while references are followed.

pub mod cable_conflict;
pub mod cluster_conflict;
pub mod conflicting_keys;
pub mod duplicate_model;
pub mod duplicate_prefix;
pub mod gateway_outside_subnet;
pub mod ignored_mask;
pub mod incompatible_ports;
pub mod invalid_range;
pub mod invalid_stack;
pub mod ip_outside_subnet;
pub mod looked_up;
pub mod mask_mismatch;
pub mod multicast_mac;
pub mod no_primary_network;
pub mod rename_conflict;
pub mod renamed_nic;
pub mod reported_conflict;
pub mod reported_lease;
pub mod unclear_lag;
pub mod unknown_class;
pub mod unknown_host;
pub mod unknown_interface;
pub mod unknown_network;
pub mod unknown_rule;
pub mod unknown_subnet;
pub mod unrecordable_value;
pub mod unreported_port;
pub mod wrong_dhcp_family;
pub mod wrong_family;

use crate::base::diagnostic::{Rule, rules};

pub static ALL: &[&Rule] = rules! {
    cable_conflict, cluster_conflict, conflicting_keys, duplicate_model, duplicate_prefix, gateway_outside_subnet,
    ignored_mask, incompatible_ports, invalid_range, invalid_stack, ip_outside_subnet, looked_up, mask_mismatch, multicast_mac,
    no_primary_network, rename_conflict, renamed_nic, reported_conflict, reported_lease, unclear_lag, unknown_class,
    unknown_host, unknown_interface, unknown_network, unknown_rule, unknown_subnet, unrecordable_value,
    unreported_port, wrong_family, wrong_dhcp_family,
};
