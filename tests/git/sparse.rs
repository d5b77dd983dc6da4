//! What a sparse checkout leaves out is still part of the estate.

use std::os::unix::fs::symlink;

use crate::*;

const SYD1: &str = "config/au/syd1 generated/au/syd1 environments/au/syd1";

fn two_dcs() -> Sandbox {
    let e = committed();
    lan(&e, "mel1", 25);
    put_device(&e, "mel1/db1", "networks: {mgmt: 198.18.25.5}\n");
    render_and_commit(&e);
    e
}

#[test]
fn an_absent_dc_is_not_a_deleted_one() {
    for patterns in [
        "config/au/syd1 generated environments".to_owned(),
        "config".into(),
        format!("--sparse-index {SYD1}"),
        "--no-cone /config/au/syd1/devices/".into(),
    ] {
        let e = two_dcs();
        git(&e, &format!("sparse-checkout set {patterns}")).exits(0);
        assert_clean(&e);
        e.run(&["render", "--prune"]).exits(0).says("Up to date");
        e.run(&["check"]).exits(0).says("2 devices in 2 dcs");
        assert_eq!(git(&e, "status --short").stdout, "");
    }
}

#[test]
fn a_linked_work_tree_has_patterns_of_its_own() {
    let e = two_dcs();
    git(&e, "worktree add linked").exits(0);
    git(&e, "-C linked sparse-checkout set config/au/syd1 generated").exits(0);
    e.run(&["-C", "linked", "render"]).exits(0).says("Up to date");
}

#[test]
fn the_hook_renders_what_is_checked_out_and_knows_the_rest() {
    let e = two_dcs();
    git(&e, &format!("sparse-checkout set {SYD1}")).exits(0);
    install(&e, "infragen render --hook");
    host(&e, "db1", 40);
    e.run(&["check"]).exits(1).says("duplicate-name");
    e.remove(&device("db1"));
    e.remove(&device("web1"));

    host(&e, "web2", 40);
    git(&e, "add config").exits(0);
    git(&e, "commit --message Add").exits(1).says("- generated/au/syd1/device.web1.tf");
    git(&e, "add generated").exits(0);
    git(&e, "commit --message Add").exits(0);
    assert!(!e.exists("generated/au/mel1"));
    git(&e, "sparse-checkout disable").exits(0);
    assert_clean(&e);
}

#[test]
fn nothing_is_written_if_an_absent_file_must_change() {
    let e = two_dcs();
    git(&e, &format!("sparse-checkout set {SYD1}")).exits(0);
    e.run(&["rename", "device", "db1", "db2"]).exits(2).says("git sparse-checkout add config/au/mel1/devices\n");
    e.replace(&device("web1"), "roles::base", "roles::web");
    git(&e, "add config").exits(0);
    hook(&e).exits(2).says("sparse checkout");
    let refusal = e.run(&["render"]).exits(2).stderr;
    assert_eq!(git(&e, "status --short").stdout, format!("M  {}\n", device("web1")));

    git(&e, refusal.split_once("\n  git ").unwrap().1.trim()).exits(0);
    e.run(&["render"]).exits(0).says("~ generated/global/catalog/roles.tf");
}

#[test]
fn a_link_is_followed_into_and_out_of_what_is_absent() {
    let e = two_dcs();
    fs::create_dir(e.path("common")).unwrap();
    for dc in ["syd1", "mel1"] {
        let devices = e.path(&format!("config/au/{dc}/devices"));
        fs::rename(&devices, e.path(&format!("common/{dc}"))).unwrap();
        symlink(format!("../../../common/{dc}"), devices).unwrap();
    }
    commit(&e);
    git(&e, "sparse-checkout set config/au/syd1 common/mel1 generated").exits(0);
    assert_clean(&e);
}
