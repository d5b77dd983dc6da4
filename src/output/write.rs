//! The one place that changes files.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    io::{self, Write},
    path::Path,
    sync::OnceLock,
};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use tempfile::TempPath;

use super::{
    FileChange,
    journal::{self, Step},
    litter::{self, RANDOM, TEMPORARY},
    signals::HeldSignals,
};
use crate::{
    Error, Result,
    base::{tree::Disk, value::printable},
    model::lock,
};

/// The sole right to write under an estate's root, until it is dropped.
///
/// It writes over a file only if its `Disk` has read that, and the file is still as it was then.
pub struct Writer {
    disk: Disk,
    lock: fs::File,
    on_wait: fn(),
    /// From the first write on, so that a command also gets to say what it wrote.
    signals: OnceLock<HeldSignals>,
}

impl Writer {
    /// Waits for any other infragen that is writing here, and clears up after one that was killed.
    ///
    /// Take it before reading what the writes depend on. `on_wait` is called before a wait begins.
    pub fn lock(disk: &Disk, on_wait: fn()) -> Result<Self> {
        let lock = fs::File::open(disk.root()).map_err(Error::io("lock", disk.root().display()))?;
        let writer = Self { disk: disk.clone(), lock, on_wait, signals: OnceLock::new() };
        writer.take_lock()?;
        Ok(writer)
    }

    /// Lets others write while `wait` runs, which may take minutes on the network. A run that only reads has no writer.
    pub fn aside<T>(writer: Option<&Self>, wait: impl FnOnce() -> Result<T>) -> Result<T> {
        let Some(writer) = writer else { return wait() };
        writer.lock.unlock().map_err(Error::io("unlock", writer.root().display()))?;
        let outcome = wait()?;
        writer.take_lock()?;
        Ok(outcome)
    }

    fn take_lock(&self) -> Result<()> {
        if self.lock.try_lock().is_err() {
            (self.on_wait)();
            self.lock.lock().map_err(Error::io("lock", self.root().display()))?;
        }
        if let Some(steps) = journal::read(self.root())? {
            self.run(&journal::undoing(self.root(), &steps)?)?;
            journal::close(self.root())?;
        }
        for path in litter::find(self.root()) {
            // One that cannot be removed is in nobody's way.
            if fs::remove_file(self.root().join(&path)).is_ok() {
                self.remove_empty_folders(&path);
            }
        }
        Ok(())
    }

    fn root(&self) -> &Path {
        self.disk.root()
    }

    /// Makes all of the changes or, if one fails, none. If the process is killed, each file is old or new.
    pub fn apply(&self, changes: &[FileChange]) -> Result<()> {
        self.run(&self.steps(changes, &BTreeMap::new())?)
    }

    /// As [`apply`](Self::apply), for changes that the next run could not work out again, so they go by a journal.
    ///
    /// `moves` gives the old path of each file that moves, by its new one.
    pub fn edit(&self, changes: &[FileChange], moves: &BTreeMap<String, String>) -> Result<()> {
        let steps = self.steps(changes, moves)?;
        if steps.len() < 2 {
            return self.run(&steps);
        }
        self.hold_signals()?;
        let outcome = journal::open(self.root(), &steps).and_then(|()| self.run(&steps));
        // If undoing failed too, the journal stays for the next run.
        if outcome.is_ok() || journal::undoing(self.root(), &steps).is_ok_and(|left| left.is_empty()) {
            return outcome.and(journal::close(self.root()));
        }
        outcome
    }

    /// In an order that does no harm if it stops anywhere.
    fn steps(&self, changes: &[FileChange], moves: &BTreeMap<String, String>) -> Result<Vec<Step>> {
        let twins: FxHashMap<_, _> = moves.iter().flat_map(|(new, old)| [(&**new, old), (&**old, new)]).collect();
        let step = |change: &FileChange| {
            let path = change.path();
            let read = || match journal::contents(self.root(), path)? {
                Some(bytes) if self.disk.has_read(path, &bytes) => Ok(bytes),
                _ => Err(changed_meanwhile(path)),
            };
            let (before, after) = match change {
                FileChange::Create(file) => (None, Some(file.text.clone().into_bytes())),
                FileChange::Replace(file) => (Some(read()?), Some(file.text.clone().into_bytes())),
                FileChange::Remove(_) => (Some(read()?), None),
            };
            Ok(Step { path: path.into(), before, after, twin: twins.get(path).map(|&twin| twin.clone()) })
        };
        let mut steps: Vec<_> = changes.into_par_iter().map(step).collect::<Result<_>>()?;
        let created: FxHashSet<_> =
            steps.iter().filter(|step| step.before.is_none()).map(|step| step.path.to_lowercase()).collect();
        steps.sort_by_cached_key(|step| match step.after {
            // The lock must know of a unit before the unit can be applied. A pin without its import releases the address.
            Some(_) if step.path == lock::PATH || step.path.ends_with("/imports.tf") => 0,
            // Where the file system ignores case, removing `Web1` afterwards would take the new `web1`.
            None if created.contains(&step.path.to_lowercase()) => 1,
            Some(_) => 2,
            None => 3,
        });
        Ok(steps)
    }

