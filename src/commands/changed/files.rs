//! The files that each unit's plan is made from, on both sides.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
};

use crate::{
    Result,
    base::{
        source::without_bom,
        tree::Tree,
        value::{DcId, printable},
    },
    output::kea,
};

/// Contents by path.
type Files = BTreeMap<String, Vec<u8>>;
/// The same as text, with `\n` for every line end.
type TextFiles<'f> = BTreeMap<&'f str, String>;

const PROVIDER_LOCK: &str = ".terraform.lock.hcl";

pub struct UnitFiles {
    pub name: String,
    /// By path from the estate's root.
    old: Files,
    new: Files,
}

/// Every unit that Terragrunt would run: the catalogue, then the dcs, then any that people wrote.
pub fn units(base: &dyn Tree, now: &dyn Tree) -> Result<Vec<UnitFiles>> {
    let environments = [under(base, "environments")?, under(now, "environments")?];
    let folders: BTreeSet<_> = environments.iter().flat_map(Files::keys).filter_map(|path| unit_folder(path)).collect();
    let is_in_a_unit = |path: &str| path.match_indices('/').any(|(at, _)| folders.contains(&path[..=at]));
    let shared =
        environments.each_ref().map(|files| Vec::from_iter(files.iter().filter(|(path, _)| !is_in_a_unit(path))));
    let mut units = Vec::new();
    for folder in environments[1].keys().filter_map(|path| unit_folder(path)) {
        let Some(name) = folder.strip_prefix("environments/").and_then(|name| name.strip_suffix('/')) else { continue };
        let side = |tree, at: usize| {
            let mut files = under(tree, &format!("generated/{name}"))?;
            let own = environments[at].range(folder.to_owned()..).take_while(|(path, _)| path.starts_with(folder));
            files.extend(own.chain(shared[at].iter().copied()).map(|(path, bytes)| (path.clone(), bytes.clone())));
            Result::<_>::Ok(files)
        };
        let (old, new) = rayon::join(|| side(base, 0), || side(now, 1));
        units.push(UnitFiles { name: name.into(), old: old?, new: new? });
    }
    let catalog = DcId::catalog().to_string();
    units.sort_by_cached_key(|unit| (unit.name != catalog, !unit.has_module(&unit.new)));
    Ok(units)
}

/// With its last slash. A `terragrunt.hcl` right in `environments/` is a root to include, and no unit.
fn unit_folder(path: &str) -> Option<&str> {
    path.strip_suffix("terragrunt.hcl").filter(|folder| folder.ends_with('/') && *folder != "environments/")
}

/// Leaves out what is hidden, such as Terragrunt's cache.
fn under(tree: &dyn Tree, folder: &str) -> Result<Files> {
    let mut files = Files::new();
    for entry in tree.list(folder)?.iter().filter(|entry| !entry.name.starts_with('.') || entry.name == PROVIDER_LOCK) {
        let path = format!("{folder}/{}", entry.name);
        match (entry.is_folder, entry.is_link) {
            (true, false) => files.extend(under(tree, &path)?),
            // A link may lead in a circle, so what lies behind one counts as unknown.
            (true, true) => _ = files.insert(path + "/", Vec::new()),
            (false, _) => files.extend(tree.read(&path, usize::MAX)?.map(|bytes| (path, bytes))),
        }
    }
    Ok(files)
}

impl UnitFiles {
    /// `None` if nothing that a plan reads has changed.
    pub fn reason_to_plan(&self) -> Option<String> {
        if !self.has_module(&self.new) {
            return Some("infragen did not write it".into());
        }
        if !self.has_module(&self.old) {
            return Some("it is new".into());
        }
        if let Some(path) = self.new.keys().find(|path| path.ends_with('/')) {
            return Some(format!("{} is a link to a folder", printable(path)));
        }
        let (old, mut new) = (texts(&self.old), texts(&self.new));
        // Terragrunt leaves one behind after a first run, which not everybody commits.
        new.retain(|path, _| !path.ends_with(PROVIDER_LOCK) || old.contains_key(path));
        let paths: BTreeSet<_> = old.keys().chain(new.keys()).copied().collect();
        let is_read = |path: &str| match self.name_in_module(path) {
            Some(name @ ("README.md" | kea::NAME4 | kea::NAME6)) => {
                new.iter().any(|(at, text)| is_code(at) && text.contains(name))
            }
            _ => true,
        };
        let changed = paths.into_iter().find(|path| old.get(path) != new.get(path) && is_read(path))?;
        Some(format!("{} has changed", printable(changed)))
    }

    fn name_in_module<'p>(&self, path: &'p str) -> Option<&'p str> {
        path.strip_prefix("generated/")?.strip_prefix(&self.name)?.strip_prefix('/')
    }

    fn has_module(&self, files: &Files) -> bool {
        files.keys().any(|path| self.name_in_module(path).is_some_and(|name| name.ends_with(".tf")))
    }
}

fn is_code(path: &str) -> bool {
    [".tf", ".tofu", ".json", ".hcl"].iter().any(|extension| path.ends_with(extension))
}

fn texts(files: &Files) -> TextFiles<'_> {
    let clean = |text: Cow<str>| without_bom(&text).replace("\r\n", "\n");
    files.iter().map(|(path, bytes)| (path.as_str(), clean(String::from_utf8_lossy(bytes)))).collect()
}
