//! Files that git rewrites as it checks them out. A commit reads as a fresh checkout of it would.

use crate::*;

fn check_out_afresh(e: &Sandbox) {
    for path in ["config", "generated", "environments", "infragen.lock"] {
        e.remove(path);
    }
    git(e, "checkout .").exits(0);
}

/// The verdict on the index must not turn on whether its files are in the work tree too.
#[track_caller]
fn assert_staged_either_way(e: &Sandbox, code: i32, words: &str) {
    check_staged(e).exits(code).says(words);
    e.remove("config/au");
    e.remove("generated");
    check_staged(e).exits(code).says(words);
}

#[test]
fn a_clone_with_crlf_is_up_to_date() {
    let e = committed();
    git(&e, "config core.autocrlf true").exits(0);
    check_out_afresh(&e);
    assert!(e.read("infragen.lock").contains("\r\n"));
    e.run(&["render", "--check"]).exits(0);
    assert_clean(&e);
}

#[test]
fn crlf_in_a_heredoc_is_stale_and_the_remedy_works() {
    let e = committed();
    e.write("config/infragen.yaml", "dcs: {au/syd1: {targets: {motd: {}}}}\n");
    e.write("templates/targets/motd/main.tf.j2", "locals {\n  motd = <<EOT\nHello\nEOT\n}\n");
    render_and_commit(&e);
    git(&e, "config core.autocrlf true").exits(0);
    check_out_afresh(&e);
    hook(&e).exits(0);
    let note = e.run(&["render", "--check"]).exits(1).says("1 stale file").stderr;
    e.write(".gitattributes", note.split('`').nth(1).unwrap());
    check_out_afresh(&e);
    e.run(&["render", "--check"]).exits(0);
}

/// ROT13 stands in for a tool such as git-crypt.
#[test]
fn what_git_stores_may_be_unreadable() {
    let e = committed();
    let filter = "[filter \"hide\"]\nclean = tr a-z n-za-m\nsmudge = tr a-z n-za-m\n";
    e.write(".git/config", e.read(".git/config") + filter);
    e.write(".gitattributes", "/config/** filter=hide\n/generated/** filter=hide\n");
    git(&e, "add --renormalize .").exits(0);
    commit(&e);
    git(&e, &format!("show HEAD:{}", device("web1"))).says("ebyr: ");
    assert_clean(&e);
    host(&e, "web1", 41);
    e.run(&["diff"]).exits(0).says("web1: mgmt .14 to .41");
    assert_staged_either_way(&e, 0, "Up to date");
}

#[test]
fn a_line_that_a_filter_keeps_out_of_the_commit_does_not_count() {
    let e = committed();
    e.write(".git/config", e.read(".git/config") + "[filter \"local\"]\nclean = grep -v ^description\n");
    e.write(".gitattributes", "*.yaml filter=local\n");
    put_device(&e, "syd1/web2", "description: mine\n");
    render_and_commit(&e);
    assert_staged_either_way(&e, 1, "~ generated/au/syd1/device.web2.tf");
}

#[test]
fn an_id_is_filled_in() {
    let e = committed();
    e.write(".gitattributes", "*.yaml ident\n");
    put_device(&e, "syd1/web2", "description: '$Id$'\n");
    render_and_commit(&e);
    check_staged(&e).exits(1).says("~ generated/au/syd1/device.web2.tf");
    check_out_afresh(&e);
    render_and_commit(&e);
    assert!(e.read("generated/au/syd1/device.web2.tf").contains("$Id: "));
    assert_clean(&e);
    assert_staged_either_way(&e, 0, "Up to date");
}

#[test]
fn an_encoding_that_a_render_would_refuse_is_refused() {
    let e = committed();
    e.write(".gitattributes", "web2.yaml working-tree-encoding=ISO-8859-1\n");
    e.write(&device("web2"), b"role: roles::base\nmodel_hint: m\ndescription: caf\xe9\n");
    commit(&e);
    e.run(&["render"]).exits(1).says("invalid-encoding");
    assert_staged_either_way(&e, 1, "invalid-encoding");
}
