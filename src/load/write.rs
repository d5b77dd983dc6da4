//! The text of new YAML files.

use std::fmt::Write;

use serde_json::{Value, json};

use crate::{Error, Result, base::value::is_unprintable};

/// Every string in it is also text to a YAML 1.1 reader.
pub fn to_yaml(value: &impl serde::Serialize) -> Result<String> {
    let options = serde_saphyr::ser_options! { compact_list_indent: false, prefer_block_scalars: false };
    let mut text = String::new();
    serde_saphyr::to_fmt_writer_with_options(&mut text, value, options).map_err(Error::new)?;
    Ok(text)
}

/// A file's keys in the order in which its kind declares them. Any other value is left as it is.
pub fn in_key_order(file: Value, order: &[&str]) -> Value {
    let Value::Object(keys) = file else { return file };
    let mut entries = Vec::from_iter(keys);
    entries.sort_by_key(|(key, _)| order.iter().position(|known| known == key));
    Value::from_iter(entries)
}

/// Whether a value says no more than leaving its key out.
pub fn is_blank_value(value: &Value) -> bool {
    [Value::Null, json!(""), json!([]), json!({})].contains(value)
}

pub fn without_blanks(mut mapping: Value) -> Value {
    if let Value::Object(entries) = &mut mapping {
        entries.retain(|_, value| !is_blank_value(value));
    }
    mapping
}

/// The items of a key that takes a list, which a file may give as a single value, or not at all.
pub fn items_of(value: &Value) -> Vec<Value> {
    match value {
        Value::Array(items) => items.clone(),
        Value::Null => Vec::new(),
        single => vec![single.clone()],
    }
}

/// Takes out the key at the end of a path, and gives its value.
pub fn take_out(data: &mut Value, path: &[impl AsRef<str>]) -> Option<Value> {
    let (last, above) = path.split_last()?;
    let holder = above.iter().try_fold(data, |mapping, key| mapping.get_mut(key.as_ref()))?;
    holder.as_object_mut()?.shift_remove(last.as_ref())
}

/// The value at a path. What stands in its way becomes a mapping.
pub fn place_of<'d>(mut data: &'d mut Value, path: &[impl AsRef<str>]) -> &'d mut Value {
    for key in path {
        if !data.is_object() {
            *data = json!({});
        }
        data = &mut data[key.as_ref()];
    }
    data
}

/// A value on one line, in a form that may stand anywhere, and that YAML 1.1 reads as YAML 1.2 does.
pub fn inline(value: &Value) -> String {
    match value {
        Value::String(text) => string(text),
        Value::Array(items) => format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", ")),
        Value::Object(entries) => {
            let entries: Vec<_> = entries.iter().map(|(key, value)| [string(key), inline(value)].join(": ")).collect();
            format!("{{{}}}", entries.join(", "))
        }
        // In YAML 1.1 an exponent needs a point before it, and a sign.
        Value::Number(number) => match number.to_string().split_once('e') {
            Some((digits, power)) => {
                let point = if digits.contains('.') { "" } else { ".0" };
                format!("{digits}{point}e{}{power}", if power.starts_with(['-', '+']) { "" } else { "+" })
            }
            None => number.to_string(),
        },
        Value::Null | Value::Bool(_) => value.to_string(),
    }
}

fn string(text: &str) -> String {
    if is_safe_unquoted(text) {
        return text.into();
    }
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            '\r' => quoted.push_str("\\r"),
            '\t' => quoted.push_str("\\t"),
            '\u{feff}' | '\u{fffe}' | '\u{ffff}' => _ = write!(quoted, "\\u{:04x}", u32::from(c)),
            _ if is_unprintable(c) => _ = write!(quoted, "\\u{:04x}", u32::from(c)),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

/// Whether every reader takes it for this text, even inside brackets.
fn is_safe_unquoted(text: &str) -> bool {
    const WORDS: [&str; 12] = ["true", "false", "yes", "no", "y", "n", "on", "off", "null", "inf", "infinity", "nan"];
    let is_plain = |c: char| c.is_alphanumeric() || " -_./:+()@".contains(c);
    text.starts_with(|c: char| c.is_alphanumeric() || c == '/' || c == '_')
        && text.chars().all(is_plain)
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && !WORDS.iter().any(|word| text.eq_ignore_ascii_case(word))
        && !may_be_a_number(text)
}

/// In any base, 60 too, or a date.
fn may_be_a_number(text: &str) -> bool {
    let consists_of = |text: &str, marks: &str| text.chars().all(|c| c.is_ascii_digit() || marks.contains(c));
    if !text.starts_with(|c: char| c.is_ascii_digit() || c == '_') {
        return false;
    }
    match text.get(..2) {
        Some("0x" | "0X" | "0o" | "0O" | "0b" | "0B") => consists_of(&text[2..], "_abcdefABCDEF"),
        _ => text.matches('.').count() < 2 && consists_of(text, "_.:+-eEtTZ "),
    }
}

/// A line for each key or item, as people write them: what lies deeper stays on that line unless it is long.
/// `depth` is how many keys lead to the value.
pub fn as_block(value: &Value, depth: usize) -> String {
    const SHORT: usize = 100;
    let entry = |(key, value): (&String, &Value)| {
        let (key, flow) = (string(key), inline(value));
        let is_collection = |value: &Value| value.is_array() || value.is_object();
        let is_nested = value.as_object().is_some_and(|entries| entries.values().any(is_collection));
        if !(depth == 0 && is_nested || is_collection(value) && flow.len() > SHORT) {
            return format!("{key}: {flow}\n");
        }
        as_block(value, depth + 1).lines().fold(format!("{key}:\n"), |block, line| block + "  " + line + "\n")
    };
    let item = |item: &Value| match inline(item) {
        flow if item.is_object() && flow.len() > SHORT => {
            format!("- {}\n", as_block(item, depth + 1).trim_end().replace('\n', "\n  "))
        }
        flow => format!("- {flow}\n"),
    };
    match value {
        Value::Object(entries) => entries.iter().map(entry).collect(),
        Value::Array(items) => items.iter().map(item).collect(),
        scalar => inline(scalar) + "\n",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_any_reader_would_misread_is_quoted() {
        for text in
            ["spare?", "a ? b", "=", "<<", "No", "~", "1e3", "1_000", "0x1F", "12:30", "2031-02-03", "a,b", "a:"]
        {
            assert_eq!(inline(&text.into()), format!("\"{text}\""));
        }
        for text in ["eth0", "10.0.0.1/24", "10.0.0.1", "2001:db8::1", "roles::base", "1000base-t", "東京", "a b"] {
            assert_eq!(inline(&text.into()), text);
        }
        assert_eq!(inline(&json!("\"a\u{85}\u{202e}\n")), r#""\"a\u0085\u202e\n""#);
        assert_eq!(inline(&json!([0.000001, 1e21, 1.5e-9, 0.5, -3])), "[1.0e-6, 1.0e+21, 1.5e-9, 0.5, -3]");
    }
}
