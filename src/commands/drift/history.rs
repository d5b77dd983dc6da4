//! Who changed a field, and when, by NetBox's change log.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Entry, Sort};
use crate::{
    Result,
    netbox::api::{NetBox, Query, Record},
};

const LOG: &str = "core/object-changes";
const FIELDS: [&str; 5] = ["changed_object_id", "postchange_data", "prechange_data", "time", "user_name"];

/// Fills in each changed field's last change. It gives `false` if the token may not read the log.
pub async fn add(entries: &mut [Entry], netbox: &NetBox) -> Result<bool> {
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
            if let Some(change) = changes.get(&entry.id).into_iter().flatten().find(|change| touches(change, field)) {
                entry.changed_by = Some(change.text("/user_name").to_owned());
                entry.changed_at = Some(change.text("/time").to_owned());
            }
        }
    }
    Ok(true)
}

fn touches(change: &Record, field: &str) -> bool {
    let path = if field == "scope" { "scope_id" } else { field };
    let value = |side: &str| path.split('.').fold(&change.fields[side], |value: &Value, key| &value[key]);
    value("prechange_data") != value("postchange_data")
}
