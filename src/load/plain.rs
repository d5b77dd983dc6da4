//! Plain keys: those whose value goes to one NetBox attribute as it is, and means nothing else to infragen.
//!
//! [`record!`](super::record) declares one with `=> "attribute"`. Lowering, `diff`, sheets and templates take it from there.

use std::{fmt, sync::Arc};

use super::{Field, Number, boolean};
use crate::base::{
    source::Spanned,
    value::{Decimal, DeviceStatus, Invalid, RackStatus, SiteStatus, Text, VlanStatus},
};

#[derive(Debug)]
pub struct PlainKey {
    pub name: &'static str,
    pub attribute: &'static str,
    /// The word that stands where the file is silent.
    pub default: Option<&'static str>,
    /// Whether it may hold any text, line breaks too.
    pub is_prose: bool,
    pub parse: fn(&str) -> Result<Plain, Invalid>,
}

impl PartialEq for PlainKey {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(untagged)]
pub enum Plain {
    Word(&'static str),
    Text(Arc<str>),
    Number(serde_json::Number),
    Bool(bool),
}

impl Plain {
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Word(word) => Some(word),
            Self::Text(text) => Some(text),
            Self::Number(_) | Self::Bool(_) => None,
        }
    }
}

impl fmt::Display for Plain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Word(word) => f.pad(word),
            Self::Text(text) => f.pad(text),
            Self::Number(number) => number.fmt(f),
            Self::Bool(value) => value.fmt(f),
        }
    }
}

/// What one file says for the plain keys of its kind.
#[derive(Clone, Debug, Default)]
pub struct PlainValues {
    keys: &'static [PlainKey],
    /// Only those that have a value.
    values: Vec<(&'static PlainKey, Spanned<Plain>)>,
}

impl PlainValues {
    /// `given` has an item for each of `keys`.
    pub(super) fn new(keys: &'static [PlainKey], given: impl IntoIterator<Item = Option<Spanned<Plain>>>) -> Self {
        let defaulted = |(key, given): (&'static PlainKey, Option<_>)| {
            Some((key, given.or_else(|| Some(Spanned { value: Plain::Word(key.default?), span: Default::default() }))?))
        };
        Self { keys, values: keys.iter().zip(given).filter_map(defaulted).collect() }
    }

    /// Every key in the order declared, each with its value or its default.
    pub fn iter(&self) -> impl Iterator<Item = (&'static PlainKey, Option<&Plain>)> {
        self.keys.iter().map(|key| (key, self.get(key.name).map(|given| &given.value)))
    }

    /// The keys that have a value.
    pub fn given(&self) -> impl Iterator<Item = (&'static PlainKey, &Plain)> {
        self.values.iter().map(|(key, given)| (*key, &given.value))
    }

    pub fn get(&self, name: &str) -> Option<&Spanned<Plain>> {
        self.values.iter().find(|(key, _)| key.name == name).map(|(_, given)| given)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name)?.value.text()
    }
}

/// A type that a plain key may have.
pub trait PlainType: Sized {
    const IS_PROSE: bool = false;

    fn parse(text: &str) -> Result<Self, Invalid>;

    fn plain(&self) -> Plain;
}

impl<T: PlainType> Field<T> {
    pub(super) fn plain(&self) -> Option<Spanned<Plain>> {
        self.given().map(|given| given.span.holding(given.value.plain()))
    }
}

impl<const MAX: usize, const ONE_LINE: bool> PlainType for Text<MAX, ONE_LINE> {
    const IS_PROSE: bool = !ONE_LINE;

    fn parse(text: &str) -> Result<Self, Invalid> {
        text.parse()
    }

    fn plain(&self) -> Plain {
        Plain::Text(self.shared())
    }
}

macro_rules! words {
    ($($type:ty),+) => {$(
        impl PlainType for $type {
            fn parse(text: &str) -> Result<Self, Invalid> {
                text.parse()
            }

            fn plain(&self) -> Plain {
                Plain::Word(self.as_str())
            }
        }
    )+};
}

words!(DeviceStatus, RackStatus, SiteStatus, VlanStatus);

impl<const STEP: u32, const MIN: u32, const MAX: u32> PlainType for Decimal<STEP, MIN, MAX> {
    fn parse(text: &str) -> Result<Self, Invalid> {
        text.parse()
    }

    fn plain(&self) -> Plain {
        Plain::Number(self.number())
    }
}

impl<const MIN: u64, const MAX: u64> PlainType for Number<MIN, MAX> {
    fn parse(text: &str) -> Result<Self, Invalid> {
        super::scalars::number(text)
    }

    fn plain(&self) -> Plain {
        Plain::Number(self.0.into())
    }
}

impl PlainType for bool {
    fn parse(text: &str) -> Result<Self, Invalid> {
        boolean(text)
    }

    fn plain(&self) -> Plain {
        Plain::Bool(*self)
    }
}
