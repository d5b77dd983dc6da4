//! What each command does, apart from its flags and the terminal.

pub mod adopt;
pub mod backfill;
pub mod changed;
pub mod compile;
pub mod diff;
pub mod drift;
pub mod edit;
pub mod import;
pub mod ips;
pub mod pull;
pub mod render;
pub mod rules;
pub mod survey;
