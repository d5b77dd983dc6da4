//! Who changed a field, and when, by NetBox's change log.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::DriftEntry;
use crate::survey::prelude::*;

const LOG: &str = "core/object-changes";
const FIELDS: [&str; 5] = ["changed_object_id", "postchange_data", "prechange_data", "time", "user_name"];

/// Fills in `changed_by` and `changed_at`. Gives `false` if the token may not read the log.
pub async fn add_authors(entries: &mut [DriftEntry], netbox: &NetBox) -> Result<bool> {
    let mut by_type = BTreeMap::<_, Vec<_>>::new();
    for entry in entries.iter_mut().filter(|entry| entry.difference.is_some()) {
        by_type.entry(entry.object_type).or_default().push(entry);
    }
    for (object_type, entries) in by_type {
        let query = Query::of(LOG).fields(FIELDS).with("changed_object_type", object_type).with("action", "update");
        let mut updates = BTreeMap::<_, Vec<_>>::new();
        for query in query.any_of("changed_object_id", entries.iter().filter_map(|entry| entry.id)) {
            let Some(page) = netbox.newest(&query).await? else { return Ok(false) };
            for update in page {
                updates.entry(update.id_at("/changed_object_id")).or_default().push(update);
            }
        }
        for entry in entries {
            if let Some(update) = updates.get(&entry.id).and_then(|updates| update_to_blame(entry, updates)) {
                entry.changed_by = Some(update.text("/user_name").to_owned());
                entry.changed_at = Some(update.text("/time").to_owned());
            }
        }
    }
    Ok(true)
}

/// The last update of the entry's field, if NetBox once had our value there. If it never had, the difference is an
/// edit that waits for its apply. `updates` are the object's, the newest first.
fn update_to_blame<'u>(entry: &DriftEntry, updates: &'u [Record]) -> Option<&'u Record> {
    let (field, mut newest) = (&entry.difference.as_ref()?.field, None);
    for update in updates {
        let [before, after] =
            ["prechange_data", "postchange_data"].map(|side| logged(&update.fields[side], field, entry));
        if before != after {
            newest = newest.or(Some(update));
            if entry.applied.iter().any(|applied| normalized(applied) == normalized(&before)) {
                return newest;
            }
        }
    }
    None
}

/// A field of an object as the log has it.
fn logged(object: &Value, field: &str, entry: &DriftEntry) -> Value {
    let path = match field {
        "scope" => "scope_id",
        "termination" => "termination_id",
        _ => field,
    };
    let mut value = path.split('.').fold(object, |value, key| &value[key]).clone();
    // Whoever adds a tag of their own has not touched ours.
    if let ("tags", Some(tags)) = (field, value.as_array_mut()) {
        let ours: BTreeSet<_> = entry.applied.iter().flat_map(normalized).collect();
        tags.retain(|tag| normalized(tag).is_subset(&ours));
    }
    value
}

/// A value without what the log spells in its own way: a decimal as text, a MAC in capitals, nothing as `""`.
fn normalized(value: &Value) -> BTreeSet<String> {
    match value {
        Value::Null => BTreeSet::new(),
        Value::Array(items) => items.iter().flat_map(normalized).collect(),
        Value::Object(entries) => entries.iter().map(|(key, value)| format!("{key}={:?}", normalized(value))).collect(),
        Value::String(text) if text.is_empty() => BTreeSet::new(),
        other => {
            let text = other.as_str().map_or_else(|| other.to_string(), str::to_lowercase);
            [text.parse().map_or(text, |number: f64| number.to_string())].into()
        }
    }
}
