use std::{fmt, str::FromStr, sync::Arc};

use super::{Invalid, quoted};

/// Free text of at most `MAX` characters, trimmed as NetBox trims it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub struct Text<const MAX: usize, const ONE_LINE: bool = false>(Arc<str>);

/// Text that is not empty and has no line breaks or other control characters.
pub type Line<const MAX: usize> = Text<MAX, true>;

/// The name of a role, model, platform, manufacturer, tag or VRF.
pub type Title = Line<100>;

/// Trims what Python's `str.strip` does, which is four separators more than Rust's `trim`.
pub fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || ('\x1c'..='\x1f').contains(&c))
}

/// The text of a [`Text`] with these limits.
pub fn checked_text(text: &str, max: usize, is_one_line: bool) -> Result<Arc<str>, Invalid> {
    let text = trim(text);
    let length = text.chars().count();
    if length > max {
        return Err(Invalid::new(format!("{} has {length} characters; the limit is {max}", quoted(text))));
    }
    if is_one_line && text.is_empty() {
        return Err(Invalid::new("the text is empty"));
    }
    match text.chars().find(|&c| c == '\0' || is_one_line && c.is_control()) {
        Some(c) => Err(Invalid::new(format!("{} holds the control character {c:?}", quoted(text)))),
        None => Ok(text.into()),
    }
}

impl<const MAX: usize> Line<MAX> {
    /// A line that infragen itself composes, from parts known to fit.
    pub fn composed(text: &str) -> Self {
        Self(text.into())
    }
}

impl<const MAX: usize, const ONE_LINE: bool> FromStr for Text<MAX, ONE_LINE> {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        checked_text(text, MAX, ONE_LINE).map(Self)
    }
}

impl<const MAX: usize, const ONE_LINE: bool> std::ops::Deref for Text<MAX, ONE_LINE> {
    type Target = str;
    fn deref(&self) -> &str {
        &self.0
    }
}

impl<const MAX: usize, const ONE_LINE: bool> fmt::Display for Text<MAX, ONE_LINE> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
