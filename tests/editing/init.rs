use crate::{support::sandbox::REPOSITORY, *};

#[test]
fn the_starter_renders_at_once_with_no_warnings() {
    let estate = Sandbox::empty();
    run(&estate, "-C infra init").exits(0);
    run(&estate, "-C infra check --deny-warnings").exits(0);
    run(&estate, "-C infra render").exits(0);
    assert!(estate.exists("infra/generated/au/lab1/device.host1.tf") && estate.exists("infra/.gitignore"));
    assert!(estate.read("infra/.pre-commit-config.yaml").contains("entry: infragen render --hook"));
    assert!(estate.read("infra/Makefile").starts_with("INFRAGEN ?= infragen\n"));
    for path in [".gitattributes", ".vscode/settings.json", "schemas/device.schema.json"] {
        let ours = std::fs::read_to_string(format!("{REPOSITORY}/{path}")).unwrap();
        assert_eq!(estate.read(&format!("infra/{path}")), ours, "{path} differs from the repository's own");
    }
    assert_eq!(run(&estate, "-C infra init").exits(0).stdout, "Nothing to add.\n");
}

#[test]
fn an_estate_gains_the_tooling_and_keeps_all_that_it_had() {
    let estate = Sandbox::small();
    estate.write("Makefile", "mine:\n");
    let before = estate.files();
    assert!(run(&estate, "init").exits(0).stderr.contains("Makefile was kept"));
    let mut after = estate.files();
    assert!(after.contains_key(".pre-commit-config.yaml"));
    after.retain(|path, _| path == "Makefile" || path.starts_with("config/"));
    assert!(after == before);
}
