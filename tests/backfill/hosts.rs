//! Which hosts a run takes, and where their files go.

use serde_json::json;

use crate::{
    backfill, config_files, estate, host,
    server::{Fleet, Server},
};

fn fleet() -> Fleet {
    let active = [
        "web1.example.net",
        "web10.example.net",
        "DB1.example.net",
        "twin.a.example",
        "twin.b.example",
        "moved.b.example",
        "bare",
        "bare.example.net",
    ];
    let fleet = active.into_iter().fold(Fleet::default(), |fleet, certname| fleet.host(certname, host("S1")));
    fleet
        .inactive("moved.a.example", "deactivated")
        .inactive("moved", "expired")
        .inactive("web2.example.net", "expired")
        .host("silent.example.net", json!({}))
        .host("ancient.example.net", json!({"processors": {"count": 1}}))
}

/// Runs on an estate with these (empty) files. `written` gives each file that has facts after it, and their certname.
#[track_caller]
fn check(files: &[&str], arguments: &[&str], code: i32, written: &[&str]) -> String {
    let estate = estate(&files.iter().map(|path| (*path, "")).collect::<Vec<_>>());
    let before = config_files(&estate);
    let run = backfill(&estate, &Server::of(fleet()), arguments);
    let after = config_files(&estate);
    let source =
        |(path, text): (&String, &String)| Some(format!("{path} {}", text.lines().nth(1)?.strip_prefix("certname: ")?));
    let found: Vec<_> = after.iter().filter_map(source).collect();
    assert_eq!(
        (run.code, found),
        (Some(code), written.iter().map(ToString::to_string).collect()),
        "{}{}",
        run.stdout,
        run.stderr
    );
    assert!(before.keys().all(|path| after.contains_key(path)));
    run.stdout + &run.stderr
}

const WEB1: &str = "au/syd1/reality/web1.yaml web1.example.net";
const WEB10: &str = "au/syd1/reality/web10.yaml web10.example.net";

#[test]
fn a_host_is_a_whole_first_label_or_a_certname_in_any_case() {
    check(&[], &["web1"], 0, &[WEB1]);
    check(&[], &["WEB1", "Web1.Example.NET", " web1\r"], 0, &[WEB1]);
    check(&[], &["db1"], 0, &["au/syd1/reality/db1.yaml DB1.example.net"]);
    check(&[], &["web", "web1.example", "we.1"], 1, &[]);
}

#[test]
fn a_glob_fits_short_names_and_certnames() {
    check(&[], &["WEB1*"], 0, &[WEB1, WEB10]);
    check(&[], &["web1?"], 0, &[WEB10]);
    check(&[], &["*.a.example"], 0, &["au/syd1/reality/twin.yaml twin.a.example"]);
    assert!(check(&[], &["mail*"], 1, &[]).contains("mail*  unknown"));
    assert!(check(&[], &["web[1"], 2, &[]).contains("`web[1` is not a pattern"));
}

#[test]
fn a_glob_fails_for_a_retired_host_only_if_it_can_have_been_meant() {
    assert!(check(&[], &["web*"], 0, &[WEB1, WEB10]).contains("web2.example.net expired"));
    check(&[], &["web[2-9]"], 1, &[]);
    check(&["au/syd1/devices/web2.yaml"], &["web*"], 1, &[WEB1, WEB10]);
    check(&["au/syd1/devices/web3.yaml"], &["web*"], 1, &[WEB1, WEB10]);
}

#[test]
fn a_certname_settles_namesakes() {
    assert!(check(&[], &["twin"], 1, &[]).contains("twin.a.example or twin.b.example"));
    check(&[], &["twin.a.example", "twin.b.example"], 1, &[]);
    check(&[], &["tw*", "twin.b.example"], 0, &["au/syd1/reality/twin.yaml twin.b.example"]);
    check(&[], &["bare"], 0, &["au/syd1/reality/bare.yaml bare"]);
}

#[test]
fn an_inactive_namesake_does_not_compete_or_stand_in() {
    check(&[], &["moved"], 0, &["au/syd1/reality/moved.yaml moved.b.example"]);
    assert!(check(&[], &["moved.a.example"], 1, &[]).contains("moved.a.example was deactivated"));
}

