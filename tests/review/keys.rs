//! Every key that the editor schemas know gets words in `diff` when it changes.

use std::{collections::BTreeSet, path::Path};

use serde_json::Value;

use crate::{
    case::{self, Case},
    diff::report,
    support::sandbox::{REPOSITORY, files_under},
};

/// A line of `cases/keys.txt`: in this file of `cases/keys-estate.txt`, this key gets this value, and `diff` says this.
struct Edit<'t> {
    file: &'t str,
    /// `*` stands for the first entry of a list or a mapping.
    key: &'t str,
    value: &'t str,
    words: &'t str,
}

fn edits(table: &str) -> impl Iterator<Item = Edit<'_>> {
    table.lines().filter(|line| !line.is_empty()).map(|line| match line.split(" | ").collect::<Vec<_>>()[..] {
        [file, key, value, words] => Edit { file, key, value, words },
        _ => panic!("four columns are wanted: {line}"),
    })
}

/// Devices, VMs and presets are one record, so a key that they share needs one edit.
fn record(schema: &str) -> &str {
    if ["vm", "preset"].contains(&schema) { "device" } else { schema }
}

#[test]
fn every_key_has_an_edit() {
    let mut keys = BTreeSet::new();
    for (name, text) in files_under(&Path::new(REPOSITORY).join("schemas")) {
        let mut leaves = BTreeSet::new();
        gather(&serde_json::from_slice(&text).unwrap(), &[], &mut leaves);
        keys.extend(leaves.into_iter().map(|key| format!("{} {key}", record(name.split('.').next().unwrap()))));
    }
    let table = case::read("keys");
    let schema = |file: &str| match file.trim_start_matches("/config/au/per1/").split('/').next().unwrap() {
        "" if file.contains("/models/") => "model".into(),
        "" => "settings".into(),
        "classes" => "class".into(),
        folder @ ("devices" | "networks" | "subnets" | "vms" | "racks" | "clusters" | "vlans") => {
            record(folder.trim_end_matches('s')).into()
        }
        other => other.to_owned(),
    };
    let edited: BTreeSet<_> = edits(&table).map(|edit| format!("{} {}", schema(edit.file), edit.key)).collect();
    let strays: Vec<_> = keys.symmetric_difference(&edited).collect();
    assert!(strays.is_empty(), "only the schemas or only tests/review/cases/keys.txt have {strays:#?}");
}

#[test]
fn each_edit_gets_its_words() {
    let Case { before, .. } = &Case::all_in("keys-estate")[0];
    let mut unsaid = Vec::new();
    for Edit { file, key, value, words } in edits(&case::read("keys")) {
        let (mut after, path) = (before.clone(), case::path(file));
        let mut document: Value = serde_saphyr::from_slice(&before.0[&path]).unwrap();
        *key.split('.').fold(&mut document, child) = serde_saphyr::from_str(value).unwrap();
        after.0.insert(path, serde_json::to_vec(&document).unwrap());

        let report = report(before, &after);
        let changes = report.changes.iter().map(|it| format!("{}: {}\n", it.subject, it.details.join("; ")));
        let said: String = changes.chain(report.dangers.iter().map(|it| format!("{}\n", it.message))).collect();
        unsaid.extend((!said.contains(words)).then(|| format!("{file} {key}: no `{words}` in\n{said}")));
    }
    assert!(unsaid.is_empty(), "{}", unsaid.join("\n"));
}

fn child<'v>(parent: &'v mut Value, key: &str) -> &'v mut Value {
    match (parent, key) {
        (Value::Array(items), "*") => &mut items[0],
        (Value::Object(entries), "*") => entries.values_mut().next().unwrap(),
        (parent, _) => &mut parent[key],
    }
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
