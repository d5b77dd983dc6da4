//! Where what hosts report disagrees with intent.

pub mod address_drift;
pub mod model_drift;
pub mod reality_crowds_allocations;
pub mod reported_conflict;
pub mod serial_drift;
pub mod stale_bootstrap_mac;
pub mod stranded_reality;
pub mod unclaimed_address;

use super::{Check, checks};

pub static ALL: &[Check] = checks! {
    address_drift, model_drift, reality_crowds_allocations, reported_conflict, serial_drift, stale_bootstrap_mac,
    stranded_reality, unclaimed_address,
};
