//! One value that an object's own file is to say.

use serde_json::{Value, json};

use super::report::Taken;
use crate::{
    edit::{Attempt, Edit},
    load::{place_of, take_out},
    model::{CatalogKind, EstateObject},
};

pub struct Writing {
    path: Vec<String>,
    /// Null takes the key out.
    value: Value,
    /// What says "none" over a preset's value, where there is no key to take out.
    blank: Value,
    /// The entry that the value names, and that the catalogue lacks.
    existing: Option<(CatalogKind, Value)>,
}

impl Writing {
    pub fn new(path: &[&str], value: impl Into<Value>) -> Self {
        Self {
            path: path.iter().map(ToString::to_string).collect(),
            value: value.into(),
            blank: Value::Null,
            existing: None,
        }
    }

    pub fn or_blank(self, blank: impl Into<Value>) -> Self {
        Self { blank: blank.into(), ..self }
    }

    pub fn needing(self, existing: Option<(CatalogKind, Value)>) -> Self {
        Self { existing, ..self }
    }

    /// The same, below further keys.
    pub fn under(mut self, above: &[&str]) -> Self {
        self.path.splice(..0, above.iter().map(ToString::to_string));
        self
    }

    /// What `--field` may call it: its whole path, or its last key.
    pub fn keys(&self) -> Vec<String> {
        [self.path.join(".")].into_iter().chain(self.path.last().cloned()).collect()
    }

    /// `None` if the file is as it was.
    pub fn apply(self, edit: &mut Edit, object: EstateObject) -> Attempt<Option<Taken>> {
        let (origin, mut written) = (object.origin(), None);
        let before = edit.text(&origin.path)?;
        edit.rewrite(origin, |file| file.edit(|data| written = own_keys(data, object).map(|keys| self.write(keys))))?;
        let Some((was, value)) = written else { return Ok(None) };
        if edit.text(&origin.path)? == before {
            return Ok(None);
        }
        if let Some((kind, item)) = self.existing {
            edit.list_as_existing(kind, item)?;
        }
        Ok(Some(Taken { file: origin.path.to_string(), key: self.path.join("."), was, value }))
    }

    /// Gives the key's old value and its new one.
    fn write(&self, keys: &mut Value) -> (Value, Value) {
        if self.value.is_null() {
            let says_none = self.path.iter().try_fold(&*keys, |mapping, key| mapping.get(key)) == Some(&self.blank);
            if !says_none && let Some(was) = take_out(keys, &self.path) {
                return (was, Value::Null);
            } else if self.blank.is_null() {
                return (Value::Null, Value::Null);
            }
        }
        // An address or a far end that stands alone makes way for the long form.
        let (long_form, key) = match &self.path[..] {
            [networks, _, _, ..] if networks == "networks" => (&self.path[..2], "address"),
            [interfaces, _, cable, _, ..] if interfaces == "interfaces" && cable == "cable" => (&self.path[..3], "to"),
            _ => (&self.path[..0], ""),
        };
        if let short @ Value::String(_) = place_of(keys, long_form) {
            if self.path.len() == long_form.len() + 1 && self.path.ends_with(&[key.into()]) {
                return (std::mem::replace(short, self.value.clone()), self.value.clone());
            }
            *short = json!({key: short.take()});
        }
        let value = if self.value.is_null() { &self.blank } else { &self.value };
        (std::mem::replace(place_of(keys, &self.path), value.clone()), value.clone())
    }
}

/// The mapping that describes the object: its file's, or for a managed address its entry.
fn own_keys<'d>(data: &'d mut Value, object: EstateObject) -> Option<&'d mut Value> {
    let EstateObject::Address(managed) = object else { return Some(data) };
    data.as_array_mut()?.iter_mut().find(|entry| managed.is_written_as(entry))
}
