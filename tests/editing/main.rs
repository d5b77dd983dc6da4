//! The commands that edit an estate or read NetBox.

mod adopt;
mod applied;
mod drift;
mod fabric;
mod filled;
mod import;
mod init;
mod meanwhile;
mod netbox;
mod new;
mod next;
mod pin;
mod pull;
mod references;
mod release;
mod rename;
mod rest_of_site;
mod round_trip;
mod sheet;
mod site;
#[path = "../support/mod.rs"]
mod support;
mod update;

use std::collections::BTreeMap;

use support::sandbox::{Run, Sandbox};

const IMPORTS: &str = "generated/au/syd1/imports.tf";
const BASICS: &str = "role: r\nmodel_hint: m\n";

/// The path of a file of au/syd1, such as `devices/web1`.
fn syd1(file: &str) -> String {
    format!("config/au/syd1/{file}.yaml")
}

/// The files that people keep: those under `config/`.
fn config_of(estate: &Sandbox) -> BTreeMap<String, String> {
    let files = estate.files().into_iter().filter(|(path, _)| path.starts_with("config/"));
    files.map(|(path, bytes)| (path, String::from_utf8(bytes).unwrap())).collect()
}

/// Runs a command line that has no spaces in its arguments.
fn run(estate: &Sandbox, line: &str) -> Run {
    estate.run(&line.split(' ').collect::<Vec<_>>())
}

/// Requires that `command` exits with `code`, says `message` and changes no file.
#[track_caller]
fn assert_stops(estate: &Sandbox, code: i32, message: &str, command: impl FnOnce() -> Run) -> String {
    let before = estate.files();
    let stderr = command().exits(code).stderr;
    assert!(stderr.contains(message), "no {message:?} in:\n{stderr}");
    assert!(estate.files() == before, "files changed");
    stderr
}

#[track_caller]
fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts.iter() {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

#[track_caller]
fn assert_refused(estate: &Sandbox, line: &str, message: &str) -> String {
    assert_stops(estate, 1, message, || run(estate, line))
}

/// The small estate, with a network `storage` beside `mgmt`, and the dc au/mel1 with a `mgmt` of its own.
fn two_dcs() -> Sandbox {
    let estate = Sandbox::small();
    estate.write(&syd1("subnets/san"), "prefix: 198.18.16.0/24\n");
    estate.write(&syd1("networks/storage"), "subnet: san\n");
    estate.write("config/au/mel1/subnets/lan.yaml", "prefix: 198.18.25.0/24\n");
    estate.write("config/au/mel1/networks/mgmt.yaml", "subnet: lan\n");
    estate
}
