//! The language server, through its protocol. The stack suite drives it with Neovim.

#[path = "../support/mod.rs"]
mod support;

mod client;

use client::Editor;
use serde_json::{Value, json};
use support::{archive, sandbox::Sandbox};

const NEW: &str = "config/au/syd1/devices/srv9.yaml";

fn colo() -> Editor {
    Editor::new(Sandbox::copy_of("examples/colo"))
}

fn codes(editor: &mut Editor) -> Vec<String> {
    let each = |(path, found): (String, Vec<Value>)| {
        let name = path.rsplit('/').next().unwrap().to_owned();
        found.into_iter().map(move |it| format!("{name} {}", it["code"].as_str().unwrap()))
    };
    editor.findings().into_iter().flat_map(each).collect()
}

/// Every finding is one of `check`'s, and each "did you mean" about a word of the file mends it.
#[test]
fn every_mistake_is_found_as_check_finds_it_and_its_quick_fix_works() {
    let (mut fixed, mut unfixed) = (0, Vec::new());
    for (name, mistake) in archive::all_in("tests/mistakes") {
        let mut editor = Editor::new(Sandbox::small_with(&mistake));
        let check = editor.estate.run(&["check", "--format", "json"]).stdout;
        let checked: Vec<Value> = serde_json::from_str(&check).unwrap();
        editor.type_in("config/notes.txt", "");
        let findings = editor.findings();
        assert_eq!(findings.values().flatten().count(), checked.len(), "{name}");
        for found in &checked {
            let (path, line) = (found["file"].as_str().unwrap(), found["line"].as_u64().unwrap() - 1);
            let is_it = |it: &&Value| {
                let message = it["message"].as_str().unwrap().split("\nhelp: ").next().unwrap();
                it["code"] == found["code"] && it["range"]["start"]["line"] == line && found["message"] == message
            };
            let shown = findings[path].iter().find(is_it).unwrap_or_else(|| panic!("{name}: {found}"));
            let is_about_a_files_name = ["misplaced-file", "unused-preset"].iter().any(|code| found["code"] == *code);
            if !found["help"].as_str().is_some_and(|help| help.contains("did you mean")) || is_about_a_files_name {
                continue;
            }
            let (text, uri) = (editor.estate.read(path), editor.uri(path));
            editor.type_in(path, &text);
            let params = json!({"textDocument": {"uri": uri}, "range": shown["range"]});
            let actions = editor.ask("textDocument/codeAction", params).unwrap();
            let is_gone = |action: &Value| {
                editor.type_in(path, &edited(&text, &action["edit"]["changes"][&uri][0]));
                editor.findings().get(path).is_none_or(|left| !left.iter().any(|it| is_it(&it)))
            };
            if actions.as_array().unwrap().iter().any(is_gone) {
                fixed += 1;
            } else {
                unfixed.push(format!("{name}: {}", found["help"]));
            }
            editor.type_in(path, &text);
        }
    }
    assert_eq!(unfixed, [""; 0]);
    assert!(fixed > 20, "{fixed}");
}

/// For an edit within one line that has no character outside the basic plane.
fn edited(text: &str, edit: &Value) -> String {
    let number = |end: &str, key: &str| edit["range"][end][key].as_u64().unwrap() as usize;
    let mut lines = Vec::from_iter(text.split('\n').map(|line| Vec::from_iter(line.chars())));
    let columns = number("start", "character")..number("end", "character");
    lines[number("start", "line")].splice(columns, edit["newText"].as_str().unwrap().chars());
    Vec::from_iter(lines.into_iter().map(String::from_iter)).join("\n")
}

#[test]
fn unsaved_text_is_judged_with_the_house_rules_until_it_is_closed() {
    let mut editor = colo();
    let rule = "for: device\nassert: device.name != 'srv9'\nmessage: unlucky\nseverity: warning\n";
    editor.type_in("config/global/rules/lucky.yaml", rule);
    editor.type_in(NEW, "{role: server, model_hint: m}");
    assert_eq!(codes(&mut editor), ["srv9.yaml lucky"]);

    // The finding is at the later file, and shows in the open one too.
    let first = "config/au/syd1/devices/a1.yaml";
    editor.type_in(first, "{description: é😀, role: server, model_hint: m, networks: {oob: 198.18.16.11}}");
    assert_eq!(codes(&mut editor), ["a1.yaml duplicate-ip", "srv1.yaml duplicate-ip", "srv9.yaml lucky"]);
    assert_eq!(editor.findings()[first][0]["range"]["start"], json!({"line": 0, "character": 64}));

    for path in [first, NEW] {
        editor.notify("textDocument/didClose", json!({"textDocument": {"uri": editor.uri(path)}}));
    }
    assert_eq!(codes(&mut editor), [""; 0]);
    editor.estate.write(NEW, "role: server\n");
    editor.notify("workspace/didChangeWatchedFiles", json!({"changes": []}));
    assert_eq!(codes(&mut editor), ["srv9.yaml missing-key"]);
    assert_eq!(editor.quit(), Some(0));
}

