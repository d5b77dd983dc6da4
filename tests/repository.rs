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
