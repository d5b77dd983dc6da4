//! A part of the estate, or all of it, in a submodule.

use crate::*;

/// Moves a folder's files to a repository of their own, which becomes a submodule in their place.
fn split_off(e: &Sandbox, folder: &str) {
    let own = Sandbox::empty();
    for (path, bytes) in support::sandbox::files_under(&e.path(folder)).iter() {
        own.write(path, bytes);
    }
    commit(&own);
    git(e, &format!("rm -r {folder}")).exits(0);
    git(e, &format!("submodule add {} {folder}", own.root().display())).exits(0);
    commit(e);
}

#[test]
fn a_submodule_is_read_at_the_commit_that_is_recorded_for_it() {
    for folder in ["config", "config/au/syd1"] {
        let e = committed();
        split_off(&e, folder);
        assert_clean(&e);
        install(&e, "infragen render --hook");
        host(&e, "web1", 41);
        e.run(&["diff"]).exits(0).says("web1: mgmt .14 to .41");
        git(&e, &format!("-C {folder} commit --all --message Move")).exits(0);
        hook(&e).exits(0);
        git(&e, "commit --all --message Move").exits(1).says("~ generated/au/syd1/device.web1.tf");
        git(&e, "commit --all --message Move").exits(0);
        e.run(&["diff", "--base", "HEAD^"]).exits(0).says("web1: mgmt .14 to .41");
    }
}

#[test]
fn an_empty_submodule_is_not_a_deleted_dc() {
    let e = committed();
    split_off(&e, "config/au/syd1");
    git(&e, "submodule deinit --all").exits(0);
    for command in [&["render"][..], &["check"], &["diff"], &["render", "--hook"]] {
        e.run(command).exits(2).says("config/au/syd1: it is not checked out; run `git submodule update --init`");
    }
    git(&e, "submodule update --init").exits(0);
    assert_clean(&e);
}

#[test]
fn an_empty_submodule_beside_the_estate_does_not_matter() {
    let e = committed();
    e.write("vendor/README", "Not ours.\n");
    commit(&e);
    split_off(&e, "vendor");
    git(&e, "submodule deinit --all").exits(0);
    assert_clean(&e);
}

#[test]
fn the_hook_of_a_superproject_judges_the_estates_own_index() {
    let (e, outer) = (committed(), Sandbox::empty());
    git(&outer, "init").exits(0);
    git(&outer, &format!("submodule add {} infra", e.root().display())).exits(0);
    install(&outer, "infragen -C infra render --hook");
    git(&outer, "commit --message Start").exits(0).says("up to date");
    outer.write(&format!("infra/{}", device("web2")), e.read(&device("web1")));
    git(&outer, "-C infra add config").exits(0);
    for line in ["commit --allow-empty --message Twin", "commit --allow-empty --all --message Twin"] {
        git(&outer, line).exits(1).says("duplicate-ip");
    }
}
