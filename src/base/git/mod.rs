//! An estate as git holds it: in a commit, or in the index. Nothing here changes the repository.

mod blobs;
mod index;
mod snapshot;

use std::{
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
};

use rustc_hash::FxHashSet;

pub use self::snapshot::Snapshot;
use self::{
    index::Index,
    snapshot::{Listed, Mode},
};
use crate::{Error, Result, base::value::quoted};

/// The repository that an estate lies in.
#[derive(Debug)]
pub struct Repository {
    top: PathBuf,
    /// From the top to the estate's root: empty, or ending in `/`.
    prefix: String,
}

impl Repository {
    pub fn around(root: &Path) -> Result<Self> {
        // In a linked work tree a hook inherits GIT_DIR, and git then takes whatever folder it runs in for the top.
        let start = if std::env::var_os("GIT_DIR").is_some() { Path::new(".") } else { root };
        let asked = Self { top: start.into(), prefix: String::new() }.text(&["rev-parse", "--show-toplevel"])?;
        let real = |path: &Path| path.canonicalize().map_err(Error::io("find", path.display()));
        let (top, root) = (real(asked.trim_end_matches('\n').as_ref())?, real(root)?);
        let outside = |_| Error::new(format!("{} is not in the repository at {}", root.display(), top.display()));
        let prefix = root.strip_prefix(&top).map_err(outside)?.iter().map(|part| format!("{}/", part.display()));
        Ok(Self { prefix: prefix.collect(), top })
    }

    /// A path of the estate, from the repository's top.
    pub fn path(&self, path: &str) -> String {
        [&self.prefix, path].concat()
    }

    /// The estate at a commit. Before the first commit, `HEAD` is an empty estate.
    pub fn at(&self, reference: &str) -> Result<Snapshot> {
        let found = self.output(&["rev-parse", "--verify", "--quiet", "--end-of-options", reference])?;
        let id = String::from_utf8_lossy(&found.stdout);
        let (listing, index) = if found.status.success() {
            rayon::join(|| self.text(&["ls-tree", "-r", "-z", id.trim()]), || Index::read(self))
        } else if reference == "HEAD" {
            return Snapshot::new(self, std::iter::empty(), &[]);
        } else {
            let reference = quoted(reference);
            return Err(Error::new(format!("git knows no commit {reference}; a shallow clone may have to fetch it")));
        };
        let (listing, index) = (listing?, index?);
        let on_disk: FxHashSet<_> =
            index.files().filter(|file| file.mode == Mode::CheckedOut).map(|file| (file.path, file.id)).collect();
        let files = records(&listing).map(|([mode, _, id], path)| match Mode::of(mode) {
            Mode::File if on_disk.contains(&(path, id)) => Listed { path, mode: Mode::CheckedOut, id },
            mode => Listed { path, mode, id },
        });
        Snapshot::new(self, files, &["config/"])
    }

    /// The estate as the next commit would hold it.
    pub fn index(&self) -> Result<Snapshot> {
        let index = Index::read(self)?;
        if let Some(path) = index.unmerged().find(|path| path.starts_with(&self.prefix)) {
            return Err(Error::new(format!(
                "{path} has a merge conflict; mend those in config/, run `infragen render` for the rest, then `git add`"
            )));
        }
        Snapshot::new(self, index.files(), &["config/", "generated/"])
    }

    /// The files under `config/` that git neither tracks nor ignores, from the repository's top.
    pub fn drafts(&self) -> Result<Vec<String>> {
        let listing = self.text(&["ls-files", "--others", "--exclude-standard", "-z", "--", &self.path("config")])?;
        Ok(listing.split_terminator('\0').map(String::from).collect())
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.arg("--literal-pathspecs").args(args).current_dir(&self.top).stdin(Stdio::null());
        command
    }

    fn output(&self, args: &[&str]) -> Result<Output> {
        self.command(args).output().map_err(Error::io("run", "git"))
    }

    fn text(&self, args: &[&str]) -> Result<String> {
        let Output { status, stdout, stderr } = self.output(args)?;
        if !status.success() {
            let why = String::from_utf8_lossy(&stderr);
            return Err(Error::new(format!("git: {}", why.trim().trim_start_matches("fatal: "))));
        }
        Ok(String::from_utf8_lossy(&stdout).into_owned())
    }
}

/// `ls-tree` and `ls-files` both print some words, a tab and a path.
fn records<const WORDS: usize>(listing: &str) -> impl Iterator<Item = ([&str; WORDS], &str)> {
    listing.split_terminator('\0').filter_map(|record| {
        let (words, path) = record.split_once('\t')?;
        let mut words = words.split(' ');
        Some((std::array::from_fn(|_| words.next().unwrap_or_default()), path))
    })
}
