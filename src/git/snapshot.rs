//! A listing from git, as a [`Tree`] that reads as a fresh checkout would: through links, submodules and filters.

use std::{
    collections::BTreeMap,
    sync::{Mutex, OnceLock, PoisonError},
};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Repository, attributes::rewritten, blobs::Blobs, bytes_of};
use crate::{
    Error, Result,
    base::{
        tree::{Disk, Entry, Tree},
        value::printable,
    },
};

/// A file this large is fetched again when it is read, so that a stray archive is not held in memory.
const PREFETCHED_BYTES: usize = 1 << 16;
/// Linux's limit, which ends a loop of links.
const MOST_LINKS: usize = 40;

#[derive(Debug)]
pub struct Snapshot {
    repository: Repository,
    top: Disk,
    /// By path from the repository's top.
    files: BTreeMap<String, StoredFile>,
    /// Each link's target.
    links: FxHashMap<String, String>,
    /// Each is opened when it is first read, or holds why it cannot be.
    submodules: FxHashMap<String, OnceLock<Result<Snapshot, String>>>,
    /// The paths that a checkout writes otherwise than git stores them.
    rewritten: FxHashSet<String>,
    blobs: Mutex<Blobs>,
}

#[derive(Debug)]
struct StoredFile {
    mode: FileMode,
    id: Box<str>,
    bytes: Option<Vec<u8>>,
}

pub struct ListedFile<'l> {
    pub path: &'l str,
    pub mode: FileMode,
    pub id: &'l str,
    /// Whether git does not expect it in the work tree, as in a sparse checkout.
    pub is_skipped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileMode {
    File,
    /// A file that is the same in the work tree, and is read from there.
    CheckedOut,
    Link,
    Submodule,
}

impl FileMode {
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
    pub(super) fn new(repository: &Repository, listed: Vec<ListedFile>, prefetched: &[&str]) -> Result<Self> {
        let prefix = &repository.prefix;
        let is_wanted = |file: &ListedFile| match file.mode {
            FileMode::File => {
                file.path.strip_prefix(prefix).is_some_and(|path| prefetched.iter().any(|it| path.starts_with(it)))
            }
            mode => mode == FileMode::Link,
        };
        let ids: Vec<_> = listed.iter().filter(|file| is_wanted(file)).map(|file| file.id).collect();
        let mut blobs = Blobs::start(repository.command(&["cat-file", "--batch"])).map_err(Error::io("run", "git"))?;
        let (fetched, rewritten) =
            rayon::join(|| blobs.read(&ids, PREFETCHED_BYTES), || rewritten(repository, &listed));
        let mut fetched = fetched.map_err(Error::io("read", "git's objects"))?.into_iter();

        let mut links = FxHashMap::default();
        let files = listed.iter().map(|file| {
            let bytes = is_wanted(file).then(|| fetched.next()).flatten().filter(|it| it.len() < PREFETCHED_BYTES);
            if let (FileMode::Link, Some(target)) = (file.mode, &bytes) {
                links.insert(file.path.to_owned(), String::from_utf8_lossy(target).into_owned());
            }
            (file.path.to_owned(), StoredFile { mode: file.mode, id: file.id.into(), bytes })
        });
        let files = files.collect();
        let submodules = listed.iter().filter(|file| file.mode == FileMode::Submodule);
        Ok(Self {
            repository: repository.clone(),
            top: Disk::new(&repository.top),
            files,
            links,
            submodules: submodules.map(|file| (file.path.to_owned(), OnceLock::new())).collect(),
            rewritten: rewritten?,
            blobs: Mutex::new(blobs),
        })
    }

    /// Whether a path of the estate is a listed file, or a folder with one below it.
    pub(super) fn holds(&self, path: &str) -> bool {
        self.resolve(path).is_some_and(|end| self.files.contains_key(&end) || self.below(&end).next().is_some())
    }

