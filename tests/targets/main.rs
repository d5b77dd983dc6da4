//! Targets: what templates receive, how values are written, what is refused, and the committed examples.

mod lifecycle;
mod mistakes;
#[path = "../support/mod.rs"]
mod support;
mod values;

use std::path::Path;

use infragen::{Memory, Rendered};
use support::sandbox::{REPOSITORY, Sandbox, files_under};

const ESTATE: &str = "tests/targets/estate";
const FOLDER: &str = "templates/targets/demo";
const SETTINGS: &str = "config/infragen.yaml";
const OUTPUT: &str = "generated/au/syd1/target.demo.main.tf";

/// The estate, with these files in the folder of its target, `demo`.
fn estate(templates: &[(&str, &str)]) -> Memory {
    let mut files = files_under(&Path::new(REPOSITORY).join(ESTATE));
    files.extend(templates.iter().map(|(name, text)| (format!("{FOLDER}/{name}"), text.as_bytes().to_vec())));
    Memory(files)
}

#[track_caller]
fn rendered(estate: &Memory) -> Rendered {
    let rendered = infragen::render(estate).unwrap();
    assert!(rendered.findings.is_empty(), "{:#?}", rendered.findings);
    rendered
}

/// What a template writes, after the header.
#[track_caller]
fn output(template: &str) -> String {
    rendered(&estate(&[("main.tf.j2", template)])).files[OUTPUT].split_once("\n\n").unwrap().1.to_owned()
}

fn manual() -> String {
    std::fs::read_to_string(Path::new(REPOSITORY).join("docs/targets.md")).unwrap()
}

#[test]
fn the_context_keeps_its_names_and_each_is_documented() {
    let names = [
        "target",
        "params",
        "dc",
        "subnets",
        "networks",
        "devices",
        "managed_ips",
        "vms",
        "site",
        "racks",
        "clusters",
        "vlans",
        "feeds",
        "circuits",
        "stacks",
        "contexts",
        "vrfs",
    ];
    let locals = |names: &[&str]| {
        let lines: String = names.iter().map(|name| format!("{name} = {{{{ {name} }}}}\n")).collect();
        let mut estate = estate(&[("main.tf.j2", &format!("locals {{\n{lines}}}\n"))]);
        // The other tests keep the default provider, which has no router groups.
        estate.0.get_mut(SETTINGS).unwrap().extend(b"providers: {netbox: {version: 5.7.0}}\n");
        let subnet = estate.0.get_mut("config/au/syd1/subnets/lan.yaml").unwrap();
        subnet.extend(b"router_group: {protocol: vrrp3, id: 15, members: {web.1/eth0: 200}}\n");
        rendered(&estate).files[OUTPUT].split_once("\n\n").unwrap().1.to_owned()
    };
    insta::assert_snapshot!("context", locals(&names));

    let (manual, resolved) = (manual(), locals(&names[2..]));
    // `ntp` is the estate's own, under `context`.
    for (key, _) in resolved.lines().filter_map(|line| line.split_once(" = ")).filter(|(key, _)| key.trim() != "ntp") {
        assert!(manual.contains(&format!("`{}`", key.trim())), "docs/targets.md does not describe `{}`", key.trim());
    }
}

#[test]
fn the_manuals_first_target_gives_what_it_shows() {
    let manual = manual();
    let blocks = |language: &str| -> Vec<_> {
        manual.split("```").filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
    };
    let estate = Sandbox::small();
    estate.write("templates/targets/dns/providers.tf.j2", blocks("jinja")[0]);
    estate.write("templates/targets/dns/records.tf.j2", blocks("jinja")[1]);
    estate.write(SETTINGS, blocks("yaml")[0]);
    estate.run(&["render"]).exits(0);
    assert!(estate.read("generated/au/syd1/target.dns.records.tf").contains(blocks("hcl")[0]));
}

#[test]
fn the_examples_are_rendered_plain_and_without_warnings() {
    for example in ["google", "hcloud", "intersight", "openstack"] {
        let estate = Sandbox::copy_of(&format!("examples/{example}"));
        estate.run(&["render", "--check"]).exits(0);
        estate.run(&["check", "--deny-warnings"]).exits(0);
        for (path, bytes) in files_under(&estate.path("generated")) {
            let text = String::from_utf8(bytes).unwrap();
            for word in ["for_each", "count ", "dynamic ", "netbox", "kea"] {
                assert!(!text.contains(word), "{example}: {path} holds `{word}`");
            }
        }
    }
}
