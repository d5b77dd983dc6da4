//! What a render accepts of DHCP options and class tests, `kea-dhcp4` accepts too, and what it refuses, Kea refuses.

use infragen_stack::{Estate, RunExt};
use serde_json::{Value, json};

/// Whether infragen, and whether Kea, takes one class. Each gets it in its own spelling.
fn verdicts(estate: &Estate, test: &str, options: &Value) -> (bool, bool) {
    estate.write(&Estate::path("classes", "c"), &json!({"test": test, "options": options}).to_string());
    let class = json!({"name": "c", "test": test, "option-data": options});
    estate.write("kea.json", &json!({"Dhcp4": {"client-classes": [class]}}).to_string());
    let kea = estate.command("/usr/sbin/kea-dhcp4").args(["-t", "kea.json"]).run();
    (estate.infragen(&["check"]).code == Some(0), kea.code == Some(0))
}

#[test]
fn class_tests_are_judged_as_kea_judges_them() {
    let estate = Estate::new();
    for (test, is_valid) in [
        ("substring(option[vendor-class-identifier].text, 0, 9) == 'PXEClient' and not option[77].exists", true),
        (
            "(member('KNOWN') or vendor[*].exists) and ('a' + pkt.iface) == ifelse(relay4[1].exists, 'x', 198.18.0.1)",
            true,
        ),
        ("substring(hexstring(pkt4.mac, ':'), -2, all) == '14'", true),
        ("vendor-class[4491].data[1] == concat(split(pkt.iface, '.', 1), uint8totext(0x01))", true),
        ("option[93].hex", false),
        ("option[93].hex != 0x0007", false),
        ("option[60].text == \"PXE\"", false),
        ("option[77].exists && option[60].exists", false),
        ("option[vendor-class].exists", false),
        ("option[256].exists", false),
        ("member('nowhere')", false),
    ] {
        assert_eq!(verdicts(&estate, test, &json!([{"code": 66, "data": "a"}])), (is_valid, is_valid), "{test}");
    }
}

#[test]
fn kea_takes_every_option_that_a_render_takes() {
    let estate = Estate::new();
    let mut accepted = 0;
    for data in
        ["198.18.0.1", "198.18.0.1, 198.18.0.2", "true", "7", "70000", "a.example.net", "0a0b", "-5", "two words"]
    {
        // One option a line, so that a finding's line says which to drop.
        let lines: String = (1..=254).map(|code| format!("- {}\n", json!({"code": code, "data": data}))).collect();
        estate.write(&Estate::path("classes", "c"), &format!("options:\n{lines}arch_hex: 7\n"));
        let findings: Vec<Value> =
            serde_json::from_str(&estate.infragen(&["check", "--format", "json"]).stdout).unwrap();
        let kept = (1..=254).filter(|code| findings.iter().all(|finding| finding["line"] != code + 1));
        let options: Vec<_> = kept.map(|code| json!({"code": code, "data": data})).collect();
        accepted += options.len();
        if verdicts(&estate, "option[77].exists", &json!(options)) != (true, true) {
            let refused: Vec<_> =
                options.iter().filter(|option| !verdicts(&estate, "option[77].exists", &json!([option])).1).collect();
            panic!("Kea refuses {}", json!(refused));
        }
    }
    assert!(accepted > 200, "only {accepted} options were accepted");
}
