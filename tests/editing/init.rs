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
    for path in [".gitattributes", ".vscode/settings.json", "schemas/settings.schema.json"] {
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

#[test]
fn the_flags_give_an_estate_that_needs_only_netbox() {
    let estate = Sandbox::empty();
    let init = "init --state local --kea file --tokens env --netbox-version 4.4";
    run(&estate, init).exits(0);
    insta::assert_snapshot!(estate.read("config/infragen.yaml"));
    run(&estate, "check --deny-warnings").exits(0);
    run(&estate, "render").exits(0);
    let versions = estate.read("generated/au/lab1/versions.tf");
    assert!(versions.contains("5.7.0") && !versions.contains("kea") && !versions.contains("vault"), "{versions}");
    assert!(estate.read("environments/root.hcl").contains("backend = \"local\""));
    assert!(estate.exists("generated/au/lab1/kea-dhcp4.conf") && estate.read(".gitignore").ends_with("/state/\n"));
    assert_eq!(run(&estate, init).exits(0).stdout, "Nothing to add.\n");
}

#[test]
fn the_defaults_that_the_settings_show_are_the_defaults() {
    let estate = Sandbox::empty();
    run(&estate, "init").exits(0);
    run(&estate, "render").exits(0);
    let mut settings = estate.read("config/infragen.yaml");
    for key in ["state", "kea", "tokens", "providers"] {
        assert!(settings.contains(&format!("\n# {key}: ")), "{key}");
        settings = settings.replace(&format!("\n# {key}: "), &format!("\n{key}: "));
    }
    estate.write("config/infragen.yaml", settings);
    run(&estate, "render --check").exits(0);
}

#[test]
fn each_backend_starts_with_a_state_for_each_unit() {
    for backend in ["azurerm", "consul", "cos", "gcs", "http", "kubernetes", "oci", "pg", "s3"] {
        let estate = Sandbox::empty();
        run(&estate, &format!("init --state {backend} --netbox-version 4.2")).exits(0);
        run(&estate, "check --deny-warnings").exits(0);
    }
}

#[test]
fn flags_overwrite_no_settings_and_a_wrong_one_writes_nothing() {
    let estate = Sandbox::small();
    let before = estate.files();
    for flag in ["--state s4", "--kea maybe", "--tokens file", "--netbox-version 3.7", "--netbox-version 5.7.0"] {
        run(&estate, &format!("init {flag}")).exits(2);
    }
    assert!(estate.files() == before);

    run(&estate, "init --tokens env").exits(0);
    let settings = estate.read("config/infragen.yaml");
    assert!(settings.contains("\ntokens: env\n") && !settings.contains("optiplex"));
    assert!(run(&estate, "init --tokens env --kea file").exits(1).stderr.ends_with("they need:\nkea: file\n"));
    assert_eq!(estate.read("config/infragen.yaml"), settings);
}

#[test]
fn a_pipeline_starts_at_the_top_of_the_repository_and_runs_in_the_estate() {
    let estate = Sandbox::empty();
    estate.write(".git/HEAD", "");
    estate.write(".gitlab-ci.yml", "mine:\n");
    run(&estate, "-C infra init --ci github").exits(0);
    assert!(estate.read(".github/workflows/infragen.yml").contains("run: bash ./infra/ci/pipeline.sh github apply"));
    assert!(estate.exists("infra/ci/pipeline.sh") && estate.exists("infra/ci/github.sh"));
    assert!(run(&estate, "-C infra init --ci github").exits(0).stdout.starts_with("Nothing to add."));

    assert!(run(&estate, "-C infra init --ci gitlab").exits(0).stderr.contains(".gitlab-ci.yml was kept"));
    assert_eq!(estate.read(".gitlab-ci.yml"), "mine:\n");
    assert!(estate.run(&["-C", "a $(b)", "init", "--ci", "github"]).exits(2).stderr.contains("goes in a command"));
}

#[test]
fn local_states_get_no_pipeline() {
    let estate = Sandbox::empty();
    run(&estate, "init --state local --ci github").exits(2);
    assert!(estate.files().is_empty());
    run(&estate, "init --state local").exits(0);
    assert!(run(&estate, "init --ci gitlab").exits(2).stderr.contains("would lose `local` states"));
}
