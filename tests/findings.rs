//! How findings reach people and programs: formats, silencing, `explain`, and files that are beyond reading.

mod support;

use serde_json::{Value, json};
use support::sandbox::{Run, Sandbox};

#[test]
fn json_and_github_name_both_sides_of_a_conflict() {
    let estate = Sandbox::small_with(include_str!("mistakes/duplicate-ip.txt"));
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
    let estate = Sandbox::small_with(include_str!("mistakes/pxe-without-mac.txt"));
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
        let estate = Sandbox::small_with("");
        estate.write("config/au/syd1/managed-ips.yaml", text);
        assert!(estate.run(&["check"]).exits(1).stderr.contains(message), "{message}");
    }
}

#[test]
fn utf16_is_named_as_the_cause_with_or_without_its_mark() {
    for text in ["\u{feff}prefix: 198.18.20.0/24", "prefix: 198.18.20.0/24"] {
        let estate = Sandbox::small_with("");
        estate.write(
            "config/au/syd1/subnets/lab.yaml",
            text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
        );
        assert!(estate.run(&["check"]).exits(1).stderr.contains("UTF-8"), "{text:?}");
    }
}

/// clap wraps a longer one, and its rest then reads as a command of its own.
#[test]
fn every_example_fits_100_columns() {
    let estate = Sandbox::empty();
    let lines = "|render|check|diff|changed|show|cables|lsp|ips|next|backfill|new|new device|rename|pin|import|adopt|release|drift|pull|init|schema";
    for line in lines.split('|') {
        let examples = |width: &str| {
            let args: Vec<_> = line.split_whitespace().chain(["--help"]).collect();
            let help = Run::of(estate.command(&args).env("COLUMNS", width)).exits(0).stdout;
            let lines = help.split_once("Examples:\n").unwrap().1.lines().take_while(|line| !line.is_empty());
            lines.map(String::from).collect::<Vec<_>>()
        };
        assert_eq!(examples("100"), examples("200"));
    }
}

#[test]
fn the_manual_has_a_page_for_each_command_that_the_help_lists() {
    let manual = Sandbox::empty().run(&["man"]).exits(0).stdout;
    for title in ["infragen", "infragen-render", "infragen-new-device"] {
        assert!(manual.contains(&format!("\n.TH {title} 1 ")), "{title}");
    }
    assert!(!manual.contains(".TH infragen-guard"));
}

#[test]
fn an_annotation_names_its_file_from_the_top_of_the_repository() {
    for has_git in [true, false] {
        let top = Sandbox::empty();
        let estate = Sandbox::small_with(include_str!("mistakes/duplicate-ip.txt"));
        for (path, bytes) in estate.files().iter() {
            top.write(&format!("infra/{path}"), bytes);
        }
        let mut check = top.command(&["-C", "infra", "check", "--format", "github"]);
        if has_git {
            top.write(".git/HEAD", "");
        } else {
            check.env("GITHUB_WORKSPACE", top.root());
        }
        assert!(
            Run::of(&mut check).exits(1).stdout.starts_with("::error file=infra/config/au/syd1/devices/web1.yaml,")
        );
    }
}

#[test]
fn a_files_name_cannot_drive_a_terminal_or_a_runner() {
    let estate = Sandbox::small();
    let (name, shown) = ("a\u{1b}[2J\n::error::b", "a\\u{1b}[2J\\n::error::b");
    estate.write(&format!("generated/au/syd1/{name}.tf"), "# Code generated by infragen\n");
    assert!(estate.run(&["render"]).exits(0).stdout.contains(shown));
    estate.write(&format!("config/au/syd1/devices/{name}.yaml"), "role: r\n");
    estate.write(&format!("config/au/syd1/devices/{name}.net"), "role: r\n");
    for format in ["human", "github"] {
        let run = Run::of(estate.command(&["check", "--format", format]).env("CLICOLOR_FORCE", "1")).exits(1);
        let said = run.stdout + &run.stderr;
        assert!(said.contains("\\u{1b}[2J") && !said.contains("\u{1b}[2J") && !said.contains("\n::error::b"), "{said}");
    }
}

#[test]
fn of_a_long_line_only_the_place_is_shown() {
    let estate = Sandbox::small();
    let tags = "é, ".repeat(400);
    estate.write("config/au/syd1/devices/web1.yaml", format!("{{tags: [{tags}], role: r, model_hint: m, pxe: maybe}}"));
    let said = estate.run(&["check"]).exits(1).stderr;
    assert!(said.contains("web1.yaml:1:1241\n") && said.contains("here: `maybe}`") && !said.contains('é'), "{said}");
}

#[test]
fn an_import_may_name_what_a_target_or_a_hand_declares() {
    for (path, text) in [
        ("templates/targets/extra/tenant.tf.j2", "resource \"netbox_tenant\" \"acme\" {}\n"),
        ("generated/au/syd1/tenant.tofu", "resource \"netbox_tenant\" \"acme\" {}\n"),
        ("generated/au/syd1/tenant.tf.json", r#"{"resource": {"netbox_tenant": {"acme": {}}}}"#),
    ] {
        let estate = Sandbox::small();
        estate.write("config/infragen.yaml", "dcs: {au/syd1: {targets: {extra: {}}}}");
        estate.write("templates/targets/extra/main.tf.j2", "locals {}\n");
        estate.write("generated/au/syd1/imports.tf", "import {\n  to = netbox_tenant.acme\n  id = \"7\"\n}\n");
        estate.write(path, text);
        estate.run(&["render", "--prune"]).exits(0);
        assert!(estate.exists("generated/au/syd1/imports.tf"));
        estate.remove(path);
        estate.run(&["render"]).exits(0);
        assert!(!estate.exists("generated/au/syd1/imports.tf"));
    }
}
