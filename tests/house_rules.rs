//! An estate's own rules: the manual's examples, what they see, and what they stop.

mod support;

use std::{collections::BTreeMap, path::Path, process::Command};

use infragen::{Memory, Severity};
use support::sandbox::{REPOSITORY, Run, Sandbox, files_under};

const RULE: &str = "config/global/rules/ours.yaml";
const WEB: &str = "config/au/syd1/devices/prodnxsr0014.yaml";
const REALITY: &str = "config/au/syd1/reality/prodnxsr0014.yaml";
const NEEDS_TAG: &str = "for: device\nassert: device.asset_tag\nmessage: \"{{ device.name }} has no asset tag\"\n";

fn manual() -> String {
    std::fs::read_to_string(Path::new(REPOSITORY).join("docs/house-rules.md")).unwrap()
}

/// The colo example under the manual's rules, which it keeps.
fn colo() -> Sandbox {
    let (estate, manual) = (Sandbox::copy_of("examples/colo"), manual());
    let blocks: Vec<_> = manual.split("```").filter_map(|block| block.strip_prefix("yaml\n# ")).collect();
    assert_eq!(blocks.len(), 5);
    for block in blocks {
        let (path, rule) = block.split_once('\n').unwrap();
        estate.write(path, rule);
    }
    assert_eq!(findings(&estate), [""; 0]);
    estate
}

fn small(rule: &str) -> Sandbox {
    let estate = Sandbox::small();
    estate.write(RULE, rule);
    estate
}

/// Each as `severity[rule] file:line message`.
fn findings_in(files: BTreeMap<String, Vec<u8>>) -> Vec<String> {
    let findings = infragen::render(&Memory(files)).unwrap().findings.into_iter();
    let line = |it: infragen::Finding| {
        let file = it.location.file.rsplit('/').next().unwrap();
        format!("{}[{}] {file}:{} {}", it.severity.as_str(), it.code, it.location.line, it.message)
    };
    findings.map(line).collect()
}

fn findings(estate: &Sandbox) -> Vec<String> {
    findings_in(files_under(estate.root()))
}

/// The small estate, with this many more devices.
fn crowd(devices: usize, rule: &str) -> Vec<String> {
    let mut files = small(rule).files();
    let device = |number| (format!("config/au/syd1/devices/h{number:04}.yaml"), b"{role: r, model_hint: m}".to_vec());
    files.extend((0..devices).map(device));
    findings_in(files)
}

