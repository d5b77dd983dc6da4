//! What the repository commits is what the compiler writes today.

mod support;

use std::path::Path;

use support::{
    contract,
    sandbox::{REPOSITORY, Sandbox, files_under},
};

fn committed(path: &str) -> String {
    std::fs::read_to_string(Path::new(REPOSITORY).join(path)).unwrap()
}

#[test]
fn the_example_estate_is_rendered_and_has_no_warnings() {
    Sandbox::empty().run(&["-C", REPOSITORY, "render", "--check"]).exits(0);
    Sandbox::empty().run(&["-C", REPOSITORY, "check", "--deny-warnings"]).exits(0);
    contract::assert_kept(&infragen::render(&infragen::Disk::new(REPOSITORY)).unwrap().files);
}

#[test]
fn the_rules_page_is_what_explain_prints() {
    let printed = Sandbox::empty().run(&["explain"]).exits(0).stdout;
    assert!(printed == committed("docs/rules.md"), "docs/rules.md is stale: run `make docs`");
}

#[test]
fn the_schemas_are_what_schema_writes() {
    let estate = Sandbox::small();
    estate.run(&["schema"]).exits(0);
    let schemas = files_under(&Path::new(REPOSITORY).join("schemas"));
    assert!(files_under(&estate.path("schemas")) == schemas, "schemas/ is stale: run `make docs`");
    for name in schemas.keys() {
        assert!(committed(".vscode/settings.json").contains(name), "no editor is pointed at {name}");
    }
}

#[test]
fn the_readme_shows_real_output() {
    let readme = committed("README.md");
    let block = |language: &str| {
        let (_, rest) = readme.split_once(&format!("```{language}\n")).unwrap();
        rest.split_once("```").unwrap().0
    };
    let estate = Sandbox::empty();
    for (path, bytes) in files_under(&Path::new(REPOSITORY).join("config")) {
        estate.write(&format!("config/{path}"), bytes);
    }
    let twin = "config/au/syd1/devices/web1.yaml";
    estate.write(twin, "role: roles::base\nmodel_hint: optiplex-3070\nnetworks:\n  mgmt: 198.18.15.14\n");
    assert!(estate.run(&["render"]).exits(1).stderr.starts_with(block("text")));

    estate.remove(twin);
    estate.write("config/au/syd1/devices/prodnxsr0014.yaml", block("yaml"));
    estate.run(&["render"]).exits(0);
    let shown = block("hcl").trim_end_matches(['.', ' ', '\n']);
    assert!(estate.read("generated/au/syd1/device.prodnxsr0014.tf").contains(shown));
}

#[test]
fn the_colo_example_is_rendered_and_has_no_warnings() {
    let estate = Sandbox::copy_of("examples/colo");
    let assert_kept = || contract::assert_kept(&infragen::render(&infragen::Disk::new(estate.path(""))).unwrap().files);
    assert_kept();
    estate.write("config/infragen.yaml", estate.read("config/infragen.yaml").replace("5.7.0", "4.3.0"));
    for subnet in ["config/au/syd1/subnets/prod.yaml", "config/au/syd1/subnets/prod6.yaml"] {
        estate.write(subnet, estate.read(subnet).replace("router_group:", "# router_group:"));
    }
    assert_kept();
    let example = format!("{REPOSITORY}/examples/colo");
    estate.run(&["-C", &example, "render", "--check"]).exits(0);
    estate.run(&["-C", &example, "check", "--deny-warnings"]).exits(0);
}