#[test]
fn keys_choices_and_names_are_completed() {
    let (mut editor, mut told) = (colo(), String::new());
    for (path, text) in [
        (NEW, "extends: |"),
        (NEW, "extends: r640\nra|"),
        (NEW, "extends: r640\nrack: |"),
        (NEW, "extends: r640\nstatus: |"),
        (NEW, "extends: r640\npxe: |"),
        (NEW, "extends: r640\nrole: ser|"),
        (NEW, "extends: r640\nmodel_hint: |"),
        (NEW, "extends: r640\nnetworks:\n  |"),
        (NEW, "extends: r640\ninterfaces:\n  e|"),
        (NEW, "extends: r640\ninterfaces:\n  eno1: {|}"),
        (NEW, "extends: r640\ninterfaces:\n  eno1: {type: |}"),
        (NEW, "extends: r640\ninterfaces:\n  bond0: {vlans: [prod, |]}"),
        (NEW, "extends: r640\nrack: r2\ninterfaces:\n  eno1: {cable: |}"),
        (NEW, "extends: r640\ninterfaces:\n  eno1: {cable: tor1/|}"),
        (NEW, "extends: r640\npower:\n  PSU1: \"pdu1/|\""),
        (NEW, "extends: r640\npower: {PSU1: feed/|}"),
        ("config/au/syd1/networks/new.yaml", "subnet: |"),
        ("config/au/syd1/subnets/new.yaml", "dhcp:\n  pools:\n    - |"),
        ("config/infragen.yaml", "tokens: |"),
    ] {
        let answer = editor.ask_at("completion", path, text);
        let items = answer["items"].as_array().unwrap();
        let show = |item: &Value| match item["kind"].as_u64() {
            Some(18) => format!("{} ({})", item["textEdit"]["newText"], item["detail"].as_str().unwrap()),
            _ => item["textEdit"]["newText"].to_string(),
        };
        let shown = if items.len() > 8 { [&items[..6], &items[items.len() - 2..]].concat() } else { items.clone() };
        told += &format!("{text}\n  => {}: {}\n\n", items.len(), Vec::from_iter(shown.iter().map(show)).join(", "));
    }
    insta::assert_snapshot!("completion", told);
}

#[test]
fn a_word_is_explained_and_leads_to_its_declaration() {
    let (mut editor, mut told, path) = (colo(), String::new(), "config/au/syd1/devices/srv1.yaml");
    let text = editor.estate.read(path);
    for word in ["r640", " r1", "position", "eno1", "tor1/Ethernet1", "pdu1/", "oob"] {
        let at = text.rfind(word).unwrap() + 1;
        let text = format!("{}|{}", &text[..at], &text[at..]);
        let hover = editor.ask_at("hover", path, &text);
        told += &format!("=== {word}\n{}\n", hover["contents"]["value"].as_str().unwrap());
        for place in editor.ask_at("definition", path, &text).as_array().into_iter().flatten() {
            told += &format!("leads to {}, line {}\n", editor.path_of(&place["uri"]), place["range"]["start"]["line"]);
        }
    }
    insta::assert_snapshot!("hover", told);
}

#[test]
fn nothing_that_is_typed_or_sent_stops_it() {
    let mut editor = Editor::new(Sandbox::small());
    let text = "\u{feff}extends: [a, \"é😀\r\nnetworks: {mgmt: {\tinterface: 'x'}} # c\r- ? &a *a\ninterfaces:\n  e[1-2]: {cable: a/é}\n";
    let sound = "{role: é😀, model_hint: m, networks: {mgnt: 9}, interfaces: {\"e[1-2]\": {cable: a/é}}}";
    for text in [text, sound] {
        for (at, _) in text.char_indices() {
            for method in ["completion", "hover", "definition", "codeAction"] {
                editor.ask_at(method, NEW, &format!("{}|{}", &text[..at], &text[at..]));
            }
        }
    }
    let far = json!({"textDocument": {"uri": editor.uri(NEW)}, "position": {"line": u64::MAX, "character": u64::MAX}});
    assert_eq!(editor.ask("textDocument/completion", far), Ok(Value::Null));
    assert_eq!(editor.ask("textDocument/rename", Value::Null), Err(-32601));
    editor.notify("textDocument/didOpen", json!({"textDocument": {"uri": "untitled:1", "text": "a"}}));
    editor.notify("textDocument/didChange", json!(7));

    let link = editor.estate.path("config/au/syd1/devices/gone.yaml");
    std::os::unix::fs::symlink("nowhere", &link).unwrap();
    for _ in 0..2 {
        editor.type_in(NEW, "role: a");
        editor.findings();
    }
    assert!(editor.messages.len() == 1 && editor.messages[0].contains("gone.yaml"), "{:?}", editor.messages);
    std::fs::remove_file(link).unwrap();
    editor.type_in(NEW, "role: a");
    assert_eq!(codes(&mut editor), ["srv9.yaml missing-key"]);
}