#[test]
fn a_skipped_host_fails_a_run_only_if_it_was_named() {
    let hosts = ["ancient", "gone", "silent", "twin", "web1", "web2"];
    let files = hosts.map(|host| format!("au/syd1/reality/{host}.yaml"));
    let files = files.each_ref().map(String::as_str);
    let (nightly, named) = (check(&files, &[], 0, &[WEB1]), check(&files, &hosts, 1, &[WEB1]));
    assert_eq!(named, nightly.replace("warning:", "error:"));
    insta::assert_snapshot!(nightly);
}

#[test]
fn with_no_arguments_it_takes_the_hosts_that_have_files() {
    let files = ["au/syd1/devices/Web1.yaml", "nz/akl1/reality/Web10.yml"];
    check(&files, &[], 0, &[WEB1, "nz/akl1/reality/Web10.yml web10.example.net"]);
    check(&files, &["--site", "au/syd1"], 0, &[WEB1]);
    assert!(check(&[], &[], 0, &[]).contains("name the hosts"));
}

#[test]
fn a_device_named_by_its_certname_gets_reality_of_that_name() {
    let files = ["au/syd1/devices/twin.a.example.yaml", "au/syd1/devices/twin.yaml"];
    check(
        &files,
        &[],
        0,
        &["au/syd1/reality/twin.a.example.yaml twin.a.example", "au/syd1/reality/twin.yaml twin.b.example"],
    );
}

#[test]
fn a_hosts_dc_is_that_of_its_files_else_the_site() {
    let files = ["au/syd1/devices/web1.yaml", "nz/akl1/devices/other.yaml"];
    assert!(check(&files, &["web1*"], 1, &[WEB1]).contains("give its dc with --site"));
    check(&files, &["--site", "nz/akl1", "web1*"], 0, &[WEB1, "nz/akl1/reality/web10.yaml web10.example.net"]);
    assert!(check(&files, &["--site", "nz/ak1", "web10"], 2, &[]).contains("the estate has au/syd1, nz/akl1"));
    check(&files, &["--site", "../..", "web10"], 2, &[]);
}

#[test]
fn a_host_with_files_in_two_dcs_needs_a_site() {
    let files = ["au/syd1/devices/web1.yaml", "nz/akl1/reality/web1.yaml"];
    assert!(check(&files, &["web1"], 1, &[]).contains("files in au/syd1 and nz/akl1"));
    check(&files, &["--site", "au/syd1", "web1"], 0, &[WEB1]);
}

#[test]
fn a_certname_cannot_steer_a_write() {
    let long = format!("a.{}", "b".repeat(5000));
    let certnames =
        ["../devices/x", "..", "/tmp/x", "a/b.example", "a\\b", "x./../../y", ".hidden", "", "a.b\n\x1b[2J", &long];
    let server =
        Server::of(certnames.into_iter().fold(Fleet::default(), |fleet, certname| fleet.host(certname, host("S1"))));
    let estate = estate(&[]);
    let run = backfill(&estate, &server, &["*", "../devices/x"]);
    assert_eq!(
        (run.code, run.stdout.matches("no file can be named").count()),
        (Some(1), certnames.len()),
        "{}",
        run.stdout
    );
    assert!(!run.stdout.contains('\x1b'));
    assert_eq!(std::fs::read_dir(estate.path("config/au/syd1")).unwrap().count(), 0);
}

#[test]
fn a_host_that_is_inactive_in_one_backend_counts_if_it_has_lived_on_in_the_other() {
    let day = |day: u8| format!("2026-01-{day:02}T00:00:00.000Z");
    let since = |how: &str| json!({how: day(9), "facts_timestamp": day(2)});
    let fleet = Fleet::default()
        .split("moved.example.net", since("expired"), &day(8), host("S1"))
        .split("silent.example.net", since("expired"), &day(1), host("S2"))
        .split("revived.example.net", since("deactivated"), &day(10), host("S3"))
        .split("retired.example.net", since("deactivated"), &day(8), host("S4"));
    let estate = estate(&[]);
    let summary = backfill(&estate, &Server::of(fleet), &["moved", "silent", "revived", "retired"]).exits(1).stdout;
    let written: Vec<_> = config_files(&estate).into_keys().collect();
    assert_eq!(written, ["au/syd1/reality/moved.yaml", "au/syd1/reality/revived.yaml"]);
    assert!(summary.contains("silent.example.net expired") && summary.contains("retired.example.net was deactivated"));
}
