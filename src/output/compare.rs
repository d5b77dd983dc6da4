//! What a render would change. Nothing is written here.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{File, header};
use crate::{
    Result,
    base::tree::{Entry, Tree},
    model::{Estate, lock::Lock},
};

const FOLDERS: [&str; 2] = ["environments", "generated"];
const EXTENSIONS: [&str; 4] = [".tf", ".hcl", ".md", ".conf"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileChange {
    Create(File),
    Replace(File),
    Remove(String),
}

impl FileChange {
    pub fn write(path: &str, text: String, exists: bool) -> Self {
        let file = File { path: path.into(), text };
        if exists { Self::Replace(file) } else { Self::Create(file) }
    }

    pub fn path(&self) -> &str {
        match self {
            Self::Create(file) | Self::Replace(file) => &file.path,
            Self::Remove(path) => path,
        }
    }
}

#[derive(Debug, Default)]
pub struct Comparison {
    /// Sorted by path.
    pub changes: Vec<FileChange>,
    pub unchanged: usize,
    /// Whether a file is stale only for its line endings.
    pub has_crlf: bool,
    /// What is not ours and stands where we must write: its path, and what it is.
    pub obstacles: BTreeSet<(String, &'static str)>,
}

enum Verdict {
    Same(String),
    Stale(FileChange),
    Crlf(File),
    Blocked(String, &'static str),
}

pub fn compare(tree: &dyn Tree, estate: &Estate, lock: &Lock) -> Result<Comparison> {
    let mut present = survey(tree)?;
    let verdicts = super::files(estate, lock, |file| judge(tree, &present, file))?;
    let mut comparison = Comparison::default();
    for verdict in verdicts {
        match verdict? {
            Verdict::Same(path) => {
                present.remove(&path);
                comparison.unchanged += 1;
            }
            Verdict::Stale(change) => {
                present.remove(change.path());
                comparison.changes.push(change);
            }
            Verdict::Crlf(file) => {
                present.remove(&file.path);
                comparison.changes.push(FileChange::Replace(file));
                comparison.has_crlf = true;
            }
            Verdict::Blocked(path, what) => _ = comparison.obstacles.insert((path, what)),
        }
    }
    for (path, _) in present.into_iter().filter(|(_, entry)| !entry.is_folder && !entry.is_link) {
        let could_be_ours = path.contains('/') && EXTENSIONS.iter().any(|extension| path.ends_with(extension));
        if could_be_ours && tree.read(&path, header::REACH)?.is_some_and(|start| header::opens(&start)) {
            comparison.changes.push(FileChange::Remove(path));
        }
    }
    comparison.changes.sort_by(|a, b| a.path().cmp(b.path()));
    Ok(comparison)
}

/// The root's entries, and the output folders' down to each unit's files. Caches lie deeper, or behind a dot.
fn survey(tree: &dyn Tree) -> Result<FxHashMap<String, Entry>> {
    let mut present = FxHashMap::default();
    let mut level: Vec<_> = tree.list("")?.into_iter().map(|entry| (entry.name.clone(), entry)).collect();
    for depth in 0..4 {
        let is_ours = |path: &str, entry: &Entry| {
            if depth == 0 { FOLDERS.contains(&path) } else { depth < 3 && !entry.name.starts_with('.') }
        };
        let folders = level.iter().filter(|(path, entry)| entry.is_folder && !entry.is_link && is_ours(path, entry));
        let inside = |(folder, _): &(String, Entry)| {
            Ok(tree.list(folder)?.into_iter().map(|entry| ([folder, &*entry.name].join("/"), entry)).collect())
        };
        let below: Vec<Vec<_>> = Vec::from_iter(folders).into_par_iter().map(inside).collect::<Result<_>>()?;
        present.extend(std::mem::replace(&mut level, below.into_iter().flatten().collect()));
    }
    Ok(present)
}

fn judge(tree: &dyn Tree, present: &FxHashMap<String, Entry>, file: File) -> Result<Verdict> {
    let entry = present.get(&file.path);
    let obstacle = match entry {
        Some(entry) => (entry.is_link || entry.is_folder).then_some((&file.path, entry)),
        None => (file.path.match_indices('/'))
            .filter_map(|(end, _)| present.get_key_value(&file.path[..end]))
            .find(|(_, above)| above.is_link || !above.is_folder),
    };
    if let Some((path, obstacle)) = obstacle {
        let what = match obstacle {
            Entry { is_link: true, .. } => "a symbolic link",
            Entry { is_folder: true, .. } => "a folder",
            _ => "a file",
        };
        return Ok(Verdict::Blocked(path.clone(), what));
    }
    // A name that is not listed is read too: where the file system ignores case, another spelling answers to it.
    Ok(match (tree.read(&file.path, (file.text.len() * 2 + 1).max(header::REACH))?, entry) {
        (Some(bytes), Some(_)) if bytes == file.text.as_bytes() => Verdict::Same(file.path),
        (Some(bytes), Some(_)) if is_same_but_for_crlf(&bytes, &file.text) => {
            if file.text.contains("<<") {
                Verdict::Crlf(file)
            } else {
                Verdict::Same(file.path)
            }
        }
        (Some(bytes), _) if !header::opens(&bytes) => Verdict::Blocked(file.path, "not a generated file"),
        (Some(_), Some(_)) => Verdict::Stale(FileChange::Replace(file)),
        _ => Verdict::Stale(FileChange::Create(file)),
    })
}

/// git on Windows checks files out with CRLF. Terraform reads them alike, except inside a heredoc.
fn is_same_but_for_crlf(bytes: &[u8], text: &str) -> bool {
    bytes.contains(&b'\r') && str::from_utf8(bytes).is_ok_and(|present| present.replace("\r\n", "\n") == text)
}
