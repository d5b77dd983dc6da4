//! `kea-dhcp4 -t` judges generated options and class tests. What a render passes, Kea takes. What a render calls an
//! error or unknown to Kea, Kea refuses, but for the few that it would misread.

use infragen_stack::{Estate, RunExt};
use serde_json::{Value, json};

/// One code of each format, and some with no definition.
const TYPICAL_CODES: [u64; 24] =
    [2, 3, 13, 16, 17, 19, 23, 24, 25, 43, 77, 78, 79, 81, 94, 97, 119, 121, 124, 137, 146, 159, 212, 239];

#[rustfmt::skip]
pub const DATA: &[&str] = &[
    "", "198.18.0.1", "198.18.0.1, 198.18.0.2,", "198.18.0.01", "2001:db8::1", "TRUE", "1", "256", "65536", "-5",
    "4294967296", "0xf0", "0x", "ff", "0a0b", "abc", "0a 0b", "a b c", "0a:b", "0a::0b", "'text'", "''", "two words",
    "a.example.net", "a.example.net, b.example.net", "a..b", "a\\,b", "true, 198.18.0.1, 198.18.0.2", "true, lab",
    "1, 2, 1", "0, 0a0b", "4491, 03666f6f", "4491, 05666f6f", "4491, 0161000000010162", "4, 10/6", "4, 64/6",
    "1, 198.18.0.1, 198.18.0.2, example.net", "24, 32, 2001:db8::, 198.18.0.1", "5, 0, 0, a.example.net",
    "13, 0, 0, a.example.net",
];

pub const KEA_2_2: &str = "/usr/sbin/kea-dhcp4";

fn kea_takes(estate: &Estate, classes: &[Value]) -> bool {
    takes(KEA_2_2, estate, classes)
}

pub fn takes(kea: &str, estate: &Estate, classes: &[Value]) -> bool {
    let named = classes.iter().enumerate().map(|(index, class)| {
        let mut class = class.clone();
        class["name"] = format!("c{index}").into();
        class
    });
    estate.write("kea.json", &json!({"Dhcp4": {"client-classes": named.collect::<Vec<_>>()}}).to_string());
    estate.command(kea).args(["-t", "kea.json"]).env("KEA_LOCKFILE_DIR", "none").run().code == Some(0)
}

/// The findings which say that Kea 2.2 will not do as it is told.
fn objections(estate: &Estate) -> Vec<Value> {
    let mut found: Vec<Value> = serde_json::from_str(&estate.infragen(&["check", "--format", "json"]).stdout).unwrap();
    found.retain(|finding| finding["severity"] == "error" || finding["code"] == "unknown-to-kea");
    found
}

