//! A small model of HCL, with the comments and blank lines that a reviewer needs, and its printer.

#![warn(clippy::disallowed_methods)]

pub mod header;
mod label;
mod moves;
mod print;
mod read;

use std::fmt;

pub use label::Label;
pub use moves::Moves;
pub use print::{print, quote};
pub use read::{Outline, Statement, find, outline, references};

/// A file's path from the estate's root, and what it should hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    pub path: String,
    pub text: String,
}

/// Where an object lives in a module, such as `data.netbox_tag.net-mgmt`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TfAddress {
    pub mode: Mode,
    pub kind: &'static str,
    pub label: Label,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mode {
    Resource,
    Data,
    Ephemeral,
}

impl Mode {
    fn keyword(self) -> &'static str {
        match self {
            Self::Resource => "resource",
            Self::Data => "data",
            Self::Ephemeral => "ephemeral",
        }
    }
}

impl TfAddress {
    pub fn resource(kind: &'static str, label: Label) -> Self {
        Self { mode: Mode::Resource, kind, label }
    }

    pub fn data(kind: &'static str, label: Label) -> Self {
        Self { mode: Mode::Data, kind, label }
    }

    /// A reference to one of its attributes.
    pub fn get(&self, attribute: &'static str) -> Expr {
        Expr::Reference(self.clone(), Some(attribute))
    }

    pub fn id(&self) -> Expr {
        self.get("id")
    }
}

impl fmt::Display for TfAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", Expr::from(self.clone()))
    }
}

