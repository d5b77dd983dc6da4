//! The hook and `diff`, against the real pre-commit and real plans.

mod plans;
mod pre_commit;

use infragen_stack::{Estate, Run, RunExt};

/// `line` is git's arguments, with spaces between them.
fn git(estate: &Estate, line: &str) -> Run {
    estate.command("git").args(line.split(' ')).run()
}

fn host(estate: &Estate, name: &str, octet: u8) {
    estate.device(name, &format!("networks: {{mgmt: 198.18.15.{octet}}}\n"));
}

/// `lan`, and `web1` on .14: rendered and committed, on the branch `main`.
fn committed() -> Estate {
    let estate = Estate::new();
    git(&estate, "init --initial-branch main").succeeds();
    estate.lan();
    host(&estate, "web1", 14);
    estate.infragen(&["render"]).succeeds();
    estate.commit();
    estate
}