#[track_caller]
fn assert_kea_agrees(estate: &Estate, passed: &[Value], refused: &[Value]) {
    println!("{} passed, {} refused", passed.len(), refused.len());
    let alone = |class: &&Value| kea_takes(estate, std::slice::from_ref(class));
    let mut wrong: Vec<_> = refused.iter().filter(alone).map(|class| format!("Kea takes {class}")).collect();
    for batch in passed.chunks(100).filter(|batch| !kea_takes(estate, batch)) {
        wrong.extend(batch.iter().filter(|class| !alone(class)).map(|class| format!("Kea refuses {class}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// Kea drops values that are left over, sends an address of the other family as its bytes, and takes nearly any text
/// for a domain name.
fn is_misread(data: &str, finding: &Value) -> bool {
    let said = finding.to_string();
    said.contains("left over")
        || data.parse::<std::net::Ipv6Addr>().is_ok() && said.contains("IPv4")
        || said.contains("a domain name, not")
}

#[test]
fn options_are_judged_as_kea_judges_them() {
    let estate = Estate::new();
    let (mut passed, mut refused) = (Vec::new(), Vec::new());
    let mut judge = |options: Vec<Value>, is_worth_a_run: fn(&Value) -> bool| {
        // One option a line, so that a finding's line says whose it is.
        let lines: String = options.iter().map(|option| format!("- {option}\n")).collect();
        estate.write(&Estate::path("classes", "c"), &format!("options:\n{lines}arch_hex: 7\n"));
        let found = objections(&estate);
        for (line, option) in (2..).zip(options) {
            let class = json!({"option-data": [option]});
            match found.iter().find(|finding| finding["line"] == line) {
                None => passed.push(class),
                Some(finding) if is_misread(option["data"].as_str().unwrap(), finding) => {}
                Some(_) if is_worth_a_run(&option) => refused.push(class),
                Some(_) => {}
            }
        }
    };
    for data in DATA {
        let options = (1..=255).map(|code| json!({"code": code, "data": data})).collect();
        judge(options, |option| TYPICAL_CODES.iter().any(|code| option["code"] == *code));
    }
    for space in ["dhcp4", "dhcp6", "dhcp 4", "-x", "vendor-4491", "vendor-9", "vendor-encapsulated-options-space"] {
        for data in ["198.18.0.1", "0a0b"] {
            for mut option in [
                json!({"code": 2}),
                json!({"code": 255}),
                json!({"name": "ntp-servers"}),
                json!({"name": "tftp-servers"}),
                json!({"name": "own", "code": 2}),
                json!({"name": "own", "code": 224}),
                json!({"name": "two words", "code": 224}),
            ] {
                (option["space"], option["data"]) = (space.into(), data.into());
                judge(vec![option], |_| true);
            }
        }
    }
    assert!(passed.len() > 2000 && refused.len() > 500, "{} passed, {} refused", passed.len(), refused.len());
    assert_kea_agrees(&estate, &passed, &refused);
}

/// A random condition or value, as words. Some of its parts are wrong on purpose.
fn words(random: &mut fastrand::Rng, kind: &'static str, depth: usize) -> Vec<&'static str> {
    #[rustfmt::skip]
    let forms: &[&str] = match kind {
        "CONDITION" if depth > 0 => &[
            "VALUE == VALUE", "VALUE == VALUE", "not CONDITION", "( CONDITION )", "CONDITION and CONDITION",
            "CONDITION or CONDITION",
        ],
        "CONDITION" => &[
            "option [ OPTION ] . exists", "option [ OPTION ] . option [ N ] . exists", "relay4 [ N ] . exists",
            "vendor [ * ] . exists", "vendor-class [ N ] . exists", "vendor [ N ] . option [ N ] . exists",
            "member ( 'KNOWN' )", "member ( 'BOOTP' )", "member ( 'AFTER_x' )", "member ( 'nowhere' )",
        ],
        "VALUE" if depth > 0 => &[
            "substring ( VALUE , N , N )", "substring ( VALUE , N , all )", "split ( VALUE , VALUE , N )",
            "concat ( VALUE , VALUE )", "VALUE + VALUE", "( VALUE )", "ifelse ( CONDITION , VALUE , VALUE )",
            "hexstring ( VALUE , ':' )", "addrtotext ( VALUE )", "uint16totext ( VALUE )", "lcase ( VALUE )",
        ],
        "VALUE" => &[
            "'a'", "''", "'é'", "0x7", "0X0a0B", "N", "198.18.0.1", "fe80::1", "option [ OPTION ] . hex",
            "option [ OPTION ] . text", "option [ OPTION ] . option [ N ] . text", "relay4 [ N ] . hex", "pkt4 . mac",
            "pkt4 . giaddr", "pkt . iface", "vendor . enterprise", "vendor [ N ] . option [ N ] . hex",
            "vendor-class [ N ] . data", "vendor-class [ * ] . data [ N ]",
        ],
        "OPTION" => &["N", "N", "N", "user-class", "vendor-encapsulated-options", "associated-ip", "vendor-class"],
        "N" => &["0", "1", "2", "9", "60", "77", "093", "255", "256", "-1"],
        word => return vec![word],
    };
    let parts = random.choice(forms).unwrap().split(' ');
    parts
        .flat_map(|part| {
            let depth = random.usize(..depth.max(1));
            words(random, part, depth)
        })
        .collect()
}

#[test]
fn class_tests_are_judged_as_kea_judges_them() {
    const STRAYS: [&str; 12] =
        ["=", "!=", "&&", "\"a\"", "'", "(", "not", "pkt6.msgtype", "0x", "02:00:5e:10:00:01", "AND", "\u{a0}+"];
    let (estate, mut random) = (Estate::new(), fastrand::Rng::with_seed(15));
    let mut tests = Vec::new();
    for index in 0..600 {
        let mut words = words(&mut random, "CONDITION", index % 4);
        let place = random.usize(..words.len());
        match random.u8(..10) {
            0 => _ = words.remove(place),
            1 => words.insert(place, random.choice(STRAYS).unwrap()),
            _ => {}
        }
        let spaced = words.join(" ");
        let tight =
            [" [ ", " ] ", " . ", " ( ", " == "].iter().fold(spaced.clone(), |text, it| text.replace(it, it.trim()));
        let test = json!({"test": if random.bool() { spaced } else { tight }});
        estate.write(&Estate::path("classes", &format!("c{index}")), &test.to_string());
        tests.push((Estate::path("classes", &format!("c{index}")), test));
    }
    let found = objections(&estate);
    let (mut passed, mut refused) = (Vec::new(), Vec::new());
    for (path, test) in tests {
        if found.iter().any(|finding| finding["file"] == path) { &mut refused } else { &mut passed }.push(test);
    }
    assert!(passed.len() > 200 && refused.len() > 100, "{} passed, {} refused", passed.len(), refused.len());
    assert_kea_agrees(&estate, &passed, &refused);
}

#[test]
fn a_classs_fixed_fields_are_judged_as_kea_judges_them() {
    let estate = Estate::new();
    for (ours, keas, value, is_valid) in [
        ("boot_file", "boot-file-name", "é".repeat(64), true),
        ("boot_file", "boot-file-name", "é".repeat(64) + "x", false),
        ("server_hostname", "server-hostname", "é".repeat(31) + "x", true),
        ("server_hostname", "server-hostname", "é".repeat(32), false),
        ("next_server", "next-server", "255.255.255.255".into(), false),
    ] {
        estate.write(&Estate::path("classes", "c"), &json!({"arch_hex": 7, ours: value}).to_string());
        let verdicts = [objections(&estate).is_empty(), kea_takes(&estate, &[json!({keas: value})])];
        assert_eq!(verdicts, [is_valid; 2], "{ours}: {value}");
    }
}

#[test]
fn kea_takes_the_tests_that_are_written_for_architectures_and_members() {
    let estate = Estate::new();
    estate.write(&Estate::path("classes", "a"), "test: member('b') and not member ( 'c' ) or member('KNOWN')\n");
    estate.write(&Estate::path("classes", "b"), "arch_hex: [7, 9]\ntest: not member('c') or option[175].exists\n");
    estate.write(&Estate::path("classes", "c"), "arch_hex: 0\n");
    estate.infragen(&["render"]).succeeds();
    let classes = ["a", "b", "c"].map(|name| {
        let hcl = estate.read(&format!("generated/au/syd1/class.{name}.tf"));
        let line = hcl.lines().find(|line| line.trim().starts_with("test ")).unwrap();
        json!({"test": line.split('"').nth(1).unwrap()})
    });
    assert!(kea_takes(&estate, &classes), "{classes:?}");
}

#[test]
fn own_definitions_are_judged_as_kea_judges_them() {
    const TYPES: [&str; 13] = [
        "empty",
        "binary",
        "string",
        "boolean",
        "fqdn",
        "ipv4-address",
        "ipv6-address",
        "int8",
        "int16",
        "int32",
        "uint8",
        "uint16",
        "uint32",
    ];
    let sample = |kind: &str| match kind {
        "empty" => "",
        "binary" => "0a0b",
        "string" | "fqdn" => "a.example.net",
        "ipv4-address" => "198.18.0.1",
        "ipv6-address" => "2001:db8::1",
        _ => "1",
    };
    let mut options = Vec::new();
    for (kind, array) in TYPES.into_iter().flat_map(|kind| [(kind, false), (kind, true)]) {
        for types in [vec![kind], vec![kind, "uint8"], vec!["uint8", kind]] {
            let data: Vec<_> = types.iter().map(|kind| sample(kind)).collect();
            options.push(json!({"name": "own", "code": 224, "type": types, "array": array, "data": data.join(",")}));
        }
    }
    for (kind, data) in [("int8", "-128"), ("int8", "128"), ("int16", "-32769"), ("uint8", "256"), ("boolean", "2")] {
        options.push(json!({"name": "own", "code": 224, "type": [kind], "data": data}));
    }
    for (name, code) in [("own", 42), ("own", 43), ("own", 121), ("routers", 224), ("a.b", 224), ("own", 255)] {
        options.push(json!({"name": name, "code": code, "type": ["uint8"], "data": "1"}));
    }
    for (space, array) in [("acme", false), ("acme", true), ("dhcp4", false), ("a b", false)] {
        options.push(
            json!({"name": "own", "code": 224, "type": ["uint8"], "array": array, "encapsulate": space, "data": "1"}),
        );
    }

    let estate = Estate::new();
    estate.settings("kea: file\n");
    let takes = |members: &str| {
        estate.write("kea.json", &format!("{{\"Dhcp4\": {{\n{members}\n}}}}"));
        let mut kea = estate.command(KEA_2_2);
        kea.args(["-t", "kea.json"]).env("KEA_LOCKFILE_DIR", "none").run().code == Some(0)
    };
    let (mut passed, mut wrong) = (0, Vec::new());
    for option in &options {
        estate.subnet(
            "lan",
            &json!({"prefix": "198.18.15.0/24", "dhcp": {"pools": [], "options": [option]}}).to_string(),
        );
        if estate.infragen(&["render"]).code == Some(0) {
            passed += 1;
            wrong.extend(
                (!takes(&estate.read("generated/au/syd1/kea-dhcp4.conf"))).then(|| format!("Kea refuses {option}")),
            );
            continue;
        }
        let mut definition = option.clone();
        let data = definition.as_object_mut().unwrap().remove("data");
        let types: Vec<_> = option["type"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
        definition["type"] = if let [only] = types[..] { only } else { "record" }.into();
        definition["record-types"] = if types.len() > 1 { types.join(",") } else { String::new() }.into();
        let used = json!({"code": option["code"], "data": data});
        let members = format!("\"option-def\": [{definition}], \"option-data\": [{used}]");
        wrong.extend(takes(&members).then(|| format!("Kea takes {option}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(passed > 50 && options.len() - passed > 20, "{passed} of {} passed", options.len());
}
