//! What would lose a state, mix two up, or commit a secret.

pub mod invalid_state_argument;
pub mod missing_store;
pub mod secret_in_settings;
pub mod shared_state;
pub mod unknown_backend;
pub mod unlocked_state;

use super::{Check, checks};

pub static ALL: &[Check] =
    checks![invalid_state_argument, missing_store, secret_in_settings, shared_state, unknown_backend, unlocked_state];
