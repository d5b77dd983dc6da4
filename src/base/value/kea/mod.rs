//! What Kea takes. It refuses its configuration whole, after the apply has succeeded, so a render checks first.

mod data;
mod definitions;
mod expression;
mod matching;
mod option;
mod tokens;

pub use expression::ClassTest;
pub use option::{DhcpOption, OptionId};

use super::{DcId, Invalid, Name};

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

/// Whether Kea puts clients in this class by itself.
fn is_built_in_class(name: &str) -> bool {
    ["ALL", "KNOWN", "UNKNOWN", "BOOTP"].contains(&name)
        || ["VENDOR_CLASS_", "HA_", "AFTER_", "EXTERNAL_"].iter().any(|start| name.starts_with(start))
}

text_type! {
    /// The name of a subnet or class on a Kea API, which every dc on that endpoint shares.
    KeaName
}

impl KeaName {
    /// `region-dc-name`, in lower case and with `-` for `_`, since it becomes a Kubernetes object's name.
    pub fn of(dc: &DcId, name: &Name) -> Self {
        Self(dc.qualify(name).to_ascii_lowercase().replace('_', "-").into())
    }

    /// Whether a class of this name, unqualified, would mean something to Kea.
    pub fn is_special(name: &Name) -> bool {
        is_built_in_class(name) || ["DROP", "SKIP_DDNS"].contains(&&**name)
    }

    pub fn is_valid(&self) -> bool {
        self.split('.').all(|part| !part.is_empty() && !part.starts_with('-') && !part.ends_with('-'))
    }
}
