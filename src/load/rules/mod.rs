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
pub mod unused_preset;
pub mod wrong_type;

use crate::base::diagnostic::{Rule, rules};

pub static ALL: &[&Rule] = rules! {
    ambiguous_value, cannot_clear, duplicate_key, duplicate_name, empty_file, ignored_file, invalid_address,
    invalid_domain, invalid_encoding, invalid_mac, invalid_name, invalid_prefix, invalid_sheet, invalid_text,
    invalid_value, invalid_yaml, limit_exceeded, list_without_brackets, merge_conflict, misplaced_file, missing_key,
    multiple_documents, preset_cycle, redacted_mac, unknown_key, unknown_preset, unknown_provider_version,
    unsupported_provider, unused_preset, wrong_type,
};
