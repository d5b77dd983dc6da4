//! Names that must be unique, and what they refer to.

pub mod duplicate_asset_tag;
pub mod duplicate_mac;
pub mod duplicate_model;
pub mod duplicate_name;
pub mod duplicate_serial;
pub mod duplicate_slug;
pub mod invalid_name;
pub mod lookalike_name;
pub mod released_object;
pub mod shared_context;
pub mod similar_name;
pub mod unknown_dc;
pub mod unlikely_name;
pub mod unsupported_lookup;
pub mod vlan_conflict;

use super::{Check, checks};

pub static ALL: &[Check] = checks! {
    duplicate_asset_tag, duplicate_mac, duplicate_model, duplicate_name, duplicate_serial, duplicate_slug,
    invalid_name, lookalike_name, released_object, shared_context, similar_name, unknown_dc, unlikely_name,
    unsupported_lookup, vlan_conflict,
};
