//! Tags, custom fields and the keys of a local context are shared with other people, and only ours are compared.
//!
//! The guard takes an entry for ours if the configuration or the state has it. Here the earlier estate stands for the state.

use serde_json::Value;

use super::{Difference, Purpose, Resource, Survey, compare::in_json};
use crate::{
    hcl::TfAddress,
    netbox::{Attr, Shape, custom_fields::as_text},
};

/// One attribute of one resource.
struct Entries<'e> {
    held: &'e Value,
    wanted: &'e Value,
    /// What the earlier estate gave it.
    before: Value,
}

impl Survey<'_> {
    /// `None` if the attribute is not owned entry by entry.
    pub(super) fn differences_in_entries(
        &self,
        at: &TfAddress,
        resource: &Resource,
        attr: &Attr,
        [held, wanted]: [&Value; 2],
    ) -> Option<Vec<Difference>> {
        let entries = || {
            let before = self.earlier_resource(at).and_then(|(earlier, resource)| earlier.value(resource, attr).ok());
            Entries { held, wanted, before: before.unwrap_or_default() }
        };
        match (attr.shape, attr.field) {
            (Shape::Tags, field) => Some(Vec::from_iter(entries().tags(field))),
            (_, field @ "local_context_data") => Some(entries().context(field)),
            (_, "custom_fields") => {
                // Without an earlier estate, any field that the file has ever set may still be in the state.
                let trusts_lock = self.purpose == Purpose::Inspect && self.earlier.is_none();
                Some(entries().custom_fields(&resource.recorded_fields, trusts_lock))
            }
            _ => None,
        }
    }
}

impl Entries<'_> {
    fn tags(&self, field: &str) -> Option<Difference> {
        let (wanted, before) = (names(self.wanted), names(&self.before));
        let mut held = names(self.held);
        held.retain(|tag| wanted.contains(tag) || before.contains(tag));
        let listed = |tags: &[&str]| (!tags.is_empty()).then(|| tags.join(", "));
        (held != wanted).then(|| Difference {
            wanted: Some(self.wanted.clone()),
            overwrites: held.iter().any(|tag| !wanted.contains(tag)),
            ..Difference::new(field, listed(&held), listed(&wanted))
        })
    }

    fn context(&self, field: &str) -> Vec<Difference> {
        let (mut held, mut differences) = (self.held.clone(), Vec::new());
        if let Some(keys) = held.as_object_mut() {
            keys.retain(|key, _| self.wanted.get(key).is_some() || self.before.get(key).is_some());
            if keys.is_empty() && self.wanted.is_null() {
                return differences;
            }
        }
        in_json(field, &held, self.wanted, &mut differences);
        differences
    }

    /// A state may hold people's fields too, so only those that the lock has `recorded` can be ours.
    fn custom_fields(&self, recorded: &[String], trusts_lock: bool) -> Vec<Difference> {
        let mut differences = Vec::new();
        for name in recorded {
            let wanted = self.wanted[name].as_str();
            let is_ours = wanted.is_some() || trusts_lock || self.before.get(name).is_some();
            let held = Some(as_text(&self.held[name], wanted)).filter(|text| !text.is_empty());
            if is_ours && held.as_deref() != wanted {
                // The change log has a list as a list.
                let list =
                    wanted.and_then(|text| text.parse().ok()).filter(|it: &Value| it.is_array() || it.is_object());
                let difference = Difference::new(format!("custom_fields.{name}"), held, wanted.map(String::from));
                differences.push(Difference { wanted: list.or(difference.wanted.clone()), ..difference });
            }
        }
        differences
    }
}

fn names(tags: &Value) -> Vec<&str> {
    tags.as_array().into_iter().flatten().filter_map(Value::as_str).collect()
}
