//! `examples/fabric`, and the commands that edit an estate like it.

use std::collections::BTreeMap;

use crate::{support::contract, *};

const STORE1: &str = "config/au/syd1/devices/store/syd1-store1.yaml";
const LEAF1: &str = "generated/au/syd1/device.syd1-leaf1.tf";

fn fabric() -> Sandbox {
    let estate = Sandbox::copy_of("examples/fabric");
    estate.remove(".gitignore");
    run(&estate, "render").exits(0);
    estate
}

#[test]
fn its_dcs_device_files_differ_only_in_macs_and_serials() {
    let estate = fabric();
    run(&estate, "check --deny-warnings").exits(0);
    contract::assert_kept(&infragen::render(&infragen::Disk::new(estate.path(""))).unwrap().files);
    let [sydney, melbourne] = ["syd1", "mel1"].map(|dc| {
        let mut files = BTreeMap::new();
        for (path, text) in config_of(&estate).into_iter().filter(|(path, _)| path.contains(&format!("{dc}/devices/")))
        {
            assert!(text.lines().count() <= 8, "{path}");
            let mut keys: serde_json::Value = serde_saphyr::from_str(&text).unwrap();
            keys["serial"].take();
            for interface in keys["interfaces"].as_object_mut().into_iter().flat_map(|all| all.values_mut()) {
                interface["mac"].take();
            }
            files.insert(path.replace(dc, ""), keys);
        }
        files
    });
    assert_eq!(sydney.len(), 14);
    assert_eq!(sydney, melbourne);
}

#[test]
fn a_server_is_one_file_and_leaves_nothing_behind() {
    let (estate, path) = (fabric(), "config/au/syd1/devices/store/syd1-store5.yaml");
    let (before, readme) = (estate.files(), estate.read("README.md"));
    let server = readme.split_once(&format!("# {path}\n")).unwrap().1.split_once("```").unwrap().0;
    assert!(server.lines().count() <= 8);
    estate.write(path, server);
    run(&estate, "render").exits(0);
    assert_holds(&estate.read(LEAF1), &["\"Ethernet13\"", "\"Port-Channel13\"", "\"syd1-store5\""]);

    estate.remove(path);
    run(&estate, "render").exits(0);
    let leaf = estate.read(LEAF1);
    assert!(leaf.contains("\"Ethernet13\"") && !leaf.contains("Port-Channel13") && !leaf.contains("store5"));
    run(&estate, "render --prune").exits(0);
    assert!(estate.files() == before);
}

#[test]
fn diff_says_which_ports_are_freed_and_warns_of_an_early_prune() {
    let estate = fabric();
    for line in ["init -q", "add --all", "-c user.name=a -c user.email=a@example.net commit -qm start"] {
        let mut git = std::process::Command::new("git");
        Run::of(git.args(line.split(' ')).current_dir(estate.root())).exits(0);
    }
    estate.remove(STORE1);
    run(&estate, "render").exits(0);
    let report = run(&estate, "diff").stdout;
    assert_holds(
        &report,
        &["syd1-leaf1, syd1-leaf2: loses interface Port-Channel9; Ethernet9 is freed of syd1-store1\n", "1 danger"],
    );
    run(&estate, "render --prune").exits(0);
    assert_holds(&run(&estate, "diff").stdout, &["drops syd1-leaf1/Ethernet9 as its host lets go of it"]);
}

#[test]
fn a_renamed_device_stays_in_its_subfolder_and_its_cables_stay_short() {
    let estate = fabric();
    run(&estate, "rename device syd1-leaf1 syd1-leaf3").exits(0);
    run(&estate, "rename device syd1-leaf2 tor2").exits(0);
    assert!(estate.exists("config/au/syd1/devices/leaves/syd1-leaf3.yaml"));
    assert_holds(&estate.read(STORE1), &["cable: leaf3/Ethernet9", "cable: tor2/Ethernet9"]);
}

#[test]
fn a_renamed_subnet_or_network_is_followed_everywhere() {
    let estate = fabric();
    estate.write(&syd1("subnets/lab"), "prefix: 198.18.19.0/24\nsite: syd1\nvlan: {id: 190}\n");
    estate.write(&syd1("networks/lab"), "subnet: lab\n");
    estate.write(&syd1("presets/web"), "interfaces:\n  bond0: {vlans: [storage, lab]}\nnetworks: {lab: \"\"}\n");
    let web1 = syd1("devices/web/syd1-web1");
    estate.replace(&web1, "prod: 101", "prod: 101, lab: false");
    for line in ["subnet au/syd1/prod6 six", "subnet au/syd1/lab test", "network au/syd1/lab qa"] {
        run(&estate, &format!("rename {line}")).exits(0);
    }
    assert_holds(&estate.read(&syd1("networks/prod")), &["subnet: prod\nsubnet6: six\n"]);
    assert_holds(&estate.read(&syd1("presets/web")), &["vlans: [storage, test]", "{qa: \"\"}"]);
    assert_holds(&estate.read(&web1), &["qa: false"]);
    assert_refused(&estate, "rename subnet au/syd1/storage san", "hosts of au/mel1 extend that too");
}

#[test]
fn a_released_server_keeps_its_ports_and_lags() {
    let estate = fabric();
    estate.write(&syd1("presets/leaf"), "interfaces:\n  Ethernet[9-10]: {enabled: true}\n");
    run(&estate, "render").exits(0);
    run(&estate, "release device syd1-store1").exits(0);
    run(&estate, "release cable syd1-web1/eno1").exits(0);
    let forgotten = ["syd1-leaf1_Port-Channel9", "syd1-leaf2_Port-Channel9", "syd1-leaf1_Ethernet1"];
    assert_holds(&estate.read("config/released.yaml"), &forgotten);
    let leaf = estate.read(LEAF1);
    let port = leaf.split("resource ").find(|block| block.contains("\"Ethernet9\"")).unwrap();
    assert_holds(port.split_once("ignore_changes").unwrap().1, &["description", "mtu", "lag_device_interface_id"]);
}

#[test]
fn a_new_device_takes_a_host_number() {
    let estate = fabric();
    run(&estate, "new device au/syd1/syd1-web9 --extends web --network prod=120").exits(0);
    assert_holds(&run(&estate, "ips syd1-web9").exits(0).stdout, &["198.18.11.120", "2001:db8:1:1::78"]);
    assert_refused(&estate, "new device au/syd1/syd1-web1 --extends web --network prod=121", "syd1-web1");
}
