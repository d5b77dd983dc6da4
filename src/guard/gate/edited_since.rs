//! A saved plan must not write over what someone has changed since it was made.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Gate, get};
use crate::{
    Result,
    guard::{
        permit::linked_field,
        plan::{Action, PlannedChange},
    },
    netbox::{Attr, KINDS, Shape, api::Record, custom_fields::as_text, is_same},
};

const HELP: &str = "Plan again, and see whether the change still stands.";

impl Gate<'_> {
    pub(super) async fn edited_since(&mut self) -> Result<()> {
        let plan = self.plan;
        for kind in &*KINDS {
            let updates: Vec<_> = plan.written(kind).filter(|it| it.action == Action::Update).collect();
            let owner = updates.first().and_then(|link| linked_field(link)).map_or(*kind, |(owner, _)| owner);
            let held = self.by_id(owner, &[], Vec::from_iter(updates.iter().map(|it| it.old_id()))).await?;
            for change in updates.into_iter().filter(|_| owner.api.is_some()) {
                let Some(record) = get(&held, &change.old_id()) else {
                    self.refuse("edited-since", change, "it has gone from NetBox since the plan".into(), HELP);
                    continue;
                };
                for field in self.edited_fields(change, record) {
                    self.refuse(
                        "edited-since",
                        change,
                        format!("someone has changed its {field} since the plan"),
                        HELP,
                    );
                }
            }
        }
        Ok(())
    }

    /// Those that the plan changes, and that have a value which is neither the plan's old one nor its new one.
    fn edited_fields(&self, change: &PlannedChange, record: &Record) -> Vec<String> {
        let is_edited =
            |now: &Value, old: &Value, new: &Value| !now.is_null() && !is_same(now, old) && !is_same(now, new);
        let mut edited = Vec::new();
        for attr in change.changed_attrs() {
            let (old, new) = (change.old_value(attr.name), change.new_value(attr.name));
            if let Some((_, field)) = linked_field(change) {
                if is_edited(&record.fields[field]["id"], &old, &new) {
                    edited.push(field.to_owned());
                }
            } else if attr.shape == Shape::Json && attr.field != "data" {
                let keys = [&old, &new].into_iter().filter_map(Value::as_object).flat_map(|it| it.keys());
                for key in BTreeSet::from_iter(keys).into_iter().filter(|key| old[key] != new[key]) {
                    if is_edited(&entry(record, attr, key, &new[key]), &old[key], &new[key]) {
                        edited.push(format!("{}.{key}", attr.field));
                    }
                }
            } else if self.is_read(attr, &old) && is_edited(&record.value(attr), &old, &new) {
                edited.push(attr.field.to_owned());
            }
        }
        edited
    }

    /// Tags are merged, so none is written over. And what the provider has not read, no new plan would show either.
    fn is_read(&self, attr: &Attr, old: &Value) -> bool {
        attr.shape != Shape::Tags && (attr.read_since <= self.module.estate.settings.netbox.version || !old.is_null())
    }
}

/// One key of a context, or one custom field as the provider would be shown it.
fn entry(record: &Record, attr: &Attr, key: &str, planned: &Value) -> Value {
    let held = &record.fields[attr.field][key];
    if attr.field == "custom_fields" { attr.normal(as_text(held, planned.as_str()).into()) } else { held.clone() }
}
