//! What Kea takes. It refuses its configuration whole, after the apply has succeeded, so a render checks first.

pub mod boot_url;
mod data;
mod definitions;
mod expression;
mod matching;
mod newer;
mod option;
mod own;
mod tokens;

pub use expression::ClassTest;
pub use option::{DhcpOption, OptionId};
pub use own::OptionDefinition;

use crate::base::value::{DcId, Invalid, Name, text_type};

/// How a dc's scopes and classes reach Kea.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum KeaMode {
    /// As resources of the Kea provider.
    #[default]
    Provider,
    /// As a file that the server's own configuration includes.
    File,
    Off,
}

impl KeaMode {
    pub fn is_on(self) -> bool {
        self != Self::Off
    }
}

/// Why an option or a test may not do what it says.
#[derive(Clone, Debug)]
pub enum Objection {
    /// Kea refuses it, or would send something else.
    Refused(Invalid),
    /// Kea 2.2 lacks it. A later Kea may have it, or the server's own configuration may define it.
    Unknown(Invalid),
    /// Kea takes it, to no effect.
    Ignored(Invalid),
}

text_type! {
    /// The name of a subnet or class on a Kea API, which every dc on that endpoint shares.
    KeaName
}

impl KeaName {
    /// The class whose clients get no dynamic DNS.
    pub const SKIP_DDNS: &str = "SKIP_DDNS";

    /// `region-dc-name`, in lower case and with `-` for `_`, since it becomes a Kubernetes object's name.
    pub fn of(dc: &DcId, name: &Name) -> Self {
        Self(dc.qualify(name).to_ascii_lowercase().replace('_', "-").into())
    }

    /// Whether a class of this name, unqualified, would mean something to Kea.
    pub fn is_special(name: &Name) -> bool {
        Self::is_built_in(name) || ["DROP", Self::SKIP_DDNS].contains(&&**name)
    }

    /// Whether Kea decides by itself who is in a class of this name.
    pub fn is_built_in(name: &str) -> bool {
        ["ALL", "KNOWN", "UNKNOWN", "BOOTP"].contains(&name)
            || ["VENDOR_CLASS_", "HA_", "AFTER_", "EXTERNAL_"].iter().any(|start| name.starts_with(start))
    }

    /// Whether a test or a pool can name a class of this name without a file for it.
    pub fn needs_no_file(name: &str) -> bool {
        Self::is_built_in(name) || name == Self::SKIP_DDNS
    }

    pub fn is_valid(&self) -> bool {
        self.split('.').all(|part| !part.is_empty() && !part.starts_with('-') && !part.ends_with('-'))
    }
}