impl From<TfAddress> for String {
    fn from(address: TfAddress) -> Self {
        address.to_string()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    /// Text, which stays text whatever it holds.
    Text(String),
    Number(u64),
    /// A number that is negative, or not whole.
    Real(serde_json::Number),
    Bool(bool),
    /// Syntax of our own, such as `null` or `var.kea_endpoint`.
    Verbatim(&'static str),
    Reference(TfAddress, Option<&'static str>),
    Index(Box<Expr>, String),
    Call(&'static str, Box<Expr>),
    /// A value that is null while a condition of our own holds.
    Unless(&'static str, Box<Expr>),
    List(Vec<Expr>),
    /// A list with one item a line, so that a change to it is a one-line diff.
    Column(Vec<Expr>),
    Object(Vec<(String, Expr)>),
}

impl Expr {
    pub fn text(value: impl fmt::Display) -> Self {
        Self::Text(value.to_string())
    }

    /// A list of text, or `None` if it would be empty.
    pub fn texts<T: fmt::Display>(values: impl IntoIterator<Item = T>) -> Option<Self> {
        Self::list(values.into_iter().map(Self::text))
    }

    /// `None` if it would be empty.
    pub fn list(items: impl IntoIterator<Item = Self>) -> Option<Self> {
        let items = Vec::from_iter(items);
        (!items.is_empty()).then_some(Self::List(items))
    }

    /// An object of the entries that have a value, or `None` if none has.
    pub fn object<K: Into<String>>(entries: impl IntoIterator<Item = (K, Option<Self>)>) -> Option<Self> {
        let entries: Vec<_> = entries.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect();
        (!entries.is_empty()).then_some(Self::Object(entries))
    }

    pub fn jsonencode(self) -> Self {
        Self::Call("jsonencode", Box::new(self))
    }
}

impl From<&str> for Expr {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<u64> for Expr {
    fn from(number: u64) -> Self {
        Self::Number(number)
    }
}

impl From<&serde_json::Number> for Expr {
    fn from(number: &serde_json::Number) -> Self {
        number.as_u64().map_or_else(|| Self::Real(number.clone()), Self::Number)
    }
}

impl From<&serde_json::Value> for Expr {
    fn from(data: &serde_json::Value) -> Self {
        use serde_json::Value;
        match data {
            Value::Null => Self::Verbatim("null"),
            Value::Bool(value) => Self::Bool(*value),
            Value::Number(number) => number.into(),
            Value::String(text) => text.as_str().into(),
            Value::Array(items) => Self::List(items.iter().map(Self::from).collect()),
            Value::Object(all) => Self::Object(all.iter().map(|(key, value)| (key.clone(), value.into())).collect()),
        }
    }
}

impl From<bool> for Expr {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<TfAddress> for Expr {
    fn from(address: TfAddress) -> Self {
        Self::Reference(address, None)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub head: Head,
    /// Printed above the block. Never a user's text.
    pub comment: Option<&'static str>,
    pub items: Vec<Item>,
    /// The custom fields that the estate has given its object, now or earlier. They are not printed.
    pub fields_once_set: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Head {
    Object(TfAddress),
    /// A keyword, and the block's name if it has one.
    Other(&'static str, Option<Label>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Attribute(&'static str, Expr),
    /// An attribute whose name is not ours to choose.
    Named(String, Expr),
    Block(Block),
    Comment(&'static str),
    /// A blank line, if there is something on both sides of it.
    Gap,
}

impl Block {
    /// The block that declares a resource or data source.
    pub fn declare(address: &TfAddress) -> Self {
        Self { head: Head::Object(address.clone()), items: Vec::with_capacity(12), ..Self::new("") }
    }

    pub fn new(keyword: &'static str) -> Self {
        Self { head: Head::Other(keyword, None), comment: None, items: Vec::new(), fields_once_set: Vec::new() }
    }

    pub fn named(keyword: &'static str, name: Label) -> Self {
        Self { head: Head::Other(keyword, Some(name)), ..Self::new(keyword) }
    }

    /// Has Terraform forget a resource without destroying it.
    pub fn forget(address: TfAddress) -> Self {
        Self::new("removed").set("from", address).nest(Self::new("lifecycle").set("destroy", false))
    }

    pub fn address(&self) -> Option<&TfAddress> {
        match &self.head {
            Head::Object(address) => Some(address),
            Head::Other(..) => None,
        }
    }

    pub fn attributes(&self) -> impl Iterator<Item = (&'static str, &Expr)> {
        self.items.iter().filter_map(|item| match item {
            Item::Attribute(key, value) => Some((*key, value)),
            _ => None,
        })
    }

    pub fn attribute(&self, wanted: &str) -> Option<&Expr> {
        self.attributes().find(|(key, _)| *key == wanted).map(|(_, value)| value)
    }

    /// An attribute, or for a nested block of that name, such as a cable's end, the object that it names.
    pub fn argument(&self, wanted: &str) -> Option<&Expr> {
        let is_named = |nested: &&Block| matches!(nested.head, Head::Other(keyword, _) if keyword == wanted);
        self.attribute(wanted).or_else(|| self.nested().find(is_named)?.attribute("object_id"))
    }

    /// Every resource and lookup that it refers to or waits for.
    pub fn references(&self) -> Vec<&TfAddress> {
        let mut found: Vec<_> = self.nested().flat_map(Self::references).collect();
        let mut waiting: Vec<_> = self.attributes().map(|(_, value)| value).collect();
        while let Some(expr) = waiting.pop() {
            match expr {
                Expr::Reference(address, _) => found.push(address),
                Expr::Index(inner, _) | Expr::Call(_, inner) | Expr::Unless(_, inner) => waiting.push(inner),
                Expr::List(items) | Expr::Column(items) => waiting.extend(items),
                Expr::Object(entries) => waiting.extend(entries.iter().map(|(_, value)| value)),
                Expr::Text(_) | Expr::Number(_) | Expr::Real(_) | Expr::Bool(_) | Expr::Verbatim(_) => {}
            }
        }
        found
    }

    /// Its first literal, which is its name or its address: identity comes first in every block.
    pub fn title(&self) -> Option<String> {
        match self.attributes().next()? {
            (_, Expr::Text(text)) => Some(text.clone()),
            (_, Expr::Number(number)) => Some(number.to_string()),
            _ => None,
        }
    }

    pub fn nested(&self) -> impl Iterator<Item = &Self> {
        self.items.iter().filter_map(|item| if let Item::Block(nested) = item { Some(nested) } else { None })
    }

    pub fn is_lifecycle(&self) -> bool {
        matches!(self.head, Head::Other("lifecycle", _))
    }

    /// The attributes that its `ignore_changes` lists.
    pub fn ignored_changes(&self) -> Vec<&'static str> {
        let listed = self.nested().find_map(|nested| nested.attribute("ignore_changes"));
        let names = if let Some(Expr::List(names)) = listed { &names[..] } else { &[] };
        names.iter().filter_map(|name| if let Expr::Verbatim(name) = name { Some(*name) } else { None }).collect()
    }

    /// The resource that an attribute, or a cable's end, refers to.
    pub fn referent(&self, key: &str) -> Option<&TfAddress> {
        match self.argument(key)? {
            Expr::Reference(address, _) => Some(address),
            _ => None,
        }
    }

    pub fn moved(from: TfAddress, to: TfAddress) -> Self {
        Self::new("moved").set("from", from).set("to", to)
    }

    pub fn set(self, key: &'static str, value: impl Into<Expr>) -> Self {
        self.with(Item::Attribute(key, value.into()))
    }

    /// Sets an attribute only if it has a value: an empty one would not converge.
    pub fn maybe(self, key: &'static str, value: Option<impl Into<Expr>>) -> Self {
        match value.map(Into::into) {
            Some(value) if !matches!(&value, Expr::Text(text) if text.is_empty()) => self.set(key, value),
            _ => self,
        }
    }

    pub fn set_named(self, key: &str, value: Expr) -> Self {
        self.with(Item::Named(key.into(), value))
    }

    /// Adds a nested block, unless it is empty.
    pub fn nest(self, block: Self) -> Self {
        if block.items.iter().all(|item| *item == Item::Gap) { self } else { self.gap().with(Item::Block(block)) }
    }

    pub fn gap(self) -> Self {
        self.with(Item::Gap)
    }

    /// A comment for the next item.
    pub fn note(self, comment: &'static str) -> Self {
        self.with(Item::Comment(comment))
    }

    pub fn headed(self, comment: &'static str) -> Self {
        Self { comment: Some(comment), ..self }
    }

    fn with(mut self, item: Item) -> Self {
        self.items.push(item);
        self
    }
}
