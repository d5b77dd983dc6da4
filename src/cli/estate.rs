//! Finds the estate that a command works on.

use std::path::{Path, PathBuf};

use super::prelude::*;
use crate::{
    git,
    output::{JOURNAL, Writer},
};

pub fn find(named: Option<PathBuf>) -> Result<Disk> {
    let start =
        std::path::absolute(named.as_deref().unwrap_or(".".as_ref())).map_err(Error::io("find", "the estate"))?;
    let mut candidates = start.ancestors().take(if named.is_some() { 1 } else { usize::MAX });
    let root = candidates.find(|folder| folder.join("config").is_dir()).ok_or_else(|| {
        let upward = if named.is_some() { "" } else { " or above it" };
        let start = start.display();
        Error::new(format!("there is no config/ folder in {start}{upward}; `infragen init` starts an estate"))
    })?;
    if root.join(JOURNAL).exists() {
        terminal::notes(["an edit has not ended. If it was killed half way, the next edit or render undoes it first."]);
    }
    git::work_tree(root)
}

pub fn lock(disk: &Disk) -> Result<Writer> {
    Writer::lock(disk, || terminal::note("Waiting for another infragen that is writing in this estate."))
}

/// The way from the repository's top to the estate. A runner without git unpacks an archive into its workspace.
pub fn from_top(root: &Path) -> Option<String> {
    let top = git::top_of(root).or_else(|| Path::new(&std::env::var_os("GITHUB_WORKSPACE")?).canonicalize().ok())?;
    Some(root.canonicalize().ok()?.strip_prefix(top).ok()?.iter().map(|part| format!("{}/", part.display())).collect())
}
