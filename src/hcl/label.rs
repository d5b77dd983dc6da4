//! Resource labels. They key Terraform's state, so their spelling must never change.

use std::{fmt, fmt::Write, net::IpAddr, sync::Arc};

/// Parts joined by `_`, each spelt so that different parts never give the same label.
///
/// Letters, digits and `-` stand for themselves. `_` is doubled, and other characters are named:
/// `eth0_1`, `eth0.1` and `eth0:1` become `eth0__1`, `eth0-dot-1` and `eth0-colon-1`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label(Arc<str>);

const NAMED: [(char, &str); 6] =
    [('.', "dot"), (':', "colon"), (' ', "space"), ('/', "slash"), ('_', "under"), ('-', "dash")];

impl Label {
    pub fn of(part: &str) -> Self {
        let start = if part.starts_with(|c: char| c.is_ascii_alphabetic()) { "" } else { "_" };
        Self::extending(start, "", |label| spell(part, label))
    }

    /// A label of our own, such as `kea_endpoint`.
    pub fn fixed(label: &'static str) -> Self {
        Self(label.into())
    }

    /// A label as it has been printed.
    pub fn read(label: &str) -> Option<Self> {
        let starts_well = label.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        (starts_well && label.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c)))
            .then(|| Self(label.into()))
    }

    pub fn and(&self, part: &str) -> Self {
        Self::extending(&self.0, "_", |label| spell(part, label))
    }

    /// Adds an address, with `-` for its dots or colons.
    pub fn and_ip(&self, ip: IpAddr) -> Self {
        Self::extending(&self.0, "_", |label| label.push_str(&ip.to_string().replace(['.', ':'], "-")))
    }

    /// The same label, had it been built on `other` in place of `base`.
    pub fn rebased(&self, base: &Self, other: &Self) -> Self {
        Self::extending(&other.0, "", |label| label.push_str(self.0.strip_prefix(&*base.0).unwrap_or_default()))
    }

    fn extending(start: &str, joint: &str, write: impl FnOnce(&mut String)) -> Self {
        let mut label = String::with_capacity(start.len() + 48);
        label.push_str(start);
        label.push_str(joint);
        write(&mut label);
        Self(label.into())
    }
}

fn spell(part: &str, label: &mut String) {
    let is_plain = |c: char| c.is_ascii_alphanumeric();
    // Most parts are plain words, with a `-` between them at most.
    let words = || part.as_bytes().split(|&c| c == b'-');
    let may_name = |word: &[u8]| {
        matches!(word, [b'c', b'h' | b'o', ..] | [b'd', b'a' | b'o', ..] | [b's', b'p' | b'l', ..] | [b'u', ..])
    };
    if words().all(|word| word.iter().all(u8::is_ascii_alphanumeric)) && !words().skip(1).any(may_name) {
        return label.push_str(part);
    }
    for (at, c) in part.char_indices() {
        let (before, after) = (&part[..at], &part[at + c.len_utf8()..]);
        match c {
            _ if is_plain(c) => label.push(c),
            '-' if !reads_as_name(after.split(|c| !is_plain(c)).next().unwrap_or_default()) => label.push(c),
            // Beside anything else, a doubled `_` could be mistaken for a joint.
            '_' if before.ends_with(is_plain) && after.starts_with(is_plain) => label.push_str("__"),
            _ => match NAMED.iter().find(|(named, _)| *named == c) {
                Some((_, name)) => _ = write!(label, "-{name}-"),
                None => _ = write!(label, "-char{:x}-", u32::from(c)),
            },
        }
    }
}

/// Whether a word after a `-` could be taken for the name of a character.
fn reads_as_name(word: &str) -> bool {
    let is_code = word.strip_prefix("char").is_some_and(|code| code.bytes().all(|digit| digit.is_ascii_hexdigit()));
    is_code || NAMED.iter().any(|(_, name)| *name == word)
}

impl std::ops::Deref for Label {
    type Target = str;
    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn labels_keep_their_stored_form() {
        let host = Label::of("web-1");
        assert_eq!(&*host.and("eth0.1"), "web-1_eth0-dot-1");
        assert_eq!(&*host.and("eth0:1"), "web-1_eth0-colon-1");
        assert_eq!(&*host.and("eth0_1"), "web-1_eth0__1");
        assert_eq!(&*host.and("eth0-dot-1"), "web-1_eth0-dash-dot-1");
        assert_eq!(&*host.and("Réseau 2"), "web-1_R-chare9-seau-space-2");
        assert_eq!(&*host.and_ip("2001:db8::4".parse().unwrap()), "web-1_2001-db8--4");
        assert_eq!(&*Label::of("3par"), "_3par");
    }

    /// Every label of one or two parts made from the pieces most likely to be confused.
    #[test]
    fn different_parts_never_share_a_label() {
        let pieces = ["a", "1", "-", "_", ".", "dot", "dash", "under", "char2b", "+"];
        let longer = |parts: &[String]| {
            parts.iter().flat_map(|part| pieces.map(|piece| format!("{part}{piece}"))).collect::<Vec<_>>()
        };
        let one = longer(&[String::new()]);
        let two = longer(&one);
        let (three, short) = (longer(&two), [one, two].concat());
        let four = longer(&three);

        let mut seen = HashMap::new();
        let mut record = |label: Label, parts: Vec<String>| {
            assert!(::hcl::Identifier::new(label.to_string()).is_ok(), "{label}");
            assert_eq!(seen.entry(label).or_insert(parts.clone()), &parts);
        };
        for part in short.iter().chain(&three).chain(&four).chain(&longer(&four)) {
            record(Label::of(part), vec![part.clone()]);
        }
        for (first, second) in short.iter().flat_map(|first| short.iter().map(move |second| (first, second))) {
            record(Label::of(first).and(second), vec![first.clone(), second.clone()]);
        }
    }
}
