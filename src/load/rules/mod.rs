//! The rules that are raised while one file is read.

pub mod ambiguous_value;
pub mod cannot_clear;
pub mod duplicate_key;
pub mod duplicate_name;
pub mod empty_file;
pub mod ignored_file;
pub mod invalid_address;
pub mod invalid_domain;
pub mod invalid_encoding;
pub mod invalid_mac;
pub mod invalid_name;
pub mod invalid_prefix;
pub mod invalid_sheet;
pub mod invalid_text;
pub mod invalid_value;
pub mod invalid_yaml;
pub mod limit_exceeded;
pub mod list_without_brackets;
pub mod merge_conflict;
pub mod misplaced_file;
pub mod missing_key;
pub mod multiple_documents;
pub mod preset_cycle;
pub mod redacted_mac;
pub mod unknown_key;
pub mod unknown_preset;
pub mod unknown_provider_version;
pub mod unsupported_provider;
pub mod wrong_type;

use crate::base::diagnostic::Rule;

pub static ALL: &[&Rule] = &[
    &ambiguous_value::RULE,
    &cannot_clear::RULE,
    &duplicate_key::RULE,
    &duplicate_name::RULE,
    &empty_file::RULE,
    &ignored_file::RULE,
    &invalid_address::RULE,
    &invalid_domain::RULE,
    &invalid_encoding::RULE,
    &invalid_mac::RULE,
    &invalid_name::RULE,
    &invalid_prefix::RULE,
    &invalid_sheet::RULE,
    &invalid_text::RULE,
    &invalid_value::RULE,
    &invalid_yaml::RULE,
    &limit_exceeded::RULE,
    &list_without_brackets::RULE,
    &merge_conflict::RULE,
    &misplaced_file::RULE,
    &missing_key::RULE,
    &multiple_documents::RULE,
    &preset_cycle::RULE,
    &redacted_mac::RULE,
    &unknown_key::RULE,
    &unknown_preset::RULE,
    &unknown_provider_version::RULE,
    &unsupported_provider::RULE,
    &wrong_type::RULE,
];
