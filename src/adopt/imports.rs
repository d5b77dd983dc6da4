//! A unit's `imports.tf`: blocks for one apply. It has no generated header, so `render` leaves it alone.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use crate::{
    Error, Result,
    diagnostic::Diagnostic,
    estate::Estate,
    hcl::{self, Address, Block, Expr, Outline},
    lock::Lock,
    lower,
    rules::stale_import,
    source::{Source, Sources, Span},
    tree::Tree,
    value::DcId,
};

const PREFACE: &str =
    "# For one apply, from `infragen adopt` or `infragen pin`. Delete this file once it has been applied.\n";

pub fn path(unit: &DcId) -> String {
    format!("generated/{unit}/imports.tf")
}

/// What to add to one unit's file.
#[derive(Debug, Default)]
pub struct Imports {
    /// What Terraform is to forget without destroying it.
    pub forgotten: BTreeSet<Address>,
    /// Each resource's ID in NetBox.
    pub imported: BTreeMap<Address, u64>,
}

impl Imports {
    /// The file's text with these blocks in it, or `None` if it has them all.
    ///
    /// An earlier block stays, unless it imports what is now forgotten or has another ID.
    pub fn merged(&self, tree: &dyn Tree, unit: &DcId) -> Result<Option<String>> {
        let path = path(unit);
        let before = read(tree, &path)?.unwrap_or_else(|| PREFACE.into());
        let earlier =
            hcl::outline(&before).map_err(|(_, why)| Error::new(format!("{path} is not valid HCL: {why}")))?;
        let mut forgotten: BTreeMap<_, _> = self.forgotten.iter().map(|at| (at.to_string(), at)).collect();
        let mut imported: BTreeMap<_, _> = self.imported.iter().map(|(at, id)| (at.to_string(), (at, id))).collect();

        let mut text = before.clone();
        for Outline { address, id, bytes, .. } in earlier.iter().rev().filter(|block| block.keyword == "import") {
            match imported.get(address) {
                Some((_, new)) if *id == Some(new.to_string()) => _ = imported.remove(address),
                None if !forgotten.contains_key(address) => {}
                _ => text.replace_range(text[..bytes.start].trim_end().len()..bytes.end, ""),
            }
        }
        for block in earlier.iter().filter(|block| block.keyword == "removed") {
            forgotten.remove(&block.address);
        }

        let forget = |at: &Address| {
            Block::new("removed").set("from", at.clone()).nest(Block::new("lifecycle").set("destroy", false))
        };
        let import = |(at, id): (&Address, _)| Block::new("import").set("to", at.clone()).set("id", Expr::text(id));
        let blocks: Vec<_> = forgotten.into_values().map(forget).chain(imported.into_values().map(import)).collect();
        if !blocks.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        hcl::print(&blocks, &mut text);
        Ok((text != before).then_some(text))
    }
}

/// Reports the blocks that would fail a plan of the output that `estate` renders to.
pub fn check(tree: &dyn Tree, estate: &Estate, lock: &Lock, sources: &mut Sources) -> Result<Vec<Diagnostic>> {
    let mut files = BTreeMap::new();
    for unit in lower::units(lock) {
        files.extend(read(tree, &path(&unit.id))?.map(|text| (unit.id, text)));
    }
    if files.is_empty() {
        return Ok(Vec::new());
    }
    let declared: BTreeSet<_> = (lower::files(estate, lock).filter(|file| files.contains_key(&file.unit)))
        .flat_map_iter(|file| {
            file.blocks.into_iter().filter_map(move |block| Some((file.unit.clone(), block.address()?.to_string())))
        })
        .collect();

    let mut found = Vec::new();
    for (unit, text) in files {
        let blocks = hcl::outline(&text);
        let file = sources.add(Source::new(path(&unit).into(), text));
        let blocks = blocks.unwrap_or_else(|(at, why)| {
            found.push(stale_import::unreadable(Span::new(file, at..at), &why));
            Vec::new()
        });
        let by_hand = declared_by_hand(tree, &unit)?;
        for Outline { keyword, address, address_bytes, .. } in blocks {
            // Any other, such as a module's or a target's, is for its author to keep right.
            let is_ours = address.starts_with("netbox_") && !address.contains('[');
            let exists = by_hand.contains(&address) || declared.contains(&(unit.clone(), address.clone()));
            let span = Span::new(file, address_bytes);
            match keyword.as_str() {
                "import" if is_ours && !exists => found.push(stale_import::gone(span, &address)),
                "removed" if exists => found.push(stale_import::back(span, &address)),
                _ => {}
            }
        }
    }
    let mut folded = Vec::new();
    for alike in found.chunk_by(|a, b| a.span.file == b.span.file) {
        crate::rules::fold(alike.to_vec(), &mut folded);
    }
    Ok(folded)
}

/// The resources of the hand-written files beside a unit's output.
fn declared_by_hand(tree: &dyn Tree, unit: &DcId) -> Result<BTreeSet<String>> {
    let mut addresses = BTreeSet::new();
    let entries = tree.list(&format!("generated/{unit}"))?;
    for entry in entries.iter().filter(|entry| !entry.is_folder && entry.name.ends_with(".tf")) {
        let text = read(tree, &format!("generated/{unit}/{}", entry.name))?.unwrap_or_default();
        if !crate::output::header::opens(text.as_bytes()) {
            let blocks = hcl::outline(&text).unwrap_or_default().into_iter();
            addresses.extend(blocks.filter(|block| block.keyword == "resource").map(|block| block.address));
        }
    }
    Ok(addresses)
}

fn read(tree: &dyn Tree, path: &str) -> Result<Option<String>> {
    Ok(tree.read(path, usize::MAX)?.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
}
