//! What an edit is about to change. It is on disk while the edit is made, so that one that is killed can be undone.

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

use serde::{Deserialize, Serialize};

use super::litter::RANDOM;
use crate::{Error, Result, base::value::printable};

/// It starts as the temporary files do, which git is told to ignore.
pub const PATH: &str = ".infragen-tmp-journal";

/// One file's bytes before and after; `None` where there is no file.
#[derive(Clone, Serialize, Deserialize)]
pub struct Step {
    pub path: String,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
    /// For a file that moves, its other path. The new file takes its permissions from there.
    pub twin: Option<String>,
}

impl Step {
    pub fn reversed(&self) -> Self {
        let Self { path, before, after, twin } = self.clone();
        Self { path, before: after, after: before, twin }
    }

    /// A journal may have come with a checkout, so it is not trusted to lead anywhere else.
    fn is_of_an_edit(&self) -> bool {
        ["config/", "generated/"].iter().any(|folder| self.path.starts_with(folder))
            && self.path.split(['/', '\\']).all(|part| !part.starts_with('.'))
    }
}

pub fn open(root: &Path, steps: &[Step]) -> Result<()> {
    let write = || -> io::Result<()> {
        // It is private, as the files in it may be.
        let mut file = tempfile::Builder::new().prefix(PATH).rand_bytes(RANDOM).tempfile_in(root)?;
        file.write_all(&serde_json::to_vec(steps)?)?;
        file.persist(root.join(PATH)).map(drop).map_err(|failed| failed.error)
    };
    write().map_err(Error::io("write", PATH))
}

pub fn close(root: &Path) -> Result<()> {
    fs::remove_file(root.join(PATH)).map_err(Error::io("remove", PATH))
}

/// The steps of an edit that did not end.
pub fn read(root: &Path) -> Result<Option<Vec<Step>>> {
    let Some(bytes) = contents(root, PATH)? else { return Ok(None) };
    let steps = serde_json::from_slice::<Vec<Step>>(&bytes).ok().filter(|steps| steps.iter().all(Step::is_of_an_edit));
    steps.map(Some).ok_or_else(|| Error::new(format!("{PATH} is not the journal of an edit; delete it")))
}

/// The steps that take an edit back. There are none if it is whole, or if someone has changed one of its files since.
pub fn undoing(root: &Path, steps: &[Step]) -> Result<Vec<Step>> {
    let (mut taken, mut is_whole) = (Vec::new(), true);
    for step in steps.iter().rev() {
        match contents(root, &step.path)? {
            now if now == step.after => taken.push(step.reversed()),
            now if now == step.before => is_whole = false,
            _ => return Ok(Vec::new()),
        }
    }
    Ok(if is_whole { Vec::new() } else { taken })
}

pub fn contents(root: &Path, path: &str) -> Result<Option<Vec<u8>>> {
    match fs::read(root.join(path)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(Error::io("read", printable(path))),
    }
}
