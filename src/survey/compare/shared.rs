//! Tags, custom fields and the keys of a local context are shared with other people, and only ours are compared.
//!
//! The guard takes one for ours if the configuration or the state has it. Here the earlier estate stands for the state.

use serde_json::Value;

use super::{Difference, in_json};
use crate::{netbox::custom_fields::as_text, survey::prelude::*};

/// `None` if the attribute is not one that is shared.
pub fn differences(
    survey: &Survey,
    resource: &Declaration,
    attr: &Attr,
    actual: &Value,
    wanted: &Value,
) -> Option<Vec<Difference>> {
    let shared = || {
        let earlier = survey.earlier_version(&resource.at);
        let earlier = earlier.and_then(|(survey, resource)| survey.matches.value(resource, attr).ok());
        SharedField { field: attr.field, actual, wanted, earlier: earlier.unwrap_or_default() }
    };
    match attr.field {
        _ if attr.shape == Shape::Tags => Some(Vec::from_iter(shared().tags())),
        "local_context_data" => Some(shared().context()),
        "custom_fields" => {
            // Without an earlier estate, any field that the file has ever set may still be in the state.
            let all_are_ours = survey.purpose == Purpose::Inspect && survey.earlier.is_none();
            Some(shared().custom_fields(&resource.block.fields_once_set, all_are_ours))
        }
        _ => None,
    }
}

/// One field's value in NetBox, in the estate and in the earlier estate.
struct SharedField<'s> {
    field: &'s str,
    actual: &'s Value,
    wanted: &'s Value,
    earlier: Value,
}

impl SharedField<'_> {
    fn tags(&self) -> Option<Difference> {
        let [mut actual, wanted, earlier] = [self.actual, self.wanted, &self.earlier]
            .map(|tags| Vec::from_iter(tags.as_array().into_iter().flatten().filter_map(Value::as_str)));
        actual.retain(|tag| wanted.contains(tag) || earlier.contains(tag));
        let listed = |tags: &[&str]| (!tags.is_empty()).then(|| tags.join(", "));
        (actual != wanted).then(|| Difference {
            overwrites: actual.iter().any(|tag| !wanted.contains(tag)),
            ..Difference::new(self.field, listed(&actual), listed(&wanted), Some(self.wanted.clone()))
        })
    }

    fn context(&self) -> Vec<Difference> {
        let mut actual = self.actual.clone();
        if let Some(keys) = actual.as_object_mut() {
            keys.retain(|key, _| self.wanted.get(key).is_some() || self.earlier.get(key).is_some());
            if keys.is_empty() && self.wanted.is_null() {
                return Vec::new();
            }
        }
        in_json(self.field, &actual, self.wanted)
    }

    /// A state may hold people's fields too, so only those that the lock has `recorded` can be ours.
    fn custom_fields(&self, recorded: &[String], all_are_ours: bool) -> Vec<Difference> {
        let mut differences = Vec::new();
        for name in recorded {
            let wanted = self.wanted[name].as_str();
            let is_ours = wanted.is_some() || all_are_ours || self.earlier.get(name).is_some();
            let actual = as_text(&self.actual[name], wanted);
            let actual = (!actual.is_empty()).then_some(actual);
            let wanted = if wanted == Some("") { None } else { wanted };
            if is_ours && actual.as_deref() != wanted {
                // The provider takes a list or an object as text, but NetBox stores and logs it as JSON.
                let stored = match wanted.map(str::parse) {
                    Some(Ok(json @ (Value::Array(_) | Value::Object(_)))) => json,
                    _ => wanted.into(),
                };
                let field = format!("{}.{name}", self.field);
                differences.push(Difference::new(field, actual, wanted.map(String::from), Some(stored)));
            }
        }
        differences
    }
}
