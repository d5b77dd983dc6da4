//! Attribute values: as Terraform sends them, and as plain JSON once they are known.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tf_provider::value::ValueAny;

/// An object as it crosses the plugin protocol.
pub type Planned = BTreeMap<String, Attribute>;

/// An object with nothing unknown in it. Indexing it by a missing key gives null.
pub type Object = Value;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Attribute {
    Known(Value),
    /// A value of an attribute that takes any type: that type as JSON text, then the value.
    Typed(String, Value),
    /// Unknown until apply, wholly or in part.
    Pending(ValueAny),
}

impl Attribute {
    pub const NULL: Self = Self::Known(Value::Null);
    pub const UNKNOWN: Self = Self::Pending(ValueAny::Unknown);

    pub fn typed(value: Value) -> Self {
        if value.is_null() { Self::NULL } else { Self::Typed(literal_type(&value).to_string(), value) }
    }

    pub fn known(&self) -> Option<&Value> {
        match self {
            Self::Known(value) | Self::Typed(_, value) => Some(value),
            Self::Pending(_) => None,
        }
    }
}

/// The type that Terraform gives this value when it is written out in HCL.
fn literal_type(value: &Value) -> Value {
    match value {
        Value::Null => json!("dynamic"),
        Value::Bool(_) => json!("bool"),
        Value::Number(_) => json!("number"),
        Value::String(_) => json!("string"),
        Value::Array(_) => json!(["tuple", items(value).map(literal_type).collect::<Value>()]),
        Value::Object(_) => {
            json!(["object", fields(value).map(|(name, value)| (name, literal_type(value))).collect::<Value>()])
        }
    }
}

/// Leaves out what is still unknown.
pub fn known(planned: &Planned) -> Object {
    let attributes = planned.iter().filter_map(|(name, value)| Some((name.clone(), value.known()?.clone())));
    Value::Object(attributes.collect::<Map<_, _>>())
}

/// Whether Go would take it for its type's zero value, which `omitempty` leaves out of a request.
pub fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(flag) => !flag,
        Value::Number(number) => number.as_f64() == Some(0.0),
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
    }
}

/// A scalar without JSON's quotes.
pub fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

pub fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

pub fn fields(value: &Value) -> impl Iterator<Item = (&str, &Value)> {
    value.as_object().into_iter().flatten().map(|(name, value)| (name.as_str(), value))
}
