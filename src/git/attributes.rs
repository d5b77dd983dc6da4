//! The files that git rewrites as it checks them out, line endings aside.

use std::{
    io::{self, BufWriter, Write},
    process::Stdio,
    thread,
};

use rustc_hash::FxHashSet;

use super::Repository;
use crate::{Error, Result};

/// Those of `paths` that have `ident`, a filter or another encoding.
pub fn rewritten<'p>(
    repository: &Repository,
    mut paths: impl Iterator<Item = &'p str> + Send,
) -> Result<FxHashSet<String>> {
    let mut check = repository.command(&["check-attr", "--all", "--stdin", "-z"]);
    let ask = || {
        // Or git would write each path's answer by itself.
        let mut git = check.env("GIT_FLUSH", "0").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut questions = BufWriter::new(git.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?);
        let output = thread::scope(|scope| {
            scope.spawn(move || paths.try_for_each(|path| write!(questions, "{path}\0")));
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
