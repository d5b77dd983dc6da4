//! JSON for a reviewer: each pool, option and reservation is one line.

use serde_json::Value;

/// Below the list of subnets or classes, and a list inside one of those.
const ONE_LINE_DEPTH: usize = 3;

/// The members of a map, without its braces.
pub fn members(map: &Value) -> String {
    let member = |(key, value): (&String, &Value)| {
        // A definition is as short as an option.
        let depth = if key == "option-def" { ONE_LINE_DEPTH - 1 } else { 0 };
        format!("\"{key}\": {}", text(value, depth))
    };
    map.as_object().into_iter().flatten().map(member).collect::<Vec<_>>().join(",\n")
}

fn text(value: &Value, depth: usize) -> String {
    let (open, items, close): (_, Vec<_>, _) = match value {
        Value::Array(items) => ('[', items.iter().map(|item| text(item, depth + 1)).collect(), ']'),
        Value::Object(map) => {
            ('{', map.iter().map(|(key, it)| format!("\"{key}\": {}", text(it, depth + 1))).collect(), '}')
        }
        scalar => return scalar.to_string(),
    };
    if depth >= ONE_LINE_DEPTH || items.is_empty() {
        return format!("{open}{}{close}", items.join(", "));
    }
    format!("{open}\n  {}\n{close}", items.join(",\n").replace('\n', "\n  "))
}
