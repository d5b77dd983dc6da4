//! `render --hook` and `render --check --staged` judge the index.

use crate::*;

#[test]
fn it_fails_until_new_and_removed_files_are_staged() {
    let e = committed();
    host(&e, "web2", 15);
    e.remove(&device("web1"));
    check_staged(&e).exits(0);
    git(&e, "add config").exits(0);
    check_staged(&e).exits(1).says("+ generated/au/syd1/device.web2.tf");
    assert!(!e.exists("generated/au/syd1/device.web2.tf"));

    hook(&e).exits(1).says("- generated/au/syd1/device.web1.tf").says("git add generated\n");
    git(&e, "add --update").exits(0);
    hook(&e).exits(1).says("not staged:\n+ generated/au/syd1/device.web2.tf");
    git(&e, STAGE_OUTPUT).exits(0);
    hook(&e).exits(0);
    check_staged(&e).exits(0);
}

#[test]
fn a_file_in_the_way_is_the_same_finding_as_in_a_render() {
    let e = committed();
    host(&e, "web2", 15);
    git(&e, "add config").exits(0);
    e.write("generated/au/syd1/device.web2.tf", "# Mine.\n");
    hook(&e).exits(1).says("error[file-in-the-way]");
    git(&e, STAGE_OUTPUT).exits(0);
    hook(&e).exits(1).says("error[file-in-the-way]");
    assert_eq!(e.read("generated/au/syd1/device.web2.tf"), "# Mine.\n");
}

#[test]
fn the_work_tree_never_speaks_for_a_staged_file_that_differs() {
    for hide in ["--no-assume-unchanged", "--assume-unchanged", "--skip-worktree"] {
        let (e, output) = (committed(), "generated/au/syd1/device.web1.tf");
        host(&e, "web1", 41);
        e.run(&["render"]).exits(0);
        git(&e, "add config generated/au/syd1/subnet.lan.tf").exits(0);
        git(&e, &format!("update-index {hide} {output}")).exits(0);
        check_staged(&e).exits(1).says(&format!("~ {output}\n1 stale file"));
    }
}

#[test]
fn a_checkout_with_crlf_is_judged_by_what_git_stores() {
    let e = committed();
    git(&e, "config core.autocrlf true").exits(0);
    e.remove("generated");
    git(&e, "checkout .").exits(0);
    assert!(e.read("generated/au/syd1/device.web1.tf").contains("\r\n"));
    hook(&e).exits(0);
}

#[test]
fn a_broken_draft_blocks_nothing() {
    let e = committed();
    put_device(&e, "syd1/draft1", "netwroks:\n");
    put_device(&e, "syd1/draft2", "netwroks:\n");
    git(&e, "add --intent-to-add config/au/syd1/devices/draft2.yaml").exits(0);
    hook(&e).exits(0);
    check_staged(&e).exits(0);

    git(&e, "add config/au/syd1/devices/draft2.yaml").exits(0);
    hook(&e).exits(1).says("unknown-key").says("does not track it:\n  config/au/syd1/devices/draft1.yaml");
}

#[test]
fn a_rendered_draft_leaks_into_neither_the_output_nor_the_lock() {
    let e = committed();
    put_device(&e, "syd1/draft1", "tags: drafted\nnetworks: {mgmt: 198.18.15.77}\n");
    put_device(&e, "draftdc/draft2", "");
    e.replace(&device("web1"), "roles::base", "roles::web");
    e.run(&["render"]).exits(0);
    git(&e, &format!("{STAGE_OUTPUT} config/au/syd1/devices/web1.yaml")).exits(0);

    hook(&e).exits(1);
    git(&e, STAGE_OUTPUT).exits(0);
    hook(&e).exits(0);
    git(&e, "grep --cached -e draft -e 15-77").exits(1);
    assert!(e.read("infragen.lock").contains("role roles::base"), "what was committed stays until a prune");
    assert!(e.exists(&device("draft1")));
}

#[test]
fn an_estate_that_is_not_staged_is_left_alone() {
    let e = Sandbox::empty();
    lan(&e, "syd1", 15);
    e.run(&["render"]).exits(0);
    git(&e, "init").exits(0);
    hook(&e).exits(0);
    git(&e, STAGE_OUTPUT).exits(0);
    hook(&e).exits(1).says("staged without config/");
    e.run(&["render", "--check"]).exits(0);
}

/// git gives a hook GIT_DIR in a linked work tree, and an index of its own for `commit --all`.
#[test]
fn it_finds_an_estate_in_a_subfolder_from_a_hook_of_a_linked_work_tree() {
    for script in ["infragen -C infra render --hook", "cd infra && infragen render --hook"] {
        let e = committed();
        e.write("infra/.keep", "");
        git(&e, "mv config generated environments infragen.lock infra").exits(0);
        commit(&e);
        install(&e, script);
        git(&e, "worktree add linked").exits(0);

        e.replace("linked/infra/config/au/syd1/devices/web1.yaml", "15.14", "15.41");
        git(&e, "-C linked commit --all --message Move").exits(1).says("git add infra/generated");
        git(&e, "-C linked commit --all --message Move").exits(0);
        e.run(&["-C", "linked/infra", "diff", "--base", "HEAD^"]).says("web1: mgmt .14 to .41");
    }
}

#[test]
fn a_commit_of_named_paths_is_told_to_name_the_output() {
    let e = committed();
    install(&e, "infragen render --hook");
    host(&e, "web1", 41);
    let line = format!("commit --message Move {}", device("web1"));
    git(&e, &line).exits(1).says("git add generated\n").says("git commit <your paths> generated\n");
    git(&e, "add generated").exits(0);
    git(&e, &format!("{line} generated")).exits(0);
    assert_eq!(git(&e, "status --short").stdout, "");
}

#[test]
fn a_commit_of_named_paths_calls_no_staged_file_a_draft() {
    let e = committed();
    install(&e, "infragen render --hook");
    host(&e, "staged", 42);
    git(&e, "add config").exits(0);
    host(&e, "draft", 43);
    host(&e, "web1", 41);
    let said = git(&e, &format!("commit --message Move {}", device("web1"))).exits(1).stderr;
    assert!(said.ends_with(&format!("git does not track it:\n  {}\n", device("draft"))), "{said}");
}

#[test]
fn a_scratch_index_is_the_one_that_is_judged() {
    let (e, scratch) = (committed(), Sandbox::empty());
    host(&e, "web2", 14);
    let index = scratch.path("index");
    Run::of(git_command(&e, "add --all").env("GIT_INDEX_FILE", &index)).exits(0);
    Run::of(e.command(&["render", "--hook"]).env("GIT_INDEX_FILE", &index)).exits(1).says("duplicate-ip");
    hook(&e).exits(0);
}
