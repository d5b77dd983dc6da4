//! The rules that are raised while templates are read and rendered.

pub mod duplicate_declaration;
pub mod invalid_hcl;
pub mod invalid_template;
pub mod retired_provider;
pub mod runaway_template;
pub mod undefined_name;
pub mod unknown_target;

use crate::base::diagnostic::Rule;

pub static ALL: &[&Rule] = &[
    &duplicate_declaration::RULE,
    &invalid_hcl::RULE,
    &invalid_template::RULE,
    &retired_provider::RULE,
    &runaway_template::RULE,
    &undefined_name::RULE,
    &unknown_target::RULE,
];