    fn run(&self, steps: &[Step]) -> Result<()> {
        if steps.is_empty() {
            return Ok(());
        }
        let folders: BTreeSet<_> = steps.iter().map(|step| folder_of(&step.path)).collect();
        folders.iter().try_for_each(|folder| self.refuse_links(folder))?;
        self.hold_signals()?;
        let mut taken = 0;
        let outcome = self.take(steps, &mut taken).map_err(|error| {
            let undoing: Vec<_> = steps[..taken].iter().rev().map(Step::reversed).collect();
            match self.take(&undoing, &mut 0) {
                Ok(()) => error,
                Err(also) => Error::new(format!("{error}\nThe files changed before that stay changed: {also}")),
            }
        });
        for step in steps.iter().filter(|it| if outcome.is_ok() { it.after.is_none() } else { it.before.is_none() }) {
            self.remove_empty_folders(&step.path);
        }
        outcome
    }

    /// Every new text is on disk before the first file is replaced, so a full disk leaves nothing to undo.
    fn take(&self, steps: &[Step], taken: &mut usize) -> Result<()> {
        let written = steps.iter().filter(|step| step.after.is_some());
        for folder in written.map(|step| folder_of(&step.path)).collect::<BTreeSet<_>>() {
            fs::create_dir_all(self.root().join(folder)).map_err(Error::io("create", printable(folder)))?;
        }
        let stage = |step: &Step| {
            let staged = step.after.as_ref().map(|bytes| self.stage(step, bytes)).transpose();
            staged.map_err(Error::io("write", printable(&step.path)))
        };
        let staged: Vec<_> = steps.into_par_iter().map(stage).collect::<Result<_>>()?;
        for (step, temporary) in steps.iter().zip(staged) {
            let (path, shown) = (self.root().join(&step.path), printable(&step.path));
            // Staging takes time, and an editor knows nothing of our lock.
            if journal::contents(self.root(), &step.path)? != step.before {
                return Err(changed_meanwhile(&step.path));
            }
            match temporary {
                Some(file) => file.persist(path).map_err(|failed| Error::io("replace", shown)(failed.error))?,
                None => fs::remove_file(path).map_err(Error::io("remove", shown))?,
            }
            *taken += 1;
        }
        Ok(())
    }

    fn stage(&self, step: &Step, bytes: &[u8]) -> io::Result<TempPath> {
        // `tempfile` would make it private; the umask should decide, as it does for any file.
        let create = |path: &Path| fs::File::create_new(path);
        let mut temporary = tempfile::Builder::new()
            .prefix(TEMPORARY)
            .rand_bytes(RANDOM)
            .make_in(self.root().join(folder_of(&step.path)), create)?;
        let model = if step.before.is_some() { Some(&step.path) } else { step.twin.as_ref() };
        if let Some(model) = model.and_then(|model| fs::metadata(self.root().join(model)).ok()) {
            inherit(temporary.as_file(), &model);
        }
        temporary.as_file_mut().write_all(bytes)?;
        Ok(temporary.into_temp_path())
    }

    fn hold_signals(&self) -> Result<()> {
        if self.signals.get().is_none() {
            _ = self.signals.set(HeldSignals::new().map_err(Error::io("hold back", "signals"))?);
        }
        Ok(())
    }

    fn remove_empty_folders(&self, above: &str) {
        let mut folders = above.rmatch_indices('/').map(|(end, _)| self.root().join(&above[..end]));
        // The first that still holds something refuses, which ends the climb.
        _ = folders.try_for_each(fs::remove_dir);
    }

    fn refuse_links(&self, folder: &str) -> Result<()> {
        let mut parts = Path::new(folder).ancestors().filter(|part| !part.as_os_str().is_empty());
        match parts.find(|part| self.root().join(part).is_symlink()) {
            Some(link) => Err(Error::new(format!("cannot write in {}: it is a symbolic link", link.display()))),
            None => Ok(()),
        }
    }
}

fn changed_meanwhile(path: &str) -> Error {
    let path = printable(path);
    Error::new(format!("{path} has changed since it was read, so nothing was written; run the command again"))
}

/// Gives a file another's group, owner and mode, as far as the user may and the file system has them.
fn inherit(file: &fs::File, model: &fs::Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        _ = fchown(file, Some(model.uid()), Some(model.gid())).or_else(|_| fchown(file, None, Some(model.gid())));
    }
    _ = file.set_permissions(model.permissions());
}

fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}
