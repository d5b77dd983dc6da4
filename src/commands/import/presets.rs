//! Moves what many new hosts have in common into presets.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::{draft::text_of, names::Names, prelude::*};
use crate::load::{Config, FixedKeys, in_key_order};

/// Fewer hosts than this are easier to read without a preset.
const FEWEST_HOSTS: usize = 4;
/// The keys that hosts of one sort tend to share. The others say which host it is, or where it stands.
const SHARED: [&str; 15] = [
    "site",
    "role",
    "model_hint",
    "vcpus",
    "memory_mb",
    "disk_mb",
    "disks",
    "services",
    "tenant",
    "tags",
    "custom_fields",
    "context",
    "provision",
    "interfaces",
    "pxe",
];
const OF_ONE_PORT: [&str; 3] = ["mac", "cable", "addresses"];

/// The presets' files, and the new text of each host that extends one, by path.
pub fn factor(drafts: &[FileDraft], config: &Config) -> Vec<(String, String)> {
    let mut sorts = BTreeMap::<_, Vec<_>>::new();
    for draft in drafts {
        let Some(part @ Part { key: None, .. }) = draft.new_subject() else { continue };
        if ![DEVICE.api, VM.api].contains(&Some(part.list)) {
            continue;
        }
        let body = draft.body();
        let words = [body["role"].as_str().unwrap_or_default(), body["model_hint"].as_str().unwrap_or(part.noun)];
        let words = words.map(str::to_lowercase);
        sorts.entry((part.list, words)).or_default().push((&draft.path, body));
    }
    let (mut names, mut files) = (Names::of(config), Vec::new());
    for ((_, words), hosts) in sorts.into_iter().filter(|(_, hosts)| hosts.len() >= FEWEST_HOSTS) {
        let mut preset = hosts.iter().map(|(_, body)| body.clone()).reduce(|a, b| common(a, &b)).unwrap_or_default();
        let Some(keys) = preset.as_object_mut() else { continue };
        keys.retain(|key, value| SHARED.contains(&key.as_str()) && (key != "site" || *value == ""));
        let ports = keys.get_mut("interfaces").and_then(Value::as_object_mut).into_iter().flat_map(Map::values_mut);
        for port in ports.filter_map(Value::as_object_mut) {
            port.retain(|key, _| !OF_ONE_PORT.contains(&key.as_str()));
        }
        if keys.len() < 2 {
            continue;
        }
        let name = names.pick(Namespace::Presets, &[&words.join(" ")], 2);
        files.push((format!("config/{}/presets/{name}.yaml", DcId::catalog()), text_of(&preset)));
        for (path, mut body) in hosts {
            subtract(&mut body, &preset);
            body["extends"] = (*name).into();
            files.push((path.clone(), text_of(&in_key_order(body, HostFile::KEYS))));
        }
    }
    files
}

/// What two mappings both say. Mappings inside them merge in a preset, so those are compared key by key.
fn common(mut kept: Value, other: &Value) -> Value {
    if let Value::Object(entries) = &mut kept {
        entries.retain(|key, value| match other.get(key) {
            Some(theirs) if theirs == value => true,
            Some(theirs) if theirs.is_object() && value.is_object() => {
                *value = common(value.take(), theirs);
                value.as_object().is_some_and(|entries| !entries.is_empty())
            }
            _ => false,
        });
    }
    kept
}

fn subtract(own: &mut Value, preset: &Value) {
    if let Value::Object(entries) = own {
        entries.retain(|key, value| match preset.get(key) {
            Some(shared) if shared == value => false,
            Some(shared) => {
                subtract(value, shared);
                true
            }
            None => true,
        });
    }
}
