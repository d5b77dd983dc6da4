//! What an import adds to one file, and which of NetBox's objects each addition stands for.

use serde_json::{Value, json};

use super::report::Part;
use crate::{
    base::order::Order,
    commands::edit::{Attempt, Refusal},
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
}

enum Addition {
    Value(Value, Option<Part>),
    /// For the end of a list.
    Items(Vec<(Value, Option<Part>)>),
}

impl<'e> Draft<'e> {
    pub fn new(path: String, subject: Option<Part>, order: &'static [&'static str]) -> Self {
        Self { path, subject, before: None, is_written: Box::new(|_| false), order, additions: Vec::new() }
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
        self.additions.push((path.iter().map(|key| key.to_string()).collect(), Addition::Value(value.into(), part)));
    }

    /// Gives the list's number of added items.
    pub fn push(&mut self, path: &[&str], item: Value, part: Option<Part>) -> usize {
        if let Some((_, Addition::Items(items))) = self.additions.iter_mut().rfind(|(known, _)| known == path) {
            items.push((item, part));
            return items.len();
        }
        self.additions.push((path.iter().map(|key| key.to_string()).collect(), Addition::Items(vec![(item, part)])));
        1
    }

    pub fn body(&self) -> Value {
        let mut body = Value::Null;
        let mut additions: Vec<_> = self.additions.iter().collect();
        additions.order_by_key(|(path, _)| self.order.iter().position(|key| path.first().is_some_and(|it| it == key)));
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
        parts.order_by_key(|part| (part.list, part.id, part.key));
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
            let holders = self.additions.iter().filter(|(path, _)| keys.starts_with(path));
            let part = holders.max_by_key(|(path, _)| path.len()).and_then(|(_, addition)| match addition {
                Addition::Value(_, part) => *part,
                Addition::Items(items) => items.iter().nth_back(items_after.unwrap_or_default())?.1,
            });
            part.or(self.subject.filter(|_| self.is_new()))
        };
        Rewrite(text.into()).spots(offsets).into_iter().map(part).collect()
    }
}

/// A new file's text.
pub fn text_of(body: &Value) -> String {
    Some(as_block(body, 0)).filter(|text| !text.is_empty()).unwrap_or("{}\n".into())
}
