//! What an import adds to one file, and which of NetBox's objects each addition stands for.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::report::Part;
use crate::{
    edit::{Attempt, Refusal},
    load::{
        as_block,
        rewrite::{Rewrite, Spot},
    },
};

/// Whether the estate has a value at a path of keys, in the file or in a preset.
pub type IsWritten<'e> = Box<dyn Fn(&[&str]) -> bool + 'e>;

pub struct Draft<'e> {
    pub path: String,
    /// The object that the file is for, if NetBox has it as one.
    pub subject: Option<Part>,
    /// The file's text, if the estate has it.
    pub before: Option<&'e str>,
    pub is_written: IsWritten<'e>,
    /// The order of the top level's keys.
    order: &'static [&'static str],
    additions: Vec<(Vec<String>, Addition)>,
    /// The position there of the last addition at each path.
    positions: FxHashMap<Vec<String>, usize>,
}

enum Addition {
    Value(Value, Option<Part>),
    /// For the end of a list.
    Items(Vec<(Value, Option<Part>)>),
}

impl<'e> Draft<'e> {
    pub fn new(path: String, subject: Option<Part>, order: &'static [&'static str]) -> Self {
        let (additions, positions) = Default::default();
        Self { path, subject, before: None, is_written: Box::new(|_| false), order, additions, positions }
    }

    /// For a file that the estate has.
    pub fn over(self, before: &'e str, is_written: impl Fn(&[&str]) -> bool + 'e) -> Self {
        Self { before: Some(before), is_written: Box::new(is_written), ..self }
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
        let mut additions: Vec<_> = self.additions.iter().collect();
        additions.sort_by_key(|(path, _)| self.order.iter().position(|key| path.first().is_some_and(|it| it == key)));
        for (path, addition) in additions {
            *path.iter().fold(&mut body, |map, key| &mut map[key]) = match addition {
                Addition::Value(value, _) => value.clone(),
                Addition::Items(items) => items.iter().map(|(item, _)| item.clone()).collect(),
            };
        }
        if body.is_null() { json!({}) } else { body }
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
        if parts.peek().is_some() { Ok(parts) } else { Err(Refusal::Because(why.into())) }
    }

    /// The objects that it adds, and the keys that it fills in those that the estate had.
    pub fn written(&self) -> impl Iterator<Item = Part> {
        let mut parts: Vec<_> = self.added().chain(self.subject.filter(|_| self.is_new())).collect();
        parts.sort_by_key(|part| (part.list, part.id, part.key));
        parts.dedup_by(|next, first| next == first || *first == Part { key: None, ..*next });
        parts.into_iter()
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
            part.or(self.subject.filter(|_| self.is_new()))
        };
        Rewrite(text.into()).spots(offsets).into_iter().map(part).collect()
    }
}

fn owned(path: &[&str]) -> Vec<String> {
    path.iter().map(|key| key.to_string()).collect()
}

/// A new file's text.
pub fn text_of(body: &Value) -> String {
    Some(as_block(body, 0)).filter(|text| !text.is_empty()).unwrap_or("{}\n".into())
}
