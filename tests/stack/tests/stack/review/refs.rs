//! What `diff` takes for its base.

use infragen_stack::{Estate, RunExt};

use super::{committed, git, host};

#[test]
fn a_danger_fails_the_run_only_on_request() {
    let e = committed();
    e.infragen(&["diff", "--fail-on-danger"]).succeeds().says("No changes against HEAD.");
    host(&e, "web2", 15);
    e.infragen(&["diff", "--fail-on-danger"]).succeeds().says("+ web2");
    host(&e, "web1", 41);
    e.infragen(&["diff"]).succeeds().says("web1: mgmt .14 to .41");
    e.commit();
    e.infragen(&["diff", "--base", "main~1", "--fail-on-danger", "--format", "markdown"]).exits(1).says("**web1**");
}

#[test]
fn an_edit_that_is_staged_or_hidden_from_git_is_seen() {
    for hide in ["add", "update-index --assume-unchanged", "update-index --skip-worktree"] {
        let e = committed();
        host(&e, "web1", 41);
        git(&e, &format!("{hide} {}", Estate::path("devices", "web1"))).succeeds();
        e.infragen(&["diff"]).succeeds().says("web1: mgmt .14 to .41");
    }
}

#[test]
fn a_base_with_no_commit_or_no_config_is_empty() {
    let e = Estate::new();
    git(&e, "init").succeeds();
    e.lan();
    e.infragen(&["diff", "--fail-on-danger"]).succeeds().says("+ subnet lan");
    git(&e, "commit --allow-empty --message Start").succeeds();
    e.infragen(&["diff", "--fail-on-danger"]).succeeds().says("+ subnet lan");
}

#[test]
fn a_base_that_cannot_be_used_is_explained() {
    let e = Estate::new();
    e.lan();
    e.infragen(&["diff"]).exits(2).says("not a git repository");
    e.device("web1", "netwroks:\n");
    e.commit();
    e.infragen(&["diff"]).exits(1).says("error[unknown-key]");
    host(&e, "web1", 14);
    e.infragen(&["diff"]).exits(2).says("at `HEAD` has 1 error:\n  config/au/syd1/devices/web1.yaml:3:1");
    e.infragen(&["diff", "--base", "nowhere"]).exits(2).says("no commit `nowhere`");
    e.infragen(&["diff", "--base=--all"]).exits(2).says("no commit `--all`");
}

#[test]
fn links_and_large_files_read_as_they_do_on_disk() {
    let e = committed();
    e.write("common/networks/mgmt.yaml", "subnet: au/syd1/lan\n");
    e.write("common/host.yaml", &format!("{}role: base\nmodel_hint: m1\n", "# A long comment.\n".repeat(5000)));
    e.device("au/mel1/db1", &"# A long comment.\n".repeat(5000));
    for link in [
        ["../../../common/networks", "config/au/mel1/networks"],
        ["../../../../common/host.yaml", "config/au/mel1/devices/db2.yaml"],
    ] {
        e.command("ln").arg("-s").args(link).run().succeeds();
    }
    e.infragen(&["render"]).succeeds();
    e.commit();
    e.infragen(&["diff"]).succeeds().says("No changes");
    e.infragen(&["render", "--check", "--staged"]).succeeds();
    e.edit("common/host.yaml", "role: base", "role: db");
    e.infragen(&["diff"]).succeeds().says("db2: role base to db");
}
