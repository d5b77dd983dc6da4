//! What an apply would change in an object that NetBox already has.

mod shared;

use std::collections::BTreeSet;

use serde_json::Value;

use super::{prelude::*, wording};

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
    pub fn new(
        field: impl Into<String>,
        netbox: Option<String>,
        estate: Option<String>,
        wanted: Option<Value>,
    ) -> Self {
        Self { field: field.into(), wanted, overwrites: netbox.is_some(), netbox, estate, is_unseen: false }
    }
}

/// How the attributes that are ours differ. The block's own `ignore_changes` decides, as it does in a plan.
pub fn differences(survey: &Survey, resource: &Declaration, record: &Record) -> Vec<Difference> {
    let (provider, ignored) = (survey.view.estate.settings.netbox.version, resource.block.ignored_changes());
    let is_set = |attr: &Attr| resource.block.attribute(attr.name).is_some();
    let mut differences = Vec::new();
    for attr in resource.kind.attrs.iter().filter(|attr| attr.is_in(provider) && !ignored.contains(&attr.name)) {
        // Several attributes may stand for one field, as for a scope. The one that is set speaks for them all.
        let is_spoken_for = resource.kind.attrs.iter().any(|other| other.field == attr.field && is_set(other));
        if is_set(attr) || attr.read_since <= provider && !is_spoken_for {
            differences.extend(in_attribute(survey, resource, attr, record));
        }
    }
    // An assignment is two fields, of which the ID says it all.
    if differences.iter().any(|it| it.field == "assigned_object_id") {
        differences.retain(|it| it.field != "assigned_object_type");
    }
    differences
}

fn in_attribute(survey: &Survey, resource: &Declaration, attr: &Attr, record: &Record) -> Vec<Difference> {
    let (matches, actual) = (&survey.matches, record.value(attr));
    let wanted = match matches.value(resource, attr) {
        Ok(wanted) => Some(wanted),
        Err(Match::Ambiguous(_)) => return Vec::new(),
        // The lookup is reported, and no plan gets as far as this attribute.
        Err(_) if resource.block.referent(attr.name).is_some_and(|at| matches.fails_the_plan(at)) => return Vec::new(),
        Err(_) => None,
    };
    if let Some(wanted) = &wanted {
        if let Some(differences) = shared::differences(survey, resource, attr, &actual, wanted) {
            return differences;
        } else if attr.shape == Shape::Json {
            return in_json(attr.field, &actual, wanted);
        } else if is_same(wanted, &actual) {
            return Vec::new();
        }
    }
    let estate = resource.block.argument(attr.name).map(|expr| wording::value(survey, expr));
    if attr.shape == Shape::IsMaster {
        return vec![Difference {
            overwrites: actual == true,
            ..Difference::new("master", Some(actual.to_string()), estate, wanted)
        }];
    }
    let mut difference = Difference::new(attr.field, record.shown(attr.field), estate, wanted);
    if let (Value::Array(actual), Some(Value::Array(wanted))) = (&actual, &difference.wanted) {
        difference.overwrites = actual.iter().any(|item| !wanted.contains(item));
    }
    difference.is_unseen = attr.misses_clearing && actual.is_null();
    vec![difference]
}

/// For a resource that is one field of another, such as a primary address: that other, its object, and how it differs.
pub fn field_of_owner<'s>(
    survey: &'s Survey,
    resource: &Declaration,
) -> Option<(&'s Declaration<'s>, &'s Record, Difference)> {
    let Declaration { kind, block, .. } = resource;
    let owner = survey.view.declarations.get(block.referent(kind.field_of?)?)?;
    let record = survey.matches.record(&owner.at)?;
    let attr = kind.attrs.iter().find(|attr| attr.shape == Shape::Ref && Some(attr.name) != kind.field_of)?;
    let field = if block.attribute("ip_address_version").is_some() { "primary_ip6" } else { attr.field };
    let wanted = match survey.matches.value(resource, attr) {
        Ok(wanted) if wanted != record.fields[field]["id"] => Some(wanted),
        Err(Match::Missing) => None,
        _ => return None,
    };
    let estate = block.attribute(attr.name).map(|expr| wording::value(survey, expr));
    Some((owner, record, Difference::new(field, record.shown(field), estate, wanted)))
}

/// One difference for each key that differs, however deep.
fn in_json(field: &str, actual: &Value, wanted: &Value) -> Vec<Difference> {
    let mut differences = Vec::new();
    if let (Value::Object(a), Value::Object(b)) = (actual, wanted) {
        for key in BTreeSet::from_iter(a.keys().chain(b.keys())) {
            differences.extend(in_json(&format!("{field}.{key}"), &actual[key], &wanted[key]));
        }
    }
    // This also catches two objects that differ only in that one has a key whose value is null.
    if differences.is_empty() && !is_same(actual, wanted) {
        let [netbox, estate] = [actual, wanted].map(|value| (!value.is_null()).then(|| value.to_string()));
        differences.push(Difference::new(field, netbox, estate, Some(wanted.clone())));
    }
    differences
}
