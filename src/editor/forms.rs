//! Questions to a schema about one place in its file.

use serde_json::Value;

/// Every form that the value at `path` may take. A list counts as its items.
fn forms_at<'s>(schema: &'s Value, path: &[String]) -> Vec<&'s Value> {
    let mut forms = vec![schema];
    for inner in schema["anyOf"].as_array().into_iter().flatten().chain(schema.get("items")) {
        forms.extend(forms_at(inner, &[]));
    }
    let Some((key, rest)) = path.split_first() else { return forms };
    let mut below = Vec::new();
    for form in forms {
        below.extend(forms_at(form["properties"].get(key).unwrap_or(&form["additionalProperties"]), rest));
    }
    below
}

/// The keys of the mapping at `path`, each with what it means.
pub fn keys_at<'s>(schema: &'s Value, path: &[String]) -> Vec<(&'s str, &'s str)> {
    let mut keys = Vec::<(&str, &str)>::new();
    for (key, inner) in forms_at(schema, path).into_iter().filter_map(|form| form["properties"].as_object()).flatten() {
        if keys.iter().all(|(known, _)| known != key) {
            keys.push((key, inner["description"].as_str().unwrap_or_default()));
        }
    }
    keys
}

/// The words that the value at `path` may be.
pub fn choices_at<'s>(schema: &'s Value, path: &[String]) -> Vec<&'s str> {
    let mut choices = Vec::new();
    for form in forms_at(schema, path) {
        let words = form["enum"].as_array().map_or(&[][..], Vec::as_slice);
        if form["type"][0] == "boolean" {
            choices.extend(["true", "false"]);
        } else if words.contains(&false.into()) {
            choices.push("false");
        } else {
            choices.extend(
                words.iter().filter_map(Value::as_str).filter(|word| !choices.contains(word)).collect::<Vec<_>>(),
            );
        }
    }
    choices
}

/// What the key at `path` means; or if it is a name of the user's, what the key above it does.
pub fn description_at<'s>(schema: &'s Value, path: &[String]) -> Option<&'s str> {
    let (key, above) = path.split_last()?;
    let own = keys_at(schema, above).into_iter().find(|(known, _)| known == key);
    own.map(|(_, about)| about).or_else(|| description_at(schema, above))
}
