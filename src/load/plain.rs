//! The values of [plain keys](Key), and how a file gives them.

use std::{fmt, sync::Arc};

use serde_json::{Value, json};

use super::{blank::is_blank, *};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Plain {
    Cleared,
    Word(&'static str),
    Text(Arc<str>),
    Number(serde_json::Number),
    Bool(bool),
    Site(Slug),
    /// An entry of the catalogue, or a reference that `resolve` has yet to make one of the next two.
    Title(Title),
    /// An object that has a file in the same dc.
    File(Name),
    /// An object that has none, by its name in NetBox, and by its site if its lookup takes one.
    LookedUp(Title, Option<Slug>),
}

impl Plain {
    pub fn parse(key: &Key, text: &str) -> Result<Self, Invalid> {
        Ok(match key.holds {
            Holds::Text(max) => Self::Text(checked_text(text, max, false)?),
            Holds::Line(max) => Self::Text(checked_text(text, max, true)?),
            Holds::Number { min, max } => Self::Number(number_within(text, min, max)?.into()),
            Holds::Vcpus => Self::Number(text.parse::<Vcpus>()?.number()),
            Holds::Bool => Self::Bool(boolean(text)?),
            Holds::TimeZone => Self::Text(time_zone(text)?),
            Holds::Color => Self::Text(color(text)?),
            Holds::Choice(words) => {
                let word = words.iter().find(|word| word.eq_ignore_ascii_case(text));
                Self::Word(word.ok_or_else(|| none_of(text, words))?)
            }
            Holds::Site => Self::Site(text.parse()?),
            Holds::Catalog(_) | Holds::Reference(_) => Self::Title(text.parse()?),
        })
    }

    fn decode(key: &Key, node: &Node, found: &mut Vec<Diagnostic>) -> Option<Self> {
        match key.blank {
            Blank::Clears if is_blank(node) => return Some(Self::Cleared),
            Blank::IsRefused if is_blank(node) => {
                found.push(cannot_clear::found(node.span, key.name));
                return None;
            }
            _ => {}
        }
        let (wanted, rule) = match key.holds {
            Holds::Text(_) | Holds::Line(_) | Holds::Catalog(_) | Holds::Reference(_) => ("text", &invalid_text::RULE),
            Holds::Number { .. } => ("a whole number", &invalid_value::RULE),
            Holds::Vcpus => ("a number", &invalid_value::RULE),
            Holds::Bool => ("`true` or `false`", &invalid_value::RULE),
            Holds::TimeZone => ("a time zone", &invalid_value::RULE),
            Holds::Color => ("a colour", &invalid_value::RULE),
            Holds::Choice(_) => (&*format!("a {}", key.name), &invalid_value::RULE),
            Holds::Site => ("a slug", &invalid_name::RULE),
        };
        let parsed = Self::parse(key, text(node, key.name, wanted, found)?);
        parsed.map_err(|invalid| found.push(rule.invalid(node.span, invalid))).ok()
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Word(word) => Some(word),
            Self::Text(text) => Some(text),
            Self::Site(slug) => Some(slug),
            Self::Title(name) | Self::LookedUp(name, _) => Some(name),
            Self::File(name) => Some(name),
            Self::Cleared | Self::Number(_) | Self::Bool(_) => None,
        }
    }

    pub fn whole(&self) -> Option<u64> {
        if let Self::Number(number) = self { number.as_u64() } else { None }
    }

    pub fn to_json(&self) -> Value {
        match self {
            Self::Number(number) => number.clone().into(),
            Self::Bool(value) => (*value).into(),
            _ => self.text().into(),
        }
    }
}

fn color(text: &str) -> Result<Arc<str>, Invalid> {
    let digits = text.trim_start_matches('#');
    if digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        return Ok(digits.to_ascii_lowercase().into());
    }
    Err(Invalid::not(text, "a colour").help("write six hex digits, such as `2196f3`"))
}

impl fmt::Display for Plain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.text() {
            Some(text) => f.pad(text),
            None => self.to_json().fmt(f),
        }
    }
}

impl Fields<'_, '_> {
    pub fn take_plain(&self, key: &Key, found: &mut Vec<Diagnostic>) -> Field<Plain> {
        self.take_by(key.name, key.is_required, true, found, |node, found| Plain::decode(key, node, found))
    }
}

