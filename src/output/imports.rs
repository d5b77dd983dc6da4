//! A unit's `imports.tf`: blocks for one apply, which `adopt` and `pin` write and people may edit.
//!
//! It has no generated header, so `render` leaves it alone, and only checks that it still fits.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use crate::{
    Error, Result,
    base::{
        diagnostic::{Diagnostic, fold},
        source::{Source, Sources, Span},
        tree::Tree,
        value::DcId,
    },
    hcl::{self, Outline, Statement, header},
    lower,
    model::{Estate, lock::Lock},
    netbox,
    output::{
        rules::{stale_import, unsettled_import},
        text_at,
    },
};

pub fn path(unit: &DcId) -> String {
    format!("generated/{unit}/imports.tf")
}

pub fn read(tree: &dyn Tree, unit: &DcId) -> Result<Option<String>> {
    text_at(tree, &path(unit))
}

/// The text of each unit that has the file.
pub fn read_all(tree: &dyn Tree, lock: &Lock) -> Result<BTreeMap<DcId, String>> {
    let mut files = BTreeMap::new();
    for unit in lower::units(lock) {
        files.extend(read(tree, &unit.id)?.map(|text| (unit.id, text)));
    }
    Ok(files)
}

/// For a command that cannot go on without knowing what the file says.
pub fn outline(unit: &DcId, text: &str) -> Result<Vec<Outline>> {
    hcl::outline(text).map_err(|(at, why)| {
        let source = Source::new(path(unit).into(), text.into());
        Error::new(format!("{}:{}: this is not valid HCL: {why}", source.path, source.line_at(at).0))
    })
}

/// What the next apply takes over or lets go of, by address as Terraform spells it.
#[derive(Debug, Default)]
pub struct Waiting {
    pub imported: FxHashSet<String>,
    pub forgotten: FxHashSet<String>,
}

impl Waiting {
    pub fn read(tree: &dyn Tree, unit: &DcId) -> Result<Self> {
        Ok(Self::of(&outline(unit, &read(tree, unit)?.unwrap_or_default())?))
    }

    pub fn of<'b>(blocks: impl IntoIterator<Item = &'b Outline>) -> Self {
        let mut imports = Self::default();
        for Outline { address, statement, .. } in blocks {
            match statement {
                Statement::Import(_) => _ = imports.imported.insert(address.clone()),
                Statement::Remove { destroys: false } => _ = imports.forgotten.insert(address.clone()),
                _ => {}
            }
        }
        imports
    }
}

/// Any other, such as a module's or another provider's, is for its author to keep right.
pub fn is_ours(address: &str) -> bool {
    netbox::is_of_provider(address) && !address.contains('[')
}

/// Reports the blocks that would fail a plan of the output that `estate` renders to.
pub fn check(tree: &dyn Tree, estate: &Estate, lock: &Lock, sources: &mut Sources) -> Result<Vec<Diagnostic>> {
    let files = read_all(tree, lock)?;
    if files.is_empty() {
        return Ok(Vec::new());
    }
    let addresses = lower::files(estate, lock, |file| -> Vec<_> {
        let blocks = if files.contains_key(&file.unit) { &file.blocks[..] } else { &[] };
        blocks.iter().filter_map(|block| Some((file.unit.clone(), block.address()?.to_string()))).collect()
    });
    let declared: FxHashSet<_> = addresses.flatten().collect();

    let mut found = Vec::new();
    for (unit, text) in files {
        let (blocks, mut stale) = (hcl::outline(&text), Vec::new());
        let file = sources.add(Source::new(path(&unit).into(), text));
        found.extend(unsettled_import::find(&sources[file].text, file));
        let blocks = blocks.unwrap_or_else(|(at, why)| {
            stale.push(stale_import::unreadable(Span::new(file, at..at), &why));
            Vec::new()
        });
        let mut others = declared_by_hand(tree, &unit)?;
        others.extend(declared_by_targets(estate, &unit));
        for Outline { address, statement, address_bytes, .. } in blocks {
            let exists = others.contains(&address) || declared.contains(&(unit.clone(), address.clone()));
            let span = Span::new(file, address_bytes);
            match statement {
                Statement::Import(_) if is_ours(&address) && !exists => stale.push(stale_import::gone(span, &address)),
                Statement::Remove { .. } if exists => stale.push(stale_import::back(span, &address)),
                _ => {}
            }
        }
        fold(stale, &mut found);
    }
    Ok(found)
}

/// What the hand-written files beside a unit's output declare.
pub fn declared_by_hand(tree: &dyn Tree, unit: &DcId) -> Result<BTreeSet<String>> {
    let mut addresses = BTreeSet::new();
    let entries = tree.list(&format!("generated/{unit}"))?;
    for entry in entries.iter().filter(|entry| !entry.is_folder) {
        let is_json = entry.name.ends_with(".json");
        if [".tf", ".tofu"].iter().any(|extension| entry.name.trim_end_matches(".json").ends_with(extension)) {
            let text = text_at(tree, &format!("generated/{unit}/{}", entry.name))?.unwrap_or_default();
            if is_json {
                addresses.extend(declared_in_json(&text));
            } else if !header::opens(text.as_bytes()) {
                addresses.extend(declared_in(&text));
            }
        }
    }
    Ok(addresses)
}

pub fn declared_by_targets(estate: &Estate, unit: &DcId) -> Vec<String> {
    let files = estate.targets.get(unit).into_iter().flat_map(|module| &module.files);
    files.flat_map(|file| declared_in(&file.text)).collect()
}

/// The resources, data sources and module calls in HCL text.
pub fn declared_in(text: &str) -> impl Iterator<Item = String> + use<> {
    let blocks = hcl::outline(text).unwrap_or_default().into_iter();
    blocks.filter(|block| matches!(block.statement, Statement::Declare(_) | Statement::Read)).map(|block| block.address)
}

fn declared_in_json(text: &str) -> Vec<String> {
    let file: serde_json::Value = text.parse().unwrap_or_default();
    let kinds = file["resource"].as_object().into_iter().flatten();
    kinds
        .flat_map(|(kind, all)| all.as_object().into_iter().flatten().map(move |(label, _)| format!("{kind}.{label}")))
        .collect()
}
