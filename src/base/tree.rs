//! Where an estate's files are read from. The compiler sees only this trait, so it can judge the work tree,
//! git's index, an old commit or an edit that is not yet written.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use crate::{Error, Result};

/// A read-only view of an estate's folder. Paths are relative to its root, with `/` between their parts.
pub trait Tree: Sync {
    /// What `folder` holds, sorted by name; nothing if there is no such folder.
    fn list(&self, folder: &str) -> Result<Vec<Entry>>;

    /// The first `limit` bytes of a file, or `None` if there is no such file.
    fn read(&self, path: &str, limit: usize) -> Result<Option<Vec<u8>>>;
}

/// One name in a folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: String,
    /// Whether it is a folder, or a link to one.
    pub is_folder: bool,
    pub is_link: bool,
}

/// The files under a folder on disk.
#[derive(Clone, Debug)]
pub struct Disk {
    root: PathBuf,
}

impl Disk {
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into() }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }
}

impl Tree for Disk {
    fn list(&self, folder: &str) -> Result<Vec<Entry>> {
        let entry = |found: io::Result<fs::DirEntry>| {
            let found = found?;
            let kind = found.file_type()?;
            let is_folder = kind.is_dir() || kind.is_symlink() && found.path().is_dir();
            Ok(Entry { name: found.file_name().to_string_lossy().into_owned(), is_folder, is_link: kind.is_symlink() })
        };
        let listed = fs::read_dir(self.root.join(folder)).and_then(|found| found.map(entry).collect());
        let mut entries: Vec<Entry> = unless_absent(listed).map_err(Error::io("list", folder))?.unwrap_or_default();
        entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        Ok(entries)
    }

    fn read(&self, path: &str, limit: usize) -> Result<Option<Vec<u8>>> {
        // Most files fit at once, which saves asking for each one's size.
        let mut bytes = Vec::with_capacity(limit.min(8 * 1024));
        let read = File::open(self.root.join(path)).and_then(|file| file.take(limit as u64).read_to_end(&mut bytes));
        Ok(unless_absent(read).map_err(Error::io("read", path))?.map(|_| bytes))
    }
}

fn unless_absent<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
        other => other.map(Some),
    }
}

/// Files held in memory, by path.
#[derive(Clone, Debug, Default)]
pub struct Memory(pub BTreeMap<String, Vec<u8>>);

impl Tree for Memory {
    fn list(&self, folder: &str) -> Result<Vec<Entry>> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let inside = self.0.range(prefix.clone()..).map_while(|(path, _)| path.strip_prefix(&prefix));
        let names: BTreeMap<&str, bool> =
            inside.map(|rest| rest.split_once('/').map_or((rest, false), |(name, _)| (name, true))).collect();
        Ok(names.into_iter().map(|(name, is_folder)| Entry { name: name.into(), is_folder, is_link: false }).collect())
    }

    fn read(&self, path: &str, limit: usize) -> Result<Option<Vec<u8>>> {
        Ok(self.0.get(path).map(|bytes| bytes[..bytes.len().min(limit)].to_vec()))
    }
}
