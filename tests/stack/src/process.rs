//! Running a program to its end.

use std::process::{Command, Output, Stdio};

/// What a finished program left.
#[derive(Debug)]
pub struct Run {
    command: String,
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub trait RunExt {
    /// Runs the command, whatever its exit status.
    fn run(&mut self) -> Run;
}

impl RunExt for Command {
    #[track_caller]
    fn run(&mut self) -> Run {
        match self.stdin(Stdio::null()).output() {
            Ok(output) => Run::new(self, &output),
            Err(error) => panic!("cannot run {}: {error}", self.get_program().display()),
        }
    }
}

impl Run {
    pub(crate) fn new(command: &Command, output: &Output) -> Self {
        let words = std::iter::once(command.get_program()).chain(command.get_args());
        Self {
            command: words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" "),
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    /// Both streams.
    pub fn output(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        self.exits(0)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert!(
            self.code == Some(code),
            "`{}` exited with {:?}, not {code}:\n{}",
            self.command,
            self.code,
            self.output()
        );
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.output().contains(text), "`{}` did not say {text:?}:\n{}", self.command, self.output());
        self
    }
}
