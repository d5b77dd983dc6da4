//! Wording for values that differ. Nothing is formatted unless they do.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Display,
    net::IpAddr,
};

use serde_json::Value;

use super::prelude::*;
use crate::{
    base::source::Spanned,
    kea::DhcpOption,
    kinds::Key,
    load::{Origin, Plain, PlainValues},
    netbox::{Kind, Owner},
};

pub const KEPT: &str = " (NetBox keeps it until cleared by hand)";

/// The differences between two versions of one object, as phrases.
#[derive(Default)]
pub struct FieldDiff(pub Vec<String>);

impl FieldDiff {
    pub fn say(&mut self, phrase: impl Into<String>) {
        self.0.push(phrase.into());
    }

    /// Adds the phrases of a part of the object, each after the part's name.
    pub fn under(&mut self, part: impl Display, of_part: Self) {
        self.0.extend(of_part.0.into_iter().map(|phrase| format!("{part} {phrase}")));
    }

    /// The same for many parts. A phrase that three or more share is said once, after the others.
    pub fn under_each(&mut self, parts: Vec<(&str, Self)>) {
        let mut holders = BTreeMap::<_, Vec<_>>::new();
        for (part, of_part) in &parts {
            for phrase in &of_part.0 {
                holders.entry(phrase).or_default().push(*part);
            }
        }
        holders.retain(|_, parts| parts.len() >= 3);
        for (part, of_part) in &parts {
            let own = of_part.0.iter().filter(|phrase| !holders.contains_key(phrase));
            self.0.extend(own.map(|phrase| format!("{part} {phrase}")));
        }
        let mut shared = Vec::from_iter(holders);
        shared.sort_by_key(|(_, parts)| parts.len());
        for (phrase, parts) in shared {
            self.say(format!("{} {phrase}", joined(in_runs(parts))));
        }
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

    /// A router's or a gateway's address.
    pub fn address(&mut self, name: &str, old: Option<&IpAddr>, new: Option<&IpAddr>) {
        match (old, new) {
            (Some(from), Some(to)) if from != to => self.say(format!("{name} {}", from_to(*from, *to))),
            _ => self.optional(name, old, new),
        }
    }

    /// Each key of a JSON object.
    pub fn json_keys(&mut self, name: &str, old: Option<&Value>, new: Option<&Value>) {
        let keys = [old, new].into_iter().filter_map(|side| side?.as_object()).flat_map(|it| it.keys());
        for key in keys.collect::<BTreeSet<_>>() {
            let [from, to] = [old, new].map(|side| side?.get(key));
            self.optional(&format!("{name} {}", key.escape_debug()), from, to);
        }
    }

    /// Free text, in quotes and on one line.
    pub fn text(&mut self, name: &str, old: Option<&str>, new: Option<&str>) {
        if old != new {
            self.optional(name, old.and_then(prose), new.and_then(prose));
        }
    }

    /// A value of a NetBox attribute, which may outlast the key that gave it.
    pub fn attribute<T: PartialEq + Display>(&mut self, name: &str, of: (&Kind, &str), old: Option<T>, new: Option<T>) {
        match (old, new) {
            (Some(old), None) => self.say(format!("{name} {old} removed{}", if_kept(of))),
            (old, new) => self.optional(name, old, new),
        }
    }

    /// A key that is ours if set: where it goes, NetBox's value stays.
    pub fn if_set<T: PartialEq + Display>(&mut self, name: &str, old: &IfSet<T>, new: &IfSet<T>) {
        match (old, new) {
            (IfSet::Set(old), IfSet::Silent) => self.say(format!("{name} {} removed{KEPT}", old.value)),
            (IfSet::Set(old), IfSet::Cleared) => self.say(format!("{name} {} cleared", old.value)),
            (IfSet::Silent, IfSet::Cleared) => self.say(format!("{name} cleared")),
            (IfSet::Cleared, IfSet::Silent) => self.say(format!("{name} is left to people")),
            _ => self.optional(name, old.get(), new.get()),
        }
    }

    /// `of` names the object, where that is only a part of what the change is listed under.
    pub fn custom_fields(&mut self, of: &str, old: &CustomValues, new: &CustomValues) {
        for name in old.iter().chain(new.iter()).map(|(name, _)| name).collect::<BTreeSet<_>>() {
            let key = format!("{of} custom field {name}");
            let [from, to] = [old, new].map(|values| values.get(name).map(|text| format!("{text:?}")));
            self.optional(key.trim_start(), from, to);
        }
    }

    /// Words the plain keys that `wanted` picks.
    pub fn plain(&mut self, kind: &Kind, old: &PlainValues, new: &PlainValues, wanted: impl Fn(&Key) -> bool) {
        for ((key, old), (_, new)) in old.iter().zip(new.iter()) {
            if old == new || !wanted(key) {
                continue;
            }
            let shown = |value: &Plain| if key.is_prose() { prose(value.text()?) } else { Some(value.to_string()) };
            match (old, new) {
                (Some(Plain::Cleared), None) => self.say(format!("{} is left to people", key.name)),
                (None, Some(Plain::Cleared)) => self.say(format!("{} cleared", key.name)),
                (Some(old), Some(Plain::Cleared)) => self.say(format!("{} {old} cleared", key.name)),
                (Some(Plain::Cleared), new) => self.optional(key.name, None, new.and_then(shown)),
                _ => self.attribute(key.name, (kind, key.attribute), old.and_then(shown), new.and_then(shown)),
            }
        }
    }

    /// An object's name, and its `renamed_from`.
    pub fn names(&mut self, (old, was): (&Origin, &[Name]), (new, is): (&Origin, &[Name])) {
        if old.name == new.name {
            self.list("renamed_from", was, is);
        } else {
            self.say(format!("renamed from {}", old.name));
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
        let (old, new): (BTreeSet<_>, BTreeSet<_>) = (old.into_iter().collect(), new.into_iter().collect());
        for (verb, items) in [("gains", new.difference(&old)), ("loses", old.difference(&new))] {
            let plural = if noun.ends_with('s') { "es" } else { "s" };
            match items.collect::<Vec<_>>()[..] {
                [] => {}
                [ref one] => self.say(format!("{verb} {noun} {one}")),
                ref many => self.say(format!("{verb} {noun}{plural} {}", joined(many))),
            }
        }
    }

    /// A mapping. `noun` is the word for an entry, and `quantity` that for its value, if it needs one.
    pub fn entries<K: Ord + Display, V: PartialEq + Display>(
        &mut self,
        (noun, quantity): (&str, &str),
        old: impl IntoIterator<Item = (K, V)>,
        new: impl IntoIterator<Item = (K, V)>,
    ) {
        let (old, new): (BTreeMap<_, _>, BTreeMap<_, _>) = (old.into_iter().collect(), new.into_iter().collect());
        let gap = if quantity.is_empty() { "" } else { " " };
        let [lost, gained] = [(&old, &new), (&new, &old)].map(|(side, other)| {
            let only_here = side.iter().filter(|(name, _)| !other.contains_key(name));
            only_here.map(|(name, value)| format!("{name} ({quantity}{gap}{value})"))
        });
        self.set(noun, lost, gained);
        for (name, to) in &new {
            if let Some(from) = old.get(name)
                && from != to
            {
                self.say(format!("{noun} {name} {quantity}{gap}{from} to {to}"));
            }
        }
    }

    pub fn options(&mut self, old: &[Spanned<DhcpOption>], new: &[Spanned<DhcpOption>]) {
        let phrase = |option: &Spanned<DhcpOption>| {
            let key = [option.space.as_deref(), option.name.as_deref()].into_iter().flatten().map(String::from);
            let key: Vec<_> = key.chain(option.code.map(|code| code.to_string())).collect();
            let kind = option.own.as_ref().map(|own| format!(" ({own})")).unwrap_or_default();
            format!("{}{kind} = {:?}{}", key.join(" "), &*option.data, if option.always_send { " always" } else { "" })
        };
        let said = self.0.len();
        self.set("option", old.iter().map(phrase), new.iter().map(phrase));
        if self.0.len() == said && !old.iter().map(phrase).eq(new.iter().map(phrase)) {
            self.say("options reordered");
        }
    }
}

pub fn prose(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| format!("{text:?}"))
}

/// What to add where the estate stops giving an attribute.
pub fn if_kept((kind, attribute): (&Kind, &str)) -> &'static str {
    let is_kept = kind.attr(attribute).is_some_and(|attr| attr.owner != Owner::Ours);
    if is_kept { KEPT } else { "" }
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
