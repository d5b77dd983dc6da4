//! The text of new YAML files.

use serde_json::Value;

use crate::{Error, Result};

/// Every string in it is also text to a YAML 1.1 reader.
pub fn to_yaml(value: &impl serde::Serialize) -> Result<String> {
    let options = serde_saphyr::ser_options! { compact_list_indent: false, prefer_block_scalars: false };
    let mut text = String::new();
    serde_saphyr::to_fmt_writer_with_options(&mut text, value, options).map_err(Error::new)?;
    Ok(text)
}

/// A value on one line, in a form that may stand anywhere.
pub fn inline(value: &Value) -> String {
    let list = to_yaml(&serde_saphyr::FlowSeq([value])).unwrap_or_default();
    let item = list.trim_end().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    // JSON is YAML too.
    item.filter(|item| !item.contains('\n')).map_or_else(|| value.to_string(), String::from)
}

/// A line for each key or item, as people write them: what lies deeper stays on that line unless it is long.
/// `depth` is how many keys lead to the value.
pub fn as_block(value: &Value, depth: usize) -> String {
    const SHORT: usize = 100;
    let entry = |(key, value): (&String, &Value)| {
        let (key, flow) = (inline(&key.as_str().into()), inline(value));
        let is_collection = |value: &Value| value.is_array() || value.is_object();
        let is_nested = value.as_object().is_some_and(|entries| entries.values().any(is_collection));
        if !(depth == 0 && is_nested || is_collection(value) && flow.len() > SHORT) {
            return format!("{key}: {flow}\n");
        }
        as_block(value, depth + 1).lines().fold(format!("{key}:\n"), |block, line| block + "  " + line + "\n")
    };
    match value {
        Value::Object(entries) => entries.iter().map(entry).collect(),
        Value::Array(items) => items.iter().map(|item| format!("- {}\n", inline(item))).collect(),
        scalar => inline(scalar) + "\n",
    }
}
