//! What an import adds to one file, and which of NetBox's objects each addition stands for.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::report::Part;
use crate::{
    edit::{Attempt, EditRefusal},
    load::{
        as_block, in_key_order,
        rewrite::{Rewrite, Spot},
    },
};

/// Whether the estate has a value at a path of keys, in the file or in a preset.
type HasValue<'e> = Box<dyn Fn(&[&str]) -> bool + 'e>;

pub struct FileDraft<'e> {
    pub path: String,
    /// The object that the file is for, if NetBox has it as one.
    pub subject: Option<Part>,
    /// The file's text, if the estate has it.
    pub before: Option<&'e str>,
    has: HasValue<'e>,
    /// The order of the top level's keys.
    order: Vec<&'static str>,
    additions: Vec<(Vec<String>, Addition)>,
    /// The position there of the last addition at each path.
    positions: FxHashMap<Vec<String>, usize>,
}

enum Addition {
    Value(Value, Option<Part>),
    /// For the end of a list.
    Items(Vec<(Value, Option<Part>)>),
}

impl<'e> FileDraft<'e> {
    pub fn new(path: String, subject: Option<Part>, order: &[&'static str]) -> Self {
        let (additions, positions) = Default::default();
        Self { path, subject, before: None, has: Box::new(|_| false), order: order.to_vec(), additions, positions }
    }

    /// For a file that the estate has.
    pub fn over(self, before: &'e str, has: impl Fn(&[&str]) -> bool + 'e) -> Self {
        Self { before: Some(before), has: Box::new(has), ..self }
    }

    pub fn has(&self, path: &[&str]) -> bool {
        (self.has)(path)
    }

    pub fn is_new(&self) -> bool {
        self.before.is_none()
    }

    pub fn is_empty(&self) -> bool {
        self.additions.is_empty()
    }

    /// With no `part`, a mistake in it is the subject's.
    pub fn set(&mut self, path: &[&str], value: impl Into<Value>, part: Option<Part>) {
        self.add(owned(path), Addition::Value(value.into(), part));
    }

    pub fn push(&mut self, path: &[&str], item: Value, part: Option<Part>) {
        let path = owned(path);
        match self.positions.get(&path).map(|&at| &mut self.additions[at].1) {
            Some(Addition::Items(items)) => items.push((item, part)),
            _ => self.add(path, Addition::Items(vec![(item, part)])),
        }
    }

    fn add(&mut self, path: Vec<String>, addition: Addition) {
        self.positions.insert(path.clone(), self.additions.len());
        self.additions.push((path, addition));
    }

    pub fn body(&self) -> Value {
        let mut body = Value::Null;
        for (path, addition) in &self.additions {
            *path.iter().fold(&mut body, |map, key| &mut map[key]) = match addition {
                Addition::Value(value, _) => value.clone(),
                Addition::Items(items) => items.iter().map(|(item, _)| item.clone()).collect(),
            };
        }
        if body.is_null() { json!({}) } else { in_key_order(body, &self.order) }
    }

    /// The file with its additions, or why it cannot take them.
    pub fn text(&self) -> Result<String, String> {
        let Some(before) = self.before else { return Ok(text_of(&self.body())) };
        let mut file = Rewrite(before.into());
        let entangled = |_| format!("{} cannot take it, as when an anchor or an alias is in the way", self.path);
        file.extend(&self.body()).map_err(entangled).map(|()| file.0)
    }

    /// All that it adds, to be passed over for `why`. The settings have no such part, and so stop the import.
    pub fn parts(&self, why: &str) -> Attempt<impl Iterator<Item = Part>> {
        let mut parts = self.added().peekable();
        if parts.peek().is_some() { Ok(parts) } else { Err(EditRefusal::Because(why.into())) }
    }

    /// The objects that it adds, and the keys that it fills in those that the estate had.
    pub fn written(&self) -> impl Iterator<Item = Part> {
        let mut parts: Vec<_> = self.added().chain(self.new_subject()).collect();
        parts.sort_by_key(|part| (part.list, part.id, part.key));
        parts.dedup_by(|next, first| next == first || *first == Part { key: None, ..*next });
        parts.into_iter()
    }

    /// Its object, if that is new to the estate.
    pub fn new_subject(&self) -> Option<Part> {
        if self.is_new() { self.subject } else { None }
    }

    fn added(&self) -> impl Iterator<Item = Part> {
        self.additions.iter().flat_map(|(_, addition)| match addition {
            Addition::Value(_, part) => Vec::from_iter(*part),
            Addition::Items(items) => items.iter().filter_map(|(_, part)| *part).collect(),
        })
    }

    /// What each offset into the file's new `text` stands for; `None` where people wrote it.
    pub fn parts_at(&self, text: &str, offsets: impl IntoIterator<Item = usize>) -> Vec<Option<Part>> {
        let part = |Spot { keys, items_after }| {
            let holder = (0..=keys.len()).rev().find_map(|length| self.positions.get(&keys[..length]));
            let part = holder.and_then(|&at| match &self.additions[at].1 {
                Addition::Value(_, part) => *part,
                Addition::Items(items) => items.iter().nth_back(items_after.unwrap_or_default())?.1,
            });
            part.or(self.new_subject())
        };
        Rewrite(text.into()).spots(offsets).into_iter().map(part).collect()
    }
}

fn owned(path: &[&str]) -> Vec<String> {
    path.iter().map(|key| key.to_string()).collect()
}

/// A new file's text.
pub fn text_of(body: &Value) -> String {
    let text = as_block(body, 0);
    if text.is_empty() { "{}\n".into() } else { text }
}
