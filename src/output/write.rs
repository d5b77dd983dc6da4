//! The one place that changes files.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use rayon::prelude::*;
use tempfile::TempPath;

use super::{Change, File};
use crate::{Error, Result, model::lock};

/// Starts the name of a file that is not yet in place. Terraform and the loader both skip names with a leading dot.
pub const TEMPORARY: &str = ".infragen-tmp";

/// The sole right to write under an estate's root, until it is dropped.
pub struct Writer {
    root: PathBuf,
    _lock: fs::File,
}

impl Writer {
    /// Waits for any other infragen that is writing here. Take it before reading what the writes depend on.
    pub fn lock(root: &Path) -> Result<Self> {
        let locked = fs::File::open(root).and_then(|folder| folder.lock().map(|()| folder));
        Ok(Self { root: root.into(), _lock: locked.map_err(Error::io("lock", root.display()))? })
    }

    /// Makes the changes, each atomically.
    ///
    /// Every new text is on disk before the first file is replaced, so a full disk or a read-only folder changes nothing.
    pub fn apply(&self, changes: &[Change]) -> Result<()> {
        let folders: BTreeSet<_> = changes.iter().map(|change| folder_of(change.path())).collect();
        folders.iter().try_for_each(|folder| self.refuse_links(folder))?;

        let (mut files, mut removed) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for change in changes {
            match change {
                Change::Create(file) | Change::Replace(file) => files.push(file),
                Change::Remove(path) => removed.entry(path.to_lowercase()).or_default().push(path),
            }
        }
        for folder in files.iter().map(|file| folder_of(&file.path)).collect::<BTreeSet<_>>() {
            fs::create_dir_all(self.root.join(folder)).map_err(Error::io("create", folder))?;
        }
        // The lock goes first: it must know of a unit before the unit can be applied.
        files.sort_by_key(|file| file.path != lock::PATH);
        let stage = |file: &&File| self.stage(file).map_err(Error::io("write", &file.path));
        let staged: Vec<_> = files.par_iter().map(stage).collect::<Result<_>>()?;
        for (file, temporary) in files.iter().zip(staged) {
            let path = self.root.join(&file.path);
            // Where the file system ignores case, removing `Web1` afterwards would take the new `web1`.
            if let Some(old) = removed.get_mut(&file.path.to_lowercase()).and_then(Vec::pop) {
                fs::rename(self.root.join(old), &path).map_err(Error::io("rename", old))?;
                self.remove_empty_folders(old);
            }
            temporary.persist(path).map_err(|failed| Error::io("replace", &file.path)(failed.error))?;
        }
        removed.into_values().flatten().try_for_each(|path| self.remove(path))
    }

    /// Removes a file, and the folders that this leaves empty.
    pub fn remove(&self, path: &str) -> Result<()> {
        fs::remove_file(self.root.join(path)).map_err(Error::io("remove", path))?;
        self.remove_empty_folders(path);
        Ok(())
    }

    fn remove_empty_folders(&self, above: &str) {
        let mut folders = above.rmatch_indices('/').map(|(end, _)| self.root.join(&above[..end]));
        // The first that still holds something refuses, which ends the climb.
        _ = folders.try_for_each(fs::remove_dir);
    }

    fn refuse_links(&self, folder: &str) -> Result<()> {
        match Path::new(folder)
            .ancestors()
            .find(|part| !part.as_os_str().is_empty() && self.root.join(part).is_symlink())
        {
            Some(link) => Err(Error::new(format!("cannot write in {}: it is a symbolic link", link.display()))),
            None => Ok(()),
        }
    }

    fn stage(&self, file: &File) -> io::Result<TempPath> {
        // `tempfile` would make it private; the umask should decide, as it does for any file.
        let create = |path: &Path| fs::File::create_new(path);
        let mut temporary =
            tempfile::Builder::new().prefix(TEMPORARY).make_in(self.root.join(folder_of(&file.path)), create)?;
        temporary.as_file_mut().write_all(file.text.as_bytes())?;
        Ok(temporary.into_temp_path())
    }
}

fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}
