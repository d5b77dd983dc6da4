//! What an apply would change in an object that NetBox already has.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Resource, Survey, Verdict};
use crate::{
    hcl::Expr,
    netbox::{ADDRESS, Attr, SEES_ASSIGNMENTS, Shape, api::Record},
};

#[derive(Clone, Debug, serde::Serialize)]
pub struct Difference {
    /// Its name in NetBox's API. A key inside a JSON field follows a dot.
    pub field: String,
    /// Each side as people would say it; `None` if it is empty.
    pub netbox: Option<String>,
    pub estate: Option<String>,
    /// Whether a value goes, as opposed to being added to.
    #[serde(skip)]
    pub overwrites: bool,
    /// Whether the provider fails to see it, so that no plan shows it.
    #[serde(skip)]
    pub is_unseen: bool,
}

impl Survey<'_> {
    /// How the attributes that are ours differ. The block's own `ignore_changes` decides, as it does in a plan.
    pub fn differences(&self, resource: &Resource, record: &Record) -> Vec<Difference> {
        let (Resource { kind, block, .. }, provider) = (resource, self.view.estate.settings.netbox.version);
        let ignored = block.ignored_changes();
        let is_compared = |attr: &&Attr| {
            attr.since <= provider
                && !ignored.contains(&attr.name)
                && (attr.read_since <= provider || block.attribute(attr.name).is_some())
        };
        let mut differences = Vec::new();
        for attr in kind.attrs.iter().filter(is_compared) {
            let (held, wanted) = (record.value(attr), self.value(block, attr));
            match wanted {
                Ok(wanted) if wanted == held => {}
                Err(Verdict::Ambiguous(_)) => {}
                Ok(wanted) if attr.shape == Shape::Json => in_json(attr.field, &held, &wanted, &mut differences),
                wanted => differences.push(Difference {
                    field: attr.field.into(),
                    netbox: record.shown(attr.field),
                    estate: block.attribute(attr.name).map(|expr| self.in_words(expr)),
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

    /// For a resource that is one field of another object, such as a primary address: that object, and how it differs.
    pub fn field_difference(&self, Resource { kind, block, .. }: &Resource) -> Option<(&Record, Difference)> {
        let parent = self.record(block.referent(kind.field_of?)?)?;
        let attr = kind.attrs.iter().find(|attr| attr.shape == Shape::Ref && Some(attr.name) != kind.field_of)?;
        let field = if block.attribute("ip_address_version").is_some() { "primary_ip6" } else { attr.field };
        let differs = match self.value(block, attr) {
            Ok(wanted) => wanted != parent.fields[field]["id"],
            Err(verdict) => matches!(verdict, Verdict::Missing),
        };
        let (netbox, estate) = (parent.shown(field), block.attribute(attr.name).map(|expr| self.in_words(expr)));
        differs.then(|| {
            (
                &**parent,
                Difference { field: field.into(), overwrites: netbox.is_some(), netbox, estate, is_unseen: false },
            )
        })
    }

    /// An import does not read every assignment, and the apply then sets it again.
    pub fn is_updated_on_import(&self, Resource { kind, block, .. }: &Resource) -> bool {
        let is_read = kind.resource == ADDRESS.resource && self.view.estate.settings.supports(SEES_ASSIGNMENTS);
        kind.api.is_some() && block.attribute("interface_id").is_some() && !is_read
    }

    /// What the provider empties, unasked, whenever it updates the object. `whole` has every field.
    pub(super) fn wiped(&self, Resource { kind, block, .. }: &Resource, whole: &Record) -> Vec<Difference> {
        let provider = self.view.estate.settings.netbox.version;
        let unread = kind.attrs.iter().filter(|attr| attr.read_since > provider && attr.shape == Shape::Ref);
        let unread = unread.filter(|attr| block.attribute(attr.name).is_none()).map(|attr| attr.field);
        let wiped = |field: &str| {
            let netbox = Some(whole.shown(field)?);
            Some(Difference { field: field.into(), netbox, estate: None, overwrites: true, is_unseen: true })
        };
        kind.wiped.iter().copied().chain(unread).filter_map(wiped).collect()
    }

    fn in_words(&self, expr: &Expr) -> String {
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
fn in_json(field: &str, held: &Value, wanted: &Value, differences: &mut Vec<Difference>) {
    let keys =
        |value: &'_ Value| value.as_object().into_iter().flat_map(|object| object.keys().cloned()).collect::<Vec<_>>();
    let before = differences.len();
    if held.is_object() && wanted.is_object() {
        for key in BTreeSet::from_iter([keys(held), keys(wanted)].concat()) {
            in_json(&format!("{field}.{key}"), &held[&key], &wanted[&key], differences);
        }
    }
    // A key whose value is null differs from no key, though no key's value does.
    if held != wanted && differences.len() == before {
        let [netbox, estate] = [held, wanted].map(|value| (!value.is_null()).then(|| value.to_string()));
        differences.push(Difference {
            field: field.into(),
            overwrites: netbox.is_some(),
            netbox,
            estate,
            is_unseen: false,
        });
    }
}
