//! `show` and `cables`.

use std::process::Command;

use crate::support::sandbox::{Run, Sandbox, files_under};

fn told(estate: &Sandbox, commands: &[&str]) -> String {
    let tell = |command: &&str| {
        let run = estate.run(&Vec::from_iter(command.split(' ')));
        format!("$ infragen {command}\n{}{}\n", run.stdout, run.stderr)
    };
    commands.iter().map(tell).collect()
}

#[test]
fn hosts_and_racks_are_shown() {
    let colo = told(
        &Sandbox::copy_of("examples/colo"),
        &["show srv1", "show r1", "show sv1", "show prod", "show 198.18.15.1"],
    );
    let fabric = told(&Sandbox::copy_of("examples/fabric"), &["show syd1-store1", "show r1", "show au/mel1/r1"]);
    insta::assert_snapshot!("show", colo + &fabric);
}

#[test]
fn whatever_is_at_hand_finds_its_host() {
    let estate = Sandbox::copy_of("examples/fabric");
    let names =
        ["SYD1-WEB1", "au/syd1/syd1-web1", "198.18.11.101/24", "2001:db8:1:1::65", "B496.9101.0102", "cn100001"];
    for name in names.into_iter().chain(["syd1-web1.syd1.example.net"]) {
        assert!(
            estate.run(&["show", name]).exits(0).stdout.starts_with("# syd1-web1, a device in au/syd1\n"),
            "{name}"
        );
    }
    assert!(
        estate
            .run(&["show", "syd1-leaf1"])
            .exits(0)
            .stdout
            .contains("syd1-store1  mtu 9000, native VLAN 110, VLAN 120")
    );
}

/// So what it shows is what the compiler merged.
#[test]
fn a_host_as_it_is_shown_renders_the_same_without_its_presets() {
    for example in ["examples/colo", "examples/fabric"] {
        let estate = Sandbox::copy_of(example);
        estate.write(
            "config/global/catalog/presets/odd.yaml",
            "context: {a: {b: 1, c: 'no'}, d: [0.5, '7', x y]}\ntags: [t]\n",
        );
        let own = "extends: odd\ncontext: {a: {b: true}, 'e: f': ~}\ndescription: |\n  two # lines\n  `here`\n";
        estate.write("config/au/syd1/vms/odd.yaml", own);
        estate.run(&["render"]).exits(0);
        for path in files_under(&estate.path("config")).into_keys() {
            if path.starts_with("au/syd1/") && (path.contains("/devices/") || path.contains("/vms/")) {
                let name = path.rsplit('/').next().unwrap().trim_end_matches(".yaml");
                estate.write(&format!("config/{path}"), estate.run(&["show", name]).exits(0).stdout);
            }
        }
        estate.run(&["render", "--check"]).exits(0);
    }
}

#[test]
fn cables_are_listed_and_drawn() {
    let estate = Sandbox::copy_of("examples/colo");
    let git = "git init -q && git add -A && git -c user.name=t -c user.email=t@example.net commit -qm Start";
    Run::of(Command::new("sh").args(["-c", git]).current_dir(estate.root())).exits(0);
    let before = told(
        &estate,
        &["cables r2", "cables tor1 --format csv", "cables pdu1 --format mermaid", "cables tro1", "cables --base HEAD"],
    );
    estate.replace("config/au/syd1/devices/srv1.yaml", "tor1/Ethernet1", "{to: tor1/Ethernet4, label: '=1+1'}");
    estate.run(&["release", "device", "srv2"]).exits(0);
    let after =
        told(&estate, &["cables --base HEAD", "cables syd1 --base HEAD --format csv", "cables pdu1 --base HEAD"]);
    insta::assert_snapshot!("cables", before + &after);
}
