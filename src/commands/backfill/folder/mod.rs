//! Facts that Facter or Ansible left in files. Each file stands alone, so a bad one costs only its own host.

mod ansible;
mod saved;

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::Read,
    net::IpAddr,
    path::{Path, PathBuf},
};

use serde_json::Value;

use self::saved::{Mistake, Record};
use super::{
    facts::{self, text},
    filter,
    pdbmux::PuppetNode,
    reality::Reality,
    summary::Skip,
};
use crate::{Error, Result, base::value::printable};

const MIB: u64 = 1 << 20;
/// As much as one answer of PuppetDB may hold.
const FILE_MIB: u64 = 64;

/// What a folder's files say.
#[derive(Default)]
pub struct FactFiles {
    /// By the host's name, which stands in for a certname. A sound folder has one file for each.
    hosts: BTreeMap<String, Vec<HostFile>>,
    /// One for each file that holds no facts that can be read, starting with its path.
    pub errors: Vec<String>,
}

struct HostFile {
    path: String,
    reality: Result<Reality, Skip>,
}

impl FactFiles {
    /// Reads the files of a folder, or one file.
    pub fn read(from: &Path) -> Result<Self> {
        let mut files = Self::default();
        for path in list(from)? {
            let shown = printable(&path.to_string_lossy()).to_string();
            let file_name = path.file_name().unwrap_or_default().to_string_lossy();
            if let Err(Mistake { line, cause }) = files.add_file(&path, &file_name, &shown) {
                let line = line.map(|line| format!(":{line}")).unwrap_or_default();
                files.errors.push(format!("{shown}{line}: {cause}"));
                files.add(saved::without_extension(&file_name), &shown, Err(Skip::Unreadable(shown.clone())));
            }
        }
        Ok(files)
    }

    /// The hosts, in the form that they are chosen from.
    pub(super) fn nodes(&self) -> Vec<PuppetNode> {
        let node = |name: &String| PuppetNode { certname: name.clone(), ..PuppetNode::default() };
        self.hosts.keys().map(node).collect()
    }

    pub(super) fn reality(&self, name: &str) -> Result<Reality, Skip> {
        match self.hosts.get(name).map_or(&[][..], Vec::as_slice) {
            [] => Err(Skip::NoFile),
            [file] => file.reality.clone(),
            several => Err(Skip::SeveralFiles(several.iter().map(|file| file.path.clone()).collect())),
        }
    }

    fn add_file(&mut self, path: &Path, file_name: &str, shown: &str) -> Result<(), Mistake> {
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| file.take(FILE_MIB * MIB + 1).read_to_end(&mut bytes));
        let length = read.map_err(|cause| Mistake::new(format!("cannot read it: {cause}")))?;
        if length as u64 > FILE_MIB * MIB {
            return Err(Mistake::new(format!("it is larger than {FILE_MIB} MiB")));
        }
        for Record { name, json } in saved::records(file_name, &bytes)? {
            let Some(facts) = in_facters_shape(json) else {
                return Err(Mistake::new("it is JSON, but neither from `facter --json` nor from Ansible's `setup`"));
            };
            let name = if names_no_host(&name) { own_name(&facts).unwrap_or(name) } else { name };
            self.add(&name, shown, facts.and_then(|facts| reality(&name, &facts)));
        }
        Ok(())
    }

    fn add(&mut self, name: &str, path: &str, reality: Result<Reality, Skip>) {
        self.hosts.entry(name.to_owned()).or_default().push(HostFile { path: path.to_owned(), reality });
    }
}

/// Sorted, and without hidden files and subfolders.
fn list(from: &Path) -> Result<Vec<PathBuf>> {
    if from.is_file() {
        return Ok(vec![from.to_owned()]);
    }
    let shown = printable(&from.to_string_lossy()).to_string();
    let mut paths = Vec::new();
    for entry in fs::read_dir(from).map_err(Error::io("list", &shown))? {
        let entry = entry.map_err(Error::io("list", &shown))?;
        // A link that leads nowhere is kept, to be reported.
        let is_file = entry.path().is_file() || !entry.path().exists();
        if is_file && !entry.file_name().to_string_lossy().starts_with('.') {
            paths.push(entry.path());
        }
    }
    if paths.is_empty() {
        return Err(Error::new(format!("{shown} holds no files of facts; subfolders are not read")));
    }
    paths.sort();
    Ok(paths)
}

/// `None` if neither program wrote it. Both let people add facts of any name, so the surest signs come first.
fn in_facters_shape(json: Value) -> Option<Result<Value, Skip>> {
    let keys = json.as_object()?;
    let has_any = |names: &[&str]| names.iter().any(|name| keys.contains_key(*name));
    if has_any(&["ansible_facts", "ansible_interfaces", "module_setup"]) {
        return Some(ansible::facts(json));
    }
    if has_any(&facts::NAMES) || has_any(&["facterversion"]) {
        return Some(Ok(json));
    }
    let is_ansible = has_any(&["changed", "unreachable", "failed", "discovered_interpreter_python"])
        || keys.keys().any(|key| key.starts_with("ansible_"));
    is_ansible.then(|| ansible::facts(json))
}

/// An inventory may list a machine by how it is reached.
fn names_no_host(name: &str) -> bool {
    name.parse::<IpAddr>().is_ok() || name.split('.').next() == Some("localhost")
}

fn own_name(facts: &Result<Value, Skip>) -> Option<String> {
    text(&facts.as_ref().ok()?["networking"]["hostname"])
}

fn reality(name: &str, facts: &Value) -> Result<Reality, Skip> {
    if names_no_host(name) {
        return Err(Skip::Nameless);
    }
    let has_interfaces = facts["networking"]["interfaces"].is_object();
    let Some(mut reality) = filter::reality(name, facts).filter(|_| has_interfaces) else {
        return Err(Skip::NoNetworking);
    };
    // Ansible gives whole MiB, and one machine must come out the same from either program.
    if let Some(bytes) = &mut reality.inventory.memory_bytes {
        *bytes -= *bytes % MIB;
    }
    Ok(reality)
}
