//! The HCL that people keep beside a unit's output, and its references to what the output no longer declares.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::imports::{declared_by_hand, declared_by_targets, declared_in};
use crate::{
    base::{tree::Tree, value::DcId},
    hcl::{self, Moves, header},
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
    let mut found = Vec::new();
    for unit in lower::units(lock) {
        let files = files_of(tree, &unit.id);
        if files.iter().all(|file| file.dangling.is_empty()) {
            continue;
        }
        let mut declared = FxHashSet::from_iter(declared_by_hand(tree, &unit.id).unwrap_or_default());
        declared.extend(files.iter().flat_map(|file| declared_in(&file.text)));
        declared.extend(declared_by_targets(estate, &unit.id));
        let mut moves = Moves::<String>::default();
        for block in lower::files_of(estate, lock, &[unit], |file| file.blocks).iter().flatten() {
            declared.extend(block.address().map(ToString::to_string));
            moves.read(block);
        }
        for mut file in files {
            file.dangling.retain(|reference| !declared.contains(&file.text[reference.bytes.clone()]));
            for reference in &mut file.dangling {
                let address = file.text[reference.bytes.clone()].to_owned();
                let latest = moves.follow(&address);
                reference.moved_to = (*latest != address).then(|| latest.clone());
            }
            if !file.dangling.is_empty() {
                found.push(file);
            }
        }
    }
    found
}

/// A unit's hand-written files. `dangling` has every reference to one of the provider's types, for the caller to sift.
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
