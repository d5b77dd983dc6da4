//! Cases as data. A file under `cases/` holds several, each an edit of `cases/start.txt`:
//!
//! ```text
//! === a title
//! --- given devices/web1   the lines below are this file, on both sides
//! --- write devices/web1   the same, on the new side only
//! --- delete devices/web1  a file or folder is not on the new side
//! --- prune                the new side has no memory of the old one's lock
//! ```
//!
//! A path is in `config/au/syd1` and lacks `.yaml`, unless it starts with `/`, the estate's root.
//! A device that has no `role` gets one, and a `model_hint`.

use std::{fs, path::Path};

use infragen::Memory;

use crate::support::sandbox::REPOSITORY;

#[derive(Clone)]
pub struct Case {
    pub text: String,
    pub before: Memory,
    pub after: Memory,
}

impl Case {
    pub fn all_in(file: &str) -> Vec<Self> {
        read(file).split("=== ").skip(1).map(Self::of).collect()
    }

    pub fn of(text: &str) -> Self {
        let script = format!("\n{}{}", read("start"), text.split_once('\n').unwrap().1);
        let steps = script.split("\n--- ").skip(1).map(|step| {
            let (head, body) = step.split_once('\n').unwrap_or((step, ""));
            let (verb, path) = head.split_once(' ').unwrap_or((head, ""));
            let needs_role = path.contains("devices/") && !body.contains("role:");
            let defaults = if needs_role { "role: base\nmodel_hint: m1\n" } else { "" };
            (verb, self::path(path), format!("{defaults}{body}\n").into_bytes())
        });
        let (given, edits): (Vec<_>, Vec<_>) = steps.partition(|(verb, ..)| *verb == "given");

        let mut before = Memory(given.into_iter().map(|(_, path, bytes)| (path, bytes)).collect());
        let mut rendered = infragen::render(&before).unwrap();
        before.0.extend(rendered.files.remove_entry("infragen.lock").map(|(path, text)| (path, text.into_bytes())));
        let mut after = before.clone();
        for (verb, path, bytes) in edits {
            match verb {
                "write" => _ = after.0.insert(path, bytes),
                "delete" => {
                    assert!(after.0.keys().any(|file| file.starts_with(&path)), "no {path}");
                    after.0.retain(|file, _| !file.starts_with(&path));
                }
                "prune" => _ = after.0.remove("infragen.lock"),
                _ => panic!("unknown step `{verb}`"),
            }
        }
        Self { text: text.trim_end().into(), before, after }
    }
}

/// Where a step's file is, from the estate's root.
pub fn path(short: &str) -> String {
    short.strip_prefix('/').map_or(format!("config/au/syd1/{short}.yaml"), String::from)
}

pub fn read(file: &str) -> String {
    fs::read_to_string(Path::new(REPOSITORY).join(format!("tests/review/cases/{file}.txt"))).unwrap()
}
