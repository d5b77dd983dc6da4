//! What git tracks and has not checked out. Taken for deleted, a dc would be emptied, and the apply would destroy it.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use super::{
    Repository, Snapshot,
    index::Index,
    locate::{may_be_sparse, top_of},
    snapshot::FileMode,
};
use crate::{
    Error, Result,
    base::{
        tree::{Disk, Entry, Supplement, Tree},
        value::printable,
    },
};

/// The estate at `root`, with what git tracks there and has not checked out. For a whole checkout git is seldom run.
pub fn work_tree(root: &Path) -> Result<Disk> {
    let absent = match top_of(root) {
        Some(top) if may_be_sparse(&top) => Absent::find(root)
            .map_err(|why| Error::new(format!("cannot tell what the sparse checkout lacks: {why}")))?,
        // Most submodules have nothing to do with the estate, so they do not make git a requirement.
        Some(top) if top.join(".gitmodules").exists() => Absent::find(root).ok().flatten(),
        _ => None,
    };
    Ok(absent.map_or_else(|| Disk::new(root), |absent| Disk::new(root).with(absent)))
}

/// The files that a sparse checkout leaves out, which are read from git, and the empty submodules, which cannot be read.
#[derive(Debug)]
struct Absent {
    root: PathBuf,
    top: Disk,
    snapshot: Snapshot,
}

impl Absent {
    /// `None` if everything is checked out.
    fn find(root: &Path) -> Result<Option<Self>> {
        let repository = Repository::around(root)?;
        let (index, top) = (Index::read(&repository)?, &repository.top);
        let (mut listed, mut is_whole) = (Vec::new(), true);
        for file in index.files() {
            let path = top.join(file.path);
            let is_absent = match file.mode {
                FileMode::Submodule if path.is_dir() => path.read_dir().is_ok_and(|mut inside| inside.next().is_none()),
                _ => file.is_skipped && path.symlink_metadata().is_err(),
            };
            is_whole &= !is_absent;
            // A link that is checked out may lead to what is not.
            if is_absent || file.mode == FileMode::Link && path.is_symlink() {
                listed.push(file);
            }
        }
        if is_whole {
            return Ok(None);
        }
        let snapshot = Snapshot::new(&repository, listed, &["config/"])?;
        Ok(Some(Self { root: root.into(), top: Disk::new(top), snapshot }))
    }
}

impl Supplement for Absent {
    /// No file is written where a sparse checkout lacks its neighbours: part of a unit could be applied.
    fn check_writable(&self, paths: &[&str]) -> Result<()> {
        let is_left_out = |path: &str| !self.root.join(path).exists() && self.snapshot.holds(path);
        let mut folders = BTreeSet::new();
        for &path in paths {
            let folder = path.rsplit_once('/').map_or(path, |(folder, _)| folder);
            if is_left_out(path) || is_left_out(folder) {
                folders.insert(folder);
            }
        }
        if folders.is_empty() {
            return Ok(());
        }
        Err(Error::new(format!(
            "files must change that the sparse checkout leaves out, so nothing was written. In {}, run:\n  \
             git sparse-checkout add {}",
            self.root.display(),
            printable(&Vec::from_iter(folders).join(" "))
        )))
    }
}

/// Follows links both ways, between what is checked out and what is not.
impl Tree for Absent {
    fn list(&self, folder: &str) -> Result<Vec<Entry>> {
        let Some(resolved) = self.snapshot.resolve(folder) else { return Ok(Vec::new()) };
        let mut entries = self.snapshot.list(folder)?;
        for entry in entries.iter_mut().filter(|entry| entry.is_link) {
            let end = self.snapshot.resolve(&[folder, &entry.name].join("/"));
            entry.is_folder |= end.is_some_and(|end| self.top.root().join(end).is_dir());
        }
        entries.extend(self.top.list(&resolved)?);
        Ok(entries)
    }

    fn read(&self, path: &str, limit: usize) -> Result<Option<Vec<u8>>> {
        match (self.snapshot.read(path, limit)?, self.snapshot.resolve(path)) {
            (None, Some(resolved)) => self.top.read(&resolved, limit),
            (bytes, _) => Ok(bytes),
        }
    }
}
