//! Whatever backfill writes must load as written, and render to something that NetBox accepts.

use std::collections::BTreeMap;

use infragen::{
    Disk,
    internal::{Sources, load},
};
use serde_json::{Value, json};

use crate::{
    COMPOSED, backfill, composed, estate, host,
    server::{Fleet, Server},
    support::{
        contract,
        sandbox::{Sandbox, files_under},
    },
};

/// Backfills each set as a host with a device file, and renders them together for each provider version.
/// Gives the sets that backfill refused.
fn backfill_and_render(sets: BTreeMap<String, Value>) -> Vec<String> {
    let (estate, mut fleet) = (Sandbox::small(), Fleet::default());
    let hosts: Vec<_> = sets.keys().map(|name| name.replace('.', "-")).collect();
    for (host, facts) in hosts.iter().zip(sets.into_values()) {
        let device = "role: roles::base\nmodel_hint: generic\nnetworks: {mgmt: ''}\n";
        estate.write(&format!("config/au/syd1/devices/{host}.yaml"), device);
        fleet = fleet.host(&format!("{host}.example.net"), facts);
    }
    backfill(&estate, &Server::of(fleet), &[]).exits(0);
    let (written, refused): (Vec<_>, Vec<_>) =
        hosts.into_iter().partition(|host| estate.exists(&format!("config/au/syd1/reality/{host}.yaml")));

    for version in ["4.3.0", "5.7.0"] {
        estate.write("config/infragen.yaml", format!("providers: {{netbox: {{version: {version}}}}}"));
        estate.run(&["render"]).exits(0);
        contract::assert_kept(&estate.files());
        for host in &written {
            let device = estate.read(&format!("generated/au/syd1/device.{host}.tf"));
            assert!(device.contains(r#"resource "netbox_inventory_item""#), "{host}'s reality is not in:\n{device}");
        }
    }
    refused
}

#[test]
fn composed_sets_render() {
    assert_eq!(backfill_and_render(COMPOSED.map(|name| (name.into(), composed(name))).into()), [""; 0]);
}

#[test]
#[ignore = "needs INFRAGEN_FACT_SETS, a folder of fact sets from FacterDB as .json files"]
fn public_sets_render() {
    let folder = std::env::var_os("INFRAGEN_FACT_SETS").expect("INFRAGEN_FACT_SETS must name a folder of fact sets");
    let parse = |(path, bytes): (String, Vec<u8>)| {
        Some((path.strip_suffix(".json")?.into(), serde_json::from_slice(&bytes).unwrap()))
    };
    let sets: BTreeMap<String, Value> = files_under(folder.as_ref()).into_iter().filter_map(parse).collect();
    let is_facter_2 = |facts: &Value| facts["facterversion"].as_str().unwrap().starts_with("2.");
    let too_old: Vec<_> =
        sets.iter().filter(|(_, facts)| is_facter_2(facts)).map(|(name, _)| name.replace('.', "-")).collect();
    assert!(sets.len() > too_old.len(), "{} holds no fact sets", folder.display());
    println!("{} sets, of which {} must be refused", sets.len(), too_old.len());
    assert_eq!(backfill_and_render(sets), too_old);
}

const AWKWARD: [&str; 14] = [
    "0012345",
    "null",
    "a: b # c",
    "- [x",
    "'\"\\",
    "${a}%{b}",
    "one\n<<<<<<< two\n=======\n>>>>>>> three",
    "a\0b\x1b\x7f",
    "a\u{85}b\u{2028}c\u{feff}\u{fffe}",
    "以太网 2",
    "--- x",
    "&a *a !b",
    "a\tb\rc",
    "a long line of words that a writer might be tempted to fold, since it runs on for well over eighty columns",
];

fn awkward_host(text: &str) -> Value {
    let mut facts = host(text);
    facts["dmi"]["product"]["name"] = json!(text);
    facts["networking"]["interfaces"][text] = json!({"physical": true});
    facts["disks"] = json!({text: {"model": text, "serial": text}});
    facts
}

#[test]
fn awkward_text_loads_as_it_was_reported() {
    for text in AWKWARD {
        let estate = estate(&[]);
        backfill(&estate, &Server::of(Fleet::default().host("web1", awkward_host(text))), &["web1"]).exits(0);
        let mut found = Vec::new();
        let config = load(&Disk::new(estate.root()), &mut Sources::default(), &mut found).unwrap();
        assert!(found.is_empty(), "{text:?}: {found:?}");
        let file = config.reality[0].body.as_ref().unwrap();
        assert_eq!(file.identity.get().unwrap().serial.get().unwrap(), text);
        assert_eq!(file.inventory.get().unwrap().disks.items()[0].name.get().unwrap(), text);
    }
}

#[test]
fn awkward_text_renders() {
    let sets = AWKWARD.iter().enumerate().map(|(number, text)| (format!("odd{number}"), awkward_host(text)));
    assert_eq!(backfill_and_render(sets.collect()), [""; 0]);
}
