//! What each command does, apart from its flags and the terminal.

pub mod adopt;
pub mod backfill;
pub mod compile;
pub mod diff;
pub mod edit;
pub mod ips;
pub mod render;
pub mod rules;
