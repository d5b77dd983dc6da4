//! The rules that are raised while the output is held against the files that are there.

pub mod dangling_reference;
pub mod file_in_the_way;
pub mod ignored_remote_state;
pub mod stale_import;
pub mod unignored_state;
pub mod unsettled_import;

use crate::base::diagnostic::Rule;

pub static ALL: &[&Rule] = &[
    &dangling_reference::RULE,
    &file_in_the_way::RULE,
    &ignored_remote_state::RULE,
    &stale_import::RULE,
    &unignored_state::RULE,
    &unsettled_import::RULE,
];
