use std::net::IpAddr;

use crate::{case::Case, support::sandbox::Sandbox};

fn sandbox(case: &Case) -> Sandbox {
    let sandbox = Sandbox::empty();
    for (path, bytes) in case.after.0.iter() {
        sandbox.write(path, bytes);
    }
    sandbox
}

/// A case's title is its command lines, with `;` between them.
#[test]
fn each_question_is_answered() {
    let mut transcript = String::new();
    for case in Case::all_in("ips") {
        let (sandbox, (title, files)) = (sandbox(&case), case.text.split_once('\n').unwrap());
        transcript += &format!("===\n{files}\n");
        for line in title.split("; ") {
            let run = sandbox.run(&line.split(' ').collect::<Vec<_>>());
            let stderr: String = run.stderr.lines().map(|line| format!("2> {line}\n")).collect();
            transcript += &format!("\n$ infragen {line}\n{stderr}{}[exit {}]\n", run.stdout, run.code.unwrap());
        }
        transcript.push('\n');
    }
    insta::assert_snapshot!("ips", transcript);
}

#[test]
fn every_address_on_offer_can_be_taken() {
    let sandbox = sandbox(&Case::all_in("ips")[0]);
    let offered = sandbox.run(&["ips", "lan", "--next", "254"]).exits(1).stdout;
    let offered: Vec<IpAddr> = offered.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(offered.len(), 224);
    for (host, address) in offered.iter().enumerate() {
        let yaml = format!("role: base\nmodel_hint: m1\nnetworks: {{mgmt: {address}}}\n");
        sandbox.write(&format!("config/au/syd1/devices/new{host}.yaml"), yaml);
    }
    let findings = sandbox.run(&["check", "--format", "github"]).exits(0).stdout;
    assert!(!findings.contains("/new"), "{findings}");
    assert_eq!(sandbox.run(&["ips", "lan", "--next", "1"]).exits(1).stdout, "");
}

#[test]
fn the_map_is_coloured_only_on_request() {
    let sandbox = Sandbox::small();
    let forced = sandbox.command(&["ips", "mgmt"]).env("CLICOLOR_FORCE", "1").output().unwrap().stdout;
    assert!(forced.contains(&0x1b));
    assert!(!sandbox.run(&["ips", "mgmt"]).exits(0).stdout.contains('\x1b'));
}
