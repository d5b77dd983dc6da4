use crate::{DEVICE, estate};

/// The messages for an estate with this preset, and this many hosts that each have `host` for a file.
fn messages(preset: &str, host: &str, hosts: usize) -> Vec<String> {
    let paths: Vec<_> = (0..hosts).map(|number| format!("devices/sw{number}.yaml")).collect();
    let mut files: Vec<_> = paths.iter().map(|path| (&**path, host)).collect();
    files.push(("/config/global/catalog/presets/big.yaml", preset));
    let findings = infragen::render(&estate(&files)).unwrap().findings;
    findings.into_iter().map(|it| format!("{} {}", it.message, it.help.unwrap_or_default())).collect()
}

fn ranges(keys: usize) -> String {
    (0..keys).fold(format!("{DEVICE}interfaces:\n"), |text, key| text + &format!("  e{key}/[1-1024]: {{}}\n"))
}

/// Expanded, each of these would take gigabytes.
#[test]
fn ranges_and_presets_are_weighed_before_they_are_expanded() {
    let context = format!("{DEVICE}context: {{list: [{}]}}", "1,".repeat(100_000));
    for (preset, host, hosts, message) in [
        (DEVICE, &*ranges(50_000), 1, "the file declares more than 65536 interfaces"),
        (&ranges(60), "extends: big", 1000, "more than 628256 interfaces"),
        (DEVICE, &ranges(60), 1000, "more than 628256 interfaces"),
        (&context, "extends: big", 1000, "items in lists and mappings"),
    ] {
        let said = messages(preset, host, hosts);
        assert!(said.len() == 1 && said[0].contains(message), "{said:?}");
    }
}

#[test]
fn only_the_first_of_many_missing_ports_get_a_guess() {
    let cables = (1..=300).map(|port| format!("  p{port}: {{cable: sw0/Ethenet{port}}}\n"));
    let host = format!("{DEVICE}interfaces:\n  Ethernet[1-300]: {{}}\n{}", cables.collect::<String>());
    let said = messages(DEVICE, &host, 1);
    assert_eq!((said.len(), said.iter().filter(|it| it.contains("did you mean")).count()), (300, 100));
}