impl Field<Plain> {
    pub(super) fn inherit(&mut self, preset: &Self) {
        if self.is_absent() {
            self.clone_from(preset);
        }
    }

    pub(super) fn part(&self, key: &str) -> Option<Part> {
        self.given().map(|given| Part { key: key.into(), span: given.span, inner: None })
    }
}

impl Property {
    pub fn plain(key: &Key) -> Self {
        let with = |mut schema: Value, limits: [(&str, u64); 2]| {
            for (name, limit) in limits {
                schema[name] = limit.into();
            }
            schema
        };
        let mut schema = match key.holds {
            Holds::Text(max) => with(Title::schema(), [("minLength", 0), ("maxLength", max as u64)]),
            Holds::Line(max) => with(Title::schema(), [("minLength", 1), ("maxLength", max as u64)]),
            Holds::Number { min, max } => with(Number::<0, 0>::schema(), [("minimum", min), ("maximum", max)]),
            Holds::Vcpus => Vcpus::schema(),
            Holds::Bool => bool::schema(),
            Holds::TimeZone => json!({"type": "string", "pattern": TIME_ZONE}),
            Holds::Color => json!({"type": ["string", "number"], "pattern": r"^\s*#?[0-9A-Fa-f]{6}\s*$"}),
            Holds::Choice(words) => json!({"enum": words}),
            Holds::Site => Slug::schema(),
            Holds::Catalog(_) | Holds::Reference(_) => Title::schema(),
        };
        if key.blank == Blank::Clears {
            schema = json!({"anyOf": [schema, {"const": ""}]});
        }
        Self::new(key.name, key.about, key.is_required, schema, true)
    }
}

/// What one file says for the plain keys of its kind.
#[derive(Clone, Debug, Default)]
pub struct PlainValues {
    keys: &'static [Key],
    values: Vec<(&'static Key, Spanned<Plain>)>,
    /// The keys whose mistakes are already reported.
    broken: Vec<&'static str>,
}

impl PlainValues {
    /// `fields` has an item for each of `keys`.
    pub(super) fn new<'f>(keys: &'static [Key], fields: impl IntoIterator<Item = &'f Field<Plain>>) -> Self {
        let mut new = Self { keys, ..Self::default() };
        for (key, field) in keys.iter().zip(fields) {
            match (field, key.default) {
                (Field::Given(given), _) => new.values.push((key, given.clone())),
                (_, Some(word)) => new.values.push((key, Span::default().holding(Plain::Word(word)))),
                (Field::Broken, None) => new.broken.push(key.name),
                (Field::Absent, None) => {}
            }
        }
        new
    }

    /// Every key in the order declared, each with its value or its default.
    pub fn iter(&self) -> impl Iterator<Item = (&'static Key, Option<&Plain>)> {
        self.keys.iter().map(|key| (key, self.get(key.name).map(|given| &given.value)))
    }

    /// The keys that have a value.
    pub fn given(&self) -> impl Iterator<Item = (&'static Key, &Spanned<Plain>)> {
        self.values.iter().map(|(key, given)| (*key, given))
    }

    pub fn given_mut(&mut self) -> impl Iterator<Item = (&'static Key, &mut Spanned<Plain>)> {
        self.values.iter_mut().map(|(key, given)| (*key, given))
    }

    pub fn get(&self, name: &str) -> Option<&Spanned<Plain>> {
        self.values.iter().find(|(key, _)| key.name == name).map(|(_, given)| given)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name)?.value.text()
    }

    /// The name that it gives its object in NetBox.
    pub fn title(&self) -> Option<&Spanned<Plain>> {
        self.values.iter().find(|(key, _)| key.is_title).map(|(_, given)| given)
    }

    pub fn whole(&self, name: &str) -> Option<u64> {
        self.get(name)?.whole()
    }

    pub fn is_broken(&self, name: &str) -> bool {
        self.broken.contains(&name)
    }

    pub fn forget(&mut self, name: &str) {
        self.values.retain(|(key, _)| key.name != name);
    }

    /// Gives a silent key a value that follows from other keys.
    pub fn imply(&mut self, name: &str, value: Spanned<Plain>) {
        if self.get(name).is_none()
            && let Some(key) = self.keys.iter().find(|key| key.name == name)
        {
            self.values.push((key, value));
        }
    }
}
