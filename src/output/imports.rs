//! A unit's `imports.tf`: blocks for one apply, which `import`, `adopt` and `pin` write and people may edit.
//!
//! It has no generated header. A render only keeps its blocks from failing a plan, and a prune clears them.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use rustc_hash::FxHashSet;

use crate::{
    Error, Result,
    base::{
        diagnostic::Diagnostic,
        source::{Source, Sources, Span},
        tree::Tree,
        value::DcId,
    },
    hcl::{self, Moves, Outline, Statement, header},
    lower,
    model::{Estate, lock::Lock},
    netbox,
    output::{
        FileChange,
        rules::{stale_import, unsettled_import},
        text_at,
    },
};

pub const PREFACE: &str = "# For one apply. It is harmless after that, and `infragen render --prune` clears it.\n";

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
    let is_ordering = address.split('.').next() == Some(netbox::TERRAFORM_DATA.resource);
    (netbox::is_of_provider(address) || is_ordering) && !address.contains('[')
}

/// Reports the files that cannot be read, and those that are not to be applied yet.
pub fn check(tree: &dyn Tree, lock: &Lock, sources: &mut Sources) -> Result<Vec<Diagnostic>> {
    let mut found = Vec::new();
    for (unit, text) in read_all(tree, lock)? {
        let mistake = hcl::outline(&text).err();
        let file = sources.add(Source::new(path(&unit).into(), text));
        found.extend(unsettled_import::find(&sources[file].text, file));
        found.extend(mistake.map(|(at, why)| stale_import::unreadable(Span::new(file, at..at), &why)));
    }
    Ok(found)
}

/// What each file needs so that it fits the output. Terraform refuses to import a resource that is gone, and to forget
/// one that is back, so those blocks go; and an import follows its resource's rename. With `prune`, all of ours go.
pub fn upkeep(tree: &dyn Tree, estate: &Estate, lock: &Lock, prune: bool) -> Result<Vec<FileChange>> {
    let (mut changes, units) = (Vec::new(), lower::units(lock));
    for (dc, before) in read_all(tree, &Lock::extended(estate))? {
        let unit = Vec::from_iter(units.iter().find(|unit| unit.id == dc).cloned());
        let (mut declared, mut moves) = (FxHashSet::default(), Moves::<String>::default());
        for block in lower::files_of(estate, lock, &unit, |file| file.blocks).iter().flatten() {
            declared.extend(block.address().map(ToString::to_string));
            moves.read(block);
        }
        let mut others = declared_by_hand(tree, &dc)?;
        others.extend(declared_by_targets(estate, &dc));
        let clears = prune && !unsettled_import::is_marked(&before);

        let blocks = outline(&dc, &before)?;
        let mut imported = Waiting::of(&blocks).imported;
        let mut splices = Vec::new();
        for Outline { address, statement, bytes, address_bytes } in &blocks {
            if !is_ours(address) || others.contains(address) {
                continue;
            }
            let (latest, whole) = (moves.follow(address), before[..bytes.start].trim_end().len()..bytes.end);
            match statement {
                Statement::Import(_) if clears || !declared.contains(latest) => splices.push((whole, "")),
                Statement::Import(_) if latest == address => {}
                Statement::Import(_) if imported.insert(latest.clone()) => {
                    splices.push((address_bytes.clone(), latest.as_str()))
                }
                Statement::Import(_) => splices.push((whole, "")),
                Statement::Remove { .. }
                    if clears || declared.contains(latest) || moves.forgotten.contains(address) =>
                {
                    splices.push((whole, ""));
                }
                _ => {}
            }
        }
        if splices.is_empty() {
            continue;
        }
        let text = spliced(&before, splices);
        changes.push(if says_nothing(&text) {
            FileChange::Remove(path(&dc))
        } else {
            FileChange::write(&path(&dc), text, true)
        });
    }
    Ok(changes)
}

/// `splices` are in the order of the text.
pub fn spliced(text: &str, splices: Vec<(Range<usize>, &str)>) -> String {
    let (mut new, mut kept_from) = (String::new(), 0);
    for (bytes, replacement) in splices {
        new.extend([&text[kept_from..bytes.start], replacement]);
        kept_from = bytes.end;
    }
    new + &text[kept_from..]
}

/// Whether nothing is left in a file but its first line of comment.
pub fn says_nothing(text: &str) -> bool {
    text.lines().all(|line| line.trim().is_empty() || line.starts_with("# For one apply"))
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
