//! The rules that are raised about a house rule itself.

pub mod invalid_rule;
pub mod runaway_rule;
pub mod unfinished_rule;

use crate::base::diagnostic::Rule;

pub static ALL: &[&Rule] = &[&invalid_rule::RULE, &runaway_rule::RULE, &unfinished_rule::RULE];
