//! Which repository an estate lies in.
//!
//! git gives a hook `GIT_DIR` and `GIT_INDEX_FILE`. They fit only the folder that the hook starts in, and only the
//! repository that is committing, which is not the estate's if that is a submodule.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use super::{Repository, git, text_of};
use crate::{Error, Result};

const INHERITED: [&str; 3] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"];

impl Repository {
    pub fn around(root: &Path) -> Result<Self> {
        let root = real(root)?;
        let mut search = git(&root);
        for name in INHERITED {
            search.env_remove(name);
        }
        let told = env::var_os("GIT_DIR").map(|_| ask(git(".".as_ref())));
        let is_work_tree_given = env::var_os("GIT_WORK_TREE").is_some();
        let (top, folder) = match (ask(search), told) {
            (Ok((_, found)), Some(Ok(told))) if is_work_tree_given && found != told.1 => told,
            (Err(_), Some(told)) => told?,
            (found, _) => found?,
        };
        let outside = |_| Error::new(format!("{} is not in the repository at {}", root.display(), top.display()));
        let prefix = root.strip_prefix(&top).map_err(outside)?.iter().map(|part| format!("{}/", part.display()));
        let given = env::var_os("GIT_INDEX_FILE").map(|index| top.join(index));
        let index = given.filter(|index| !is_of_another(index, &folder)).unwrap_or_else(|| folder.join("index"));
        Ok(Self { prefix: prefix.collect(), top, folder, index })
    }
}

/// The work tree's top, and git's own folder.
fn ask(mut git: Command) -> Result<(PathBuf, PathBuf)> {
    let answer = text_of(git.args(["rev-parse", "--show-toplevel", "--absolute-git-dir"]))?;
    let (top, folder) = answer.trim_end_matches('\n').split_once('\n').unwrap_or_default();
    Ok((real(top.as_ref())?, real(folder.as_ref())?))
}

fn real(path: &Path) -> Result<PathBuf> {
    path.canonicalize().map_err(Error::io("find", path.display()))
}

/// Whether an index belongs to another repository than the one in `folder`. A tool's scratch index belongs to none.
fn is_of_another(index: &Path, folder: &Path) -> bool {
    let home = index.parent().and_then(|home| home.canonicalize().ok()).filter(|home| home.is_dir());
    home.is_none_or(|home| home != folder && home.join("HEAD").exists())
}

/// The top of the work tree around `root`, found without running git.
pub fn top_of(root: &Path) -> Option<PathBuf> {
    Some(root.canonicalize().ok()?.ancestors().find(|folder| folder.join(".git").exists())?.into())
}

/// Whether a work tree has patterns for a sparse checkout, in use or not.
pub fn may_be_sparse(top: &Path) -> bool {
    // In a linked work tree or a submodule, `.git` is a file that names the folder.
    let pointer = fs::read_to_string(top.join(".git")).unwrap_or_default();
    top.join(pointer.trim_end().strip_prefix("gitdir: ").unwrap_or(".git")).join("info/sparse-checkout").exists()
}
