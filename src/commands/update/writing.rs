//! One value that an object's own file is to say.

use serde_json::{Value, json};

use super::report::Taken;
use crate::{
    edit::{Attempt, Edit},
    load::{Origin, place_of, take_out},
    model::{CatalogKind, EstateObject},
    netbox::PortKind,
};

pub struct Writing {
    path: Vec<String>,
    /// Null takes the key out.
    value: Value,
    /// What says "none" over a preset's value, where there is no key to take out.
    blank: Value,
    /// The entries that the value names, and that the catalogue lacks.
    existing: Vec<(CatalogKind, Value)>,
    /// The file that has the key, where that is not the object's own.
    file: Option<Origin>,
    /// The list and the position of the item that has the key, where that is not the file's top.
    item: Option<(&'static str, usize)>,
}

impl Writing {
    pub fn new(path: &[&str], value: impl Into<Value>) -> Self {
        Self {
            path: path.iter().map(ToString::to_string).collect(),
            value: value.into(),
            blank: Value::Null,
            existing: Vec::new(),
            file: None,
            item: None,
        }
    }

    /// A list of the values of `items`. If there is none, the key goes.
    pub fn list(key: &str, items: Vec<Self>) -> Self {
        let values = Vec::from_iter(items.iter().map(|item| item.value.clone()));
        let existing = items.into_iter().flat_map(|item| item.existing).collect();
        Self { existing, ..Self::new(&[key], (!values.is_empty()).then_some(values)) }
    }

    pub fn or_blank(self, blank: impl Into<Value>) -> Self {
        Self { blank: blank.into(), ..self }
    }

    pub fn needing(self, kind: CatalogKind, entry: Value) -> Self {
        Self { existing: vec![(kind, entry)], ..self }
    }

    pub fn in_file(self, file: &Origin) -> Self {
        Self { file: Some(file.clone()), ..self }
    }

    pub fn in_item(self, list: &'static str, at: usize) -> Self {
        Self { item: Some((list, at)), ..self }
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
        let (origin, mut written) = (self.file.as_ref().unwrap_or(object.origin()), None);
        let before = edit.text(&origin.path)?;
        edit.rewrite(origin, |file| {
            file.edit(|data| written = self.own_keys(data, object).map(|keys| self.write_in_any_form(keys)))
        })?;
        let Some((was, value)) = written else { return Ok(None) };
        if edit.text(&origin.path)? == before {
            return Ok(None);
        }
        for (kind, item) in self.existing {
            edit.list_as_existing(kind, item)?;
        }
        let item = self.item.map(|(list, at)| format!("{list}.{at}.")).unwrap_or_default();
        Ok(Some(Taken { file: origin.path.to_string(), key: item + &self.path.join("."), was, value }))
    }

    /// A port that is written as its cable alone has its long form meanwhile, and keeps that if it gains another key.
    fn write_in_any_form(&self, keys: &mut Value) -> (Value, Value) {
        let (kind, name) = match &self.path[..] {
            [kind, name, _, ..] if PortKind::CONNECTORS.iter().any(|it| it.key() == kind) => (kind, name),
            _ => return self.write(keys),
        };
        let port = match keys.get_mut(kind).and_then(|ports| ports.get_mut(name)) {
            Some(port) if port.is_string() || port.get("to").is_some() => port,
            _ => return self.write(keys),
        };
        *port = json!({"cable": port.take()});
        let written = self.write(keys);
        if let Some(port) = keys.get_mut(kind).and_then(|ports| ports.get_mut(name))
            && port.as_object().is_some_and(|port| port.keys().eq(["cable"]))
        {
            *port = port["cable"].take();
        }
        written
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
            [ports, _, cable, _, ..] if PortKind::ALL.iter().any(|it| it.key() == ports) && cable == "cable" => {
                (&self.path[..3], "to")
            }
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

    /// The mapping that has the key: the file's, an item of one of its lists, or for a managed address its entry.
    fn own_keys<'d>(&self, data: &'d mut Value, object: EstateObject) -> Option<&'d mut Value> {
        if let Some((list, at)) = self.item {
            // One item may be written without its list.
            let list = data.get_mut(list)?;
            return if list.is_array() { list.get_mut(at) } else { Some(list) };
        }
        let EstateObject::Address(managed) = object else { return Some(data) };
        data.as_array_mut()?.iter_mut().find(|entry| managed.is_written_as(entry))
    }
}
