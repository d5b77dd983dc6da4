//! Network namespaces, and the processes that run in them.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use crate::RunExt;

/// Lasts as long as the process that holds it, so nothing is left on the machine.
pub struct Namespace(Process);

impl Namespace {
    /// Two, with a cable between their `eth0`s, which are down.
    pub fn cabled_pair() -> (Self, Self) {
        let (one, other) = (Self::new(), Self::new());
        one.ip(&format!("link add name eth0 type veth peer name eth0 netns {}", other.0.0.id()));
        (one, other)
    }

    fn new() -> Self {
        Self(Process::start(Command::new("unshare").args(["--net", "sh", "-c", "echo made; exec cat"]), "made"))
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new("nsenter");
        command.env_clear().env("PATH", "/usr/sbin:/usr/bin:/sbin:/bin");
        command.args(["--net", "--target", &self.0.0.id().to_string(), program]);
        command
    }

    #[track_caller]
    pub fn ip(&self, arguments: &str) {
        self.command("ip").args(arguments.split(' ')).run().succeeds();
    }
}

/// Killed when dropped.
pub struct Process(Child);

impl Process {
    /// Returns once it has printed `ready`.
    pub fn start(command: &mut Command, ready: &str) -> Self {
        let mut process = Self(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
        let (mut lines, mut log) = (BufReader::new(process.0.stdout.take().unwrap()).lines(), String::new());
        while !log.contains(ready) {
            log += &(lines.next().unwrap_or_else(|| panic!("{command:?} ended:\n{log}")).unwrap() + "\n");
        }
        std::thread::spawn(move || lines.count());
        process
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}
