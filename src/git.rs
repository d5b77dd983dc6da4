//! An estate as git holds it: in a commit, or in the index. Nothing here changes the repository.

mod blobs;
mod snapshot;

use std::{
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
};

use rustc_hash::FxHashSet;

pub use self::snapshot::Snapshot;
use self::snapshot::{Listed, Mode};
use crate::{Error, Result, value::quoted};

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
        let (listing, checked_out) = if found.status.success() {
            let id = String::from_utf8_lossy(&found.stdout);
            (self.text(&["ls-tree", "-r", "-z", id.trim()])?, self.untouched_since(id.trim())?)
        } else if reference == "HEAD" {
            Default::default()
        } else {
            let reference = quoted(reference);
            return Err(Error::new(format!("git knows no commit {reference}; a shallow clone may have to fetch it")));
        };
        let files = records(&listing).map(|([mode, _, id], path)| match Mode::of(mode) {
            Mode::File if checked_out.contains(path) => Listed { path, mode: Mode::CheckedOut, id },
            mode => Listed { path, mode, id },
        });
        Snapshot::new(self, files, &["config/"])
    }

    /// The files under `config/` that git knows to be on disk as a commit has them.
    ///
    /// Reading those is much faster than unpacking loose objects.
    fn untouched_since(&self, commit: &str) -> Result<FxHashSet<String>> {
        let config = self.path("config");
        let (tracked, touched) = rayon::join(
            || self.text(&["ls-files", "-v", "-z", "--", &config]),
            || self.text(&["diff-index", "--name-only", "-z", commit, "--", &config]),
        );
        let (tracked, touched) = (tracked?, touched?);
        let touched: FxHashSet<_> = touched.split_terminator('\0').collect();
        // Any other letter is a file that git was told not to look at.
        let watched = tracked.split_terminator('\0').filter_map(|line| line.strip_prefix("H "));
        Ok(watched.filter(|path| !touched.contains(path)).map(String::from).collect())
    }

    /// The estate as the next commit would hold it.
    pub fn index(&self) -> Result<Snapshot> {
        let listing = self.text(&["ls-files", "--stage", "-z"])?;
        let unmerged = records(&listing).find(|([.., stage], path)| *stage != "0" && path.starts_with(&self.prefix));
        if let Some((_, path)) = unmerged {
            return Err(Error::new(format!(
                "{path} has a merge conflict; mend those in config/, run `infragen render` for the rest, then `git add`"
            )));
        }
        // `git add --intent-to-add` lists a file as empty, and a commit leaves it out.
        let promised = self.text(&["diff-files", "--diff-filter=A", "--name-only", "-z"])?;
        let promised: FxHashSet<_> = promised.split_terminator('\0').collect();
        let files = records(&listing).filter(|(_, path)| !promised.contains(path));
        let files = files.map(|([mode, id, _], path)| Listed { path, mode: Mode::of(mode), id });
        Snapshot::new(self, files, &["config/", "generated/"])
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

/// `ls-tree` and `ls-files` both print three words, a tab and a path.
fn records(listing: &str) -> impl Iterator<Item = ([&str; 3], &str)> {
    listing.split_terminator('\0').filter_map(|record| {
        let (words, path) = record.split_once('\t')?;
        let mut words = words.split(' ');
        Some(([words.next()?, words.next()?, words.next()?], path))
    })
}
