//! Each file of `tests/mistakes` lays a mistake over the small estate, and is named for the rule that it breaks.
//! Its snapshot shows the input above what the user is told.

mod support;

use std::collections::BTreeSet;

use serde_json::{Value, json};
use support::{archive, sandbox::Sandbox};

fn with(mistake: &str) -> Sandbox {
    let estate = Sandbox::small();
    archive::unpack(mistake).iter().for_each(|(path, bytes)| estate.write(path, bytes));
    estate
}

fn rules_in(text: &str, pattern: &str) -> BTreeSet<String> {
    regex::Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].to_owned()).collect()
}

#[test]
fn each_mistake_breaks_its_own_rule_and_no_other() {
    for (name, mistake) in archive::all_in("tests/mistakes") {
        let estate = with(&mistake);
        let before = estate.files();
        let run = estate.run(&["render"]);
        insta::assert_snapshot!(name.clone(), format!("{mistake}\n{}", run.stderr));

        let (rule, broken) = (name.split('.').next().unwrap(), rules_in(&run.stderr, r"(?m)^\w+\[([-\w]+)\]"));
        assert!(rule == "many" || broken.iter().eq([rule]), "{name} breaks {broken:?}");
        let is_error = run.stderr.contains("error[");
        run.exits(is_error.into());
        assert_eq!(estate.files() == before, is_error, "{name}: an error writes nothing, and a warning stops nothing");
    }
}

#[test]
fn every_rule_has_a_mistake() {
    let rules = rules_in(&Sandbox::empty().run(&["explain"]).stdout, r"(?m)^### ([-\w]+)");
    let shown: BTreeSet<_> = archive::all_in("tests/mistakes").into_iter().map(|(name, _)| name).collect();
    assert!(rules.len() > 50);
    // `render` reads no sheet; `tests/editing/sheet.rs` has those mistakes.
    assert_eq!(rules.difference(&shown).collect::<Vec<_>>(), ["invalid-sheet"]);
}

#[test]
fn json_and_github_name_both_sides_of_a_conflict() {
    let estate = with(include_str!("mistakes/duplicate-ip.txt"));
    let run = estate.run(&["check", "--format", "json"]).exits(1);
    assert_eq!(run.stderr, "");
    assert_eq!(
        run.stdout.parse::<Value>().unwrap(),
        json!([{
            "severity": "error", "code": "duplicate-ip", "message": "198.18.15.14 is given twice",
            "file": "config/au/syd1/devices/web1.yaml", "line": 4, "column": 9,
            "help": "`infragen ips --next 1` offers a free address",
            "related": [{
                "file": "config/au/syd1/devices/prodnxsr0014.yaml", "line": 8, "column": 9,
                "message": "already held by prodnxsr0014",
            }],
        }])
    );
    assert_eq!(
        estate.run(&["check", "--format", "github"]).exits(1).stdout,
        "::error file=config/au/syd1/devices/web1.yaml,line=4,col=9,title=duplicate-ip::198.18.15.14 is given twice\
         %0Aconfig/au/syd1/devices/prodnxsr0014.yaml:8:9: already held by prodnxsr0014\
         %0Ahelp: `infragen ips --next 1` offers a free address\n"
    );
    assert_eq!(Sandbox::small().run(&["check", "--format", "json"]).exits(0).stdout, "[]\n");
}

#[test]
fn a_warning_can_be_denied_or_silenced() {
    let estate = with(include_str!("mistakes/pxe-without-mac.txt"));
    estate.run(&["check"]).exits(0);
    estate.run(&["check", "--deny-warnings"]).exits(1);
    estate.write("config/infragen.yaml", "silence: pxe-without-mac");
    assert_eq!(estate.run(&["check", "--deny-warnings"]).exits(0).stderr, "");
}

#[test]
fn explain_prints_one_page_or_suggests_a_name() {
    let page = Sandbox::empty().run(&["explain", "duplicate-ip"]).exits(0).stdout;
    assert!(page.starts_with("### duplicate-ip (error)\n\nOne address is given twice"), "{page}");
    assert!(
        Sandbox::empty().run(&["explain", "duplicate-ips"]).exits(2).stderr.contains("did you mean `duplicate-ip`?")
    );
}

#[test]
fn files_beyond_the_limits_are_refused() {
    for (text, message) in [
        ("# padding\n".repeat(500_000), "larger than 4 MiB"),
        (format!("[{}]", "a,".repeat(300_000)), "more than 250000 keys and values"),
        (format!("- &a {}\n{}", "x".repeat(1 << 20), "- *a\n".repeat(20)), "more than 8 MiB of text"),
        ("[".repeat(1_000_000), "nests more than 32 levels"),
        ("- x\n".repeat(2_000), "more than 1000 mistakes"),
    ] {
        let estate = with("");
        estate.write("config/au/syd1/managed-ips.yaml", text);
        assert!(estate.run(&["check"]).exits(1).stderr.contains(message), "{message}");
    }
}

#[test]
fn utf16_is_named_as_the_cause_with_or_without_its_mark() {
    for text in ["\u{feff}prefix: 198.18.20.0/24", "prefix: 198.18.20.0/24"] {
        let estate = with("");
        estate.write(
            "config/au/syd1/subnets/lab.yaml",
            text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
        );
        assert!(estate.run(&["check"]).exits(1).stderr.contains("UTF-8"), "{text:?}");
    }
}
