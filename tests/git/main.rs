//! The commands that ask git, against the real git, in the states that a checkout can be in.

mod accept;
mod changed;
mod conversions;
mod hook;
mod refs;
mod sparse;
mod submodules;
#[path = "../support/mod.rs"]
mod support;

use std::{env, fs, os::unix::fs::PermissionsExt, path::Path, process::Command};

use support::sandbox::{Run, Sandbox};

const STAGE_OUTPUT: &str = "add generated environments infragen.lock";

trait Says {
    fn says(self, words: &str) -> Self;
}

impl Says for Run {
    #[track_caller]
    fn says(self, words: &str) -> Self {
        assert!(
            self.stdout.contains(words) || self.stderr.contains(words),
            "no {words:?} in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }
}

/// `line` is git's arguments, with spaces between them. Its hooks find the binary under test.
fn git_command(estate: &Sandbox, line: &str) -> Command {
    let ours = Path::new(env!("CARGO_BIN_EXE_infragen")).parent().unwrap();
    let mut git = Command::new("git");
    git.current_dir(estate.root()).env_clear().env("GIT_CONFIG_NOSYSTEM", "1");
    git.env("PATH", format!("{}:{}", ours.display(), env::var("PATH").unwrap()));
    for setting in ["user.name=test", "user.email=test@example.net", "protocol.file.allow=always"] {
        git.args(["-c", setting]);
    }
    git.args(line.split(' '));
    git
}

fn git(estate: &Sandbox, line: &str) -> Run {
    Run::of(&mut git_command(estate, line))
}

fn commit(estate: &Sandbox) {
    for line in ["init --initial-branch main", "add --all", "commit --message Step"] {
        git(estate, line).exits(0);
    }
}

fn install(estate: &Sandbox, script: &str) {
    estate.write(".git/hooks/pre-commit", format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(estate.path(".git/hooks/pre-commit"), fs::Permissions::from_mode(0o755)).unwrap();
}

fn hook(estate: &Sandbox) -> Run {
    estate.run(&["render", "--hook"])
}

fn check_staged(estate: &Sandbox) -> Run {
    estate.run(&["render", "--check", "--staged"])
}

/// The subnet `lan` on 198.18.`third`.0/24, and the network `mgmt`.
fn lan(estate: &Sandbox, dc: &str, third: u8) {
    estate.write(&format!("config/au/{dc}/subnets/lan.yaml"), format!("prefix: 198.18.{third}.0/24\n"));
    estate.write(&format!("config/au/{dc}/networks/mgmt.yaml"), "subnet: lan\n");
}

fn device(name: &str) -> String {
    format!("config/au/syd1/devices/{name}.yaml")
}

/// `place` is `dc/name`.
fn put_device(estate: &Sandbox, place: &str, rest: &str) {
    let path = format!("config/au/{}.yaml", place.replace('/', "/devices/"));
    estate.write(&path, format!("role: roles::base\nmodel_hint: m\n{rest}"));
}

fn host(estate: &Sandbox, name: &str, octet: u8) {
    put_device(estate, &format!("syd1/{name}"), &format!("networks: {{mgmt: 198.18.15.{octet}}}\n"));
}

fn render_and_commit(estate: &Sandbox) {
    estate.run(&["render"]).exits(0);
    commit(estate);
}

/// `lan`, and `web1` on .14: rendered and committed, on the branch `main`.
fn committed() -> Sandbox {
    let estate = Sandbox::empty();
    lan(&estate, "syd1", 15);
    host(&estate, "web1", 14);
    render_and_commit(&estate);
    estate
}

/// Requires that the work tree, the index and `HEAD` all read as one estate, whose output is up to date.
#[track_caller]
fn assert_clean(estate: &Sandbox) {
    estate.run(&["render"]).exits(0).says("Up to date");
    estate.run(&["diff"]).exits(0).says("No changes");
    hook(estate).exits(0);
}
