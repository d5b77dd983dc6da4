//! Who changed a field, and when, by NetBox's change log.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::{Entry, Sort};
use crate::{
    Result,
    netbox::api::{NetBox, Query, Record},
    survey::Difference,
};

const LOG: &str = "core/object-changes";
const FIELDS: [&str; 5] = ["changed_object_id", "postchange_data", "prechange_data", "time", "user_name"];

pub const UNSEEN: &str = "; once that has been applied the provider does not notice, so set it by hand";

/// The values that an apply may have given a field that differs, the likeliest first. `earlier` is how NetBox differs
/// from the base commit. If it does not, the difference is an edit of ours that is still to be applied.
pub fn applied(difference: &Difference, earlier: Option<&[Difference]>) -> Vec<Value> {
    let Some(earlier) = earlier else { return Vec::from_iter(difference.wanted.clone()) };
    match earlier.iter().find(|it| it.field == difference.field) {
        Some(before) => before.wanted.iter().chain(&difference.wanted).cloned().collect(),
        None => Vec::new(),
    }
}

/// Names the last change of each field that NetBox once had as we want it. Any other is an edit that waits for its apply.
///
/// It gives `false` if the token may not read the log.
pub async fn add(entries: &mut [Entry], netbox: &NetBox) -> Result<bool> {
    let is_readable = attribute(entries, netbox).await?;
    // With another field to change and no record of this one being emptied, both are of one edit.
    let object = |entry: &Entry| (entry.list, entry.id);
    let updated: BTreeSet<_> = entries.iter().filter(|entry| entry.code == Sort::Changed).map(object).collect();
    for entry in entries.iter_mut().filter(|entry| entry.code == Sort::Unseen && entry.changed_by.is_none()) {
        if updated.contains(&object(entry)) {
            entry.code = Sort::Changed;
            entry.message.truncate(entry.message.len() - UNSEEN.len());
        }
    }
    Ok(is_readable)
}

async fn attribute(entries: &mut [Entry], netbox: &NetBox) -> Result<bool> {
    let mut by_type = BTreeMap::<_, Vec<_>>::new();
    for entry in entries.iter_mut().filter(|entry| matches!(entry.code, Sort::Changed | Sort::Unseen)) {
        by_type.entry(entry.object_type).or_default().push(entry);
    }
    for (object_type, entries) in by_type {
        let query = Query::of(LOG).fields(FIELDS).with("changed_object_type", object_type).with("action", "update");
        let mut changes = BTreeMap::<_, Vec<Record>>::new();
        for query in query.any_of("changed_object_id", entries.iter().filter_map(|entry| entry.id)) {
            let Some(page) = netbox.newest(&query).await? else { return Ok(false) };
            page.into_iter()
                .for_each(|change| changes.entry(change.id_at("/changed_object_id")).or_default().push(change));
        }
        for entry in entries {
            let field = entry.difference.as_ref().map_or("", |difference| &difference.field);
            let ours: BTreeSet<_> = entry.applied.iter().flat_map(words).collect();
            let logged = |change: &Record, side| {
                let mut value = logged(change, side, field).clone();
                // Whoever adds a tag of their own has not touched ours.
                if let ("tags", Some(tags)) = (field, value.as_array_mut()) {
                    tags.retain(|tag| words(tag).is_subset(&ours));
                }
                value
            };
            let touches = |change: &&Record| logged(change, "prechange_data") != logged(change, "postchange_data");
            let mut all = changes.get(&entry.id).into_iter().flatten().filter(touches);
            let was_ours = |change: &Record| {
                entry.applied.iter().any(|applied| words(applied) == words(&logged(change, "prechange_data")))
            };
            if all.clone().any(was_ours)
                && let Some(change) = all.next()
            {
                entry.changed_by = Some(change.text("/user_name").to_owned());
                entry.changed_at = Some(change.text("/time").to_owned());
            }
        }
    }
    Ok(true)
}

fn logged<'c>(change: &'c Record, side: &str, field: &str) -> &'c Value {
    let path = if field == "scope" { "scope_id" } else { field };
    path.split('.').fold(&change.fields[side], |value, key| &value[key])
}

/// A value without what the log spells in its own way: a decimal as text, a MAC in capitals, nothing as `""`.
fn words(value: &Value) -> BTreeSet<String> {
    match value {
        Value::Null => BTreeSet::new(),
        Value::Array(items) => items.iter().flat_map(words).collect(),
        Value::Object(entries) => entries.iter().map(|(key, value)| format!("{key}={:?}", words(value))).collect(),
        Value::String(text) if text.is_empty() => BTreeSet::new(),
        other => {
            let text = other.as_str().map_or_else(|| other.to_string(), str::to_lowercase);
            [text.parse().map_or(text, |number: f64| number.to_string())].into()
        }
    }
}
