//! What an apply would change in an object that NetBox already has.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Resource, Survey, Verdict, lookups::condition};
use crate::{
    hcl::{Expr, TfAddress},
    netbox::{Attr, CABLE, Shape, api::Record, is_same},
};

#[derive(Clone, Debug, serde::Serialize)]
pub struct Difference {
    /// Its name in NetBox's API. A key inside a JSON field follows a dot.
    pub field: String,
    /// Each side as people would say it; `None` if it is empty.
    pub netbox: Option<String>,
    pub estate: Option<String>,
    /// The estate's side as NetBox would store it; `None` if it is an object that NetBox lacks.
    #[serde(skip)]
    pub wanted: Option<Value>,
    /// Whether a value goes, as opposed to being added to.
    #[serde(skip)]
    pub overwrites: bool,
    /// Whether the provider fails to see it, so that no plan shows it.
    #[serde(skip)]
    pub is_unseen: bool,
}

impl Difference {
    pub(super) fn new(field: impl Into<String>, netbox: Option<String>, estate: Option<String>) -> Self {
        let wanted = Some(estate.clone().into());
        Self { field: field.into(), wanted, overwrites: netbox.is_some(), netbox, estate, is_unseen: false }
    }
}

impl Survey<'_> {
    /// How the attributes that are ours differ. The block's own `ignore_changes` decides, as it does in a plan.
    pub fn differences(&self, at: &TfAddress, resource: &Resource, record: &Record) -> Vec<Difference> {
        let (Resource { kind, block, .. }, provider) = (resource, self.view.estate.settings.netbox.version);
        let ignored = block.ignored_changes();
        let is_compared = |attr: &&Attr| {
            attr.is_in(provider)
                && !ignored.contains(&attr.name)
                && (attr.read_since <= provider || block.attribute(attr.name).is_some())
        };
        let mut differences = Vec::new();
        for attr in kind.attrs.iter().filter(is_compared) {
            let (held, wanted) = (record.value(attr), self.value(resource, attr));
            if let Ok(wanted) = &wanted
                && let Some(found) = self.differences_in_entries(at, resource, attr, [&held, wanted])
            {
                differences.extend(found);
                continue;
            }
            match wanted {
                Ok(wanted) if is_same(&wanted, &held) => {}
                Err(Verdict::Ambiguous(_)) => {}
                // The lookup is reported, and no plan gets as far as this.
                Err(_) if block.referent(attr.name).is_some_and(|at| self.fails_the_plan(at)) => {}
                Ok(wanted) if attr.shape == Shape::Json => in_json(attr.field, &held, &wanted, &mut differences),
                wanted => differences.push(Difference {
                    field: attr.field.into(),
                    netbox: record.shown(attr.field),
                    estate: resource.given(attr.name).map(|expr| self.in_words(expr)),
                    wanted: wanted.clone().ok(),
                    overwrites: match (&held, wanted) {
                        (Value::Array(held), Ok(Value::Array(wanted))) => {
                            !held.iter().all(|item| wanted.contains(item))
                        }
                        _ => record.shown(attr.field).is_some(),
                    },
                    is_unseen: attr.misses_clearing && held.is_null(),
                }),
            }
        }
        // An assignment is two fields, of which the ID says it all.
        if differences.iter().any(|it| it.field == "assigned_object_id") {
            differences.retain(|it| it.field != "assigned_object_type");
        }
        differences
    }

    /// The same for the earlier estate's version of a resource, if there is one.
    pub fn earlier_differences(&self, at: &TfAddress, record: &Record) -> Option<Vec<Difference>> {
        let (earlier, resource) = self.earlier_resource(at)?;
        Some(earlier.differences(at, resource, record))
    }

    pub(super) fn earlier_resource(&self, at: &TfAddress) -> Option<(&Survey<'_>, &Resource<'_>)> {
        let earlier = self.earlier.as_deref()?;
        Some((earlier, self.view.spellings(at).find_map(|at| earlier.view.resources.get(at))?))
    }

    /// For a resource that is one field of another object, such as a primary address: that object, and how it differs.
    pub fn field_difference(
        &self,
        resource @ Resource { kind, block, .. }: &Resource,
    ) -> Option<(&Record, Difference)> {
        let parent = self.record(block.referent(kind.field_of?)?)?;
        let attr = kind.attrs.iter().find(|attr| attr.shape == Shape::Ref && Some(attr.name) != kind.field_of)?;
        let field = if block.attribute("ip_address_version").is_some() { "primary_ip6" } else { attr.field };
        let differs = match self.value(resource, attr) {
            Ok(wanted) => wanted != parent.fields[field]["id"],
            Err(verdict) => matches!(verdict, Verdict::Missing),
        };
        let estate = block.attribute(attr.name).map(|expr| self.in_words(expr));
        let wanted = self.value(resource, attr).ok();
        differs.then(|| (&**parent, Difference { wanted, ..Difference::new(field, parent.shown(field), estate) }))
    }

    /// What an operator calls a resource or a lookup, such as `interface eth0 of web1`.
    pub fn subject(&self, at: &TfAddress, resource: &Resource) -> String {
        resource.subject(match self.record(at) {
            _ if CABLE.is(at) => Some(self.cable_title(resource)),
            Some(record) => Some(record.title()),
            None => condition(&resource.block, "name").map(|name| self.in_words(name)),
        })
    }

    pub(super) fn in_words(&self, expr: &Expr) -> String {
        match expr {
            Expr::Text(text) => text.clone(),
            Expr::Reference(at, _) => {
                let resource = self.view.resources.get(at);
                let title = self.record(at).map(|record| record.title()).or_else(|| resource?.block.title());
                let host = resource.and_then(|it| it.host.filter(|host| host.kind.interface.is(at)));
                let title = title.unwrap_or_else(|| format!("a new {}", resource.map_or("object", |it| it.kind.noun)));
                host.map_or(title.clone(), |host| format!("{} {title}", host.origin.name))
            }
            Expr::Call(_, argument) => self.in_words(argument),
            Expr::List(items) => items.iter().map(|item| self.in_words(item)).collect::<Vec<_>>().join(", "),
            other => other.to_string(),
        }
    }
}

/// One difference for each key that differs, however deep.
pub(super) fn in_json(field: &str, held: &Value, wanted: &Value, differences: &mut Vec<Difference>) {
    let before = differences.len();
    if held.is_object() && wanted.is_object() {
        for key in keys(held, wanted) {
            in_json(&format!("{field}.{key}"), &held[&key], &wanted[&key], differences);
        }
    }
    // A key whose value is null differs from no key, though no key's value does.
    if !is_same(held, wanted) && differences.len() == before {
        let [netbox, estate] = [held, wanted].map(|value| (!value.is_null()).then(|| value.to_string()));
        differences.push(Difference { wanted: Some(wanted.clone()), ..Difference::new(field, netbox, estate) });
    }
}

fn keys(a: &Value, b: &Value) -> BTreeSet<String> {
    [a, b].into_iter().filter_map(Value::as_object).flat_map(|object| object.keys().cloned()).collect()
}
