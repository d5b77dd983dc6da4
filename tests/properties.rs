//! What holds for any input. The seed is fixed, so a failure can be run again.

mod support;

use std::{
    cell::Cell,
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use infragen::{Memory, Rendered};
use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, RngSeed, TestRunner},
};
use serde_json::{Value, json};
use support::{
    contract,
    sandbox::{REPOSITORY, files_under},
};

#[track_caller]
fn for_any<S: Strategy>(cases: u32, strategy: S, check: impl Fn(S::Value)) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..Config::default()
    };
    let passes = |value| {
        check(value);
        Ok(())
    };
    TestRunner::new(config).run(&strategy, passes).unwrap();
}

/// JSON is YAML, once the characters that YAML forbids in a file are escaped too.
fn yaml(document: &Value) -> Vec<u8> {
    let escape =
        |c: char| if c.is_ascii_graphic() || c == ' ' { c.to_string() } else { format!("\\U{:08x}", u32::from(c)) };
    document.to_string().chars().map(escape).collect::<String>().into()
}

fn render(files: impl IntoIterator<Item = (String, Value)>) -> Rendered {
    let files = files.into_iter().map(|(path, document)| (format!("config/au/syd1/{path}.yaml"), yaml(&document)));
    infragen::render(&Memory(files.collect())).unwrap()
}

/// An attribute's text in each block of a file that has it.
fn texts(rendered: &Rendered, path: &str, key: &str) -> Vec<String> {
    let body = hcl::parse(&rendered.files[&format!("generated/{path}")]).unwrap();
    let values = body.blocks().flat_map(|block| block.body.attributes()).filter(|attribute| attribute.key() == key);
    let text = |value: &hcl::Expression| match value {
        hcl::Expression::String(text) => text.clone(),
        other => panic!("{other:?} is not plain text"),
    };
    values.map(|attribute| text(&attribute.expr)).collect()
}

fn case(name: &str) -> BTreeMap<String, Vec<u8>> {
    files_under(&Path::new(REPOSITORY).join("tests/cases").join(name))
}

#[test]
fn any_text_comes_back_unchanged() {
    let piece = prop_oneof![
        3 => select(&["$", "%", "{", "}", "${", "%{", "\"", "\\", "\n", "\r", "\t", "\u{8}", "\u{7f}", "~", "|", " "][..]).prop_map(String::from),
        1 => any::<char>().prop_filter("NetBox cannot store NUL", |c| *c != '\0').prop_map(String::from),
    ];
    for_any(400, prop::collection::vec(piece, 0..20), |pieces| {
        let text = format!("<{}>", pieces.concat());
        let rendered = render([("subnets/lab".into(), json!({"prefix": "198.18.0.0/24", "description": text}))]);
        assert_eq!(texts(&rendered, "au/syd1/subnet.lab.tf", "description"), [text]);
        let row = rendered.files["generated/au/syd1/README.md"]
            .lines()
            .find(|line| line.starts_with("| `lab`"))
            .unwrap()
            .to_owned();
        assert_eq!(row.replace("\\\\", "").replace("\\|", "").matches('|').count(), 6, "{row}");
        assert!(!row.contains('<'), "{row}");
    });
}

#[test]
fn distinct_hosts_and_interfaces_get_distinct_labels() {
    let hosts = prop::collection::btree_set("[a1](a|1|-|_|\\.|dot){0,3}", 1..6);
    let interfaces = prop::collection::btree_set("(a|1|-|_|\\.|:|dot|é|A){1,3}", 1..8);
    for_any(40, (hosts, interfaces), |(hosts, interfaces)| {
        let reality = json!({"interfaces": interfaces.iter().map(|name| json!({"name": name})).collect::<Vec<_>>()});
        let files = |host| {
            [
                (format!("devices/{host}"), json!({"role": "r", "model_hint": "m"})),
                (format!("reality/{host}"), reality.clone()),
            ]
        };
        let rendered = render(hosts.iter().flat_map(files));
        // The check refuses an address that is declared twice.
        contract::assert_kept(&rendered.files);
        let declared: usize =
            rendered.files.values().map(|text| text.matches("resource \"netbox_device_interface\"").count()).sum();
        assert_eq!(declared, hosts.len() * interfaces.len());
    });
}

#[test]
fn distinct_roles_get_distinct_slugs_or_are_refused() {
    let accepted = Cell::new(0);
    for_any(150, prop::collection::btree_set("(a|B|é|\\+)(a|b|B|::|-|_|\\+|#|é){0,3}(x{96})?", 2..5), |roles| {
        let devices = roles
            .iter()
            .enumerate()
            .map(|(index, role)| (format!("devices/h{index}"), json!({"role": role, "model_hint": "m"})));
        let rendered = render(devices);
        if rendered.files.is_empty() {
            return assert!(
                rendered
                    .findings
                    .iter()
                    .all(|it| ["duplicate-slug", "invalid-text", "similar-role"].contains(&it.code)),
                "{:?}",
                rendered.findings
            );
        }
        contract::assert_kept(&rendered.files);
        assert_eq!(
            texts(&rendered, "global/catalog/roles.tf", "slug").into_iter().collect::<BTreeSet<_>>().len(),
            roles.len()
        );
        accepted.set(accepted.get() + 1);
    });
    assert!(accepted.get() > 50, "only {} estates were accepted", accepted.get());
}

