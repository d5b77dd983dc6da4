//! `render --hook` and `render --check --staged` judge the index.

use infragen_stack::{Estate, Run, RunExt};

use super::{committed, git, host};

const STAGE_OUTPUT: &str = "add generated environments infragen.lock";

fn hook(estate: &Estate) -> Run {
    estate.infragen(&["render", "--hook"])
}

fn check_staged(estate: &Estate) -> Run {
    estate.infragen(&["render", "--check", "--staged"])
}

#[test]
fn it_fails_until_new_and_removed_files_are_staged() {
    let e = committed();
    host(&e, "web2", 15);
    e.remove(&Estate::path("devices", "web1"));
    check_staged(&e).succeeds();
    git(&e, "add config").succeeds();
    check_staged(&e).exits(1).says("+ generated/au/syd1/device.web2.tf");
    assert!(!e.exists("generated/au/syd1/device.web2.tf"));

    hook(&e).exits(1).says("- generated/au/syd1/device.web1.tf").says("git add generated\n");
    git(&e, "add --update").succeeds();
    hook(&e).exits(1).says("not staged:\n+ generated/au/syd1/device.web2.tf");
    git(&e, STAGE_OUTPUT).succeeds();
    hook(&e).succeeds();
    check_staged(&e).succeeds();
}

#[test]
fn a_file_in_the_way_is_the_same_finding_as_in_a_render() {
    let e = committed();
    host(&e, "web2", 15);
    git(&e, "add config").succeeds();
    e.write("generated/au/syd1/device.web2.tf", "# Mine.\n");
    hook(&e).exits(1).says("error[file-in-the-way]");
    git(&e, STAGE_OUTPUT).succeeds();
    hook(&e).exits(1).says("error[file-in-the-way]");
    assert_eq!(e.read("generated/au/syd1/device.web2.tf"), "# Mine.\n");
}

#[test]
fn the_work_tree_never_speaks_for_a_staged_file_that_differs() {
    for hide in ["--no-assume-unchanged", "--assume-unchanged", "--skip-worktree"] {
        let (e, output) = (committed(), "generated/au/syd1/device.web1.tf");
        host(&e, "web1", 41);
        e.infragen(&["render"]).succeeds();
        git(&e, "add config generated/au/syd1/subnet.lan.tf").succeeds();
        git(&e, &format!("update-index {hide} {output}")).succeeds();
        check_staged(&e).exits(1).says(&format!("~ {output}\n1 stale file"));
    }
}

#[test]
fn a_checkout_with_crlf_is_judged_by_what_git_stores() {
    let e = committed();
    git(&e, "config core.autocrlf true").succeeds();
    e.remove("generated");
    git(&e, "checkout .").succeeds();
    assert!(e.read("generated/au/syd1/device.web1.tf").contains("\r\n"));
    hook(&e).succeeds();
}

#[test]
fn a_broken_draft_blocks_nothing() {
    let e = committed();
    e.device("draft1", "netwroks:\n");
    e.device("draft2", "netwroks:\n");
    git(&e, "add --intent-to-add config/au/syd1/devices/draft2.yaml").succeeds();
    hook(&e).succeeds();
    check_staged(&e).succeeds();

    git(&e, "add config/au/syd1/devices/draft2.yaml").succeeds();
    hook(&e).exits(1).says("unknown-key").says("does not track it:\n  config/au/syd1/devices/draft1.yaml");
}

#[test]
fn a_rendered_draft_leaks_into_neither_the_output_nor_the_lock() {
    let e = committed();
    e.device("draft1", "role: drafted\nnetworks: {mgmt: 198.18.15.77}\n");
    e.device("au/draftdc/draft2", "");
    e.edit(&Estate::path("devices", "web1"), "roles::base", "roles::web");
    e.infragen(&["render"]).succeeds();
    git(&e, &format!("{STAGE_OUTPUT} config/au/syd1/devices/web1.yaml")).succeeds();

    hook(&e).exits(1);
    git(&e, STAGE_OUTPUT).succeeds();
    hook(&e).succeeds();
    git(&e, "grep --cached -e draft -e 15-77").exits(1);
    assert!(e.read("infragen.lock").contains("role roles::base"), "what was committed stays until a prune");
    assert!(e.exists(&Estate::path("devices", "draft1")));
}

#[test]
fn an_estate_that_is_not_staged_is_left_alone() {
    let e = Estate::new();
    e.lan();
    e.infragen(&["render"]).succeeds();
    git(&e, "init").succeeds();
    hook(&e).succeeds();
    git(&e, STAGE_OUTPUT).succeeds();
    hook(&e).exits(1).says("staged without config/");
    e.infragen(&["render", "--check"]).succeeds();
}

/// git gives a hook GIT_DIR in a linked work tree, and an index of its own for `commit --all`.
#[test]
fn it_finds_an_estate_in_a_subfolder_from_a_hook_of_a_linked_work_tree() {
    let e = committed();
    e.write("infra/.keep", "");
    git(&e, "mv config generated environments infragen.lock infra").succeeds();
    e.commit();
    e.write(".git/hooks/pre-commit", "#!/bin/sh\nexec infragen -C infra render --hook\n");
    e.command("chmod").args(["+x", ".git/hooks/pre-commit"]).run().succeeds();
    git(&e, "worktree add linked").succeeds();

    e.edit("linked/infra/config/au/syd1/devices/web1.yaml", "15.14", "15.41");
    git(&e, "-C linked commit --all --message Move").exits(1).says("git add infra/generated");
    git(&e, "-C linked commit --all --message Move").succeeds();
    e.infragen(&["-C", "linked/infra", "diff", "--base", "HEAD^"]).says("web1: mgmt .14 to .41");
}