    /// Where a path of the estate leads, from the repository's top; `None` if out of the repository, or in a circle.
    pub(super) fn resolve(&self, path: &str) -> Option<String> {
        let mut ahead: Vec<_> = path.rsplit('/').chain(self.repository.prefix.rsplit('/')).collect();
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
    fn below(&self, folder: &str) -> impl Iterator<Item = (&str, &StoredFile)> {
        let start = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        self.files.range(start.clone()..).map_while(move |(path, file)| Some((path.strip_prefix(&start)?, file)))
    }

    fn leads_to_folder(&self, link: &str) -> bool {
        let Some(end) = self.resolve(link) else { return false };
        match self.submodule(&end) {
            Ok(Some((inner, rest))) => inner.leads_to_folder(rest),
            Ok(None) => self.below(&end).next().is_some(),
            // Whoever lists it is told why that fails.
            Err(_) => true,
        }
    }

    /// The submodule that a resolved path lies in, at the commit that is listed for it, and the rest of the path.
    fn submodule<'p>(&self, resolved: &'p str) -> Result<Option<(&Self, &'p str)>> {
        let mut ends = resolved.match_indices('/').map(|(end, _)| end).chain([resolved.len()]);
        let Some((path, opened)) = ends.find_map(|end| self.submodules.get_key_value(&resolved[..end])) else {
            return Ok(None);
        };
        let open = || {
            let root = self.top.root().join(path);
            if !root.join(".git").exists() {
                return Err("it is not checked out; run `git submodule update --init`".into());
            }
            Repository::around(&root).and_then(|inner| inner.at(&self.files[path].id)).map_err(|why| why.to_string())
        };
        // Opening runs parallel work, which could come back here on this thread if it ran inside `get_or_init`.
        if opened.get().is_none() {
            _ = opened.set(open());
        }
        match opened.get_or_init(open) {
            Ok(inner) => Ok(Some((inner, resolved[path.len()..].trim_start_matches('/')))),
            Err(why) => Err(Error::new(format!("cannot read the submodule {}: {why}", printable(path)))),
        }
    }

    /// A file's first bytes, as git stores them.
    fn stored(&self, path: &str, file: &StoredFile, limit: usize) -> Result<Vec<u8>> {
        if let Some(bytes) = &file.bytes {
            return Ok(bytes[..bytes.len().min(limit)].to_vec());
        }
        // git calls a file unchanged even if the work tree has CRLF where it stores LF, so such a file is fetched.
        if file.mode == FileMode::CheckedOut
            && let Some(bytes) = self.top.read(path, limit)?
            && !bytes.contains(&b'\r')
        {
            return Ok(bytes);
        }
        let mut blobs = self.blobs.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(blobs.read(&[&file.id], limit).map_err(Error::io("read", printable(path)))?.pop().unwrap_or_default())
    }

    /// A file's first bytes, as a checkout would write them. It takes a process, since a batch misstates the sizes.
    fn converted(&self, path: &str, file: &StoredFile, limit: usize) -> Result<Vec<u8>> {
        let args = ["-c", "core.autocrlf=false", "cat-file", "--filters", &format!("--path={path}"), &file.id];
        let mut bytes = bytes_of(&mut self.repository.command(&args))?;
        bytes.truncate(limit);
        Ok(bytes)
    }
}

impl Tree for Snapshot {
    fn list(&self, folder: &str) -> Result<Vec<Entry>> {
        let Some(resolved) = self.resolve(folder) else {
            return Err(Error::new(format!("cannot read {folder} from git: it links out of the repository")));
        };
        if let Some((inner, rest)) = self.submodule(&resolved)? {
            return inner.list(rest);
        }
        let mut entries: Vec<Entry> = Vec::new();
        for (rest, file) in self.below(&resolved) {
            let (name, is_nested) = rest.split_once('/').map_or((rest, false), |(name, _)| (name, true));
            if entries.last().is_some_and(|last| last.name == name) {
                continue;
            }
            let is_link = !is_nested && file.mode == FileMode::Link;
            let is_folder = is_nested
                || file.mode == FileMode::Submodule
                || is_link && self.leads_to_folder(&[folder, name].join("/"));
            entries.push(Entry { name: name.into(), is_folder, is_link });
        }
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(entries)
    }

    fn read(&self, path: &str, limit: usize) -> Result<Option<Vec<u8>>> {
        let Some(resolved) = self.resolve(path) else { return Ok(None) };
        if let Some((inner, rest)) = self.submodule(&resolved)? {
            return inner.read(rest, limit);
        }
        let Some(file) = self.files.get(&resolved) else { return Ok(None) };
        if self.rewritten.contains(&resolved) {
            return self.converted(&resolved, file, limit).map(Some);
        }
        self.stored(&resolved, file, limit).map(Some)
    }
}
