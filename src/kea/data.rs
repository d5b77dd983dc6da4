//! How Kea reads an option's `data`.

use std::net::{Ipv4Addr, Ipv6Addr};

use crate::base::value::Domain;

/// The values of an option that has a definition. Commas part them.
#[derive(Clone, Copy, PartialEq)]
pub enum Syntax<'f> {
    /// It has no data of its own, and holds the options of another space.
    Container,
    One(Datum),
    Many(Datum),
    Record(&'f [Datum]),
    /// A record whose last field may repeat.
    OpenRecord(&'f [Datum]),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Datum {
    Address,
    Address6,
    Boolean,
    /// Of this many bits.
    Unsigned(u32),
    Signed(u32),
    Text,
    Domain,
    Hex,
    FqdnFlags,
    PortSet,
    VendorClasses,
}

#[derive(PartialEq)]
pub enum Fit {
    Whole,
    /// Kea takes it, and drops the values that the format has no place for.
    Surplus,
    Wrong,
}

impl Syntax<'_> {
    pub fn fit(self, data: &str) -> Fit {
        let values = values(data);
        let (fields, repeats) = match &self {
            Self::Container => return if values.is_empty() { Fit::Whole } else { Fit::Wrong },
            Self::Many(Datum::Address) if values.is_empty() => return Fit::Whole,
            Self::One(field) => (std::slice::from_ref(field), false),
            Self::Many(field) => (std::slice::from_ref(field), true),
            Self::Record(fields) => (*fields, false),
            Self::OpenRecord(fields) => (*fields, true),
        };
        let repeated = if repeats { fields.last() } else { None };
        let places = fields.iter().chain(repeated.into_iter().cycle());
        if values.len() < fields.len()
            || !places.zip(&values).all(|(field, value)| field.accepts(value.trim_matches(' ')))
        {
            Fit::Wrong
        } else if values.len() > fields.len() && !repeats {
            Fit::Surplus
        } else {
            Fit::Whole
        }
    }

    /// What a client gets for data that fits. Only the fields of an estate's own definitions can be encoded.
    pub fn encode(self, data: &str) -> Option<Vec<u8>> {
        let fields = match &self {
            Self::Container => &[],
            Self::One(field) | Self::Many(field) => std::slice::from_ref(field),
            Self::Record(fields) | Self::OpenRecord(fields) => *fields,
        };
        let places = fields.iter().chain(fields.last().into_iter().cycle());
        let encoded = places.zip(values(data)).map(|(field, value)| field.encode(value.trim_matches(' ')));
        Some(encoded.collect::<Option<Vec<_>>>()?.concat())
    }

    pub fn describe(self) -> String {
        let listed = |fields: &[Datum]| fields.iter().map(|field| field.describe()).collect::<Vec<_>>().join("; ");
        match self {
            Self::Container => "no data of its own".into(),
            Self::One(field) => field.describe(),
            Self::Many(Datum::Address) => "IPv4 addresses joined by commas".into(),
            Self::Many(field) => format!("values joined by commas, each {}", field.describe()),
            Self::Record(fields) => format!("{} values joined by commas ({})", fields.len(), listed(fields)),
            Self::OpenRecord(fields) => {
                format!("{} or more values joined by commas ({})", fields.len(), listed(fields))
            }
        }
    }
}

impl Datum {
    fn accepts(self, value: &str) -> bool {
        let fits = |value: &str, bits: u32| integer(value).is_some_and(|number| (0..1 << bits).contains(&number));
        match self {
            Self::Address => value.parse::<Ipv4Addr>().is_ok(),
            Self::Address6 => value.parse::<Ipv6Addr>().is_ok(),
            Self::Boolean => {
                ["true", "false"].iter().any(|word| value.eq_ignore_ascii_case(word))
                    || matches!(value.parse(), Ok(0 | 1))
            }
            Self::Unsigned(bits) => fits(value, bits),
            Self::Signed(bits) => {
                integer(value).is_some_and(|number| (-1 << (bits - 1)..1 << (bits - 1)).contains(&number))
            }
            Self::Text => !value.is_empty(),
            Self::Domain => value.parse::<Domain>().is_ok(),
            Self::Hex => hex(&value.replace(' ', "")).is_some_and(|bytes| !bytes.is_empty()),
            // Kea writes the name in wire format, which bit 4 must announce. Bits 1 and 8 exclude each other.
            Self::FqdnFlags => matches!(integer(value), Some(4..=7 | 12 | 14)),
            Self::PortSet => value.replace(' ', "").split_once('/').is_some_and(|(id, bits)| match integer(bits) {
                Some(0) => fits(id, 16),
                Some(bits @ 1..=16) => fits(id, bits as u32),
                _ => false,
            }),
            Self::VendorClasses => hex(&value.replace(' ', "")).is_some_and(|bytes| is_vendor_classes(&bytes)),
        }
    }

