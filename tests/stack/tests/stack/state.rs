//! Backends other than Consul: each unit has its own state and lock, and the states can be carried between them.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use infragen_stack::{Estate, RunExt, Scenario};
use serde_json::Value;

#[test]
fn local_states_are_apart_and_locked_and_outlast_the_cache() {
    let estate = Estate::new();
    is_apart_and_locked(&estate, "state: {backend: local}\n");
    assert_eq!(estate.files("state"), ["state/.gitignore", "state/au/mel1.tfstate", "state/au/syd1.tfstate"]);
}

#[test]
fn states_in_postgres_are_apart_and_locked() {
    let mut estate = Estate::new();
    let state = estate.state_in_postgres();
    is_apart_and_locked(&estate, &state);
}

/// Each apply holds the database's lock for longer than the other takes to start.
#[test]
fn terraform_creates_several_states_in_postgres_at_once() {
    let mut estate = Estate::new();
    let state = estate.state_in_postgres();
    estate.set_variable("TG_TF_PATH", "terraform");
    let dc = "{netbox: false, targets: {slow: {}}}";
    estate.settings(&format!("{state}dcs: {{au/syd1: {dc}, au/mel1: {dc}}}\n"));
    let slow =
        "resource \"terraform_data\" \"slow\" {\n  provisioner \"local-exec\" {\n    command = \"sleep 5\"\n  }\n}\n";
    estate.write("templates/targets/slow/main.tf.j2", slow);
    estate.subnet("lan", "prefix: 198.18.15.0/24\n");
    estate.subnet("au/mel1/lan", "prefix: 198.18.25.0/24\n");
    estate.infragen(&["render"]).succeeds();
    // The first `init` makes a sequence that all schemas share. With NetBox that is the catalogue's, which runs alone.
    estate.shell("cd environments/au/syd1 && terragrunt init").succeeds();
    estate.shell("cd environments && terragrunt run --all --non-interactive apply").succeeds();
    estate.shell("cd environments && terragrunt run --all --non-interactive -- plan -detailed-exitcode").succeeds();
}

#[test]
fn states_in_s3_are_apart_and_locked() {
    let mut estate = Estate::new();
    let state = estate.state_in_s3();
    is_apart_and_locked(&estate, &state);
}

/// A target stands in for NetBox, which has no part in where a state is kept.
fn is_apart_and_locked(estate: &Estate, state: &str) {
    let dc = "{netbox: false, targets: {mark: {}}}";
    estate.settings(&format!("{state}dcs: {{au/syd1: {dc}, au/mel1: {dc}}}\n"));
    estate.write("templates/targets/mark/main.tf.j2", "resource \"terraform_data\" \"{{ dc.name }}\" {}\n");
    estate.subnet("lan", "prefix: 198.18.15.0/24\n");
    estate.subnet("au/mel1/lan", "prefix: 198.18.25.0/24\n");
    estate.infragen(&["render"]).succeeds();
    estate.shell("cd environments && terragrunt hcl fmt --check").succeeds();
    let in_unit = |dc: &str, arguments: &str| {
        let mut terragrunt = estate.command("terragrunt");
        terragrunt.current_dir(estate.root().join("environments/au").join(dc)).args(arguments.split(' '));
        terragrunt
    };
    estate
        .shell("cd environments && terragrunt run --all --non-interactive apply && rm -r */*/.terragrunt-cache")
        .succeeds();
    for dc in ["syd1", "mel1"] {
        assert_eq!(in_unit(dc, "state list").run().succeeds().stdout, format!("terraform_data.{dc}\n"));
    }

    // A destroy holds the lock while it waits for an answer.
    let mut destroy = in_unit("syd1", "destroy");
    let mut holder = destroy.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(holder.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("Only 'yes'")), "the destroy asked nothing");
    let [same, other] = ["syd1", "mel1"].map(|dc| in_unit(dc, "plan -detailed-exitcode -lock-timeout=0s").run());
    holder.stdin.take().unwrap().write_all(b"no\n").unwrap();
    lines.for_each(drop);
    holder.wait().unwrap();
    same.exits(1).says("Error acquiring the state lock");
    other.succeeds();
    in_unit("syd1", "plan -detailed-exitcode").run().succeeds();
}

#[test]
fn the_commands_of_diff_carry_the_states_from_consul_to_s3_and_on_to_files() {
    let mut s = Scenario::new();
    s.lan();
    s.device("web1", super::NEW_HOST);
    s.write(".gitignore", "/state/\n");
    s.apply();
    s.commit();
    let held = s.netbox.primary("web1");

    for state in [s.state_in_s3(), "state: {backend: local}\n".into()] {
        s.settings(&format!("tokens: env\n{state}"));
        s.render();
        let report: Value = serde_json::from_str(&s.infragen(&["diff", "--format", "json"]).succeeds().stdout).unwrap();
        assert_eq!(report["dangers"][0]["code"], "state-orphaned");
        s.shell(&format!("BASE=HEAD\n{}", report["dangers"][0]["commands"][0].as_str().unwrap())).succeeds();
        s.infragen(&["render", "--check"]).succeeds();
        s.assert_settled();
        s.commit();
    }
    assert!(s.read("state/au/syd1.tfstate").contains(&held.address));
    assert_eq!(s.netbox.primary("web1"), held);
}
