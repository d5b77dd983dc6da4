//! Facter's output. Its shape varies by version and platform, so a value of the wrong type counts as absent.

use serde_json::Value;

use crate::base::value::{placeholders, trim};

/// The top-level facts that reality is made from.
pub const NAMES: [&str; 5] = ["dmi", "networking", "processors", "memory", "disks"];

/// A name, trimmed, unless it is a placeholder.
pub fn text(fact: &Value) -> Option<String> {
    let text = match fact {
        Value::String(text) => trim(text.trim_end_matches('\0')).to_owned(),
        Value::Number(number) => number.to_string(),
        _ => return None,
    };
    (!placeholders::fills_any_field(&text)).then_some(text)
}

/// A serial number or UUID, which has more placeholders than a name.
pub fn identifier(fact: &Value) -> Option<String> {
    text(fact).filter(|text| !placeholders::fills_an_identifier(text))
}

/// A count or size, which some Facters give as text, and some tools rewrite as `4.0`.
pub fn number(fact: &Value) -> Option<u64> {
    match fact {
        Value::Number(number) => number.as_u64().or_else(|| number.as_f64()?.to_string().parse().ok()),
        Value::String(text) => trim(text).parse().ok(),
        _ => None,
    }
}

/// The items of a list.
pub fn items(fact: &Value) -> &[Value] {
    fact.as_array().map_or(&[], Vec::as_slice)
}

/// The entries of a mapping, sorted by name.
pub fn entries(fact: &Value) -> Vec<(&str, &Value)> {
    let all = fact.as_object().into_iter().flatten();
    let mut entries: Vec<_> = all.map(|(name, value)| (name.as_str(), value)).collect();
    entries.retain(|(name, value)| !trim(name).is_empty() && value.is_object());
    entries.sort_by_key(|(name, _)| *name);
    entries
}