fn commit(estate: &Sandbox) {
    for line in ["init -q", "add .", "-c user.name=a -c user.email=a@example.net commit -qm Base"] {
        let mut git = Command::new("git");
        git.args(line.split(' ')).current_dir(estate.root()).env("GIT_CONFIG_GLOBAL", "/dev/null");
        Run::of(git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE")).exits(0);
    }
}

#[test]
fn the_manuals_rule_of_uplinks_gives_what_it_shows() {
    let estate = colo();
    estate.replace(
        "config/au/syd1/devices/db1.yaml",
        "eno2: {cable: tor2/Ethernet3}",
        "idrac: {cable: oob1/ge-0/0/23}",
    );
    let shown = manual().split_once("```text\n").unwrap().1.split_once("```").unwrap().0.to_owned();
    let said = estate.run(&["check"]).exits(1).stderr;
    assert!(said.contains(&shown), "{said}");
}

#[test]
fn the_manuals_rule_of_names_covers_devices_and_vms() {
    let estate = colo();
    estate.write("config/au/syd1/vms/Test-vm.yaml", "extends: guest\n");
    estate.write("config/au/syd1/devices/spare.yaml", "{role: spare, model_hint: box}\n");
    let expected = [
        "error[host-names] spare.yaml:1 spare is not a lower-case word and a number",
        "error[host-names] Test-vm.yaml:1 Test-vm is not a lower-case word and a number",
    ];
    assert_eq!(findings(&estate), expected);
    assert!(estate.run(&["check"]).exits(1).stderr.contains("help: change it with `infragen rename`"));
}

#[test]
fn the_manuals_rule_of_bmcs() {
    let estate = colo();
    estate.write("config/au/syd1/devices/nas1.yaml", "role: nas\nmodel_hint: box\ninterfaces: {ipmi: {bmc: true}}\nnetworks: {prod: {address: 198.18.15.9, interface: ipmi}}\n");
    assert_eq!(findings(&estate), ["error[bmc-on-oob] nas1.yaml:1 the BMC of nas1 is on another network than oob"]);
}

#[test]
fn the_manuals_rule_of_vlans() {
    let estate = colo();
    estate.write("config/au/syd1/subnets/lab.yaml", "prefix: 198.18.30.0/24\nvlan: {id: 31, name: lab}\n");
    assert_eq!(findings(&estate), ["error[vlan-is-third-octet] lab.yaml:1 VLAN 31 does not match 198.18.30.0/24"]);
}

#[test]
fn the_manuals_rule_of_memory() {
    let estate = colo();
    estate.write("config/au/syd1/reality/srv1.yaml", "inventory: {memory_bytes: 51539607552}\n");
    estate.write("config/au/syd1/reality/srv2.yaml", "inventory: {memory_bytes: 68719476736}\n");
    estate.write("config/au/syd1/reality/fw1.yaml", "inventory: {memory_bytes: 1}\n");
    assert_eq!(findings(&estate), ["warning[enough-memory] srv1.yaml:1 srv1 reports 48 GiB; a DIMM may have failed"]);
    estate.run(&["render"]).exits(0);
}

#[test]
fn a_cable_names_its_far_device_at_both_ends() {
    let estate = Sandbox::copy_of("examples/colo");
    estate.write(
        RULE,
        r#"for: device
when: device.name in ["db1", "fw1", "tor1"]
assert: device.interfaces | selectattr("cable") | map(attribute="cable.device") | unique | length >= 9
message: "{{ device.interfaces | selectattr('cable') | map(attribute='cable.device') | select | sort | join(' ') }}"
"#,
    );
    let expected = [
        "error[ours] db1.yaml:1 tor1 tor2",
        "error[ours] fw1.yaml:1 tor1",
        "error[ours] tor1.yaml:1 db1 fw1 panel1 srv1 tor2",
    ];
    assert_eq!(findings(&estate), expected);
}

#[test]
fn every_violation_of_every_dc_comes_in_one_run_and_in_every_format() {
    let estate = small(NEEDS_TAG);
    estate.write("config/nz/akl1/devices/far1.yaml", "{role: r, model_hint: m}\n");
    estate.write(
        "config/au/syd1/devices/twin.yaml",
        "{role: r, model_hint: m, asset_tag: a, networks: {mgmt: 198.18.15.14}}\n",
    );
    let human = estate.run(&["render"]).exits(1).stderr;
    assert_eq!((human.matches("error[ours]").count(), human.matches("error[duplicate-ip]").count()), (3, 1));
    assert!(!estate.exists("generated"));

    let json: serde_json::Value =
        serde_json::from_str(&estate.run(&["check", "--format", "json"]).exits(1).stdout).unwrap();
    let last = &json[3];
    assert_eq!(
        [&last["code"], &last["severity"], &last["file"]],
        ["ours", "error", "config/nz/akl1/devices/far1.yaml"]
    );
    let github = estate.run(&["check", "--format", "github"]).exits(1).stdout;
    assert!(
        github
            .contains("::error file=config/nz/akl1/devices/far1.yaml,line=1,col=1,title=ours::far1 has no asset tag\n")
    );
}

#[test]
fn a_dc_with_a_broken_file_is_not_judged_and_the_others_are() {
    let estate = small(NEEDS_TAG);
    estate.write("config/nz/akl1/devices/far1.yaml", "{role: r, model_hint: m, aset_tag: a}\n");
    let rules: Vec<_> = findings(&estate).iter().map(|it| it.split(' ').next().unwrap().to_owned()).collect();
    assert_eq!(rules, ["error[ours]", "error[ours]", "error[unknown-key]"]);
}

#[test]
fn every_kind_of_file_can_be_judged_and_is_in_the_manual() {
    let specimen = std::fs::read_to_string(Path::new(REPOSITORY).join("src/house/specimen.txt")).unwrap();
    let files = specimen.split("\n-- ").skip(1).map(|file| file.split_once(" --").unwrap());
    let files: BTreeMap<_, _> =
        files.map(|(path, text)| (format!("config/{path}"), text.as_bytes().to_vec())).collect();
    let schema: serde_json::Value = serde_json::from_str(&Sandbox::empty().run(&["schema", "rule"]).stdout).unwrap();
    let kinds = schema["properties"]["for"]["anyOf"][0]["enum"].as_array().unwrap();
    assert!(kinds.len() >= 20);
    for kind in kinds.iter().map(|kind| kind.as_str().unwrap()) {
        let mut estate = Memory(files.clone());
        estate.0.insert(RULE.into(), format!("for: {kind}\nassert: not {kind}\n").into());
        let findings = infragen::render(&estate).unwrap().findings;
        let first = findings.iter().find(|it| it.code == "ours").unwrap_or_else(|| panic!("{kind}: {findings:#?}"));
        let place = if kind == "host" { "device".into() } else { kind.replace('_', "-") };
        assert!(first.location.file.contains(&format!("/{place}")), "{kind}: {first:?}");
        assert_eq!(first.severity == Severity::Warning, kind == "reality");
        assert!(manual().contains(&format!("`{kind}`")), "docs/house-rules.md leaves out `{kind}`");
    }
}

#[test]
fn a_rule_sees_its_own_dc() {
    let estate = small(
        "for: subnet\nassert: false\nmessage: \"{{ dc.id }} {{ devices | length }} {{ (networks | named('mgmt')).gateway }}\"\n",
    );
    estate.write("config/nz/akl1/devices/far1.yaml", "{role: r, model_hint: m}\n");
    assert_eq!(findings(&estate), ["error[ours] net-198-18-15.yaml:1 au/syd1 2 198.18.15.254"]);
}

#[test]
fn matching_searches_text_and_none_matches_nothing() {
    for (assert, violations) in [
        (r#"device.name is matching("nxsr\d+$")"#, 0),
        (r#"device.name is matching("^nxsr")"#, 2),
        (r#"device.description is matching("")"#, 2),
        (r#"device.primary.ip is matching("[.]")"#, 1),
        (r#"device.site is matching("^" ~ dc.name ~ "$")"#, 0),
        (r#"device.tags | select("matching", "^net:")"#, 0),
        ("device.custom_fields.owner", 2),
    ] {
        let found = findings(&small(&format!("for: device\nassert: {assert}\n")));
        assert!(
            found.len() == violations && found.iter().all(|it| it.starts_with("error[ours]")),
            "{assert}: {found:?}"
        );
    }
}

#[test]
fn a_wrong_rule_is_one_error_at_its_line_though_no_object_reaches_it() {
    for (assert, words) in [
        ("true or rack.heigth", "no attribute `heigth`"),
        ("rack['heigth'] is defined", "no attribute `heigth`"),
        ("rack.heigth | default(1)", "no attribute `heigth`"),
        ("rack.site.name", "text has no attribute `name`"),
        ("devices[0].primary.adress", "no attribute `adress`"),
        ("(devices | first).power | selectattr('cable.lable')", "no attribute `lable`"),
        ("devices | sort(attribute='name,rol')", "no attribute `rol`"),
        ("devices | map(attribute='stack') | select | map(attribute='positon')", "no attribute `positon`"),
        ("devices | selectattr('name', 'matchin', 'a')", "no test `matchin`"),
        ("devices | selectattr('name', 'matching', '(')", "not a valid pattern"),
        ("devices | selectattr('position', 'eq', '3')", "compares a number with text"),
        ("devices | map('uper')", "no filter `uper`"),
        ("rack.name in devices", "compares text with a map"),
        ("rack.name is matching", "takes one pattern"),
        ("devices is matching('a')", "this is a list"),
        (r"rack.name is matching('\bx')", "control character"),
        ("rack.name.startswith('r')", "no methods"),
        ("len(devices)", "no function `len`"),
        ("device.name", "nothing is named `device`"),
        ("\"'rack.height > 1'\"", "only text"),
        ("rack.height >", "not a valid expression"),
        ("([[0] * 9999999] * 9999999) | string", "cannot be multiplied"),
    ] {
        let found = findings(&small(&format!("for: rack\nassert: {assert}\nseverity: warning\n")));
        assert!(
            matches!(&found[..], [one] if one.starts_with("error[invalid-rule] ours.yaml:2 ") && one.contains(words)),
            "{assert}: {found:?}"
        );
    }
}

#[test]
fn a_rule_with_a_misspelt_key_judges_nothing() {
    let found = findings(&small("for: device\nwehn: device.rack\nassert: device.position\n"));
    assert!(matches!(&found[..], [one] if one.starts_with("error[unknown-key] ours.yaml:2")), "{found:?}");
}

#[test]
fn a_rule_that_fails_on_many_hosts_is_one_error() {
    for (rule, line) in [
        ("for: device\nassert: device.custom_fields.tier == 1\n", 2),
        ("for: device\nassert: device.name is matching(device.name ~ '(')\n", 2),
        ("for: device\nassert: (device.tags * 9999999) | string\n", 2),
        ("for: device\nassert: true\nwhen: device.custom_fields.tier\n", 3),
    ] {
        let found = crowd(600, rule);
        let expected = format!("error[invalid-rule] ours.yaml:{line} `ours` cannot judge h0000 and many others");
        assert!(matches!(&found[..], [one] if one.starts_with(&expected)), "{rule}: {found:?}");
    }
}

#[test]
fn a_rule_is_stopped_by_its_work_on_one_host_or_on_all() {
    let stopped = |found: &[String]| matches!(found, [one] if one.starts_with("error[runaway-rule] ours.yaml:2"));
    assert!(stopped(&crowd(0, "for: device\nassert: range(99999) | join(range(99999) | join)\n")));
    let heavy = "for: device\nassert: (device.name[0] * 1000 * 10000) | length\n";
    assert_eq!(crowd(0, heavy), [""; 0]);
    assert!(stopped(&crowd(400, heavy)));
}

#[test]
fn a_message_is_one_short_line() {
    let found = findings(&small("for: subnet\nassert: false\nmessage: \"a\\n{{ 'b' * 9999 }}\"\n"));
    assert_eq!(found, [format!("error[ours] net-198-18-15.yaml:1 a {}...", "b".repeat(498))]);
}

#[test]
fn an_error_judges_only_what_people_wrote_and_a_warning_sees_reality() {
    let report = "identity: {serial: S1}\ninterfaces: [{name: wlan0, physical: true}, {name: eth0, physical: true}]\n";
    for (assert, as_error, as_warning) in
        [("device.serial", 1, 0), ("not device.interfaces | selectattr('kind', 'eq', 'wireless')", 0, 1)]
    {
        let rule = format!("for: device\nwhen: device.name == 'prodnxsr0014'\nassert: {assert}\n");
        let estate = small(&rule);
        estate.replace(WEB, "pxe: true\nbootstrap_mac: a4:bb:6d:00:00:14\n", "");
        let without_reality = findings(&estate);
        estate.write(REALITY, report);
        assert_eq!((findings(&estate), without_reality.len()), (without_reality, as_error), "{assert}");
        estate.write(RULE, rule + "severity: warning\n");
        assert_eq!(findings(&estate).len(), as_warning, "{assert}");
        estate.run(&["render"]).exits(0);
    }
}

#[test]
fn reality_that_trips_a_rule_up_fails_no_render() {
    let estate = small("for: reality\nassert: reality.identity.serial | length > 4\n");
    estate.write(REALITY, "identity: {model: optiplex-3070}\n");
    assert!(
        estate.run(&["render"]).exits(0).stderr.contains("warning[unfinished-rule]: `ours` cannot judge prodnxsr0014")
    );
}

#[test]
fn explain_and_silence_know_them() {
    let estate = small(&format!("{NEEDS_TAG}help: Finance needs it.\nseverity: warning\n"));
    let page = estate.run(&["explain", "ours"]).exits(0).stdout;
    assert!(
        ["### ours (warning)", RULE, "Finance needs it.", "assert: device.asset_tag"]
            .iter()
            .all(|part| page.contains(part)),
        "{page}"
    );
    assert!(estate.run(&["explain"]).exits(0).stdout.ends_with(&page));
    assert!(estate.run(&["explain", "our"]).exits(2).stderr.contains("did you mean `ours`?"));

    estate.run(&["check", "--deny-warnings"]).exits(1);
    estate.write("config/infragen.yaml", "silence: [ours]\n");
    estate.run(&["check", "--deny-warnings"]).exits(0);
    estate.write(RULE, NEEDS_TAG);
    assert!(estate.run(&["check"]).exits(1).stderr.contains("`ours` is an error, and only warnings can be silenced"));
}

#[test]
fn neither_a_violation_nor_a_wrong_rule_stops_a_command_that_reads() {
    for rule in [NEEDS_TAG, "for: device\nassert: device.nmae\n", "for: [device\n"] {
        let estate = Sandbox::small();
        estate.run(&["render"]).exits(0);
        estate.write(RULE, rule);
        commit(&estate);
        for enforcing in [&["check"][..], &["render"], &["render", "--hook"], &["render", "--check", "--staged"]] {
            estate.run(enforcing).exits(1);
        }
        estate.write(WEB, estate.read(WEB) + "asset_tag: T-14\n");
        assert!(estate.run(&["diff"]).exits(0).stdout.contains("T-14"));
        assert_eq!(estate.run(&["ips"]).exits(0).stderr, "");
        estate.run(&["explain", "ours"]).exits(0);
    }
}

#[test]
fn an_edit_is_made_and_says_what_its_own_files_break() {
    let estate = small("for: device\nassert: device.name is matching('^web[0-9]$')\n");
    assert_eq!(estate.run(&["rename", "device", "prodnxsr0014", "web1"]).exits(0).stderr.matches("[ours]").count(), 0);
    let said = estate.run(&["new", "device", "Web_2", "--role", "r", "--model", "m"]).exits(0).stderr;
    assert!(
        said.matches("error[ours]").count() == 1 && said.contains("Web_2 fails") && said.contains("render` will fail"),
        "{said}"
    );
    assert!(estate.exists("config/au/syd1/devices/Web_2.yaml"));
}
