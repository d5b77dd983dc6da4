//! From what NetBox stored to a resource's attributes.

use anyhow::{Result, ensure};
use serde_json::{Map, Value, json};

use super::Version;
use super::table::{ASSIGNMENTS, SCOPES, SERVICE_HOSTS, field, field_of, mapping, scope_fields};
use crate::contract::{Kind, type_name};
use crate::plan::is_same;
use crate::value::{Object, fields, is_empty, items, text};

pub fn refreshed(version: Version, kind: &Kind, state: &Object, stored: &Value) -> Result<Object> {
    let mapping = mapping(&kind.name)?;
    // Version 4's client takes that cable for an ID, and the provider panics on the error.
    ensure!(version == Version::V5 || !stored["power_port"]["cable"].is_object(), "Plugin did not respond");
    let mut new = state.clone();
    for (name, value) in fields(&attributes(kind, stored)) {
        let value = match name {
            "custom_fields" => custom_fields(version, &stored[name]).unwrap_or_else(|| state[name].clone()),
            _ => value.clone(),
        };
        let rule = kind.rule(name);
        let is_ignored = mapping.never_read.contains(&name) || is_empty(&value) && mapping.read_if_set.contains(&name);
        if is_ignored || is_same(rule, &state[name], &value) {
            continue;
        }
        // The older SDK sees no difference between null and empty in an attribute that only the user sets.
        if !is_empty(&value) || !rule["default"].is_null() || kind.is_computed(name) {
            new[name] = value;
        } else if !is_empty(&state[name]) {
            new[name] = Value::Null;
        }
    }
    for end in kind.blocks() {
        let port = |port: &Value| json!({"object_type": port["object_type"], "object_id": port["object_id"]});
        new[end] = items(&stored[format!("{end}s")]).map(port).collect();
    }
    if kind.is_settable("object_type") {
        read_assignment(version, kind, &mut new, stored);
    }
    match kind.name.as_str() {
        "device" => super::stack::read(&mut new, stored),
        "service" => read_host(version, &mut new, stored),
        // From NetBox 4.5 the answer has neither field.
        "device_front_port" if stored["rear_port"].is_null() => {
            new["rear_port_id"] = json!(0);
            new["rear_port_position"] = json!(0);
        }
        _ => {}
    }
    Ok(new)
}

/// Every attribute that the answer has a field for.
pub fn attributes(kind: &Kind, stored: &Value) -> Object {
    let attribute = |name: &str, schema: &Value| match name {
        "data" | "local_context_data" if !stored[name].is_null() => Some(go_json(&stored[name]).into()),
        "mac_address" if kind.name == "device_interface" => Some(stored["mac_addresses"][0][name].clone()),
        _ if name.strip_suffix("_id") == Some(&kind.name) => Some(stored["id"].clone()),
        _ => match scope_fields(kind).zip(SCOPES.iter().find(|(attribute, _)| *attribute == name)) {
            Some(([of, id], (_, scope))) => Some(json!((stored[of] == *scope).then(|| &stored[id]))),
            None => Some(conform(stored.get(field_of(kind, name))?, &schema["type"])),
        },
    };
    kind.attributes().filter_map(|(name, schema)| Some((name, attribute(name, schema)?))).collect()
}

/// Fits a value to an attribute's type: a relation becomes its ID or name, a choice its value.
pub fn conform(value: &Value, schema: &Value) -> Value {
    match (type_name(schema), value) {
        (_, Value::Null) => Value::Null,
        ("list" | "set", _) => items(value).map(|item| conform(item, &schema[1])).collect(),
        ("map", _) => fields(value).map(|(name, value)| (name, conform(value, &schema[1]))).collect(),
        ("object", _) => {
            fields(&schema[1]).map(|(name, schema)| (name, conform(&value[field(name)], schema))).collect()
        }
        ("number", Value::Object(object)) => object.get("value").unwrap_or(&value["id"]).clone(),
        ("string", Value::Object(object)) => text(object.get("value").unwrap_or(&value["name"])).into(),
        ("string", _) => text(value).into(),
        _ => value.clone(),
    }
}

/// NetBox returns every field that is defined. Version 4 stores the unset ones as `""`.
///
/// `None` if one value is neither text nor a number. The provider stops at that one, in a random order.
/// This is the worst case: it comes first, and the provider keeps what it had.
fn custom_fields(version: Version, stored: &Value) -> Option<Value> {
    let kept = fields(stored).filter(|(_, value)| version == Version::V4 || !value.is_null());
    let as_text = |(name, value): (&str, &Value)| match value {
        Value::Null => Some((name.to_owned(), json!(""))),
        Value::String(_) | Value::Number(_) => Some((name.to_owned(), text(value).into())),
        _ => None,
    };
    kept.map(as_text).collect::<Option<Map<_, _>>>().filter(|read| !read.is_empty()).map(Value::Object)
}

/// Only the form of attachment that is already in the state is refreshed.
fn read_assignment(version: Version, kind: &Kind, state: &mut Object, stored: &Value) {
    let reads_any_form = version == Version::V5 && kind.name == "ip_address";
    let id = &stored["assigned_object_id"];
    let in_state = ASSIGNMENTS.iter().map(|(attribute, _)| *attribute).find(|attribute| !state[attribute].is_null());
    match in_state.or(reads_any_form.then_some("interface_id")) {
        Some("interface_id") => {
            state["interface_id"] = id.clone();
            state["object_type"] = stored["assigned_object_type"].clone();
        }
        Some(attribute) if reads_any_form || !id.is_null() => state[attribute] = id.clone(),
        _ => {}
    }
}

/// Each version reads a service's host in the one form that it sends.
fn read_host(version: Version, state: &mut Object, stored: &Value) {
    for (attribute, parent) in SERVICE_HOSTS {
        if version == Version::V4 {
            state[attribute] = stored[field(attribute)]["id"].clone();
        } else if stored["parent_object_type"] == parent {
            state[attribute] = stored["parent_object_id"].clone();
        }
    }
}

/// Compact, key-sorted and HTML-escaped, as Go writes it.
fn go_json(document: &Value) -> String {
    let escape = |json: String, c: char| json.replace(c, &format!("\\u{:04x}", u32::from(c)));
    ['<', '>', '&', '\u{2028}', '\u{2029}'].into_iter().fold(document.to_string(), escape)
}
