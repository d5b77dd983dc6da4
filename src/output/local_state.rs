//! Keeps a `local` backend's states out of git, by a `.gitignore` in their folder.
//!
//! That file ignores itself, since the estate's own `.gitignore` may hide the whole folder. So it is no part of the output
//! that is compared and committed.

use super::{File, FileChange, header};
use crate::{
    Result,
    base::tree::Tree,
    model::{
        Settings,
        state::{UNIT, UNIT_SLUG},
    },
};

/// What writes the file, unless it is up to date, or people have one of their own there.
pub fn ignore(tree: &dyn Tree, settings: &Settings) -> Result<Option<FileChange>> {
    let Some(file) = ignore_file(settings) else { return Ok(None) };
    Ok(match tree.read(&file.path, usize::MAX)? {
        None => Some(FileChange::Create(file)),
        Some(present) if present != file.text.as_bytes() && header::opens(&present) => Some(FileChange::Replace(file)),
        Some(_) => None,
    })
}

/// `None` unless the states have a folder of their own inside the estate.
fn ignore_file(settings: &Settings) -> Option<File> {
    let path = settings.state.as_ref()?.path_in_estate()?;
    let (folder, _) = path[..path.find('{')?].rsplit_once('/')?;
    let mut pattern = String::new();
    for c in path[folder.len()..].chars() {
        if "\\*?[".contains(c) {
            pattern.push('\\');
        }
        pattern.push(c);
    }
    let pattern = pattern.replace(UNIT, "*/*").replace(UNIT_SLUG, "*");
    let text = format!("{}\n{pattern}\n{pattern}.*\n.*.lock.info\n/.gitignore\n", header::line("config"));
    Some(File { path: format!("{folder}/.gitignore"), text })
}
