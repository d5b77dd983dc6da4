//! Tags, custom fields and the local context are shared with other people, though the provider owns each whole.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value, json, value::RawValue};

use crate::{guard::protocol::Entries, netbox::custom_fields};

pub const CONTEXT: &str = "local_context_data";

/// An object's fields, or a context's keys, with their values as they were written: no long number loses a digit.
pub type Verbatim = BTreeMap<String, Box<RawValue>>;

impl Entries {
    /// Those that a request to create a host or a prefix gives.
    pub fn of_new(body: &Value) -> Self {
        let fields = body["custom_fields"].as_object().into_iter().flatten();
        Self {
            tags: Some(tag_names(body)),
            context_keys: Some(body[CONTEXT].as_object().into_iter().flat_map(Map::keys).cloned().collect()),
            custom_fields: Some(fields.map(|(name, text)| (name.clone(), text.as_str().map(String::from))).collect()),
        }
    }

    /// Takes other people's entries out of one of NetBox's objects, and turns our custom fields into text.
    pub fn hide_others(&self, object: &mut Map<String, Value>) {
        if let (Some(ours), Some(Value::Array(tags))) = (&self.tags, object.get_mut("tags")) {
            tags.retain(|tag| ours.contains(tag["name"].as_str().unwrap_or_default()));
        }
        if let (Some(ours), Some(Value::Object(context))) = (&self.context_keys, object.get_mut(CONTEXT)) {
            context.retain(|key, _| ours.contains(key));
            if context.is_empty() {
                object.insert(CONTEXT.into(), Value::Null);
            }
        }
        if let (Some(ours), Some(Value::Object(fields))) = (&self.custom_fields, object.get_mut("custom_fields")) {
            let held = std::mem::take(fields);
            for (name, configured) in ours {
                let text = custom_fields::as_text(held.get(name).unwrap_or(&Value::Null), configured.as_deref());
                // The provider takes a field that is not shown for unchanged, so one that was emptied must be shown.
                if configured.is_some() || !text.is_empty() {
                    fields.insert(name.clone(), text.into());
                }
            }
        }
    }
}

pub fn tag_names(object: &Value) -> BTreeSet<String> {
    let tags = object["tags"].as_array().into_iter().flatten();
    tags.filter_map(|tag| tag["name"].as_str()).map(String::from).collect()
}

/// The tags that NetBox has now, with the plan's change from `before` to `after`.
pub fn merge_tags(now: &Value, before: &BTreeSet<String>, after: &BTreeSet<String>) -> Value {
    let merged = &(&tag_names(now) - &(before - after)) | &(after - before);
    merged.into_iter().map(|name| json!({"name": name})).collect()
}

/// The same for a context, key by key. `None` if no key is left.
pub fn merge_context(mut now: Verbatim, before: &Map<String, Value>, after: &Value) -> Option<Verbatim> {
    now.retain(|key, _| after.get(key).is_some() || !before.contains_key(key));
    for (key, value) in after.as_object().into_iter().flatten() {
        if before.get(key) != Some(value) {
            now.extend(serde_json::value::to_raw_value(value).ok().map(|value| (key.clone(), value)));
        }
    }
    if now.is_empty() { None } else { Some(now) }
}
