//! One `git cat-file --batch`, for every file of a snapshot.

use std::{
    io::{self, BufRead, BufReader, BufWriter, Read, Write},
    process::{Child, ChildStdout, Command, Stdio},
    thread,
};

#[derive(Debug)]
pub struct Blobs {
    git: Child,
    answers: BufReader<ChildStdout>,
}

impl Blobs {
    pub fn start(mut cat_file: Command) -> io::Result<Self> {
        let mut git = cat_file.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let answers = BufReader::with_capacity(1 << 16, git.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        Ok(Self { git, answers })
    }

    /// The first `limit` bytes of each object. They are asked for all at once, which saves a round trip for each.
    pub fn read(&mut self, ids: &[&str], limit: usize) -> io::Result<Vec<Vec<u8>>> {
        let mut questions = BufWriter::new(self.git.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?);
        let answers = &mut self.answers;
        thread::scope(|scope| {
            // If writing fails, git has gone, and reading says so.
            scope.spawn(move || ids.iter().try_for_each(|id| writeln!(questions, "{id}")));
            // Every answer is read, even after a missing object, or the writer could wait for ever.
            let read: Vec<_> = ids.iter().map(|_| answer(answers, limit)).collect();
            read.into_iter().collect()
        })
    }
}

/// `ID blob SIZE`, the bytes and a newline; or `ID missing`.
fn answer(answers: &mut impl BufRead, limit: usize) -> io::Result<Vec<u8>> {
    let mut header = String::new();
    answers.read_line(&mut header)?;
    let size = header.split_whitespace().nth(2).and_then(|size| size.parse::<usize>().ok());
    let size = size.ok_or_else(|| io::Error::other(format!("git answered {:?}", header.trim())))?;
    let mut bytes = vec![0; size.min(limit)];
    answers.read_exact(&mut bytes)?;
    io::copy(&mut answers.take((size - bytes.len()) as u64 + 1), &mut io::sink())?;
    Ok(bytes)
}

impl Drop for Blobs {
    fn drop(&mut self) {
        // Waiting closes its input, at which it ends.
        _ = self.git.wait();
    }
}
