//! The keys that the editor schemas know.

use std::{collections::BTreeSet, path::Path};

use serde_json::Value;

use super::sandbox::{REPOSITORY, files_under};

/// Each key that has none below it, such as `subnet vlan.id`. `*` stands for any entry of a list or a mapping.
pub fn of_schemas() -> BTreeSet<String> {
    let mut keys = BTreeSet::new();
    for (name, text) in files_under(&Path::new(REPOSITORY).join("schemas")) {
        // A house rule describes nothing of NetBox's.
        if name == "rule.schema.json" {
            continue;
        }
        let mut leaves = BTreeSet::new();
        gather(&serde_json::from_slice(&text).unwrap(), &[], &mut leaves);
        keys.extend(leaves.into_iter().map(|key| format!("{} {key}", record(name.split('.').next().unwrap()))));
    }
    keys
}

/// The word that [`of_schemas`] has for the file at a path, which may lack its extension and its start.
pub fn record_at(path: &str) -> &str {
    let mut parts = path.trim_end_matches(".yaml").rsplit('/');
    match (parts.next().unwrap(), parts.next().unwrap_or_default()) {
        _ if path.contains("/models/") => "model",
        ("infragen", _) => "settings",
        (alone @ ("site" | "managed-ips"), _) => alone,
        (_, "classes") => "class",
        (_, folder) => record(folder.trim_end_matches('s')),
    }
}

/// Devices, VMs and presets are one record.
fn record(schema: &str) -> &str {
    if ["vm", "preset"].contains(&schema) { "device" } else { schema }
}

/// Adds the paths of the keys that have none below them, and says whether there was any.
fn gather(schema: &Value, path: &[&str], leaves: &mut BTreeSet<String>) -> bool {
    let mut has_keys = false;
    for (key, inner) in schema["properties"].as_object().into_iter().flatten() {
        let path = [path, &[key]].concat();
        if !gather(inner, &path, leaves) {
            leaves.insert(path.join("."));
        }
        has_keys = true;
    }
    for form in schema["anyOf"].as_array().into_iter().flatten() {
        // One item may be written without its list, and has the same keys then.
        let repeats_items = schema["anyOf"][0]["items"] == *form;
        has_keys |= !repeats_items && gather(form, path, leaves);
    }
    for inner in [&schema["items"], &schema["additionalProperties"]].into_iter().filter(|it| it.is_object()) {
        has_keys |= gather(inner, &[path, &["*"]].concat(), leaves);
    }
    has_keys
}
