use std::{fmt, str::FromStr};

use super::Invalid;

text_type! {
    /// A service's base URL, without a trailing slash.
    Endpoint
}

impl Endpoint {
    /// The scheme, and what follows `://`.
    pub fn split(&self) -> (&str, &str) {
        self.split_once("://").unwrap_or_default()
    }
}

impl FromStr for Endpoint {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let invalid = || Invalid::not(text, "a base URL").help("write `https://host` or `https://host:port/path`");
        let url = reqwest::Url::parse(text).map_err(|_| invalid())?;
        if !url.username().is_empty() || url.password().is_some() {
            return Err(Invalid::new("the URL holds a user name or password, which would be committed with it"));
        }
        if !matches!(url.scheme(), "http" | "https") || url.query().is_some() || url.fragment().is_some() {
            return Err(invalid());
        }
        Ok(Self(url.as_str().trim_end_matches('/').into()))
    }
}

text_type! {
    /// A provider's address: `namespace/type` or `host/namespace/type`.
    ProviderSource
}

impl FromStr for ProviderSource {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let is_part =
            |part: &str| !part.is_empty() && part.bytes().all(|c| c.is_ascii_alphanumeric() || b"-.:".contains(&c));
        if (2..=3).contains(&text.split('/').count()) && text.split('/').all(is_part) {
            return Ok(Self(text.into()));
        }
        Err(Invalid::not(text, "a provider source").help("write `namespace/type` or `host/namespace/type`"))
    }
}

/// An exact provider version. A range would leave open which attributes the output may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u32, pub u32, pub u32);

impl FromStr for Version {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let parts: Option<Vec<u32>> = text.trim_start_matches('v').split('.').map(|part| part.parse().ok()).collect();
        match parts.as_deref() {
            Some(&[major, minor, patch]) => Ok(Self(major, minor, patch)),
            _ => Err(Invalid::not(text, "an exact version").help("write all three numbers, such as `5.7.0`")),
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.0, self.1, self.2)
    }
}
