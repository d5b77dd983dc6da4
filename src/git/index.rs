//! git's index, and which of its files are the same in the work tree. Reading those beats unpacking loose objects.

use rustc_hash::FxHashMap;

use super::{
    Repository, records,
    snapshot::{FileMode, ListedFile},
};
use crate::Result;

pub struct Index {
    listing: String,
    /// A letter and a path for each file that the work tree may have otherwise.
    differences: String,
}

impl Index {
    pub fn read(repository: &Repository) -> Result<Self> {
        let (listing, differences) = rayon::join(
            || repository.text(&["ls-files", "-v", "--stage", "-z"]),
            || repository.text(&["diff-files", "--name-status", "--ignore-submodules", "-z"]),
        );
        Ok(Self { listing: listing?, differences: differences? })
    }

    pub fn unmerged(&self) -> impl Iterator<Item = &str> {
        records(&self.listing).filter(|([_, _, _, stage], _)| *stage != "0").map(|(_, path)| path)
    }

    /// The files that a commit would hold.
    pub fn files(&self) -> impl Iterator<Item = ListedFile<'_>> {
        let mut fields = self.differences.split_terminator('\0');
        let differences: FxHashMap<_, _> =
            std::iter::from_fn(|| fields.next().zip(fields.next())).map(|(letter, path)| (path, letter)).collect();
        records(&self.listing).filter_map(move |([tag, mode, id], path)| {
            let mode = match (differences.get(path), FileMode::of(mode)) {
                // `git add --intent-to-add` lists a file as empty, and a commit leaves it out.
                (Some(&"A"), _) => return None,
                // Any other tag is a file that git was told not to look at.
                (None, FileMode::File) if tag == "H" => FileMode::CheckedOut,
                (_, mode) => mode,
            };
            Some(ListedFile { path, mode, id, is_skipped: tag.eq_ignore_ascii_case("S") })
        })
    }
}
