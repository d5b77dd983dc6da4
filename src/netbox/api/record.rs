//! One of NetBox's objects, read through the table.

use ipnet::IpNet;
use serde_json::{Value, json};

use crate::{
    base::value::CUSTOM_STATUS,
    netbox::{Attr, Shape},
};

/// It has the fields that were asked for.
#[derive(Debug, serde::Deserialize)]
pub struct Record {
    pub id: u64,
    #[serde(flatten)]
    pub fields: Value,
}

impl Record {
    /// An attribute as the provider holds it: a relation as its ID, a list sorted, and nothing as null.
    pub fn value(&self, attr: &Attr) -> Value {
        let field = &self.fields[attr.field];
        let each = |inner: &str| field.as_array().into_iter().flatten().map(|item| item[inner].clone()).collect();
        attr.normal(match attr.shape {
            Shape::Choice => field["value"].clone(),
            Shape::IsMaster => (field["master"]["id"] == self.id).into(),
            Shape::Scope(of) if self.fields[attr.scope_fields()[0]] != of => Value::Null,
            Shape::Ref | Shape::Scope(_) if field.is_object() => field["id"].clone(),
            Shape::Tags => each("name"),
            Shape::Refs => each("id"),
            Shape::CableEnd => match field.as_array().map(Vec::as_slice) {
                Some([end]) => json!({"object_type": end["object_type"], "object_id": end["object_id"]}),
                _ => field.clone(),
            },
            _ => field.clone(),
        })
    }

    /// The ID at a JSON pointer.
    pub fn id_at(&self, pointer: &str) -> Option<u64> {
        self.fields.pointer(pointer)?.as_u64()
    }

    /// The ID of the object that a field refers to.
    pub fn id_in(&self, field: &str) -> Option<u64> {
        self.fields[field]["id"].as_u64()
    }

    /// The text at a JSON pointer; empty if there is none.
    pub fn text(&self, pointer: &str) -> &str {
        self.fields.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
    }

    /// A choice's value. A NetBox may be given more statuses than are `known` to the provider, and those are `custom`.
    pub fn choice(&self, field: &str, known: &[&str]) -> &str {
        let word = self.fields[field]["value"].as_str().or(self.fields[field].as_str()).unwrap_or_default();
        if !known.contains(&word) && known.contains(&CUSTOM_STATUS) { CUSTOM_STATUS } else { word }
    }

    /// Its name in the form in which NetBox compares hosts' names.
    pub fn folded_name(&self) -> String {
        self.text("/name").to_lowercase()
    }

    /// A copy with one more field.
    pub fn with(&self, field: &str, value: Value) -> Self {
        let mut fields = self.fields.clone();
        fields[field] = value;
        Self { id: self.id, fields }
    }

    pub fn address(&self) -> Option<IpNet> {
        self.text("/address").parse().ok()
    }

    /// What people call it.
    pub fn title(&self) -> String {
        title(&self.fields).unwrap_or_else(|| format!("#{}", self.id))
    }

    /// Its title with its host's, such as `web1 eth0`; for a cable, its ends.
    pub fn full_title(&self) -> String {
        if let Some((a, b)) = self.shown("a_terminations").zip(self.shown("b_terminations")) {
            return format!("{a} to {b}");
        }
        let of_part = if self.fields.get("cluster").is_none() { with_host(&self.fields) } else { None };
        of_part.unwrap_or_else(|| self.title())
    }

    /// A field as people would say it; `None` if it is empty.
    pub fn shown(&self, field: &str) -> Option<String> {
        if field == "assigned_object_id" { self.holder() } else { shown(&self.fields[field]) }
    }

    /// What an address or a MAC is assigned to, such as `web1 eth0`.
    pub fn holder(&self) -> Option<String> {
        let id = self.id_at("/assigned_object_id")?;
        with_host(&self.fields["assigned_object"]).or_else(|| Some(format!("#{id}")))
    }

    /// The ID of each object of `list` that it refers to, however deeply.
    pub fn mentions(&self, list: &str) -> Vec<u64> {
        let (mut mentioned, mut values) =
            (Vec::new(), Vec::from_iter(self.fields.as_object().into_iter().flat_map(|fields| fields.values())));
        let marker = format!("/api/{list}/");
        while let Some(value) = values.pop() {
            match value {
                Value::Array(items) => values.extend(items),
                Value::Object(fields) => {
                    if value["url"].as_str().is_some_and(|url| url.contains(&marker)) {
                        mentioned.extend(value["id"].as_u64());
                    }
                    values.extend(fields.values());
                }
                _ => {}
            }
        }
        mentioned
    }
}

/// NetBox sends 10 as 10.0.
pub fn whole(value: &Value) -> Value {
    match value.as_f64() {
        Some(number) if number.fract() == 0.0 && (0.0..1e15).contains(&number) => (number as u64).into(),
        _ => value.clone(),
    }
}

fn title(object: &Value) -> Option<String> {
    let names =
        ["name", "cid", "address", "prefix", "mac_address", "start_address", "model", "display", "value", "slug"];
    names.into_iter().find_map(|field| object[field].as_str().filter(|text| !text.is_empty())).map(String::from)
}

fn with_host(part: &Value) -> Option<String> {
    let names: Vec<_> =
        [&part["device"], &part["virtual_machine"], &part["circuit"], part].into_iter().filter_map(title).collect();
    (!names.is_empty()).then(|| names.join(" "))
}

fn shown(value: &Value) -> Option<String> {
    let listed = |items: Vec<String>| (!items.is_empty()).then(|| items.join(", "));
    match value {
        Value::Null => None,
        Value::String(text) => (!text.is_empty()).then(|| text.clone()),
        Value::Array(items) => listed(items.iter().filter_map(shown).collect()),
        Value::Object(end) if end.contains_key("object_type") && end.contains_key("object") => {
            with_host(&end["object"])
        }
        Value::Object(fields) if fields.contains_key("id") || fields.contains_key("label") => {
            title(value).or_else(|| Some(format!("#{}", value["id"])))
        }
        Value::Object(fields) => {
            listed(fields.iter().filter_map(|(key, value)| Some(format!("{key}={}", shown(value)?))).collect())
        }
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
    }
}
