//! "Did you mean", as an edit.

use std::ops::Range;

use super::*;
use crate::{load::in_flow, model::sole};

pub fn quick_fixes(document: &Document, params: &Value) -> Option<Value> {
    let Document { workspace, source, latest, .. } = document;
    let [start, end] = ["start", "end"].map(|end| places::offset(source, &params["range"][end]));
    let lines = source.line_at(start?).0..=source.line_at(end?).0;
    let mut actions = Vec::new();
    for found in &latest.diagnostics {
        let Some(meant) = found.help.as_deref().and_then(suggestion) else { continue };
        let alike = found.related.iter().filter(|(_, part)| part == "likewise").map(|(span, _)| *span);
        for span in [found.span].into_iter().chain(alike) {
            if latest.sources[span.file].path == source.path
                && lines.contains(&source.line_at(span.bytes().start).0)
                && let Some((bytes, text)) =
                    correction(&source.text, span.bytes(), meant).or_else(|| named_slip(source, span, found, meant))
            {
                let edits = json!([{"range": places::range(source, bytes), "newText": text}]);
                let edit = json!({"changes": {workspace.uri(&source.path): edits}});
                actions.push(json!({"title": format!("Change to `{meant}`"), "kind": "quickfix", "isPreferred": true, "edit": edit}));
            }
        }
    }
    Some(actions.into())
}

fn suggestion(help: &str) -> Option<&str> {
    Some(help.split_once("did you mean `")?.1.split_once("`?")?.0)
}

/// The bytes to replace, and with what. A finding may cover more than the slip, as it covers both halves of `tor1/Eth1`.
fn correction(text: &str, bytes: Range<usize>, meant: &str) -> Option<(Range<usize>, String)> {
    let written = text.get(bytes.clone())?;
    let whole = written.trim_matches(['"', '\'']);
    let mut parts = vec![whole];
    parts.extend(whole.split_once('/').into_iter().flat_map(<[&str; 2]>::from));
    parts.extend(whole.split(|c: char| !c.is_alphanumeric() && c != '_'));
    parts.retain(|part| !part.is_empty() && *part != meant);
    let distance = |part: &&str| strsim::osa_distance(&part.to_lowercase(), &meant.to_lowercase());
    let slip = parts.into_iter().filter(|part| nearest(part, [meant]).is_some()).min_by_key(distance)?;
    if slip == whole {
        return Some((bytes, in_flow(meant)));
    }
    let start = bytes.start + (slip.as_ptr().addr() - written.as_ptr().addr());
    Some((start..start + slip.len(), meant.into()))
}

/// The word that the message quotes first, where the finding points beside it or it is unlike what was meant.
fn named_slip(source: &Source, span: Span, found: &Diagnostic, meant: &str) -> Option<(Range<usize>, String)> {
    let (slip, line) = (found.message.split('`').nth(1)?, source.line_at(span.bytes().start).1);
    let start = line.start + sole(source.text[line].match_indices(slip))?.0;
    // A finding about a whole file may mean the file's name.
    (!span.bytes().is_empty()).then(|| (start..start + slip.len(), meant.into()))
}
