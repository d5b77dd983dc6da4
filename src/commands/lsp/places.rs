//! Files and places, as the protocol has them: URIs, and lines and UTF-16 columns that count from 0.

use std::{ops::Range, path::Path};

use reqwest::Url;

use super::*;

/// The root of the estate that a file lies in, and its path from there.
pub fn estate_of(uri: &str) -> Option<(PathBuf, String)> {
    let file = Url::parse(uri).ok()?.to_file_path().ok()?;
    let root = file.ancestors().skip(1).find(|folder| folder.join("config").is_dir())?;
    let parts: Option<Vec<_>> = file.strip_prefix(root).ok()?.iter().map(|part| part.to_str()).collect();
    Some((root.into(), parts?.join("/")))
}

pub fn uri_of(root: &Path, path: &str) -> String {
    Url::from_file_path(root.join(path)).map(String::from).unwrap_or_default()
}

/// An empty range, which an editor would hardly show, becomes the rest of its line.
pub fn visible_range(source: &Source, bytes: Range<usize>) -> Value {
    let end = if bytes.is_empty() { source.line_at(bytes.start).1.end.max(bytes.end) } else { bytes.end };
    range(source, bytes.start..end)
}

pub fn range(source: &Source, bytes: Range<usize>) -> Value {
    let position = |offset: usize| {
        let (number, line) = source.line_at(offset);
        let before = source.text.get(line.start..offset.min(line.end)).unwrap_or_default();
        json!({"line": number - 1, "character": before.encode_utf16().count()})
    };
    json!({"start": position(bytes.start), "end": position(bytes.end)})
}

/// A position past the end of its line is at that end.
pub fn offset(source: &Source, position: &Value) -> Option<usize> {
    let mut line = source.line_at(0).1;
    for _ in 0..position["line"].as_u64()? {
        let ending = source.text[line.end..].chars().next()?;
        line =
            source.line_at(line.end + ending.len_utf8() + usize::from(source.text[line.end..].starts_with("\r\n"))).1;
    }
    let mut units = position["character"].as_u64()?;
    for (at, c) in source.text[line.clone()].char_indices() {
        let Some(left) = units.checked_sub(c.len_utf16() as u64) else { return Some(line.start + at) };
        units = left;
    }
    Some(line.end)
}
