//! What is refused, and the line that is blamed.

use std::fmt::Write;

use crate::{ESTATE, FOLDER, SETTINGS, estate, support::sandbox::Sandbox};

/// Each case of `mistakes.txt` is a title and files, which `--- name` lines start. The first is `main.tf.j2`.
#[test]
fn each_mistake_is_one_error_at_its_line() {
    let mut report = String::new();
    for case in include_str!("mistakes.txt").split("=== ").skip(1) {
        let (_, body) = case.split_once('\n').unwrap();
        let body = format!("main.tf.j2\n{body}");
        let files: Vec<_> = body.split("--- ").map(|file| file.split_once('\n').unwrap()).collect();
        let rendered = infragen::render(&estate(&files)).unwrap();
        assert!(rendered.files.is_empty() && rendered.findings.len() == 1, "{case}{:#?}", rendered.findings);
        let found = serde_json::to_value(&rendered.findings[0]).unwrap();
        let field = |name: &str| found[name].as_str().map_or(found[name].to_string(), str::to_owned);
        let [file, line, code, message, help] = ["file", "line", "code", "message", "help"].map(field);
        let file = file.trim_start_matches(FOLDER).trim_start_matches('/');
        writeln!(report, "=== {case}>>> {file}:{line}: {code}: {message}\n>>> help: {help}\n").unwrap();
    }
    insta::assert_snapshot!("mistakes", report);
}

#[test]
fn output_has_a_limit() {
    let template = format!("{{% for _ in range(40) %}}{}{{% endfor %}}", " ".repeat(1 << 20));
    let findings = infragen::render(&estate(&[("main.j2", &template)])).unwrap().findings;
    assert_eq!(findings[0].message, "the template writes more than 32 MiB");
}

fn on_disk() -> Sandbox {
    let estate = Sandbox::copy_of(ESTATE);
    estate.write(&format!("{FOLDER}/main.tf.j2"), "locals {}\n");
    estate
}

#[track_caller]
fn refuses(estate: &Sandbox, words: &str) {
    let before = estate.files();
    for command in ["check", "render"] {
        let said = estate.run(&[command]).exits(1).stderr;
        assert!(said.contains(words), "{said}");
    }
    assert!(estate.files() == before);
}

#[test]
fn an_unknown_target_gets_a_suggestion() {
    let estate = on_disk();
    estate.replace(SETTINGS, "demo:", "dmeo:");
    refuses(&estate, "did you mean `demo`?");
}

#[test]
fn a_target_needs_a_template_that_is_not_shared() {
    let estate = Sandbox::copy_of(ESTATE);
    estate.write(&format!("{FOLDER}/_main.j2"), "locals {}\n");
    refuses(&estate, "has no template to render");
}

#[test]
fn enabled_is_a_boolean() {
    let estate = on_disk();
    estate.replace(SETTINGS, "port: 22", "enabled: no");
    refuses(&estate, "must be `true` or `false`");
}

#[test]
fn no_template_is_read_through_a_link() {
    for path in ["templates", "templates/targets", FOLDER, "templates/targets/demo/main.tf.j2"] {
        let (estate, outside) = (on_disk(), Sandbox::empty());
        std::fs::rename(estate.path(path), outside.path("moved")).unwrap();
        std::os::unix::fs::symlink(outside.path("moved"), estate.path(path)).unwrap();
        refuses(&estate, &format!("`{path}` is a symbolic link"));
    }
}

#[test]
fn no_template_is_included_from_outside_the_folder() {
    let estate = on_disk();
    estate.write("templates/targets/other/_a.j2", "locals {}\n");
    for path in ["../other/_a.j2", estate.path("templates/targets/other/_a.j2").to_str().unwrap()] {
        estate.write(&format!("{FOLDER}/main.tf.j2"), format!("{{% include {path:?} %}}"));
        refuses(&estate, "only the `.j2` files beside it");
    }
}
