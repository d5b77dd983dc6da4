//! A listing from git, as a [`Tree`]. Links are followed inside the repository, as a checkout's would be.

use std::{
    collections::BTreeMap,
    sync::{Mutex, PoisonError},
};

use rustc_hash::FxHashMap;

use super::{Repository, blobs::Blobs};
use crate::{
    Error, Result,
    base::tree::{Disk, Entry, Tree},
};

/// A file this large is fetched again when it is read, so that a stray archive is not held in memory.
const PREFETCHED_BYTES: usize = 1 << 16;
/// Linux's limit, which ends a loop of links.
const MOST_LINKS: usize = 40;

#[derive(Debug)]
pub struct Snapshot {
    top: Disk,
    prefix: String,
    /// By path from the repository's top.
    files: BTreeMap<String, File>,
    /// Each link's target.
    links: FxHashMap<String, String>,
    blobs: Mutex<Blobs>,
}

#[derive(Debug)]
struct File {
    mode: Mode,
    id: Box<str>,
    bytes: Option<Vec<u8>>,
}

pub struct Listed<'l> {
    pub path: &'l str,
    pub mode: Mode,
    pub id: &'l str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    File,
    /// A file that is the same in the work tree, and is read from there.
    CheckedOut,
    Link,
    Submodule,
}

impl Mode {
    pub fn of(octal: &str) -> Self {
        match octal {
            "120000" => Self::Link,
            "160000" => Self::Submodule,
            _ => Self::File,
        }
    }
}

impl Snapshot {
    /// The files in the estate's `prefetched` folders are fetched at once; any other when it is read.
    pub(super) fn new<'l>(
        repository: &Repository,
        listed: impl Iterator<Item = Listed<'l>>,
        prefetched: &[&str],
    ) -> Result<Self> {
        let (prefix, listed) = (repository.prefix.clone(), listed.collect::<Vec<_>>());
        let is_wanted = |file: &Listed| match file.mode {
            Mode::File => {
                file.path.strip_prefix(&prefix).is_some_and(|path| prefetched.iter().any(|it| path.starts_with(it)))
            }
            mode => mode == Mode::Link,
        };
        let ids: Vec<_> = listed.iter().filter(|file| is_wanted(file)).map(|file| file.id).collect();
        let mut blobs = Blobs::start(repository.command(&["cat-file", "--batch"])).map_err(Error::io("run", "git"))?;
        let mut fetched = blobs.read(&ids, PREFETCHED_BYTES).map_err(Error::io("read", "git's objects"))?.into_iter();

        let mut links = FxHashMap::default();
        let files = listed.iter().map(|file| {
            let bytes = is_wanted(file).then(|| fetched.next()).flatten().filter(|it| it.len() < PREFETCHED_BYTES);
            if let (Mode::Link, Some(target)) = (file.mode, &bytes) {
                links.insert(file.path.to_owned(), String::from_utf8_lossy(target).into_owned());
            }
            (file.path.to_owned(), File { mode: file.mode, id: file.id.into(), bytes })
        });
        let files = files.collect();
        Ok(Self { top: Disk::new(&repository.top), prefix, files, links, blobs: Mutex::new(blobs) })
    }

    /// Where a path of the estate leads, from the repository's top; `None` if out of the repository, or in a circle.
    fn resolve(&self, path: &str) -> Option<String> {
        let mut ahead: Vec<_> = path.rsplit('/').chain(self.prefix.rsplit('/')).collect();
        let (mut reached, mut followed) = (Vec::new(), 0);
        while let Some(part) = ahead.pop() {
            match part {
                "" | "." => continue,
                ".." => _ = reached.pop()?,
                _ => reached.push(part),
            }
            if !self.links.is_empty()
                && let Some(target) = self.links.get(&reached.join("/"))
            {
                followed += 1;
                if followed > MOST_LINKS || target.starts_with('/') {
                    return None;
                }
                reached.pop();
                ahead.extend(target.rsplit('/'));
            }
        }
        Some(reached.join("/"))
    }

    /// The files below a resolved folder, with their paths from it.
    fn below(&self, folder: &str) -> impl Iterator<Item = (&str, &File)> {
        let start = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        self.files.range(start.clone()..).map_while(move |(path, file)| Some((path.strip_prefix(&start)?, file)))
    }
}

impl Tree for Snapshot {
    fn list(&self, folder: &str) -> Result<Vec<Entry>> {
        let Some(resolved) = self.resolve(folder) else {
            return Err(Error::new(format!("cannot read {folder} from git: it links out of the repository")));
        };
        if self.files.get(&resolved).is_some_and(|file| file.mode == Mode::Submodule) {
            return Err(Error::new(format!("cannot read {folder} from git: it is a submodule")));
        }
        let mut entries: Vec<Entry> = Vec::new();
        for (rest, file) in self.below(&resolved) {
            let (name, is_nested) = rest.split_once('/').map_or((rest, false), |(name, _)| (name, true));
            if entries.last().is_some_and(|last| last.name == name) {
                continue;
            }
            let is_link = !is_nested && file.mode == Mode::Link;
            let leads_to_folder =
                || self.resolve(&[folder, name].join("/")).is_some_and(|end| self.below(&end).next().is_some());
            let is_folder = is_nested || file.mode == Mode::Submodule || is_link && leads_to_folder();
            entries.push(Entry { name: name.into(), is_folder, is_link });
        }
        entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        Ok(entries)
    }

    fn read(&self, path: &str, limit: usize) -> Result<Option<Vec<u8>>> {
        let Some(resolved) = self.resolve(path) else { return Ok(None) };
        let fetch = |id: &str| {
            let mut blobs = self.blobs.lock().unwrap_or_else(PoisonError::into_inner);
            Ok(blobs.read(&[id], limit).map_err(Error::io("read", path))?.pop())
        };
        match self.files.get(&resolved) {
            Some(File { bytes: Some(bytes), .. }) => Ok(Some(bytes[..bytes.len().min(limit)].to_vec())),
            Some(File { mode: Mode::CheckedOut, id, .. }) => match self.top.read(&resolved, limit)? {
                // With `core.autocrlf`, git calls a file unchanged whose line endings it has changed itself.
                Some(bytes) if !bytes.contains(&b'\r') => Ok(Some(bytes)),
                _ => fetch(id),
            },
            Some(File { mode: Mode::File, id, .. }) => fetch(id),
            _ => Ok(None),
        }
    }
}
