//! What an estate's own templates add to its dcs: files, and the providers that those need.

use std::{collections::BTreeMap, fmt, str::FromStr};

use ::hcl::edit::Ident;

use super::*;
use crate::hcl::File;

/// What the targets add to each dc that has any.
pub type Modules = BTreeMap<DcId, Module>;

#[derive(Debug, Default)]
pub struct Module {
    pub files: Vec<File>,
    /// The providers that its targets declare, each once.
    pub pins: Vec<Pin>,
    /// The variables that have no default, each with its description.
    pub inputs: Vec<(String, String)>,
}

/// One entry of `required_providers`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pin {
    /// Its name in the module.
    pub name: String,
    pub source: ProviderSource,
    /// The constraints on its version, which must all hold.
    pub versions: Vec<String>,
}

impl Pin {
    pub fn new(name: &str, source: &str, versions: &str) -> Result<Self, Invalid> {
        Ident::try_new(name).map_err(|_| Invalid::not(name, "a provider's name"))?;
        let is_constraint = |text: &str| {
            let number = text.trim_start_matches(['~', '>', '<', '=', '!', ' ', 'v']);
            number.starts_with(|c: char| c.is_ascii_digit())
                && number.bytes().all(|c| c.is_ascii_alphanumeric() || b".-+".contains(&c))
        };
        let listed: Vec<_> = versions.split_terminator(',').map(|text| text.trim().to_owned()).collect();
        if !listed.iter().all(|text| is_constraint(text)) {
            return Err(Invalid::not(versions, "a version constraint").help("write `1.2.3`, `~> 1.2` or the like"));
        }
        Ok(Self { name: name.into(), source: source.parse()?, versions: listed })
    }

    pub fn version(&self) -> String {
        self.versions.join(", ")
    }

    /// Whether both can hold. Terraform judges ranges; two exact versions are judged here.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let exact = |pin: &Self| pin.version().trim_start_matches(['=', ' ']).parse::<Version>().ok();
        self.source.eq_ignore_ascii_case(&other.source) && exact(self).zip(exact(other)).is_none_or(|(a, b)| a == b)
    }

    pub fn narrow(&mut self, other: &Self) {
        let new: Vec<_> = other.versions.iter().filter(|it| !self.versions.contains(it)).cloned().collect();
        self.versions.extend(new);
    }
}

/// Its form in the lock.
impl fmt::Display for Pin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(format!("{} {} {}", self.name, self.source, self.version()).trim_end())
    }
}

impl FromStr for Pin {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let mut words = text.splitn(3, ' ');
        let mut word = || words.next().unwrap_or_default();
        Self::new(word(), word(), word())
    }
}
