//! Each folder of `tests/cases` is an estate. Its snapshot is everything that it renders to.

mod support;

use std::{fmt::Write, fs, path::Path};

use support::{contract, sandbox::REPOSITORY};

#[test]
fn each_case_renders_its_snapshot_within_the_contracts() {
    for case in fs::read_dir(Path::new(REPOSITORY).join("tests/cases")).unwrap().map(Result::unwrap) {
        let name = case.file_name().into_string().unwrap();
        let rendered = infragen::render(&infragen::Disk::new(case.path())).unwrap();
        assert!(!rendered.files.is_empty(), "{name}: {:#?}", rendered.findings);
        contract::assert_kept(&rendered.files);

        let mut snapshot = String::new();
        for finding in &rendered.findings {
            writeln!(snapshot, "{}: {}: {}", finding.location, finding.code, finding.message).unwrap();
        }
        for (path, text) in &rendered.files {
            write!(snapshot, "\n-- {path} --\n{text}").unwrap();
        }
        insta::assert_snapshot!(name, snapshot);
    }
}

/// A checker that finds nothing proves nothing, so show it each kind of breach.
#[test]
fn the_contract_check_notices_breaches() {
    let sound = infragen::render(&infragen::Disk::new(Path::new(REPOSITORY).join("tests/cases/small"))).unwrap().files;
    for (old, new, breach) in [
        ("  type      = \"other\"\n", "", "lacks type"),
        ("type      = \"other\"", "type = \"loopback\"", "cannot be \"loopback\""),
        ("type      = \"other\"", "type = \"other\"\nmac_address = \"x\"", "is unknown or computed"),
        ("name           = \"prodnxsr0015\"", &format!("name = \"{}\"", "x".repeat(65)), "cannot be"),
        ("data.netbox_site.syd1.id", "data.netbox_site.mel1.id", "refers to the undeclared"),
        ("prefix_id    =", "ip_range_id = 1\nprefix_id =", "exactly_one_of"),
        ("[description, dns_name, ip_range_id", "[custom_fields, ip_range_id", "cannot ignore custom_fields"),
        ("\"bootstrap\"", "\"${var.name}\"", "wrong type"),
    ] {
        let mut files = sound.clone();
        let device = files.get_mut("generated/au/syd1/device.prodnxsr0015.tf").unwrap();
        *device = device.replace(old, new);
        let breaches = contract::breaches(&files);
        assert!(breaches.iter().any(|found| found.contains(breach)), "{breach}: {breaches:?}");
    }
}
