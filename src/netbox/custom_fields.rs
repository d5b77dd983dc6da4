//! Custom fields are text to the provider, and typed to NetBox.

use serde_json::Value;

/// The value to send for a field of one of NetBox's types. The error says what the text should have been.
pub fn typed(field_type: &str, text: &str) -> Result<Value, &'static str> {
    if text.is_empty() {
        return Ok(Value::Null);
    }
    let parsed = text.parse::<Value>().unwrap_or_default();
    let is_list_of = |is_item: fn(&Value) -> bool| parsed.as_array().is_some_and(|items| items.iter().all(is_item));
    let require = |holds: bool, value: Value, wanted| if holds { Ok(value) } else { Err(wanted) };
    match field_type {
        "integer" => require(parsed.is_i64(), parsed.clone(), "a whole number"),
        "decimal" => require(parsed.is_number(), parsed.clone(), "a number"),
        "boolean" => boolean(text).map(Value::Bool).ok_or("`true` or `false`"),
        "json" => require(!parsed.is_null(), parsed.clone(), "JSON"),
        "object" => require(parsed.is_u64(), parsed.clone(), "an object's ID"),
        "multiobject" => require(is_list_of(Value::is_u64), parsed.clone(), "a list of IDs, as in [1, 2]"),
        "multiselect" => require(is_list_of(Value::is_string), parsed.clone(), r#"a list of texts, as in [a, "1"]"#),
        // NetBox takes other spellings of the last three, but gives them back changed, and then no plan is empty.
        "date" => require(is_date(text), text.into(), "a date, as in 2030-01-31"),
        "datetime" => require(is_datetime(text), text.into(), "a time, as in 2030-01-31T09:00:00Z"),
        "url" => require(text.contains(':'), text.into(), "a URL with its scheme"),
        _ => Ok(text.into()),
    }
}

fn boolean(text: &str) -> Option<bool> {
    text.to_ascii_lowercase().parse().ok()
}

/// In `form`, a zero stands for any digit.
fn has_form(text: &str, form: &str) -> bool {
    let fits = |(c, wanted): (u8, u8)| if wanted == b'0' { c.is_ascii_digit() } else { c == wanted };
    text.len() == form.len() && text.bytes().zip(form.bytes()).all(fits)
}

fn is_date(text: &str) -> bool {
    let number = |digits| text.get(digits).and_then(|digits: &str| digits.parse::<u32>().ok()).unwrap_or_default();
    let (year, month, day) = (number(0..4), number(5..7), number(8..10));
    let days = match month {
        2 if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    };
    has_form(text, "0000-00-00") && year > 0 && (1..=12).contains(&month) && (1..=days).contains(&day)
}

fn is_datetime(text: &str) -> bool {
    let has_zone = |zone: &&str| has_form(text, &format!("0000-00-00T00:00:00{zone}"));
    let is_on_the_clock = |at: usize, limit| text.get(at..at + 2).is_some_and(|digits| digits < limit);
    let is_real = text.get(..10).is_some_and(is_date)
        && is_on_the_clock(11, "24")
        && is_on_the_clock(14, "60")
        && is_on_the_clock(17, "60");
    is_real && ["", "Z", "+00:00", "-00:00"].iter().any(has_zone) && !(text.len() == 25 && text.ends_with("00:00"))
}

/// A value of NetBox's as text. Where `configured` means the same, as `1.50` does for 1.5, it is that spelling.
pub fn as_text(held: &Value, configured: Option<&str>) -> String {
    let held = plain(held);
    match (held, configured) {
        (held, Some(text)) if means(text, &held) => text.into(),
        (Value::Null, _) => String::new(),
        (Value::String(text), _) => text,
        (held, _) => held.to_string(),
    }
}

fn means(text: &str, held: &Value) -> bool {
    let parsed = text.parse::<Value>().unwrap_or_default();
    match (held, parsed) {
        (Value::Bool(held), _) => boolean(text) == Some(*held),
        (Value::Null, Value::Array(items)) => items.is_empty(),
        (Value::Null, _) => false,
        (Value::Number(held), Value::Number(number)) if held.is_f64() => held.as_f64() == number.as_f64(),
        // NetBox gives objects back in an order of its own.
        (Value::Array(held), Value::Array(items)) if held.iter().all(Value::is_u64) => {
            held.len() == items.len() && held.iter().all(|id| items.contains(id))
        }
        (held, parsed) => *held == parsed,
    }
}

/// An object becomes its ID, and a choice its value.
pub fn plain(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(plain).collect(),
        Value::Object(fields) if ["id", "url", "display"].iter().all(|key| fields.contains_key(*key)) => {
            value["id"].clone()
        }
        Value::Object(fields) if fields.len() == 2 && fields.contains_key("label") && fields.contains_key("value") => {
            value["value"].clone()
        }
        _ => value.clone(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn text_of_every_type_comes_back_as_it_was_written() {
        let site = |id| json!({"id": id, "url": "/api/dcim/sites/1/", "display": "syd1"});
        for (field_type, text, sent, returned) in [
            ("text", "0161", json!("0161"), json!("0161")),
            ("text", "", json!(null), json!(null)),
            ("integer", "161", json!(161), json!(161)),
            ("decimal", "1.50", json!(1.5), json!(1.5)),
            ("decimal", "2", json!(2), json!(2.0)),
            ("boolean", "False", json!(false), json!(false)),
            ("json", r#"{"b": 1, "a": [2]}"#, json!({"b": 1, "a": [2]}), json!({"a": [2], "b": 1})),
            ("select", "gold", json!("gold"), json!({"value": "gold", "label": "Gold"})),
            ("multiselect", r#"["a", "b"]"#, json!(["a", "b"]), json!(["a", "b"])),
            ("object", "7", json!(7), site(7)),
            ("multiobject", "[8, 7]", json!([8, 7]), json!([site(7), site(8)])),
            ("datetime", "2030-01-31T10:00:00", json!("2030-01-31T10:00:00"), json!("2030-01-31T10:00:00")),
        ] {
            assert_eq!(typed(field_type, text), Ok(sent), "{field_type}");
            assert_eq!(as_text(&returned, Some(text)), text, "{field_type}");
        }
    }

    #[test]
    fn another_value_is_shown_as_netbox_has_it() {
        assert_eq!(as_text(&json!(162), Some("161")), "162");
        assert_eq!(as_text(&json!(null), Some("161")), "");
        assert_eq!(as_text(&json!(true), None), "true");
    }

    #[test]
    fn text_that_does_not_fit_its_type_is_refused() {
        for (field_type, text) in [
            ("integer", "1.5"),
            ("boolean", "maybe"),
            ("object", "syd1"),
            ("date", "31/01/2030"),
            ("date", "2030-02-29"),
            ("datetime", "2030-01-31T25:00:00Z"),
            ("datetime", "2030-01-31 09:00"),
            ("datetime", "2030-01-31T09:00:00+00:00"),
        ] {
            assert!(typed(field_type, text).is_err(), "{field_type} {text}");
        }
    }
}
