//! What the test binaries share.
#![allow(dead_code, reason = "each test binary uses its own part")]

pub mod archive;
pub mod contract;
pub mod http;
pub mod keys;
pub mod sandbox;
