//! The temporary files that a killed run leaves behind.

use std::{fs, path::Path};

use rayon::prelude::*;

use super::journal;

/// Starts the name of a file that is not yet in place. Terraform and the loader both skip names with a leading dot.
pub const TEMPORARY: &str = ".infragen-tmp";
/// How many random characters end that name.
pub const RANDOM: usize = 6;

/// Where files are written, beside the root itself, and how many folders deep.
const FOLDERS: [(&str, usize); 5] =
    [(".vscode", 1), ("config", 4), ("environments", 3), ("generated", 3), ("schemas", 1)];

/// Their paths. No link is followed, and a folder that cannot be listed has none.
pub fn find(root: &Path) -> Vec<String> {
    let (mut litter, mut level) = list(root, "", 1);
    level.clear();
    for (folder, depth) in FOLDERS {
        if !root.join(folder).is_symlink() {
            level.push((format!("{folder}/"), depth));
        }
    }
    while !level.is_empty() {
        let listed: Vec<_> = level.par_drain(..).map(|(folder, depth)| list(root, &folder, depth)).collect();
        for (files, folders) in listed {
            litter.extend(files);
            level.extend(folders);
        }
    }
    litter
}

/// A folder's temporary files, and the folders in it that are still to be listed.
fn list(root: &Path, folder: &str, depth: usize) -> (Vec<String>, Vec<(String, usize)>) {
    let (mut litter, mut below) = (Vec::new(), Vec::new());
    for entry in fs::read_dir(root.join(folder)).into_iter().flatten().flatten() {
        let (Ok(name), Ok(kind)) = (entry.file_name().into_string(), entry.file_type()) else { continue };
        if kind.is_dir() && depth > 1 && !name.starts_with('.') {
            below.push((format!("{folder}{name}/"), depth - 1));
        } else if kind.is_file() && is_temporary(&name) {
            litter.push(format!("{folder}{name}"));
        }
    }
    (litter, below)
}

fn is_temporary(name: &str) -> bool {
    [TEMPORARY, journal::PATH].iter().any(|start| name.strip_prefix(start).is_some_and(|end| end.len() == RANDOM))
}
