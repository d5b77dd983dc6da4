//! The editors' schemas and the loader are held to the same files.

mod support;

use std::{collections::BTreeMap, path::Path};

use infragen::Memory;
use serde_json::Value;
use support::{
    archive,
    sandbox::{REPOSITORY, Sandbox, files_under},
};

struct Editor {
    schemas: boon::Schemas,
    by_kind: BTreeMap<&'static str, boon::SchemaIndex>,
}

impl Editor {
    /// With the schemas that `init` writes, which have no estate's names.
    fn new() -> Self {
        let estate = Sandbox::empty();
        estate.run(&["init"]).exits(0);
        Self::of(&estate)
    }

    fn of(estate: &Sandbox) -> Self {
        let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
        let kinds = [
            ("/subnets/", "subnet"),
            ("/networks/", "network"),
            ("/devices/", "device"),
            ("/classes/", "class"),
            ("/reality/", "reality"),
            ("/racks/", "rack"),
            ("/vlans/", "vlan"),
            ("/locations/", "location"),
            ("/stacks/", "stack"),
            ("/circuits/", "circuit"),
            ("/feeds/", "feed"),
            ("/contexts/", "context"),
            ("/vrfs/", "vrf"),
            ("/global/rules/", "rule"),
            ("/clusters/", "cluster"),
            ("/vms/", "vm"),
            ("/presets/", "preset"),
            ("/models/", "model"),
            ("/site.", "site"),
            ("/managed-ips.", "managed-ips"),
            ("/infragen.", "settings"),
        ];
        let compile = |(place, name)| {
            (
                place,
                compiler
                    .compile(&format!("{}/schemas/{name}.schema.json", estate.root().display()), &mut schemas)
                    .unwrap(),
            )
        };
        let by_kind = kinds.into_iter().map(compile).collect();
        Self { schemas, by_kind }
    }

    /// `None` for a file that no schema is for.
    fn accepts(&self, path: &str, bytes: &[u8]) -> Option<bool> {
        let (_, schema) = self.by_kind.iter().find(|(place, _)| {
            path.split_once("config").map_or(path, |(_, inside)| inside).contains(**place)
                && path.ends_with(".yaml")
                && !path.contains("/.")
        })?;
        let document: Value = serde_saphyr::from_slice(bytes).ok()?;
        Some(self.schemas.validate(&document, *schema).is_ok())
    }
}

#[test]
fn what_the_loader_accepts_the_schemas_accept() {
    let folders =
        ["config", "tests/cases", "examples"].map(|folder| files_under(Path::new(REPOSITORY).join(folder).as_path()));
    let spellings = archive::all_in("tests/spellings").into_iter().flat_map(|(_, text)| archive::unpack(&text));
    let (editor, mut checked) = (Editor::new(), 0);
    for (path, bytes) in folders.into_iter().flatten().chain(spellings) {
        let verdict = editor.accepts(&format!("/{path}"), &bytes);
        assert_ne!(verdict, Some(false), "{path}:\n{}", String::from_utf8_lossy(&bytes));
        checked += usize::from(verdict.is_some());
    }
    assert!(checked > 50, "only {checked} files were checked");
}

/// Shape is all that a schema can judge in full: it cannot tell that 256 is no octet.
#[test]
fn a_file_of_the_wrong_shape_fails_both() {
    let (editor, mut refused) = (Editor::new(), 0);
    let mistakes = archive::all_in("tests/mistakes").into_iter().flat_map(|(_, text)| archive::unpack(&text));
    for (path, bytes) in mistakes {
        let Some(accepted) = editor.accepts(&path, &bytes) else { continue };
        let findings = infragen::render(&Memory([(path.clone(), bytes)].into())).unwrap().findings;
        let misshapen =
            findings.iter().any(|it| ["unknown-key", "wrong-type", "invalid-text", "invalid-value"].contains(&it.code));
        assert!(!(misshapen && accepted), "only the loader refuses {path}: {findings:#?}");
        assert!(accepted || !findings.is_empty(), "only the schema refuses {path}");
        refused += usize::from(!accepted);
    }
    assert!(refused > 15, "only {refused} files were refused");
}

#[test]
fn the_manual_has_every_key() {
    fn keys(schema: &Value, found: &mut Vec<String>) {
        found.extend(schema["properties"].as_object().into_iter().flat_map(|properties| properties.keys().cloned()));
        let children = schema
            .as_object()
            .into_iter()
            .flat_map(|object| object.values())
            .chain(schema.as_array().into_iter().flatten());
        children.for_each(|child| keys(child, found));
    }
    let page = |name| std::fs::read_to_string(Path::new(REPOSITORY).join("docs").join(name)).unwrap();
    let manual =
        page("configuration.md") + &page("hosts.md") + &page("dhcp.md") + &page("site.md") + &page("house-rules.md");
    let code: Vec<_> = manual
        .split('`')
        .skip(1)
        .step_by(2)
        .flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)))
        .collect();
    let mut all = Vec::new();
    for text in files_under(&Path::new(REPOSITORY).join("schemas")).values() {
        keys(&serde_json::from_slice(text).unwrap(), &mut all);
    }
    assert!(all.len() > 80);
    all.retain(|key| !code.contains(&key.as_str()));
    assert_eq!(all, Vec::<String>::new(), "docs/configuration.md leaves these out");
}

#[test]
fn an_estates_own_schemas_take_its_files_and_know_its_names() {
    for example in ["examples/fabric", "examples/colo"] {
        let estate = Sandbox::copy_of(example);
        estate.run(&["schema"]).exits(0);
        let editor = Editor::of(&estate);
        for (path, bytes) in files_under(&estate.path("config")) {
            assert_ne!(editor.accepts(&format!("/{path}"), &bytes), Some(false), "{path}");
        }
    }
    let estate = Sandbox::copy_of("examples/colo");
    estate.run(&["schema"]).exits(0);
    let editor = Editor::of(&estate);
    let accepts = |folder: &str, yaml: &str| editor.accepts(&format!("/au/syd1/{folder}/a.yaml"), yaml.as_bytes());
    for (folder, right, slip, wrong) in [
        ("devices", "extends: r640", "r640", "r460"),
        ("devices", "{extends: [r640], networks: {oob: 9}}", "oob", "obb"),
        ("devices", "{extends: r640, interfaces: {eno1: {type: 10gbase-t}}}", "10gbase-t", "10gbaset"),
        ("devices", "{extends: r640, interfaces: {eno1: {vlans: [prod, 15]}}}", "prod", "prd"),
        ("devices", "{extends: r640, power: {PSU1: {type: iec-60320-c14}}}", "c14", "c41"),
        ("networks", "subnet: prod", "prod", "pord"),
    ] {
        assert_eq!(
            (accepts(folder, right), accepts(folder, &right.replace(slip, wrong))),
            (Some(true), Some(false)),
            "{right}"
        );
    }
    // NetBox may have a rack that has no file.
    assert_eq!(accepts("devices", "{extends: r640, rack: r9}"), Some(true));
    let device: Value = serde_json::from_str(&estate.read("schemas/device.schema.json")).unwrap();
    assert!(device["properties"]["rack"].to_string().contains(r#""examples":["r1","r2"]"#));
}
