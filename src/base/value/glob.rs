use std::str::FromStr;

use super::Invalid;

/// A shell-style pattern for interface and host names: `*`, `?` and `[a-f]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Glob(glob::Pattern);

impl Glob {
    pub fn matches(&self, text: &str) -> bool {
        self.0.matches(text)
    }
}

impl FromStr for Glob {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        glob::Pattern::new(text).map(Self).map_err(|error| Invalid::not(text, "a pattern").help(error.msg))
    }
}
