//! What the two ownership scenarios share: other tools' entries, and edits made between a plan and its apply.

use std::collections::{BTreeMap, BTreeSet};

use infragen_stack::Scenario;
use serde_json::{Value, json};

use super::{Snapshot, make, plain, snapshot_of};

/// Adds a tag and a key of the context to those that an object has, as a sync tool would.
pub fn add_entries(values: &mut Value, object: &Value, tag: &Value, key: &str) {
    if let Value::Array(mut tags) = plain(&object["tags"]) {
        tags.push(tag.clone());
        values["tags"] = tags.into();
    }
    if let Some(context) = object.get("local_context_data") {
        values["local_context_data"] = context.clone();
        values["local_context_data"][key] = json!({"synced": true});
    }
}

/// Plans, edits every object, and applies the saved plan. It gives NetBox as it was just before the apply.
pub fn plan_edit_and_apply(
    s: &Scenario,
    objects: &Snapshot,
    writable: &BTreeMap<&'static str, BTreeSet<String>>,
) -> Snapshot {
    s.infragen(&["init"]).succeeds();
    s.shell("make render plan").succeeds();
    let tag = make(&s.netbox, "extras/tags", "late", json!({}));
    for (list, id) in objects.keys().filter(|(list, _)| *list != "extras/config-contexts") {
        let path = format!("{list}/{id}/");
        let mut values = json!({"comments": "Late", "custom_fields": {"their_text": "Late", "their_integer": 7}});
        add_entries(&mut values, &s.netbox.get(&path), &tag, "late");
        values.as_object_mut().unwrap().retain(|field, _| writable[list].contains(field));
        s.netbox.patch(&path, &values);
    }
    let before = snapshot_of(&s.netbox, &Vec::from_iter(writable.keys().copied()));
    s.shell("make apply").succeeds();
    s.assert_settled();
    before
}
