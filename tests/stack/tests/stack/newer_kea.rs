//! A later Kea judges the options too. One that gets no finding, it takes. One that is said to stop it, it refuses.

use infragen_stack::{Estate, RunExt, newer_kea};
use serde_json::{Value, json};

use crate::kea_rules::{DATA, KEA_2_2, takes};

const WARNING: &str = "refused-by-newer-kea";

/// Data in the forms of the options that 2.6 defines: routes, URIs, a time and resolvers.
const NEWER_DATA: [&str; 6] = [
    "18C61210C6120FFE",
    "18C61210C612",
    "198.18.16.0/24 - 198.18.15.254",
    "0003613A62",
    "0000003C",
    "0006000103016100",
];

/// Leaves the class `c` with the options that Kea 2.2 takes. Gives them, each with whether it got the warning.
fn sift(estate: &Estate, options: Vec<Value>) -> Vec<(Value, bool)> {
    // One option a line, so that a finding's line says whose it is.
    let write = |options: Vec<&Value>| {
        let lines: String = options.iter().map(|option| format!("  {option},\n")).collect();
        estate.write(&Estate::path("classes", "c"), &format!("options: [\n{lines}  ]\narch_hex: 7\n"));
    };
    write(options.iter().collect());
    let found: Vec<Value> = serde_json::from_str(&estate.infragen(&["check", "--format", "json"]).stdout).unwrap();
    let mut kept = Vec::new();
    for (line, option) in (2..).zip(options) {
        let mut own = found.iter().filter(|finding| finding["line"] == line);
        if !own.clone().any(|finding| finding["severity"] == "error" || finding["code"] == "unknown-to-kea") {
            kept.push((option, own.any(|finding| finding["code"] == WARNING)));
        }
    }
    write(kept.iter().map(|(option, _)| option).collect());
    kept
}

fn with_every_code(data: &str) -> Vec<Value> {
    (1..=254).map(|code| json!({"code": code, "data": data})).collect()
}

/// Renders the estate, and gives the members of Kea's file.
fn rendered(estate: &Estate) -> Value {
    estate.infragen(&["render"]).succeeds();
    let text = estate.read("generated/au/syd1/kea-dhcp4.conf");
    format!("{{{}}}", text.lines().filter(|line| !line.starts_with('#')).collect::<String>()).parse().unwrap()
}

/// `options` are as Kea is sent them, each with whether it should be refused.
#[track_caller]
fn assert_agrees(kea: &str, estate: &Estate, options: &[(Value, bool)]) {
    let classes = |is_refused| -> Vec<_> {
        options.iter().filter(|it| it.1 == is_refused).map(|(option, _)| json!({"option-data": [option]})).collect()
    };
    let (passed, refused) = (classes(false), classes(true));
    println!("{kea}: {} passed, {} refused", passed.len(), refused.len());
    assert!(passed.len() > 2000, "{} passed", passed.len());
    let alone = |class: &&Value| takes(kea, estate, std::slice::from_ref(class));
    let mut wrong: Vec<_> = refused.iter().filter(alone).map(|class| format!("Kea takes {class}")).collect();
    for batch in passed.chunks(50).filter(|batch| !takes(kea, estate, batch)) {
        wrong.extend(batch.iter().filter(|class| !alone(class)).map(|class| format!("Kea refuses {class}")));
    }
    assert!(wrong.is_empty(), "{kea}:\n{}", wrong.join("\n"));
}

#[test]
fn a_files_options_suit_every_kea_unless_a_warning_says_otherwise() {
    let estate = Estate::new();
    estate.settings("kea: file\n");
    let mut sent = Vec::new();
    for data in DATA.iter().chain(&NEWER_DATA) {
        let kept = sift(&estate, with_every_code(data));
        let written = rendered(&estate)["client-classes"][0]["option-data"].as_array().cloned().unwrap_or_default();
        assert_eq!(written.len(), kept.len());
        sent.extend(written.into_iter().zip(kept).map(|(option, (_, is_warned_of))| (option, is_warned_of)));
    }
    assert_agrees(&newer_kea(), &estate, &sent);
    assert_agrees(KEA_2_2, &estate, &sent.into_iter().map(|(option, _)| (option, false)).collect::<Vec<_>>());
}

#[test]
fn the_providers_options_suit_a_newer_kea_unless_a_warning_says_otherwise() {
    let (estate, kea) = (Estate::new(), newer_kea());
    let all = DATA.iter().chain(&NEWER_DATA).flat_map(|data| sift(&estate, with_every_code(data)));
    // Hex may pass for text, such as `1` for a number. The client then gets other bytes, so the warning is still due.
    let (warned_of, passed): (Vec<_>, Vec<_>) = all.partition(|(_, is_warned_of)| *is_warned_of);
    assert_agrees(&kea, &estate, &passed);
    let routes = json!({"code": 121, "data": NEWER_DATA[0]});
    assert!(warned_of.contains(&(routes.clone(), true)) && !takes(&kea, &estate, &[json!({"option-data": [routes]})]));
}

#[test]
fn own_definitions_and_built_in_classes_suit_every_kea() {
    let (estate, newer) = (Estate::new(), newer_kea());
    estate.settings("kea: file\n");
    estate.write(&Estate::path("classes", "d"), "test: not member('SKIP_DDNS') and member('KNOWN')\n");
    let route = "24, 198, 18, 16, 198, 18, 15, 254";
    let own = (1..=254)
        .map(|code| json!({"name": format!("own{code}"), "code": code, "type": "uint8", "array": true, "data": route}));
    let mut kept = sift(&estate, own.collect());
    kept.retain(|(_, is_warned_of)| !is_warned_of);
    assert!(kept.len() > 50 && kept.iter().any(|(option, _)| option["code"] == 121), "{kept:?}");
    sift(&estate, kept.into_iter().map(|(option, _)| option).collect());
    estate.write("kea.json", &json!({"Dhcp4": rendered(&estate)}).to_string());
    for kea in [KEA_2_2, &newer] {
        estate.command(kea).args(["-t", "kea.json"]).env("KEA_LOCKFILE_DIR", "none").run().succeeds();
    }
}
