use crate::*;

#[test]
fn flags_become_a_file_whose_text_stays_text() {
    let estate = Sandbox::small();
    let flags = "--model 1e10 --network mgmt=next --pxe --mac 12-34-56-12-34-56 --platform alma9 --tag on --role no";
    let mut arguments: Vec<_> = ["new", "device", "web1"].into_iter().chain(flags.split(' ')).collect();
    arguments.extend(["--description", "a: b # c"]);
    estate.run(&arguments).exits(0);
    let expected = r#"role: "no"
model_hint: "1e10"
description: "a: b # c"
tags:
  - "on"
provision:
  platform: alma9
networks:
  mgmt: ""
pxe: true
bootstrap_mac: "12:34:56:12:34:56"
"#;
    assert_eq!(estate.read(&syd1("devices/web1")), expected);
    assert!(!estate.exists("generated"));
}

#[test]
fn a_device_that_does_not_fit_is_not_written() {
    let estate = two_dcs();
    for (arguments, message) in [
        ("web1", "name one with `--dc`: au/mel1, au/syd1"),
        ("web1 --dc syd2", "`syd2` is not the name of one dc"),
        ("au/syd1/prodnxsr0014", "already exists"),
        ("au/mel1/prodnxsr0014", "duplicate-name"),
        ("web1 --dc syd1 --network mgmt=198.18.15.14", "duplicate-ip"),
        ("web1 web2 --dc syd1 --network mgmt=198.18.15.50", "duplicate-ip"),
        ("web1 --dc syd1 --network mgnt=next", "did you mean `mgmt`?"),
        ("web1 --dc syd1 --network mgmt=next --network mgmt=next", "two addresses on `mgmt`"),
    ] {
        assert_refused(&estate, &format!("new device {arguments} --role r --model m"), message);
    }
    assert_refused(&estate, "new device au/syd1/web1 --role r", "give one with `--model`");
    assert_stops(&estate, 2, "`NAME=next`", || run(&estate, "new device web1 --role r --model m --network mgmt="));
}

fn report(estate: &Sandbox, host: &str, identity: &str, addresses: &str) {
    let yaml = format!("identity: {identity}\ninterfaces: [{{name: eth0, physical: true, ips: [{addresses}]}}]\n");
    estate.write(&syd1(&format!("reality/{host}")), yaml);
}

#[test]
fn reality_gives_the_model_and_the_addresses_that_are_the_hosts_own() {
    let estate = two_dcs();
    estate.write(&syd1("devices/known"), "role: r\nmodel_hint: PowerEdge R640\n");
    report(&estate, "a1", "{model: OptiPlex 3060}", "198.18.15.3/24, 198.18.15.31/24, 198.18.16.31/24, 198.19.0.1/24");
    report(&estate, "a2", "{model: poweredge r640}", "198.18.15.3/24, 198.18.15.4/32, 198.18.15.32/24");
    report(&estate, "leased", "{}", "198.18.15.205/24");
    assert_refused(&estate, "new device --from-reality --role r", "leased has no model");
    assert_refused(&estate, "new device --from-reality --role r b*", "`b*` has no reality file");
    assert_refused(&estate, "new device --from-reality --role r known", "has a device file already");

    run(&estate, "new device --from-reality --role r a*").exits(0);
    let a1 = "role: r\nmodel_hint: optiplex-3060\nnetworks:\n  mgmt: 198.18.15.31/24\n  storage: 198.18.16.31/24\n";
    assert_eq!(estate.read(&syd1("devices/a1")), a1);
    let a2 = "role: r\nmodel_hint: PowerEdge R640\nnetworks:\n  mgmt: 198.18.15.32/24\n";
    assert_eq!(estate.read(&syd1("devices/a2")), a2);

    let notes = run(&estate, "new device --from-reality --role r --model m").exits(0).stderr;
    assert!(notes.contains("leased joins no network"), "{notes}");
    assert_eq!(estate.read(&syd1("devices/leased")), BASICS);
    let again = run(&estate, "new device --from-reality --role r").exits(0).stdout;
    assert_eq!(again, "No host has reality without a device file.\n");
}
