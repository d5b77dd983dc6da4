//! The keys, the choices and the estate's names that may stand at the cursor.

use std::collections::BTreeSet;

use super::*;
use crate::load::in_flow;

/// With more, the editor is told to ask again as the word grows.
const MOST: usize = 500;

/// The protocol's numbers for the icons.
const KEY: u8 = 10;
const CHOICE: u8 = 20;
const NAME: u8 = 18;

struct Candidate {
    label: String,
    detail: String,
    icon: u8,
    is_key: bool,
}

pub fn complete(document: &Document, params: &Value) -> Option<Value> {
    let source = &document.source;
    let cursor = Cursor::typing(&source.text, places::offset(source, &params["position"])?)?;
    let mut candidates = candidates(document, &Schema::of_file(&source.path)?, &cursor);
    let (typed, mut seen) = (cursor.word.to_lowercase(), BTreeSet::new());
    let is_long = candidates.len() > MOST;
    candidates.retain(|it| (!is_long || it.label.to_lowercase().contains(&typed)) && seen.insert(it.label.clone()));

    let (before, after) = (&source.text[..cursor.bytes.start], &source.text[cursor.bytes.end..]);
    let is_in_quotes = before.ends_with(['"', '\'']);
    let mut items = Vec::new();
    for (rank, Candidate { label, detail, icon, is_key }) in candidates.into_iter().take(MOST).enumerate() {
        let mut text = if is_in_quotes { label.clone() } else { in_flow(&label) };
        if is_key && !is_in_quotes && !after.starts_with(':') {
            text += ": ";
        }
        let edit = json!({"range": places::range(source, cursor.bytes.clone()), "newText": text});
        items.push(
            json!({"label": label, "detail": detail, "kind": icon, "sortText": format!("{rank:03}"), "textEdit": edit}),
        );
    }
    // After a device's slash come its ports, which are another list.
    Some(json!({"isIncomplete": is_long || !cursor.word.contains('/'), "items": items}))
}

fn candidates(document: &Document, schema: &Schema, cursor: &Cursor) -> Vec<Candidate> {
    let (viewpoint, mut all) = (Viewpoint::of(document.fullest.model(), &document.source.path), Vec::new());
    let mut add = |label: &str, detail: &str, icon, is_key| {
        all.push(Candidate { label: label.into(), detail: detail.into(), icon, is_key });
    };
    for (is_key, unless) in [(false, CursorRole::Key), (true, CursorRole::Value)] {
        if cursor.role == unless {
            continue;
        }
        if let Some(referent) = editor::referent_at(schema, &cursor.path, is_key) {
            let mut names = viewpoint.names(referent, &cursor.word);
            // Any word is a role or a tag as soon as it is typed, and would be offered to itself.
            names.retain(|it| !matches!(referent, Referent::Catalog(_)) || it.span.is_some() || it.name != cursor.word);
            for named in names {
                add(&named.name, &named.detail, NAME, is_key);
            }
        } else if is_key {
            for (key, about) in editor::keys_at(&schema.body, &cursor.path) {
                add(key, about, KEY, true);
            }
        } else {
            for choice in editor::choices_at(&schema.body, &cursor.path) {
                add(choice, "", CHOICE, false);
            }
        }
    }
    all
}
