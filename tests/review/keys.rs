//! Every key that the editor schemas know gets words in `diff` when it changes.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::{
    case::{self, Case},
    diff::report,
    support::keys,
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

#[test]
fn every_key_has_an_edit() {
    let keys: BTreeSet<_> = keys::of_schemas().into_iter().map(of_any_port).collect();
    let table = case::read("keys");
    let edited: BTreeSet<_> =
        edits(&table).map(|edit| of_any_port(format!("{} {}", keys::record_at(edit.file), edit.key))).collect();
    let strays: Vec<_> = keys.symmetric_difference(&edited).collect();
    assert!(strays.is_empty(), "only the schemas or only tests/review/cases/keys.txt have {strays:#?}");
}

/// The ports that are no interfaces are one record, so an edit on a port of any kind does for them all.
fn of_any_port(key: String) -> String {
    for kind in ["power", "outlets", "console", "console_server_ports", "front_ports", "rear_ports"] {
        if let Some(rest) = key.strip_prefix(&format!("device {kind}.")) {
            return format!("device PORTS.{rest}");
        }
    }
    key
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
