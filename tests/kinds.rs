//! Holds each simple kind's spec against its row, the providers' rules and the manual.

use std::{collections::BTreeSet, fmt::Write};

use infragen::internal::{Blank, Holds, SPECS};
use serde_json::Value;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/site.md");
const START: &str = "<!-- From the specs in src/kinds: `make docs` rewrites this table. -->\n";

#[test]
fn each_key_has_an_attribute_and_comes_after_what_it_names() {
    for (at, spec) in SPECS.iter().enumerate() {
        for key in spec.keys {
            assert!(
                !key.name.is_empty() && spec.can_send(key) != key.about.contains("No provider can set it"),
                "{spec:?}: {key:?}"
            );
            if let Holds::Reference(other) = key.holds {
                assert!(other.row.is_shared || SPECS[..=at].contains(&other), "{other:?} must come before {spec:?}");
            }
        }
    }
}

#[test]
fn the_choices_are_those_that_the_providers_allow() {
    for version in ["4.3.0", "5.7.0"] {
        let path = format!("{}/tests/contracts/netbox-{version}.rules.json", env!("CARGO_MANIFEST_DIR"));
        let rules: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        for (spec, key) in SPECS.iter().flat_map(|spec| spec.keys.iter().map(move |key| (spec, key))) {
            let Holds::Choice(words) = key.holds else { continue };
            let row = if spec.row.attr(key.attribute).is_some() { spec.row } else { spec.socket() };
            let allowed = rules["resources"][row.resource][key.attribute]["allowed"].as_array().unwrap();
            let allowed: BTreeSet<_> = allowed.iter().filter_map(Value::as_str).collect();
            assert_eq!(allowed, words.iter().copied().collect(), "{version} {spec:?} {}", key.name);
        }
    }
}

#[test]
fn the_manual_has_the_table_of_keys() {
    let mut table = String::from("\n| File | Key | Meaning |\n|---|---|---|\n");
    for spec in SPECS {
        let mut file = match spec.folder {
            Some(folder) => format!("`{folder}/<name>.yaml` "),
            None => format!("`{}.yaml` ", spec.noun()),
        };
        for key in spec.keys {
            let mut meaning = key.about.to_owned();
            if let Holds::Choice(words) = key.holds {
                meaning += &format!(" One of `{}`.", words.join("`, `"));
            }
            if key.blank == Blank::Clears && !meaning.contains("\"\"") {
                meaning += " `\"\"` clears it.";
            }
            let required = if key.is_required { " Required." } else { "" };
            writeln!(table, "| {}| `{}` | {meaning}{required} |", std::mem::take(&mut file), key.name).unwrap();
        }
    }
    let committed = std::fs::read_to_string(PAGE).unwrap();
    let (before, rest) = committed.split_once(START).unwrap();
    let after = rest.trim_start().split_once("\n\n").unwrap().1;
    let wanted = [before, START, &table, "\n", after].concat();
    if std::env::var_os("INFRAGEN_WRITE_DOCS").is_some() {
        std::fs::write(PAGE, &wanted).unwrap();
    }
    assert!(std::fs::read_to_string(PAGE).unwrap() == wanted, "docs/site.md is stale: run `make docs`");
}
