//! An estate as git holds it: in a commit, or in the index. Nothing here changes the repository.

mod absent;
mod attributes;
mod blobs;
mod index;
mod locate;
mod snapshot;

use std::{
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
};

use rustc_hash::FxHashSet;

pub use self::{absent::work_tree, locate::top_of, snapshot::Snapshot};
use self::{
    index::Index,
    snapshot::{FileMode, ListedFile},
};
use crate::{Error, Result, base::value::quoted};

/// The repository that an estate lies in.
#[derive(Clone, Debug)]
pub struct Repository {
    top: PathBuf,
    /// From the top to the estate's root: empty, or ending in `/`.
    prefix: String,
    /// git's own, which is usually `.git`.
    folder: PathBuf,
    index: PathBuf,
}

impl Repository {
    /// Whether this is a hook of `git commit PATH`, for which git makes an index of those paths alone.
    pub fn is_committing_named_paths(&self) -> bool {
        self.index.file_name().is_some_and(|name| name.to_string_lossy().starts_with("next-index-"))
    }

    /// A path of the estate, from the repository's top.
    pub fn path(&self, path: &str) -> String {
        [&self.prefix, path].concat()
    }

    /// The estate at a commit. Before the first commit, `HEAD` is an empty estate.
    pub fn at(&self, reference: &str) -> Result<Snapshot> {
        let found = output_of(&mut self.command(&["rev-parse", "--verify", "--quiet", "--end-of-options", reference]))?;
        let id = String::from_utf8_lossy(&found.stdout);
        let (listing, index) = if found.status.success() {
            rayon::join(|| self.text(&["ls-tree", "-r", "-z", id.trim()]), || Index::read(self))
        } else if reference == "HEAD" {
            return Snapshot::new(self, Vec::new(), &[]);
        } else {
            let reference = quoted(reference);
            return Err(Error::new(format!("git knows no commit {reference}; a shallow clone may have to fetch it")));
        };
        let (listing, index) = (listing?, index?);
        let on_disk: FxHashSet<_> =
            index.files().filter(|file| file.mode == FileMode::CheckedOut).map(|file| (file.path, file.id)).collect();
        let files = records(&listing).map(|([mode, _, id], path)| {
            let is_on_disk = on_disk.contains(&(path, id)) && FileMode::of(mode) == FileMode::File;
            let mode = if is_on_disk { FileMode::CheckedOut } else { FileMode::of(mode) };
            ListedFile { path, mode, id, is_skipped: false }
        });
        Snapshot::new(self, files.collect(), &["config/"])
    }

    /// The estate as the next commit would hold it.
    pub fn index(&self) -> Result<Snapshot> {
        let index = Index::read(self)?;
        if let Some(path) = index.unmerged().find(|path| path.starts_with(&self.prefix)) {
            return Err(Error::new(format!(
                "{path} has a merge conflict; mend those in config/, run `infragen render` for the rest, then `git add`"
            )));
        }
        Snapshot::new(self, index.files().collect(), &["config/", "generated/"])
    }

    /// The files under `config/` that git neither tracks nor ignores, from the repository's top.
    pub fn drafts(&self) -> Result<Vec<String>> {
        let mut others =
            self.command(&["ls-files", "--others", "--exclude-standard", "-z", "--", &self.path("config")]);
        // Such a commit's own index lacks the other files that are staged.
        if self.is_committing_named_paths() {
            others.env_remove("GIT_INDEX_FILE");
        }
        let listing = text_of(&mut others)?;
        Ok(listing.split_terminator('\0').map(String::from).collect())
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = git(&self.top);
        command.envs([("GIT_DIR", &self.folder), ("GIT_WORK_TREE", &self.top), ("GIT_INDEX_FILE", &self.index)]);
        command.args(args);
        command
    }

    fn text(&self, args: &[&str]) -> Result<String> {
        text_of(&mut self.command(args))
    }
}

fn git(start: &Path) -> Command {
    let mut command = Command::new("git");
    command.arg("--literal-pathspecs").current_dir(start).stdin(Stdio::null());
    command
}

fn output_of(git: &mut Command) -> Result<Output> {
    git.output().map_err(Error::io("run", "git"))
}

fn bytes_of(git: &mut Command) -> Result<Vec<u8>> {
    let Output { status, stdout, stderr } = output_of(git)?;
    if !status.success() {
        let why = String::from_utf8_lossy(&stderr);
        return Err(Error::new(format!("git: {}", why.trim().trim_start_matches("fatal: "))));
    }
    Ok(stdout)
}

fn text_of(git: &mut Command) -> Result<String> {
    Ok(String::from_utf8_lossy(&bytes_of(git)?).into_owned())
}

/// `ls-tree` and `ls-files` both print some words, a tab and a path.
fn records<const WORDS: usize>(listing: &str) -> impl Iterator<Item = ([&str; WORDS], &str)> {
    listing.split_terminator('\0').filter_map(|record| {
        let (words, path) = record.split_once('\t')?;
        let mut words = words.split(' ');
        Some((std::array::from_fn(|_| words.next().unwrap_or_default()), path))
    })
}
