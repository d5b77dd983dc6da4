//! What an update wrote, and what it could not. The report's fields are the JSON format.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::Value;

use crate::{base::value::printable, load::inline};

#[derive(Debug, Default, Serialize)]
pub struct UpdateReport {
    pub taken: Vec<Taken>,
    pub left: Vec<Left>,
    /// The fields that differ, and that `--field` leaves out.
    pub not_asked_for: BTreeSet<String>,
}

#[derive(Debug, Serialize)]
pub struct Taken {
    pub file: String,
    pub key: String,
    /// Each is null where the file lacks the key.
    pub was: Value,
    pub value: Value,
}

#[derive(Debug, Serialize)]
pub struct Left {
    pub subject: String,
    pub field: String,
    pub why: String,
}

impl UpdateReport {
    pub fn human(&self) -> String {
        let mut lines = Vec::new();
        for Taken { file, key, was, value } in &self.taken {
            let was = was.as_str().map_or_else(|| inline(was), String::from);
            lines.push(match value {
                Value::Null => format!("{file}: {key} goes (was {was})"),
                _ if was == "null" => format!("{file}: {key}: {} (new in this file)", inline(value)),
                _ => format!("{file}: {key}: {} (was {was})", inline(value)),
            });
        }
        lines.extend(self.left.iter().map(|Left { subject, why, .. }| format!("Not taken in: {subject}: {why}.")));
        if lines.is_empty() {
            lines.push("Nothing to take in.".into());
        }
        if !self.not_asked_for.is_empty() {
            let fields = Vec::from_iter(self.not_asked_for.iter().map(String::as_str)).join(", ");
            lines.push(format!("Left for an apply to put back: {fields}."));
        }
        Vec::from_iter(lines.iter().map(|line| printable(line).to_string())).join("\n")
    }
}