    fn encode(self, value: &str) -> Option<Vec<u8>> {
        Some(match self {
            Self::Address => value.parse::<Ipv4Addr>().ok()?.octets().into(),
            Self::Address6 => value.parse::<Ipv6Addr>().ok()?.octets().into(),
            Self::Boolean => vec![u8::from(value.eq_ignore_ascii_case("true") || value.parse() == Ok(1))],
            Self::Unsigned(bits) | Self::Signed(bits) => integer(value)?.to_be_bytes()[8 - bits as usize / 8..].into(),
            Self::Text => value.replace("\\,", ",").into(),
            Self::Domain => {
                let mut bytes = Vec::new();
                for label in value.parse::<Domain>().ok()?.split('.').chain([""]) {
                    bytes.push(label.len() as u8);
                    bytes.extend(label.bytes());
                }
                bytes
            }
            Self::Hex => hex(&value.replace(' ', ""))?,
            Self::FqdnFlags | Self::PortSet | Self::VendorClasses => return None,
        })
    }

    fn describe(self) -> String {
        match self {
            Self::Address => "one IPv4 address".into(),
            Self::Address6 => "one IPv6 address".into(),
            Self::Boolean => "`true` or `false`".into(),
            Self::Unsigned(bits) => format!("a number from 0 to {}", (1_u64 << bits) - 1),
            Self::Signed(bits) => format!("a whole number of {bits} bits"),
            Self::Text => "text with each comma written `\\,`".into(),
            Self::Domain => "a domain name".into(),
            Self::Hex => "pairs of hex digits, with no `0x` or `:`".into(),
            Self::FqdnFlags => "flags from 4 to 7, 12 or 14".into(),
            Self::PortSet => "a port set's ID and its length in bits, such as `10/6`".into(),
            Self::VendorClasses => "hex that starts with the length of the rest".into(),
        }
    }
}

/// The bytes that Kea reads for an option that has no definition: hex, or text in single quotes.
pub fn raw_bytes(data: &str) -> Option<Vec<u8>> {
    if let Some(text) = data.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''))
        && !text.trim_matches(' ').is_empty()
    {
        return Some(text.trim_matches(' ').into());
    }
    let padded = |digits: &str| hex(&("0".repeat(digits.len() % 2) + digits));
    let byte = |digits| match padded(digits)?[..] {
        [byte] => Some(byte),
        _ => None,
    };
    match [':', ' '].into_iter().find(|&separator| data.contains(separator)) {
        Some(separator) => data.split(separator).map(byte).collect(),
        None => padded(data.strip_prefix("0x").filter(|digits| !digits.is_empty()).unwrap_or(data)),
    }
}

/// The bytes of an even number of hex digits.
pub fn hex(digits: &str) -> Option<Vec<u8>> {
    let digit = |digit: &u8| char::from(*digit).to_digit(16);
    digits.as_bytes().chunks(2).map(|pair| Some((digit(pair.first()?)? * 16 + digit(pair.get(1)?)?) as u8)).collect()
}

/// Splits at each comma that no backslash escapes. Kea passes over empty values.
pub fn values(data: &str) -> Vec<&str> {
    let mut is_escaped = false;
    let ends_value = |c: char| {
        let was_escaped = is_escaped;
        is_escaped = c == '\\' && !was_escaped;
        c == ',' && !was_escaped
    };
    data.split(ends_value).filter(|value| !value.is_empty()).collect()
}

/// Kea tries decimal, and then hex with or without `0x`.
fn integer(text: &str) -> Option<i64> {
    let digits = || {
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let digits = unsigned.strip_prefix("0x").or(unsigned.strip_prefix("0X")).unwrap_or(unsigned);
        let number = if digits.starts_with(['-', '+']) { return None } else { i64::from_str_radix(digits, 16).ok()? };
        Some(if text.starts_with('-') { -number } else { number })
    };
    text.parse().ok().or_else(digits)
}

/// A length and that many bytes. Each further one comes after an enterprise number of four bytes.
fn is_vendor_classes(mut bytes: &[u8]) -> bool {
    while let Some(rest) = bytes.split_first().and_then(|(&length, rest)| rest.get(length.into()..)) {
        match rest.len() {
            0 => return true,
            1..=5 => return false,
            _ => bytes = &rest[4..],
        }
    }
    false
}
