//! Each file of `tests/spellings` writes part of the small estate as people really type or save it.

mod support;

use infragen::Memory;
use support::{archive, sandbox::Sandbox};

#[test]
fn each_spelling_renders_as_the_clean_estate_does() {
    let clean = Memory(Sandbox::small().files());
    let expected = infragen::render(&clean).unwrap().files;
    for (name, spelling) in archive::all_in("tests/spellings") {
        let mut estate = clean.clone();
        estate.0.extend(archive::unpack(&spelling));
        let rendered = infragen::render(&estate).unwrap();
        assert!(rendered.findings.is_empty(), "{name}: {:#?}", rendered.findings);
        assert_eq!(rendered.files, expected, "{name}");
    }
}

#[test]
fn yml_counts_as_yaml() {
    let estate = Sandbox::small();
    std::fs::rename(estate.path("config/au/syd1/networks/mgmt.yaml"), estate.path("config/au/syd1/networks/mgmt.yml"))
        .unwrap();
    estate.run(&["render"]).exits(0);
    assert!(estate.read("generated/au/syd1/network.mgmt.tf").contains("from config/au/syd1/networks/mgmt.yml."));
}

#[test]
fn a_mistake_keeps_its_place_whatever_ends_the_lines() {
    for (start, end) in [("", "\n"), ("\u{feff}", "\r\n"), ("", "\r")] {
        let text = format!("{start}prefx: é{end}router: x{end}");
        let estate = Memory([("config/au/syd1/subnets/lab.yaml".into(), text.into())].into());
        let places: Vec<_> = infragen::render(&estate)
            .unwrap()
            .findings
            .iter()
            .map(|it| (it.location.line, it.location.column))
            .collect();
        assert_eq!(places, [(1, 1), (2, 9)], "{end:?}");
    }
}
