//! The files that an estate starts with.

pub mod choices;
pub mod pipeline;

use serde_json::{Map, json};

use self::choices::Choices;
use crate::{
    Result,
    base::tree::{Disk, Tree},
    edit::{SETTINGS, is_taken},
    editor::schemas_for,
    hcl::File,
    load::schemas,
    model::Model,
};

/// Each file's path and text. A template has no leading dot, which `cargo package` would leave out.
macro_rules! templates {
    ($($($dot:literal +)? ($name:literal)),+ $(,)?) => {
        &[$((concat!($($dot,)? $name), include_str!(concat!("../../../templates/init/", $name)))),+]
    };
}

const TOOLING: &[(&str, &str)] =
    templates![("Makefile"), "." + ("gitattributes"), "." + ("gitignore"), "." + ("pre-commit-config.yaml")];

const SAMPLE: &[(&str, &str)] = templates![
    ("config/infragen.yaml"),
    ("config/au/lab1/subnets/lan.yaml"),
    ("config/au/lab1/networks/mgmt.yaml"),
    ("config/au/lab1/devices/host1.yaml"),
];

const NO_ANNOTATIONS: &str = "
# NetBox gets only what the files say. With true, hosts gain `pxe: false`, and each network a tag and a config context.
annotate: false
";

/// What `init` would do in a folder. Each list is sorted by path.
pub struct Starter {
    pub missing: Vec<File>,
    /// Paths that hold something other than the starter's file.
    pub kept: Vec<String>,
    pub has_sample: bool,
}

/// An estate with no files gets a sample dc, unless it `is_imported`.
pub fn plan(disk: &Disk, choices: &Choices, is_imported: bool) -> Result<Starter> {
    let has_sample = !is_imported && disk.list("config")?.iter().all(|entry| entry.name.starts_with('.'));
    let templates = TOOLING.iter().chain(if has_sample { SAMPLE } else { &[] });
    let mut files: Vec<_> = templates.map(|&(path, text)| File { path: path.into(), text: text.into() }).collect();
    // Settings may be in `infragen.yml`, and a second file would be an error.
    let other_settings = disk.list("config")?.iter().any(|entry| entry.name == "infragen.yml");
    if !has_sample && !other_settings && (is_imported || !choices.made().is_empty()) {
        files.push(File { path: SETTINGS.into(), text: choices.settings() });
    }
    for File { path, text } in &mut files {
        match &**path {
            SETTINGS if has_sample => *text = format!("{}\n{text}", choices.settings()),
            SETTINGS if is_imported => text.push_str(NO_ANNOTATIONS),
            ".gitignore" if choices.has_local_state() => text.push_str("/state/\n"),
            _ => {}
        }
    }
    // They get none of the sample's names, which are about to change. Those that exist are for `infragen schema` to keep.
    let new_schemas = schemas_for(&Model::default()).into_iter().filter(|schema| !is_taken(disk, &schema.path()));
    files.extend(new_schemas.map(|schema| File { path: schema.path(), text: schema.text() }));
    files.push(editor_settings());
    files.sort_by(|a, b| a.path.cmp(&b.path));

    let (mut missing, mut kept) = (Vec::new(), Vec::new());
    for file in files {
        sort_into(disk, file, &mut missing, &mut kept);
    }
    Ok(Starter { missing, kept, has_sample })
}

/// Adds a file to those that are missing, or its path to those that hold something else, or to neither.
pub fn sort_into(disk: &Disk, file: File, missing: &mut Vec<File>, kept: &mut Vec<String>) {
    if !is_taken(disk, &file.path) {
        missing.push(file);
    } else if !disk.read(&file.path, usize::MAX).is_ok_and(|old| old.as_deref() == Some(file.text.as_bytes())) {
        kept.push(file.path);
    }
}

fn editor_settings() -> File {
    let globs: Map<_, _> =
        schemas().map(|it| (format!("./{}", it.path()), format!("{}.{{yaml,yml}}", it.files).into())).collect();
    File { path: ".vscode/settings.json".into(), text: format!("{:#}\n", json!({"yaml.schemas": globs})) }
}
