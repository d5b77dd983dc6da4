//! Wording for values that differ. Nothing is formatted unless they do.

use std::{collections::BTreeSet, fmt::Display, net::IpAddr};

use crate::{
    base::{source::Spanned, value::DhcpOption},
    load::{Plain, PlainValues},
};

/// The differences between two versions of one object, as phrases.
#[derive(Default)]
pub struct Fields(pub Vec<String>);

impl Fields {
    pub fn say(&mut self, phrase: impl Into<String>) {
        self.0.push(phrase.into());
    }

    pub fn value<T: PartialEq + Display>(&mut self, name: &str, old: T, new: T) {
        self.optional(name, Some(old), Some(new));
    }

    pub fn optional<T: PartialEq + Display>(&mut self, name: &str, old: Option<T>, new: Option<T>) {
        self.0.extend(match (old, new) {
            (Some(old), Some(new)) if old != new => Some(format!("{name} {old} to {new}")),
            (None, Some(new)) => Some(format!("{name} set to {new}")),
            (Some(old), None) => Some(format!("{name} {old} removed")),
            _ => None,
        });
    }

    /// Free text, in quotes and on one line.
    pub fn text(&mut self, name: &str, old: Option<&str>, new: Option<&str>) {
        if old != new {
            let quoted = |text: Option<&str>| text.filter(|text| !text.is_empty()).map(|text| format!("{text:?}"));
            self.optional(name, quoted(old), quoted(new));
        }
    }

    /// Words the plain keys that `wanted` picks by name.
    pub fn plain(&mut self, old: &PlainValues, new: &PlainValues, wanted: impl Fn(&str) -> bool) {
        for ((key, old), (_, new)) in old.iter().zip(new.iter()).filter(|((key, _), _)| wanted(key.name)) {
            match key.is_prose {
                true => self.text(key.name, old.and_then(Plain::text), new.and_then(Plain::text)),
                false => self.optional(key.name, old, new),
            }
        }
    }

    /// A list whose order matters.
    pub fn list<T: PartialEq + Display>(&mut self, name: &str, old: &[T], new: &[T]) {
        if old != new {
            let shown = |items: &[T]| (!items.is_empty()).then(|| format!("[{}]", joined(items)));
            self.optional(name, shown(old), shown(new));
        }
    }

    pub fn set<T: Ord + Display>(
        &mut self,
        noun: &str,
        old: impl IntoIterator<Item = T>,
        new: impl IntoIterator<Item = T>,
    ) {
        let (old, new) = (BTreeSet::from_iter(old), BTreeSet::from_iter(new));
        for (verb, items) in [("gains", new.difference(&old)), ("loses", old.difference(&new))] {
            match items.collect::<Vec<_>>()[..] {
                [] => {}
                [ref one] => self.say(format!("{verb} {noun} {one}")),
                ref many => {
                    self.say(format!("{verb} {noun}{} {}", if noun.ends_with('s') { "es" } else { "s" }, joined(many)))
                }
            }
        }
    }

    pub fn options(&mut self, old: &[Spanned<DhcpOption>], new: &[Spanned<DhcpOption>]) {
        let phrase = |option: &Spanned<DhcpOption>| {
            let key = [option.space.as_deref(), option.name.as_deref()].into_iter().flatten().map(String::from);
            let key: Vec<_> = key.chain(option.code.map(|code| code.to_string())).collect();
            format!("{} = {:?}", key.join(" "), &*option.data)
        };
        self.set("option", old.iter().map(phrase), new.iter().map(phrase));
    }
}

pub fn joined<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// The first few, and how many more there are.
pub fn some<T: Display>(items: &[T]) -> String {
    const SHOWN: usize = 6;
    match items.split_at_checked(SHOWN) {
        Some((first, rest)) if rest.len() > 1 => format!("{} and {} more", joined(first), rest.len()),
        _ => joined(items),
    }
}

/// ".14 to .41" where only the last octet differs.
pub fn from_to(old: IpAddr, new: IpAddr) -> String {
    match (old, new) {
        (IpAddr::V4(a), IpAddr::V4(b)) if a.octets()[..3] == b.octets()[..3] => {
            format!(".{} to .{}", a.octets()[3], b.octets()[3])
        }
        _ => format!("{old} to {new}"),
    }
}
