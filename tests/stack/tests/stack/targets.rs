//! The example targets and the escaping of values, judged by OpenTofu. Nothing here plans or applies.

use std::fs;

use infragen_stack::{Estate, Run, RunExt, cache, repository};

fn example(name: &str) -> Estate {
    let estate = Estate::new();
    estate.copy_in(&repository().join("examples").join(name).join("."));
    estate.infragen(&["render", "--check"]).succeeds();
    estate
}

#[track_caller]
fn tofu(estate: &Estate, arguments: &[&str]) -> Run {
    estate.command("tofu").args(arguments).run().succeeds()
}

/// conda-forge files each provider under `hashicorp`, so the mirror links it in under its real address.
fn validate(name: &str, unit: &str, namespace: &str) {
    let mut estate = example(name);
    let mirror = estate.root().join("mirror");
    let folder = mirror.join("registry.opentofu.org").join(namespace);
    let installed = cache().join("cloud-providers/plugins/registry.terraform.io/hashicorp").join(name);
    fs::create_dir_all(&folder).unwrap();
    // OpenTofu does not follow a link to a folder here.
    estate.command("cp").arg("-rs").arg(installed).arg(folder).run().succeeds();
    estate
        .write("cli.tfrc", &format!("provider_installation {{\n filesystem_mirror {{\n path = {mirror:?}\n }}\n}}\n"));
    estate.set_variable("TF_CLI_CONFIG_FILE", estate.root().join("cli.tfrc").to_str().unwrap());

    let module = format!("-chdir=generated/{unit}");
    tofu(&estate, &[&module, "init", "-backend=false"]);
    tofu(&estate, &[&module, "validate", "-json"]).says("\"valid\": true").says("\"warning_count\": 0");
}

#[test]
fn the_google_example_is_valid_for_the_real_provider() {
    validate("google", "eu/europe-west3", "hashicorp");
}

#[test]
fn the_openstack_example_is_valid_for_the_real_provider() {
    validate("openstack", "eu/lab1", "terraform-provider-openstack");
}

#[test]
fn every_example_is_formatted() {
    for name in ["colo", "google", "hcloud", "intersight", "openstack"] {
        tofu(&example(name), &["fmt", "-check", "-diff", "-recursive", "generated"]);
    }
}

#[test]
fn opentofu_reads_every_pair_of_awkward_values_back() {
    let values =
        ["", "$", "$$", "%", "%%", "{", "{a}", "${a}", "$${a}", "%{if}", "${ %${a}", "\"", "\\", "EOT", " a\nEOT\n"];
    let template = r#"locals {
      one = "1"
      all = [
        {% for a in params.all %}{% for b in params.all %}
        "{{ a }}{{ b }}",
        "{{ a }}{x}{{ b }}${local.one}{{ a }}%{if true}${{ b }}%{endif}",
        <<-EOT
          {{ a }}{{ b }}
          {{ a }}{x}{{ b }}${local.one}
          EOT
        ,
        {% endfor %}{% endfor %}
      ]
    }"#;
    let estate = Estate::new();
    let settings = serde_json::json!({"dcs": {"au/syd1": {"netbox": false, "targets": {"text": {"all": values}}}}});
    estate.write("config/infragen.yaml", &settings.to_string());
    estate.write("config/au/syd1/subnets/lan.yaml", "prefix: 198.18.15.0/24\n");
    estate.write("templates/targets/text/main.tf.j2", template);
    estate.infragen(&["render"]).succeeds();
    tofu(&estate, &["fmt", "-check", "-diff", "-recursive", "generated"]);

    // In base64, so that the console's own quoting plays no part.
    let ask =
        "echo 'base64encode(jsonencode(local.all))' | tofu -chdir=generated/au/syd1 console | tr -d '\"' | base64 -d";
    let answer = estate.command("sh").args(["-c", ask]).run();
    let read: Vec<String> = serde_json::from_str(&answer.stdout).unwrap_or_else(|_| panic!("{}", answer.output()));
    let pairs = values.iter().flat_map(|a| values.iter().map(move |b| (a, b)));
    let expected =
        pairs.flat_map(|(a, b)| [format!("{a}{b}"), format!("{a}{{x}}{b}1{a}${b}"), format!("{a}{b}\n{a}{{x}}{b}1\n")]);
    assert_eq!(read.len(), 3 * values.len().pow(2));
    read.iter().zip(expected).for_each(|(read, expected)| assert_eq!(*read, expected));
}
