//! The shape of `src/`: its layers, the one home of resource types, and files that rustfmt can find.

mod support;

use std::{collections::BTreeSet, path::Path};

use regex::Regex;
use support::sandbox::{REPOSITORY, files_under};

/// Each may use only those before it.
const LAYERS: &[&str] = &[
    "base", "git", "kea", "hcl", "netbox", "kinds", "load", "model", "resolve", "checks", "lower", "targets", "house",
    "output", "compile", "plan", "edit", "free", "picture", "editor", "survey", "guard", "commands", "cli",
];

/// Each file of a layer, by its path from `src/`, without its comments.
fn sources() -> Vec<(String, String)> {
    let code = |bytes| {
        let text = String::from_utf8(bytes).unwrap();
        text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
    };
    let files = files_under(&Path::new(REPOSITORY).join("src")).into_iter();
    files
        .filter(|(path, _)| path.contains('/') && path.ends_with(".rs"))
        .map(|(path, bytes)| (path, code(bytes)))
        .collect()
}

/// The first part of each path that starts at the crate's root, however it is grouped.
fn reached_from_root(path: &str, code: &str) -> BTreeSet<String> {
    let depth = path.trim_end_matches("/mod.rs").split('/').count();
    let root = Regex::new(&format!(r"\bcrate::|(super::){{{depth}}}")).unwrap();
    let word = |text: &str| text.trim_start().chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect();
    let mut reached = BTreeSet::new();
    for rest in root.find_iter(code).map(|found| &code[found.end()..]) {
        let Some(group) = rest.strip_prefix('{') else {
            reached.insert(word(rest));
            continue;
        };
        reached.insert(word(group));
        let mut open = 1;
        for (at, c) in group.char_indices() {
            open += i32::from(c == '{') - i32::from(c == '}');
            match (open, c) {
                (0, _) => break,
                (1, ',') => _ = reached.insert(word(&group[at + 1..])),
                _ => {}
            }
        }
    }
    reached
}

fn later_layers(path: &str, code: &str) -> Vec<String> {
    let own = LAYERS.iter().position(|layer| path.split('/').next() == Some(layer));
    let later = &LAYERS[own.unwrap_or_else(|| panic!("src/{path} is in no layer")) + 1..];
    // The root's own `render` and `internal` stand above every layer.
    let is_later = |name: &str| later.contains(&name) || ["render", "Rendered", "internal"].contains(&name);
    reached_from_root(path, code).into_iter().filter(|name| is_later(name)).collect()
}

#[test]
fn no_layer_uses_a_later_one() {
    for (path, code) in sources() {
        assert_eq!(later_layers(&path, &code), [""; 0], "src/{path} uses a later layer");
    }
}

#[test]
fn no_command_uses_another() {
    for (path, code) in sources() {
        if let Some(inside) = path.strip_prefix("commands/") {
            assert!(!leaves_its_command(inside, &code), "src/{path} uses another command");
        }
    }
}

/// `path` starts below `commands/`. A file's unit tests are one module deeper, so their `super` is the file itself.
fn leaves_its_command(path: &str, code: &str) -> bool {
    let own = path.split(['/', '.']).next().unwrap();
    let depth = path.trim_end_matches("/mod.rs").split('/').count();
    let before_tests = code.split("#[cfg(test)]").next().unwrap();
    let named = Regex::new(r"\bcommands::(\w*)").unwrap();
    before_tests.contains(&"super::".repeat(depth)) || named.captures_iter(code).any(|found| &found[1] != own)
}

#[test]
fn another_command_is_noticed_however_it_is_written() {
    assert!(leaves_its_command("drift/print.rs", "use crate::{base::tree, commands::diff::comment};"));
    assert!(leaves_its_command("drift/print.rs", "use crate::commands::{diff, drift};"));
    assert!(leaves_its_command("drift/print.rs", "use super::super::diff;"));
    assert!(leaves_its_command("drift/mod.rs", "use super::diff;"));
    assert!(leaves_its_command("pull.rs", "use super::{adopt, diff};"));
    assert!(!leaves_its_command("drift/print.rs", "use super::Report; use crate::commands::drift::history;"));
}

#[test]
fn a_later_layer_is_noticed_however_it_is_written() {
    let later = |code| later_layers("model/host.rs", code);
    assert_eq!(later("use crate::lower::names;"), ["lower"]);
    assert_eq!(later("use crate::{\n    base::{output, value},\n    cli, resolve::{self},\n};"), ["cli", "resolve"]);
    assert_eq!(later("let files = super::super::output::files();"), ["output"]);
    assert_eq!(later("use crate::{Result, load::Field}; use super::output;"), [""; 0]);
}

#[test]
fn the_layers_are_all_the_modules_and_the_architecture_page_lists_them_in_order() {
    let read = |path| std::fs::read_to_string(Path::new(REPOSITORY).join(path)).unwrap();
    let found = |pattern, text: &str| -> Vec<String> {
        Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].to_owned()).collect()
    };
    let modules = found(r"(?m)^(?:pub )?mod (\w+);", &read("src/lib.rs"));
    assert_eq!(BTreeSet::from_iter(modules), LAYERS.iter().map(ToString::to_string).collect());
    assert_eq!(found(r"(?m)^\| `(\w+)/` \|", &read("docs/architecture.md")), LAYERS);
}

#[test]
fn only_the_table_spells_a_resource_type() {
    let sources = sources();
    let row = Regex::new(r#"resource: "(\w+)""#).unwrap();
    let (table, others): (Vec<_>, Vec<_>) = sources.iter().partition(|(path, _)| path.starts_with("netbox/"));
    let types: Vec<_> = table.iter().flat_map(|(_, code)| row.captures_iter(code)).map(|it| it[1].to_owned()).collect();
    assert!(types.len() > 20, "{types:?}");
    let spelt = Regex::new(&format!(r#""(data\.)?({}|netbox_|kea_)[".]"#, types.join("|"))).unwrap();
    for (path, code) in others {
        assert_eq!(spelt.find(code).map(|found| found.as_str()), None, "src/{path}");
    }
}

/// rustfmt follows only plain `mod` lines, so a module that a macro declares is never formatted.
#[test]
fn every_file_is_declared_by_a_plain_mod_line() {
    let sources = sources();
    for (path, _) in &sources {
        let Some((folder, name)) = path.trim_end_matches(".rs").trim_end_matches("/mod").rsplit_once('/') else {
            continue;
        };
        let parents = [format!("{folder}/mod.rs"), format!("{folder}.rs")];
        let line = Regex::new(&format!(r"(?m)^(pub(\(\w+\))? )?mod {name};")).unwrap();
        assert!(sources.iter().any(|(parent, code)| parents.contains(parent) && line.is_match(code)), "src/{path}");
    }
}
