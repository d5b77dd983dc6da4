//! Plans a resource as the real providers do: defaults, ignored differences, computed values and replacement.

use serde_json::{Value, json};

use crate::contract::Kind;
use crate::value::{Attribute, Planned, text};

/// The planned object. `prior` is `None` for a new one.
pub fn plan(kind: &Kind, prior: Option<&Planned>, config: &Planned) -> Planned {
    let plan_attribute = |name: &str, configured: &Attribute| {
        let rule = kind.rule(name);
        let prior = prior.and_then(|prior| prior.get(name));
        if *configured != Attribute::NULL {
            let unchanged = |prior: &&Attribute| {
                prior.known().zip(configured.known()).is_some_and(|(old, new)| is_same(rule, old, new))
            };
            prior.filter(unchanged).unwrap_or(configured).clone()
        } else if !rule["default"].is_null() {
            Attribute::Known(rule["default"].clone())
        } else if name == "tags_all" {
            let tags = config.get("tags").filter(|tags| **tags != Attribute::NULL);
            // The provider's diff hook takes unknown tags for none. On an update, the apply then contradicts the plan.
            let tags = tags.filter(|tags| tags.known().is_some() || prior.is_none());
            // No tags are no change from tags that were never read, as an imported VRF's are not.
            let unread = prior.filter(|prior| **prior == Attribute::NULL);
            tags.or(unread).cloned().unwrap_or(Attribute::Known(json!([])))
        } else if kind.is_computed(name) {
            prior.cloned().unwrap_or(Attribute::UNKNOWN)
        } else {
            Attribute::NULL
        }
    };
    config.iter().map(|(name, value)| (name.clone(), plan_attribute(name, value))).collect()
}

/// The attributes whose change replaces the object. An unknown value counts as a change.
pub fn replacing<'a>(kind: &Kind, prior: &Planned, planned: &'a Planned) -> Vec<&'a String> {
    let replaces = |name: &&String| kind.rule(name)["force_new"] == true && prior.get(*name) != planned.get(*name);
    planned.keys().filter(replaces).collect()
}

/// Whether the provider sees no difference between two values.
pub fn is_same(rule: &Value, old: &Value, new: &Value) -> bool {
    let json = |value: &Value| serde_json::from_str::<Value>(&text(value)).ok();
    old == new
        || rule["diff_suppress"] == "case" && text(old).eq_ignore_ascii_case(&text(new))
        || rule["normalize"] == "json" && json(old).is_some() && json(old) == json(new)
}
