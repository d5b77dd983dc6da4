//! From a file's name and bytes to the JSON of each host in it.

use std::fmt::Display;

use serde_json::{Value, json};

use crate::base::value::{after_numbered, quoted};

/// One host's JSON, under the name that its file gives it.
pub struct Record {
    pub name: String,
    pub json: Value,
}

/// Why a file cannot be read.
pub struct Mistake {
    pub line: Option<usize>,
    pub cause: String,
}

impl Mistake {
    pub fn new(cause: impl Display) -> Self {
        Self { line: None, cause: cause.to_string() }
    }

    fn at(line: usize, cause: impl Display) -> Self {
        Self { line: Some(line), cause: cause.to_string() }
    }
}

/// A file is one host's JSON, or what `ansible` printed for any number of hosts.
pub fn records(file_name: &str, bytes: &[u8]) -> Result<Vec<Record>, Mistake> {
    let (text, _, is_garbled) = encoding_rs::UTF_8.decode(bytes);
    if is_garbled {
        let line = text.split('\u{fffd}').next().unwrap_or_default().split('\n').count();
        return Err(Mistake::at(line, "it is not text in UTF-8; save it as that"));
    }
    let Some((index, first)) = text.lines().enumerate().find(|(_, line)| !line.trim().is_empty()) else {
        return Err(Mistake::new("it is empty; did the command that wrote it fail?"));
    };
    if first.trim_start().starts_with('{') {
        let json = serde_json::from_str(&text).map_err(|error| invalid_json(&error, 0))?;
        return Ok(vec![named_after_file(file_name, json)?]);
    }
    let records = printed(&anstream::adapter::strip_str(&text).to_string())?;
    if records.is_empty() {
        let cause = format!(
            "it starts with {}, where `facter --json` and Ansible's `setup` start with `{{`",
            quoted(first.trim())
        );
        return Err(Mistake::at(index + 1, cause));
    }
    Ok(records)
}

/// Ansible adds no extension, so any other is the end of a host's name.
pub fn without_extension(file_name: &str) -> &str {
    match file_name.rsplit_once('.') {
        Some((name, extension)) if ["json", "txt"].contains(&&*extension.to_lowercase()) => name,
        _ => file_name,
    }
}

/// From ansible-core 2.19, the cache's file for `web1` is `s1_web1`, after any prefix of the user's. The number is its
/// format's, and the facts are JSON inside a string.
fn named_after_file(file_name: &str, json: Value) -> Result<Record, Mistake> {
    let name = without_extension(file_name);
    let Some(payload) = json["__payload__"].as_str() else { return Ok(Record { name: name.to_owned(), json }) };
    let json = serde_json::from_str(payload)
        .map_err(|error| Mistake::new(format!("the `__payload__` of Ansible's cache is not JSON: {error}")))?;
    let host = name.match_indices('s').find_map(|(at, _)| after_numbered(&name[at..], "s")?.strip_prefix('_'));
    Ok(Record { name: host.unwrap_or(name).to_owned(), json })
}

/// Each `web1 | SUCCESS => {...}`. Prompts and warnings may stand between them.
fn printed(text: &str) -> Result<Vec<Record>, Mistake> {
    let (mut records, mut start) = (Vec::new(), 0);
    for (index, line) in text.split_inclusive('\n').enumerate() {
        let rest = &text[start..];
        start += line.len();
        let Some((name, result)) = line.trim_start().split_once(" | ") else { continue };
        if name.contains(char::is_whitespace) {
            continue;
        }
        // `--one-line` gives an unreachable host no JSON.
        if let Some(message) = result.strip_prefix("UNREACHABLE!: ") {
            records.push(Record { name: name.to_owned(), json: json!({"unreachable": true, "msg": message}) });
        } else if let Some(("SUCCESS" | "CHANGED" | "FAILED!" | "UNREACHABLE!", after)) = result.split_once(" =>") {
            let mut values = serde_json::Deserializer::from_str(&rest[line.len() - after.len()..]).into_iter();
            let json = values.next().ok_or_else(|| Mistake::at(index + 1, "it is cut off"))?;
            records.push(Record { name: name.to_owned(), json: json.map_err(|error| invalid_json(&error, index))? });
        }
    }
    Ok(records)
}

fn invalid_json(error: &serde_json::Error, lines_before: usize) -> Mistake {
    let message = error.to_string();
    let cause = match message.split_once(" at line ") {
        _ if error.is_eof() => "it is cut off: the JSON does not end".to_owned(),
        Some((cause, _)) => format!("it is not valid JSON: {cause}"),
        None => message,
    };
    Mistake::at(lines_before + error.line(), cause)
}
