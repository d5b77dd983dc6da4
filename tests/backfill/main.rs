//! `infragen backfill`, from the filter to the command, against a stand-in for pdbmux.

mod answers;
mod client;
mod files;
mod filter;
mod folder;
mod hosts;
mod onboard;
mod rendered;
mod server;
#[path = "../support/mod.rs"]
mod support;

use std::{collections::BTreeMap, fs};

use serde_json::{Value, json};
use server::Server;
use support::sandbox::{REPOSITORY, Run, Sandbox};

/// The fact sets in `facts/`, which a model composed.
const COMPOSED: [&str; 8] = [
    "aliases",
    "bond-vlan-bridge",
    "docker-host",
    "infiniband",
    "k8s-facter3-ipvs",
    "k8s-optiplex-3060",
    "k8s-optiplex-7080",
    "placeholder-serial",
];

fn composed(name: &str) -> Value {
    fs::read_to_string(format!("{REPOSITORY}/tests/backfill/facts/{name}.json")).unwrap().parse().unwrap()
}

/// The facts of a small host.
fn host(serial: &str) -> Value {
    json!({
        "dmi": {"product": {"serial_number": serial}},
        "networking": {"interfaces": {"eth0": {"mac": "a4:bb:6d:00:00:01"}}},
        "memory": {"system": {"total_bytes": 1000}},
    })
}

/// An estate with the dc `au/syd1` and these files, by their paths under `config/`.
fn estate(files: &[(&str, &str)]) -> Sandbox {
    let estate = Sandbox::empty();
    fs::create_dir_all(estate.path("config/au/syd1")).unwrap();
    for (path, text) in files.iter() {
        estate.write(&format!("config/{path}"), text);
    }
    estate
}

fn backfill(estate: &Sandbox, server: &Server, arguments: &[&str]) -> Run {
    estate.run(&[&["backfill", "--url", &server.url], arguments].concat())
}

/// The text of every file, by its path under `config/`.
fn config_files(estate: &Sandbox) -> BTreeMap<String, String> {
    let files = estate.files().into_iter();
    files
        .map(|(path, bytes)| (path.strip_prefix("config/").unwrap().into(), String::from_utf8(bytes).unwrap()))
        .collect()
}
