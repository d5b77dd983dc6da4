//! The real pre-commit, in a scratch repository.

use std::{env, path::PathBuf};

use infragen_stack::{Estate, RunExt, cache, repository};

use super::{committed, git, host};

/// pre-commit builds the crate as of `HEAD`, with the caller's Rust. Its dependencies are built once, in the cache.
#[test]
fn the_hook_installs_from_a_git_url() {
    let mut e = committed();
    let home = PathBuf::from(env::var("HOME").unwrap());
    for (name, default) in [("CARGO_HOME", home.join(".cargo")), ("RUSTUP_HOME", home.join(".rustup"))] {
        e.set_variable(name, &env::var(name).unwrap_or(default.display().to_string()));
    }
    // pip fetches maturin from wherever the caller's pip would.
    for (name, value) in env::vars().filter(|(name, _)| name.starts_with("PIP_") || name.starts_with("SSL_CERT")) {
        e.set_variable(&name, &value);
    }
    e.set_variable("CARGO_TARGET_DIR", cache().join("pre-commit-target").to_str().unwrap());
    for (key, value) in [("OPT_LEVEL", "0"), ("LTO", "false"), ("DEBUG_ASSERTIONS", "true")] {
        e.set_variable(&format!("CARGO_PROFILE_RELEASE_{key}"), value);
    }
    let rev = e.command("git").current_dir(repository()).args(["rev-parse", "HEAD"]).run().succeeds().stdout;
    let (url, rev) = (repository().display(), rev.trim());
    two_branches(&e, &format!("repo: 'file://{url}', rev: '{rev}', hooks: [{{id: infragen}}]"));
}

#[test]
fn the_hook_runs_from_the_path() {
    let hook = "id: infragen, name: infragen, entry: infragen render --hook, language: system, always_run: true, \
                pass_filenames: false";
    two_branches(&committed(), &format!("repo: local, hooks: [{{{hook}}}]"));
}

/// `repo` is the inside of one entry of pre-commit's `repos`.
fn two_branches(e: &Estate, repo: &str) {
    let config = format!("default_install_hook_types: [pre-commit, pre-merge-commit]\nrepos: [{{{repo}}}]\n");
    e.write(".pre-commit-config.yaml", &config);
    e.commit();
    e.command("pre-commit").args(["install", "--install-hooks"]).run().succeeds();

    // Throughout, an untracked draft and an unstaged edit lie about.
    e.device("draft1", "netwroks:\n");
    let add_on_a_branch = |name: &str, octet| {
        git(e, &format!("switch --create {name} main")).succeeds();
        host(e, name, octet);
        e.edit(&Estate::path("networks", "mgmt"), "search:", "unstaged:");
        git(e, &format!("add {}", Estate::path("devices", name))).succeeds();
        git(e, "commit --message Add").exits(1).says(&format!("+ generated/au/syd1/device.{name}.tf"));
        git(e, "add generated").succeeds();
        git(e, "commit --message Add").succeeds();
        e.edit(&Estate::path("networks", "mgmt"), "unstaged:", "search:");
    };
    for (name, octet) in [("low", 10), ("high", 30), ("next", 31), ("twin", 10)] {
        add_on_a_branch(name, octet);
    }
    git(e, "switch main").succeeds();
    git(e, "merge low").succeeds();
    git(e, "merge --no-edit high").succeeds().says("Passed");

    // Neighbours meet in the subnet's file, which a render mends.
    git(e, "merge --no-edit next").exits(1).says("conflict in generated/au/syd1/subnet.lan.tf");
    e.infragen(&["render", "--hook"]).exits(2).says("has a merge conflict");
    git(e, "add generated").succeeds();
    git(e, "commit --no-edit").exits(1).says("~ generated/au/syd1/subnet.lan.tf");
    git(e, "add generated").succeeds();
    git(e, "commit --no-edit").succeeds();
    e.infragen(&["render", "--check", "--staged"]).succeeds();

    git(e, "merge --no-edit --strategy-option ours twin").exits(1).says("error[duplicate-ip]");
    git(e, "merge --abort").succeeds();
    assert_eq!(git(e, "status --short").stdout, "?? config/au/syd1/devices/draft1.yaml\n");
}
