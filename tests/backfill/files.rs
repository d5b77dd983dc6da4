//! What a run does to the files that are there, and where it finds the service.

use std::{fs, os::unix::fs::MetadataExt};

use serde_json::{Value, json};

use crate::{
    backfill, config_files, estate, host,
    server::{Fleet, Server},
    support::sandbox::{Run, Sandbox},
};

const WEB1: &str = "config/au/syd1/reality/web1.yaml";

fn serving(facts: Value) -> Server {
    Server::of(Fleet::default().host("web1.example.net", facts).host("web2.example.net", host("S2")))
}

/// An estate that has `web1`'s reality, with the serial `S1` and 1,000 bytes of memory.
fn filled() -> Sandbox {
    let estate = estate(&[]);
    backfill(&estate, &serving(host("S1")), &["web1"]).exits(0);
    estate
}

#[test]
fn an_unchanged_file_is_not_touched() {
    let estate = filled();
    let inode = || fs::metadata(estate.path(WEB1)).unwrap().ino();
    let before = inode();
    let run = backfill(&estate, &serving(host("S1")), &[]).exits(0);
    assert_eq!(run.stdout, format!("unchanged  web1  {WEB1}\n1 host: 0 new, 0 changed, 1 unchanged, 0 skipped\n"));
    assert_eq!((run.stderr.as_str(), inode()), ("", before));
    backfill(&estate, &serving(host("S1")), &["--check"]).exits(0);
    estate.replace(WEB1, "\n", "\r\n");
    backfill(&estate, &serving(host("S1")), &["--check"]).exits(0);
}

#[test]
fn check_prints_the_diff_and_writes_nothing() {
    let estate = filled();
    let before = estate.files();
    let run = backfill(&estate, &serving(host("S9")), &["--check", "web*"]).exits(1);
    assert_eq!(estate.files(), before);
    insta::assert_snapshot!(run.stdout + &run.stderr);
}

#[test]
fn memory_is_measured_against_the_figure_on_file() {
    let estate = filled();
    for (now, written) in [(1020, 1000), (1040, 1040), (1020, 1040)] {
        let mut facts = host("S1");
        facts["memory"]["system"]["total_bytes"] = json!(now);
        backfill(&estate, &serving(facts), &[]).exits(0);
        assert!(estate.read(WEB1).ends_with(&format!("memory_bytes: {written}\n")), "{now}");
    }
}

#[test]
fn a_broken_file_is_mended_while_others_stay_broken() {
    let estate = filled();
    let sound = estate.read(WEB1);
    estate.write("config/infragen.yaml", "endpoints: [");
    estate.write("config/au/syd1/devices/web1.yaml", "rol: [");
    estate.write("config/au/syd1/subnet/lost.yaml", "prefix: 1");
    std::os::unix::fs::symlink("nowhere", estate.path("config/au/syd1/devices/web3.yaml")).unwrap();
    let conflict = format!("<<<<<<< ours\n{sound}=======\n{sound}>>>>>>> theirs\n");
    for broken in [conflict.as_bytes(), b"", b"interfaces: [", b"\xff\xfe", b"inventory: {memory_bytes: lots}"] {
        estate.write(WEB1, broken);
        assert!(backfill(&estate, &serving(host("S1")), &[]).exits(0).stdout.starts_with("changed"));
        assert_eq!(estate.read(WEB1), sound);
    }
}

#[test]
fn the_summary_says_when_another_node_takes_over_a_file() {
    let estate = estate(&[("au/syd1/reality/web1.yaml", "certname: web1.old.example")]);
    assert!(backfill(&estate, &serving(host("S1")), &[]).exits(0).stdout.contains("(was from `web1.old.example`)"));
}

#[test]
fn a_link_never_leads_a_write_out_of_the_estate() {
    let (estate, outside) = (estate(&[]), Sandbox::empty());
    outside.write("web1.yaml", "certname: mine\n");
    let before = outside.files();
    std::os::unix::fs::symlink(outside.root(), estate.path("config/au/syd1/reality")).unwrap();
    assert!(backfill(&estate, &serving(host("S1")), &["web*"]).exits(2).stderr.contains("symbolic link"));

    fs::remove_file(estate.path("config/au/syd1/reality")).unwrap();
    fs::create_dir(estate.path("config/au/syd1/reality")).unwrap();
    std::os::unix::fs::symlink(outside.path("web1.yaml"), estate.path(WEB1)).unwrap();
    backfill(&estate, &serving(host("S1")), &["web1"]).exits(0);
    assert_eq!(outside.files(), before);
}

#[test]
fn facts_too_large_to_load_are_skipped() {
    let estate = estate(&[]);
    let run = backfill(&estate, &serving(host(&"S".repeat(5 << 20))), &["web*"]).exits(1);
    assert!(run.stdout.contains("too large to load"));
    assert_eq!(Vec::from_iter(config_files(&estate).into_keys()), ["au/syd1/reality/web2.yaml"]);
}

#[test]
fn the_url_is_the_flags_then_the_environments_then_the_settings() {
    let [flag, variable, settings] = ["flag", "variable", "settings"].map(|serial| serving(host(serial)));
    let estate = estate(&[("infragen.yaml", &format!("endpoints: {{pdbmux: '{}/'}}\ntokens: wrong", settings.url))]);
    for (options, value, serial) in
        [(&["--url", &flag.url][..], &*variable.url, "flag"), (&[], &variable.url, "variable"), (&[], "", "settings")]
    {
        Run::of(estate.command(&["backfill", "web1"]).args(options).env("PDBMUX_URL", value)).exits(0);
        assert!(estate.read(WEB1).contains(&format!("serial: {serial}\n")));
    }
}

#[test]
fn there_is_no_default_url() {
    let stderr = |settings| estate(&[("infragen.yaml", settings)]).run(&["backfill"]).exits(2).stderr;
    assert!(stderr("").contains("give --url, set PDBMUX_URL, or set endpoints.pdbmux"));
    for broken in ["[", "endpoints: 1", "endpoints: {pdbmux: nowhere}", "endpoints: {pdbmx: 1}"] {
        assert!(stderr(broken).contains("`infragen check` shows why"), "{broken}");
    }
}

#[test]
fn a_password_in_the_url_is_refused_and_not_shown() {
    let server = serving(host("S1"));
    let run = estate(&[]).run(&["backfill", "--url", &server.url.replace("//", "//me:hunter2@")]).exits(2);
    assert!(run.stderr.contains("password") && !run.stderr.contains("hunter2") && server.requests().is_empty());
}

#[test]
fn plain_http_needs_no_trust_store() {
    let (estate, server) = (estate(&[]), serving(host("S1")));
    estate.write("no-certificates/none.pem", "");
    let mut command = estate.command(&["backfill", "--url", &server.url, "web1"]);
    Run::of(command.env("SSL_CERT_FILE", "no-certificates/none.pem").env("SSL_CERT_DIR", "no-certificates")).exits(0);
    assert!(estate.exists(WEB1));
}