/// Lists a folder backwards.
struct Reversed(Memory);

impl infragen::Tree for Reversed {
    fn list(&self, folder: &str) -> infragen::Result<Vec<infragen::Entry>> {
        Ok(self.0.list(folder)?.into_iter().rev().collect())
    }

    fn read(&self, path: &str, limit: usize) -> infragen::Result<Option<Vec<u8>>> {
        self.0.read(path, limit)
    }
}

#[test]
fn the_order_of_files_and_keys_has_no_effect() {
    fn shuffle(document: &mut Value, picks: &mut impl Iterator<Item = Index>) {
        match document {
            Value::Array(items) => items.iter_mut().for_each(|item| shuffle(item, picks)),
            Value::Object(object) => {
                let mut entries: Vec<_> = std::mem::take(object).into_iter().collect();
                while !entries.is_empty() {
                    let (key, mut value) = entries.swap_remove(picks.next().unwrap().index(entries.len()));
                    shuffle(&mut value, picks);
                    object.insert(key, value);
                }
            }
            _ => {}
        }
    }
    for_any(
        30,
        (select(&["shapes", "reality", "renames"][..]), prop::collection::vec(any::<Index>(), 50)),
        |(name, picks)| {
            let mut picks = picks.into_iter().cycle();
            let shuffled = case(name).into_iter().map(|(path, bytes)| {
                let mut document = serde_saphyr::from_slice(&bytes).unwrap();
                shuffle(&mut document, &mut picks);
                (path, yaml(&document))
            });
            let rendered = infragen::render(&Reversed(Memory(shuffled.collect()))).unwrap();
            assert_eq!(rendered.files, infragen::render(&Memory(case(name))).unwrap().files);
        },
    );
}

#[test]
fn a_mutated_estate_is_refused_or_keeps_to_the_contracts() {
    let long = "x".repeat(65);
    let tokens = [
        "",
        "\"\"",
        "0",
        "1",
        "255",
        "-1",
        "no",
        "~",
        "[]",
        "{}",
        "mgmt",
        "lab",
        "web1",
        "prod",
        "bootstrap",
        "${x}",
        "é",
        "198.18.20.1",
        "198.18.20.0/31",
        "198.18.0.0/15",
        "0.0.0.0/1",
        "255.255.255.255/32",
        "::/1",
        "2001:db8::1",
        "ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff",
        "340282366920938463463374607431768211455",
        "4.3.0",
        "container",
        &long,
    ];
    let edit = (any::<Index>(), any::<Index>(), any::<Index>(), 0..8);
    let word = regex::Regex::new(r#"[-\w./]+(:[\w:./]+)?|"""#).unwrap();
    let accepted = Cell::new(0);
    for_any(
        600,
        (select(&["shapes", "reality", "renames", "small", "lock"][..]), prop::collection::vec(edit, 1..3)),
        |(name, edits)| {
            let mut estate = case(name);
            for (file, place, token, kind) in edits {
                let paths: Vec<_> = estate.keys().cloned().collect();
                let path = file.get(&paths);
                let mut text = String::from_utf8(estate[path].clone()).unwrap();
                let values: Vec<_> = word
                    .find_iter(&text)
                    .map(|found| found.range())
                    .filter(|at| !text[at.end..].starts_with(':'))
                    .collect();
                let mut lines: Vec<_> = text.lines().collect();
                match kind {
                    0 => _ = estate.remove(path),
                    1 => _ = estate.insert(path.replace(".yaml", "2.yaml"), text.into()),
                    2 | 3 if !lines.is_empty() => {
                        lines.remove(place.index(lines.len()));
                        estate.insert(path.clone(), lines.join("\n").into());
                    }
                    _ if !values.is_empty() => {
                        text.replace_range(place.get(&values).clone(), token.get::<&str>(&tokens));
                        estate.insert(path.clone(), text.into());
                    }
                    _ => {}
                }
            }
            let rendered = infragen::render(&Memory(estate)).unwrap();
            if rendered.files.keys().any(|path| path.ends_with(".tf")) {
                contract::assert_kept(&rendered.files);
                accepted.set(accepted.get() + 1);
            }
        },
    );
    assert!((100..500).contains(&accepted.get()), "{} of 600 estates were accepted", accepted.get());
}

#[test]
fn the_largest_prefixes_are_never_walked() {
    let rendered = render([
        ("subnets/v4".into(), json!({"prefix": "198.18.0.0/15", "dhcp": {"start": 100_000, "stop": 130_000}})),
        ("subnets/v6".into(), json!({"prefix": "2001:db8::/32", "router": 1})),
        ("networks/mgmt".into(), json!({"subnet": "v4"})),
        ("networks/mgmt6".into(), json!({"subnet": "v6"})),
        ("devices/web1".into(), json!({"role": "r", "model_hint": "m", "networks": {"mgmt": "", "mgmt6": ""}})),
    ]);
    assert_eq!(texts(&rendered, "au/syd1/subnet.v4.tf", "end_address"), ["198.19.251.208/15"]);
}
