//! What `tests/stack/run` provides: folders, and services that start when first asked for.

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::RunExt;

/// The root of the checkout.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// Where the tools are installed.
pub fn cache() -> PathBuf {
    variable("INFRAGEN_STACK_CACHE").into()
}

/// A `kea-dhcp4` of version 2.6 or later.
pub fn newer_kea() -> String {
    script(&["newer-kea"]).trim().to_owned()
}

/// Puts `facter` on the machine, and gives the folder that has `ansible` and its Python.
pub fn fact_gatherers() -> String {
    script(&["facter"]);
    script(&["consumers"]).trim().to_owned()
}

/// The program `nvim`.
pub fn neovim() -> String {
    script(&["neovim"]).trim().to_owned()
}

/// The folder that has `actionlint` and `jq`.
pub fn pipeline_tools() -> String {
    script(&["pipeline-tools"]).trim().to_owned()
}

pub(crate) fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set: start the suite with tests/stack/run"))
}

/// Runs a subcommand of the script, and returns what it printed.
pub(crate) fn script(arguments: &[&str]) -> String {
    Command::new(repository().join("tests/stack/run")).args(arguments).run().succeeds().stdout
}

/// One NetBox and one Consul, emptied, and ours until this is dropped.
pub(crate) struct Slot {
    description: HashMap<String, String>,
    _lease: File,
}

impl Slot {
    /// Waits for a free slot. The lease is a file lock, so it also holds against other runs and sandboxes.
    pub fn lease() -> Self {
        let count: usize = variable("INFRAGEN_STACK_SLOTS").parse().unwrap();
        let state = PathBuf::from(variable("INFRAGEN_STACK_STATE"));
        loop {
            let is_sandbox = |number: &usize| state.join(format!("kea-{number}.pid")).exists();
            for number in (0..).filter(|number| !is_sandbox(number)).take(count) {
                let lease = File::create(state.join(format!("slot-{number}.lease"))).unwrap();
                if lease.try_lock().is_ok() {
                    let lines = script(&["slot", &number.to_string()]);
                    let pairs = lines.lines().filter_map(|line| line.split_once('='));
                    return Self { description: pairs.map(|(k, v)| (k.into(), v.into())).collect(), _lease: lease };
                }
            }
            std::thread::sleep(Duration::from_millis(200));
        }
    }

    pub fn get(&self, key: &str) -> &str {
        &self.description[key]
    }
}
