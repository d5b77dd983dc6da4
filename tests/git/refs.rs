//! What `diff` takes for its base.

use crate::*;

#[test]
fn a_danger_fails_the_run_only_on_request() {
    let e = committed();
    e.run(&["diff", "--fail-on-danger"]).exits(0).says("No changes against HEAD.");
    host(&e, "web2", 15);
    e.run(&["diff", "--fail-on-danger"]).exits(0).says("+ web2");
    host(&e, "web1", 41);
    e.run(&["diff"]).exits(0).says("web1: mgmt .14 to .41");
    commit(&e);
    e.run(&["diff", "--base", "main~1", "--fail-on-danger", "--format", "markdown"]).exits(1).says("**web1**");
}

#[test]
fn an_edit_that_is_staged_or_hidden_from_git_is_seen() {
    for hide in ["add", "update-index --assume-unchanged", "update-index --skip-worktree"] {
        let e = committed();
        host(&e, "web1", 41);
        git(&e, &format!("{hide} {}", device("web1"))).exits(0);
        e.run(&["diff"]).exits(0).says("web1: mgmt .14 to .41");
    }
}

#[test]
fn a_base_with_no_commit_or_no_config_is_empty() {
    let e = Sandbox::empty();
    git(&e, "init").exits(0);
    lan(&e, "syd1", 15);
    e.run(&["diff", "--fail-on-danger"]).exits(0).says("+ subnet lan");
    git(&e, "commit --allow-empty --message Start").exits(0);
    e.run(&["diff", "--fail-on-danger"]).exits(0).says("+ subnet lan");
}

#[test]
fn a_base_that_cannot_be_used_is_explained() {
    let e = Sandbox::empty();
    lan(&e, "syd1", 15);
    e.run(&["diff"]).exits(2).says("not a git repository");
    put_device(&e, "syd1/web1", "netwroks:\n");
    commit(&e);
    e.run(&["diff"]).exits(1).says("error[unknown-key]");
    host(&e, "web1", 14);
    e.run(&["diff"]).exits(2).says("at `HEAD` has 1 error:\n  config/au/syd1/devices/web1.yaml:3:1");
    e.run(&["diff", "--base", "nowhere"]).exits(2).says("no commit `nowhere`");
    e.run(&["diff", "--base=--all"]).exits(2).says("no commit `--all`");
}

#[test]
fn links_and_large_files_read_as_they_do_on_disk() {
    let e = committed();
    e.write("common/networks/mgmt.yaml", "subnet: au/syd1/lan\n");
    e.write("common/host.yaml", format!("{}role: base\nmodel_hint: m1\n", "# A long comment.\n".repeat(5000)));
    put_device(&e, "mel1/db1", &"# A long comment.\n".repeat(5000));
    for link in [
        ["../../../common/networks", "config/au/mel1/networks"],
        ["../../../../common/host.yaml", "config/au/mel1/devices/db2.yaml"],
    ] {
        std::os::unix::fs::symlink(link[0], e.path(link[1])).unwrap();
    }
    e.run(&["render"]).exits(0);
    commit(&e);
    e.run(&["diff"]).exits(0).says("No changes");
    e.run(&["render", "--check", "--staged"]).exits(0);
    e.replace("common/host.yaml", "role: base", "role: db");
    e.run(&["diff"]).exits(0).says("db2: role base to db");
}
