//! A NetBox that other people use too: what survives an apply, and what `drift`, `pull` and `adopt` say of it.

mod adoption;
mod drift_walk;
mod import;
mod late_edits;
mod losses;
mod next;
mod ownership;
mod peoples_values;
mod week;
mod whole_site;

use std::collections::{BTreeMap, BTreeSet};

use infragen_stack::{NetBox, Scenario};
use serde_json::{Value, json};

/// Every list that holds objects of ours.
const LISTS: [&str; 16] = [
    "extras/tags",
    "dcim/manufacturers",
    "dcim/platforms",
    "dcim/device-roles",
    "dcim/device-types",
    "ipam/roles",
    "ipam/vrfs",
    "ipam/vlans",
    "ipam/prefixes",
    "ipam/ip-ranges",
    "extras/config-contexts",
    "dcim/devices",
    "dcim/interfaces",
    "dcim/inventory-items",
    "dcim/mac-addresses",
    "ipam/ip-addresses",
];

/// Each object's fields, by list and ID.
type Snapshot = BTreeMap<(&'static str, u64), Value>;

fn snapshot(netbox: &NetBox) -> Snapshot {
    snapshot_of(netbox, &LISTS)
}

fn snapshot_of(netbox: &NetBox, lists: &[&'static str]) -> Snapshot {
    let of_list = |list: &'static str| {
        netbox.list(&format!("{list}/")).into_iter().map(move |object| ((list, object["id"].as_u64().unwrap()), object))
    };
    lists.iter().copied().flat_map(of_list).collect()
}

/// A related object as its ID, and a choice as its value.
pub fn plain(value: &Value) -> Value {
    match value {
        Value::Object(cable_end) if cable_end.contains_key("object_id") => {
            json!([cable_end["object_type"], cable_end["object_id"]]).to_string().into()
        }
        Value::Array(items) => items.iter().map(plain).collect(),
        Value::Object(fields) if fields.contains_key("url") => value["id"].clone(),
        Value::Object(fields) if fields.contains_key("label") => value["value"].clone(),
        other => other.clone(),
    }
}

/// Filling an empty value or adding to a list loses nothing.
fn keeps(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Array(old), Value::Array(new)) => old.iter().all(|item| new.contains(item)),
        (Value::Object(old), Value::Object(_)) => old.iter().all(|(key, value)| keeps(value, &new[key])),
        _ => old == new || old.is_null() || old == "",
    }
}

/// The fields whose value has gone, as `list id field`.
fn lost(before: &Snapshot, after: &Snapshot) -> BTreeSet<String> {
    let is_derived = |field: &str| {
        ["display", "last_updated", "config_context", "primary_ip", "tagged_items", "children", "_depth", "size"]
            .contains(&field)
            || field.contains("count")
            || field.starts_with("allocated_")
    };
    let mut lost = BTreeSet::new();
    for (key @ (list, id), old) in before {
        for (field, value) in old.as_object().unwrap().iter().filter(|(field, _)| !is_derived(field)) {
            let is_kept = keeps(&plain(value), &plain(after.get(key).map_or(&Value::Null, |new| &new[field])));
            lost.extend((!is_kept).then(|| format!("{list} {id} {field}")));
        }
    }
    lost
}

/// Creates an object whose slug, if it takes one, is its name, and gives its ID.
#[track_caller]
pub fn make(netbox: &NetBox, list: &str, name: &str, mut more: Value) -> Value {
    for (key, value) in [("name", name.to_owned()), ("slug", name.to_lowercase())] {
        more.as_object_mut().unwrap().entry(key).or_insert(json!(value));
    }
    netbox.post(&format!("{list}/"), &more)["id"].clone()
}

/// What `infragen drift` finds.
#[track_caller]
fn findings(s: &Scenario) -> Vec<Value> {
    let run = s.infragen(&["drift", "--format", "json"]);
    let report: Value = run.stdout.parse().unwrap_or_else(|_| panic!("{}", run.output()));
    let findings = report["findings"].as_array().unwrap().clone();
    run.exits((!findings.is_empty()).into());
    findings
}

#[track_caller]
fn assert_no_drift(s: &Scenario) {
    assert_eq!(findings(s), [Value::Null; 0]);
}
