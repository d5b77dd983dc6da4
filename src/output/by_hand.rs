//! The HCL that people keep beside a unit's output, and its references to what the output no longer declares.

use std::{collections::BTreeMap, ops::Range};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    base::{source::without_bom, tree::Tree, value::DcId},
    hcl::{self, graph, header},
    lower,
    model::{Estate, lock::Lock},
    netbox,
};

/// How the names of the files for single objects start. There are too many of those to open each.
const GENERATED: [&str; 4] = ["device.", "network.", "subnet.", "vm."];

pub struct HandWritten {
    pub path: String,
    pub text: String,
    /// In the order of the text.
    pub dangling: Vec<Dangling>,
}

pub struct Dangling {
    pub bytes: Range<usize>,
    /// Where the output's `moved` blocks lead from it.
    pub moved_to: Option<String>,
}

/// The files that have such a reference. One that cannot be read is for Terraform to report.
pub fn with_dangling_references(tree: &dyn Tree, estate: &Estate, lock: &Lock) -> Vec<HandWritten> {
    let mut units = BTreeMap::new();
    for unit in lower::units(lock) {
        let files = files_of(tree, &unit.id);
        if files.iter().any(|file| !file.dangling.is_empty()) {
            units.insert(unit.id, files);
        }
    }
    if units.is_empty() {
        return Vec::new();
    }
    let (mut declared, mut moves) = (FxHashSet::default(), FxHashMap::default());
    for file in lower::files(estate, lock, |file| units.contains_key(&file.unit).then_some(file)).flatten() {
        for block in &file.blocks {
            declared.extend(block.address().map(|address| (file.unit.clone(), address.to_string())));
            if let Some((from, to)) = block.referent("from").zip(block.referent("to")) {
                moves.insert((file.unit.clone(), from.to_string()), to.to_string());
            }
        }
    }

    let mut found = Vec::new();
    for (unit, files) in units {
        let targets = estate.targets.get(&unit).into_iter().flat_map(|module| &module.files).map(|file| &file.text);
        for text in files.iter().map(|file| &file.text).chain(targets) {
            let addresses = graph::addresses(without_bom(text));
            declared.extend(addresses.into_iter().map(|address| (unit.clone(), address)));
        }
        declared
            .extend(super::imports::declared_by_hand(tree, &unit).into_iter().flatten().map(|it| (unit.clone(), it)));
        for mut file in files {
            file.dangling.retain_mut(|reference| {
                let address = (unit.clone(), file.text[reference.bytes.clone()].to_owned());
                let later = std::iter::successors(moves.get(&address), |&to| moves.get(&(unit.clone(), to.clone())));
                reference.moved_to = later.take(moves.len()).last().cloned();
                !declared.contains(&address)
            });
            if !file.dangling.is_empty() {
                found.push(file);
            }
        }
    }
    found
}

/// So far, every reference to one of the provider's types counts as dangling.
fn files_of(tree: &dyn Tree, unit: &DcId) -> Vec<HandWritten> {
    let mut files = Vec::new();
    for entry in tree.list(&format!("generated/{unit}")).unwrap_or_default() {
        let Some(stem) = entry.name.strip_suffix(".tf").or(entry.name.strip_suffix(".tofu")) else { continue };
        if stem.starts_with('.') || GENERATED.iter().any(|start| stem.starts_with(start)) {
            continue;
        }
        let path = format!("generated/{unit}/{}", entry.name);
        let read = |limit| tree.read(&path, limit).ok().flatten();
        if read(header::REACH).is_none_or(|start| header::opens(&start)) {
            continue;
        }
        let Some(Ok(text)) = read(usize::MAX).map(String::from_utf8) else { continue };
        let references = hcl::references(&text).into_iter();
        let ours = references.filter(|bytes| netbox::is_of_provider(text[bytes.clone()].trim_start_matches("data.")));
        let dangling = ours.map(|bytes| Dangling { bytes, moved_to: None }).collect();
        files.push(HandWritten { path, text, dangling });
    }
    files
}
