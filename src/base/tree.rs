//! Where an estate's files are read from. The compiler sees only this trait, so it can judge the work tree,
//! git's index, an old commit or an edit that is not yet written.

use std::{
    collections::BTreeMap,
    fmt::Debug,
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::{
    Error, Result,
    base::{seen::Seen, value::printable},
};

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

/// Files that belong under a [`Disk`]'s folder, and are kept somewhere else.
pub(crate) trait Supplement: Tree + Send + Debug {
    /// Fails if the folder is too incomplete for these files to be written in it.
    fn check_writable(&self, paths: &[&str]) -> Result<()>;
}

/// The files under a folder on disk.
#[derive(Clone, Debug)]
pub struct Disk {
    root: PathBuf,
    supplement: Option<Arc<dyn Supplement>>,
    seen: Arc<Seen>,
}

impl Disk {
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into(), supplement: None, seen: Arc::default() }
    }

    /// Reads from `supplement` what the folder lacks.
    pub(crate) fn with(self, supplement: impl Supplement + 'static) -> Self {
        Self { supplement: Some(Arc::new(supplement)), ..self }
    }

    pub(crate) fn check_writable<'p>(&self, paths: impl IntoIterator<Item = &'p str>) -> Result<()> {
        let Some(supplement) = &self.supplement else { return Ok(()) };
        supplement.check_writable(&Vec::from_iter(paths))
    }

    /// Whether this, or a clone of it, has read the file, and found these bytes when it first did.
    pub(crate) fn has_read(&self, path: &str, bytes: &[u8]) -> bool {
        self.seen.holds(path, bytes)
    }

    /// For a command that goes on from what it has itself written.
    pub fn forget_readings(&self) {
        self.seen.clear();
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
        let mut entries: Vec<Entry> =
            unless_absent(listed).map_err(Error::io("list", printable(folder)))?.unwrap_or_default();
        if let Some(supplement) = &self.supplement {
            entries.extend(supplement.list(folder)?);
        }
        // A link to a folder of the supplement is listed twice, and only the supplement knows where it leads.
        entries.sort_by(|a, b| a.name.cmp(&b.name).then(b.is_folder.cmp(&a.is_folder)));
        entries.dedup_by(|a, b| a.name == b.name);
        Ok(entries)
    }

    fn read(&self, path: &str, limit: usize) -> Result<Option<Vec<u8>>> {
        // Most files fit at once, which saves asking for each one's size.
        let mut bytes = Vec::with_capacity(limit.min(8 * 1024));
        let read = File::open(self.root.join(path)).and_then(|file| file.take(limit as u64).read_to_end(&mut bytes));
        let read = unless_absent(read).map_err(Error::io("read", printable(path)))?.map(|_| bytes);
        self.seen.add(path, read.as_deref(), limit);
        match (read, &self.supplement) {
            (None, Some(supplement)) => supplement.read(path, limit),
            (read, _) => Ok(read),
        }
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
