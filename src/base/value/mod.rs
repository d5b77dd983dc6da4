//! The estate's vocabulary. Each type parses what people type and prints the one form that NetBox returns.

/// Declares a cheaply cloned string type that prints and serializes as its text.
macro_rules! text_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
        pub struct $name(std::sync::Arc<str>);

        impl std::ops::Deref for $name {
            type Target = str;
            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(&self.0)
            }
        }
    };
}
pub(crate) use text_type;

mod address;
mod choice;
mod counting;
mod decimal;
mod disk;
mod domain;
mod duid;
mod endpoint;
mod glob;
mod length;
mod look;
mod mac;
mod name;
mod pattern;
pub mod placeholders;
mod port;
mod range;
pub mod secret;
mod service;
mod slug;
mod text;

pub use self::{
    address::*, choice::*, counting::*, decimal::*, disk::*, domain::*, duid::*, endpoint::*, glob::*, length::*,
    look::*, mac::*, name::*, pattern::*, port::*, range::*, service::*, slug::*, text::*,
};

/// Why a piece of text is not a value of some type.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}{}", help.as_ref().map(|help| format!("; {help}")).unwrap_or_default())]
pub struct Invalid {
    pub message: String,
    pub help: Option<String>,
}

impl Invalid {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None }
    }

    /// "`text` is not `what`".
    pub fn not(text: &str, what: &str) -> Self {
        Self::new(format!("{} is not {what}", quoted(text)))
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

/// Shows a user's text in a message: on one line, of bounded length, with invisible characters spelled out.
/// Text that holds a secret is not shown, since messages end up in CI's logs.
pub fn quoted(text: &str) -> String {
    const SHOWN: usize = 60;
    if secret::is_in_line(&text[..text.floor_char_boundary(secret::REACH)]) {
        return "`(not shown: it may hold a secret)`".into();
    }
    let mut shown = String::new();
    for c in text.chars().take(SHOWN) {
        if matches!(c, '"' | '\'' | '\\') { shown.push(c) } else { shown.extend(c.escape_debug()) }
    }
    let cut = if text.chars().nth(SHOWN).is_some() { "..." } else { "" };
    format!("`{shown}{cut}`")
}

/// Shows a path or a message whole, with its control characters spelled out: they could drive a terminal or a CI runner.
pub fn printable(text: &str) -> impl std::fmt::Display {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unprintable(c) { shown.extend(c.escape_debug()) } else { shown.push(c) }
    }
    shown
}

/// A control character, a line's or a paragraph's end, or one that changes the direction of the text after it.
pub fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The candidate that `text` is most likely a misspelling of.
pub fn nearest<'a>(text: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let text = text.to_lowercase().replace(['-', ' '], "_");
    let tolerance = (text.len() / 3).clamp(1, 3);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(text.len()) <= 10)
        .filter_map(|candidate| {
            let plain = candidate.to_lowercase().replace('-', "_");
            let distance = strsim::osa_distance(&text, &plain);
            let is_part = |part: &str, whole: &str| whole.split('_').any(|word| word == part);
            let close = distance <= tolerance || is_part(&text, &plain) || is_part(&plain, &text);
            let shared_start = text.bytes().zip(plain.bytes()).take_while(|(a, b)| a == b).count();
            close.then_some(((distance, std::cmp::Reverse(shared_start)), candidate))
        })
        .min()
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nearest_finds_typos_and_half_names_only() {
        let keys = ["role", "model_hint", "bootstrap_mac", "pxe"];
        assert_eq!(nearest("rloe", keys), Some("role"));
        assert_eq!(nearest("Model-Hint", keys), Some("model_hint"));
        assert_eq!(nearest("mac", keys), Some("bootstrap_mac"));
        assert_eq!(nearest("colour", keys), None);
    }

    #[test]
    fn quoted_text_cannot_drive_a_terminal() {
        assert_eq!(quoted("a\u{1b}[0m\n\"b\""), "`a\\u{1b}[0m\\n\"b\"`");
    }
}
