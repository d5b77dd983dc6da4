use std::process::Command;

use crate::{
    Output, SETTINGS,
    support::sandbox::{Run, Sandbox},
};

const ROOT: &str = "/environments/root.hcl";

#[test]
fn a_backends_switch_is_a_boolean_however_it_is_spelt() {
    for (written, sent, warnings) in
        [("yes", "true", &[][..]), ("True", "true", &[]), ("off", "false", &["unlocked-state"])]
    {
        let state = format!("state: {{backend: s3, config: {{bucket: no, key: '{{unit}}', use_lockfile: {written}}}}}");
        let output = Output::of(&[(SETTINGS, &state)]);
        output.has(ROOT, &format!("use_lockfile = {sent}")).has(ROOT, "bucket = \"no\"");
        assert_eq!(output.warnings, warnings);
    }
}

#[test]
fn gitlab_and_gitea_get_their_methods_of_locking() {
    let output = |path: &str, more: &str| {
        let url = format!("https://git.example.net/{path}/{{unit_slug}}");
        let config = format!("address: '{url}', lock_address: '{url}/lock', unlock_address: '{url}/lock'{more}");
        Output::of(&[(SETTINGS, &format!("state: {{backend: http, config: {{{config}}}}}"))])
    };
    for path in ["api/v4/projects/7/terraform/state", "api/packages/ops/terraform/state"] {
        output(path, "").has(ROOT, " lock_method = \"POST\"").has(ROOT, "unlock_method = \"DELETE\"");
        output(path, ", lock_method: PUT").has(ROOT, " lock_method = \"PUT\"");
    }
    output("state", "").lacks(ROOT, "lock_method");
}

#[test]
fn units_wait_for_each_others_locks_only_in_postgres() {
    for guard in [true, false] {
        let output = |state: &str| Output::of(&[(SETTINGS, &format!("guard: {guard}\nstate: {state}"))]);
        output("{backend: pg, config: {schema_name: '{unit_slug}'}}").has(ROOT, "[\"-lock-timeout=1h\"]");
        output("{backend: local}").lacks(ROOT, "lock-timeout");
    }
}

#[test]
fn a_render_keeps_local_states_out_of_git() {
    for (config, state) in
        [("{}", "state/au/syd1.tfstate"), ("{path: './var/[tf]/{unit_slug}.json'}", "var/[tf]/au-syd1.json")]
    {
        let estate = Sandbox::small();
        estate.write("config/infragen.yaml", format!("state: {{backend: local, config: {config}}}"));
        estate.write(state, "{}");
        estate.write(&format!("{state}.backup"), "{}");
        assert!(estate.run(&["render"]).exits(0).stderr.contains("unignored-state"));
        assert_eq!(estate.run(&["render", "--check"]).exits(0).stderr, "");

        let git = |args: &[&str]| Run::of(Command::new("git").args(args).current_dir(estate.root())).exits(0).stdout;
        git(&["init", "--quiet"]);
        git(&["add", "--all"]);
        assert_eq!(git(&["ls-files", "state", "var"]), "");
        git(&["--literal-pathspecs", "add", "--force", state]);
        assert!(estate.run(&["render", "--check", "--staged"]).exits(0).stderr.contains("unignored-state"));
    }
}

#[test]
fn peoples_own_gitignore_stays() {
    let estate = Sandbox::small();
    estate.write("config/infragen.yaml", "state: {backend: local}");
    estate.write("state/.gitignore", "*\n");
    estate.run(&["render"]).exits(0);
    assert_eq!(estate.read("state/.gitignore"), "*\n");
}

#[test]
fn no_message_shows_a_secret() {
    for settings in [
        "state: {backend: s3, config: {bucket: tf, key: one, secret_key: hunter2}}",
        "state:\n  backend: s3\n  config:\n    key: '{unit}'\n    access_key:\n      hunter2",
        "state:\n  backend: http\n  config:\n    address: https://tf:hunter2@example.net/{unit}",
        "state:\n  backend: http\n  config:\n    password: '${hunter2}'",
        "state:\n  backend: pg\n  config: {conn_str: 'host=db password=hunter2'",
        "state:\n  backend: s3\n  secret_key: hunter2",
        "endpoints: {netbox: 'https://tf:hunter2@example.net'}",
        "endpoints: {netbox: 'https://example.net/?token=hunter2'}",
        "{netbox_token:hunter2}",
        "state: {backend: s3, config: {bucket: tf, key: '{unit}', secretKey: hunter2}}",
        "state: {backend: s3, config: {bucket: tf, key: '{unit}', aws_secret_access_key: hunter2}}",
        "endpoints: {netbox: 'tf:hunter2@example.net'}",
        "tokens: 0123456789abcdef0123456789abcdef0hunter2",
    ] {
        let estate = Sandbox::small();
        estate.write("config/infragen.yaml", settings);
        for format in ["human", "json", "github"] {
            let run = estate.run(&["check", "--format", format]).exits(1);
            let said = run.stdout + &run.stderr;
            assert!(said.contains("infragen.yaml") && !said.contains("hunter2"), "{said}");
        }
    }
}

#[test]
fn provider_5_8_leaves_a_platforms_fields_alone_and_fails_on_a_missing_maker() {
    let output = |version: &str| {
        let settings = format!("providers: {{netbox: {{version: {version}}}}}\nexisting: {{manufacturers: [Generic]}}");
        Output::of(&[(SETTINGS, &settings)])
    };
    let (platforms, types) = ("/generated/global/catalog/platforms.tf", "/generated/global/catalog/device-types.tf");
    output("5.7.0").has(platforms, "[manufacturer_id, slug]").has(types, "one(");
    output("5.8.0").has(platforms, "[description, manufacturer_id, slug, tags]").has(types, ".manufacturers[0].id");
}
