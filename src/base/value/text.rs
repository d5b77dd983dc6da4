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

impl<const MAX: usize, const ONE_LINE: bool> Text<MAX, ONE_LINE> {
    pub fn shared(&self) -> Arc<str> {
        self.0.clone()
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
        let text = trim(text);
        let length = text.chars().count();
        if length > MAX {
            return Err(Invalid::new(format!("{} has {length} characters; the limit is {MAX}", quoted(text))));
        }
        if ONE_LINE && text.is_empty() {
            return Err(Invalid::new("the text is empty"));
        }
        match text.chars().find(|&c| c == '\0' || ONE_LINE && c.is_control()) {
            Some(c) => Err(Invalid::new(format!("{} holds the control character {c:?}", quoted(text)))),
            None => Ok(Self(text.into())),
        }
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
