//! The rules that are raised while references are followed.

pub mod cable_conflict;
pub mod cluster_conflict;
pub mod conflicting_keys;
pub mod dhcp_on_ipv6;
pub mod duplicate_model;
pub mod duplicate_prefix;
pub mod gateway_outside_subnet;
pub mod ignored_mask;
pub mod invalid_range;
pub mod ip_outside_subnet;
pub mod looked_up;
pub mod mask_mismatch;
pub mod multicast_mac;
pub mod no_primary_network;
pub mod rename_conflict;
pub mod renamed_nic;
pub mod reported_conflict;
pub mod reported_lease;
pub mod unknown_class;
pub mod unknown_host;
pub mod unknown_interface;
pub mod unknown_network;
pub mod unknown_rule;
pub mod unknown_subnet;
pub mod unrecordable_value;
pub mod unreported_port;

use crate::base::diagnostic::Rule;

pub static ALL: &[&Rule] = &[
    &cable_conflict::RULE,
    &cluster_conflict::RULE,
    &conflicting_keys::RULE,
    &dhcp_on_ipv6::RULE,
    &duplicate_model::RULE,
    &duplicate_prefix::RULE,
    &gateway_outside_subnet::RULE,
    &ignored_mask::RULE,
    &invalid_range::RULE,
    &ip_outside_subnet::RULE,
    &looked_up::RULE,
    &mask_mismatch::RULE,
    &multicast_mac::RULE,
    &no_primary_network::RULE,
    &rename_conflict::RULE,
    &renamed_nic::RULE,
    &reported_conflict::RULE,
    &reported_lease::RULE,
    &unknown_class::RULE,
    &unknown_host::RULE,
    &unknown_interface::RULE,
    &unknown_network::RULE,
    &unknown_rule::RULE,
    &unknown_subnet::RULE,
    &unrecordable_value::RULE,
    &unreported_port::RULE,
];
