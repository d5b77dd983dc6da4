//! The files that git rewrites as it checks them out, line endings aside.

use std::{
    io::{self, BufWriter, Write},
    process::Stdio,
    thread,
};

use rustc_hash::FxHashSet;

use super::{ListedFile, Repository};
use crate::{Error, Result};

/// The paths of the files that have `ident`, a filter or another encoding.
pub fn rewritten(repository: &Repository, listed: &[ListedFile]) -> Result<FxHashSet<String>> {
    let mut check = repository.command(&["check-attr", "--all", "--stdin", "-z"]);
    let mut ask = || {
        // Or git would write each path's answer by itself.
        let mut git = check.env("GIT_FLUSH", "0").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut questions = BufWriter::new(git.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?);
        let output = thread::scope(|scope| {
            scope.spawn(move || listed.iter().try_for_each(|file| write!(questions, "{}\0", file.path)));
            git.wait_with_output()
        })?;
        if output.status.success() { Ok(output.stdout) } else { Err(io::Error::other(output.status.to_string())) }
    };
    let answers = ask().map_err(Error::io("read", "git's attributes"))?;
    let answers = String::from_utf8_lossy(&answers);
    let (mut fields, mut found) = (answers.split('\0'), FxHashSet::default());
    while let (Some(path), Some(attribute), Some(value)) = (fields.next(), fields.next(), fields.next()) {
        if ["ident", "filter", "working-tree-encoding"].contains(&attribute) && value != "unset" {
            found.insert(path.to_owned());
        }
    }
    Ok(found)
}
