//! The rules that the provider checks before apply. The `server_*` rules are left to the real NetBox.

use regex::Regex;
use serde_json::Value;

use crate::contract::Kind;
use crate::value::{Attribute, Planned, fields, items, text};

pub fn faults(kind: &Kind, config: &Planned) -> Vec<String> {
    let is_set = |name: &str| config.get(name).is_some_and(|value| *value != Attribute::NULL);
    let mut faults = Vec::new();
    for (name, value) in config {
        let rule = kind.rule(name);
        let mut found = sibling_faults(rule, is_set(name), is_set);
        let value = value.known().unwrap_or(&Value::Null);
        for element in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            found.extend(value_faults(rule, element));
            found.extend(
                kind.nested(name).filter(|_| !element.is_null()).and_then(|schema| shape_fault(schema, element)),
            );
            for (inner, value) in fields(element) {
                found.extend(value_faults(kind.rule(&format!("{name}.{inner}")), value));
            }
        }
        faults.extend(found.into_iter().map(|fault| format!("{name}: {fault}")));
    }
    faults
}

fn sibling_faults(rule: &Value, is_present: bool, is_set: impl Fn(&str) -> bool) -> Vec<String> {
    let broken = fields(rule).filter(|(key, siblings)| {
        let set = items(siblings).filter(|name| is_set(&text(name))).count();
        match *key {
            "exactly_one_of" => set != 1,
            "at_least_one_of" => set == 0,
            "conflicts_with" => is_present && set > 0,
            "required_with" => is_present && set < items(siblings).count(),
            _ => false,
        }
    });
    broken.map(|(key, siblings)| format!("breaks {key} {siblings}")).collect()
}

fn shape_fault(schema: &Value, object: &Value) -> Option<String> {
    let is_typed = |(name, value): (&str, &Value)| match schema[name]["type"].as_str() {
        Some("number") => value.is_number(),
        Some(_) => value.is_string(),
        None => false,
    };
    let is_missing = |(name, schema): (&str, &Value)| schema["required"] == true && object[name].is_null();
    (!fields(object).all(is_typed) || fields(schema).any(is_missing))
        .then(|| format!("{object} does not fit the schema"))
}

fn value_faults(rule: &Value, value: &Value) -> Vec<String> {
    if value.is_null() {
        return Vec::new();
    }
    let text = text(value);
    let length = Some(text.len() as u64);
    let broken = fields(rule).filter(|(key, limit)| match (*key, limit.as_str()) {
        ("allowed", _) => !items(limit).any(|allowed| allowed == value),
        ("min", _) => value.as_f64() < limit.as_f64(),
        ("max", _) => value.as_f64() > limit.as_f64(),
        ("min_length", _) => length < limit.as_u64(),
        ("max_length", _) => length > limit.as_u64(),
        ("integer", _) => !value.is_i64(),
        ("pattern", Some(pattern)) => !Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(&text)),
        ("format", Some("cidr")) => text.parse::<ipnet::IpNet>().is_err(),
        ("format", Some("json")) => serde_json::from_str::<Value>(&text).is_err(),
        _ => false,
    });
    broken.map(|(key, limit)| format!("{value} breaks {key} {limit}")).collect()
}
