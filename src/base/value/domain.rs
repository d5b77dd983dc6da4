use std::str::FromStr;

use super::Invalid;

text_type! {
    /// A DNS name in lower case, without the root's dot.
    Domain
}

impl Domain {
    /// Like `parse`, but the first label may be `*`, as in a NetBox address's `dns_name`.
    pub fn parse_wildcard(text: &str) -> Result<Self, Invalid> {
        match text.strip_prefix("*.") {
            Some(parent) => Ok(Self(format!("*.{}", parent.parse::<Self>()?).into())),
            None => text.parse(),
        }
    }
}

impl FromStr for Domain {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let name = text.strip_suffix('.').unwrap_or(text);
        let is_label = |label: &str| {
            (1..=63).contains(&label.len())
                && label.bytes().all(|c| c.is_ascii_alphanumeric() || b"-_".contains(&c))
                && !label.starts_with('-')
                && !label.ends_with('-')
        };
        if name.len() <= 253 && name.split('.').all(is_label) {
            return Ok(Self(name.to_ascii_lowercase().into()));
        }
        Err(Invalid::not(text, "a domain name").help(if text.contains([' ', ',']) {
            "a name holds no spaces or commas; where several are allowed, write a list: `[a.example, b.example]`"
        } else {
            "write labels of 1 to 63 ASCII letters, digits, `-` and `_`, joined by single dots"
        }))
    }
}
