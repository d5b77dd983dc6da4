//! A file in `config/global/rules/`.

use super::*;

/// An expression or a message. minijinja compiles by recursion, so the limit also bounds the stack that one takes.
pub type RuleText = Text<2000>;

record! {
    /// A house rule: something that the team requires of every object of one kind.
    HouseRuleFile {
        /// The kind of object to judge. The expressions have each one under this name.
        required r#for as "for": Subject,
        /// An expression that chooses which of them to judge. Default: all.
        optional when: RuleText,
        /// An expression that must be true of each.
        required assert: RuleText,
        /// What to say of one that fails. It may hold `{{ expressions }}`. Default: its name and the assertion.
        optional message: RuleText,
        /// How to mend it, or why the rule exists.
        optional help: Line<500>,
        /// An error stops a render, and judges only what people wrote. A warning sees reality too. Default: error.
        optional severity: Severity,
    }
}

/// The kind of object that a house rule judges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    In(Folder),
    /// Devices and VMs alike.
    Host,
    ManagedIp,
    Model,
    Preset,
    Context,
    Vrf,
}

impl Subject {
    pub fn all() -> impl Iterator<Item = Self> {
        let site = Self::In(Folder::Of(&site::SPEC));
        let others = [site, Self::Host, Self::ManagedIp, Self::Model, Self::Preset, Self::Context, Self::Vrf];
        Folder::all().map(Self::In).chain(others)
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::In(folder) => folder.noun(),
            Self::Host => "host",
            Self::ManagedIp => "managed_ip",
            Self::Model => "model",
            Self::Preset => "preset",
            Self::Context => "context",
            Self::Vrf => "vrf",
        }
    }

    pub fn nouns() -> Vec<&'static str> {
        Self::all().map(Self::noun).collect()
    }
}

impl std::str::FromStr for Subject {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        Self::all().find(|subject| subject.noun() == text).ok_or_else(|| none_of(text, &Self::nouns()))
    }
}
