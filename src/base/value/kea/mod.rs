//! What Kea takes. It refuses its configuration whole, after the apply has succeeded, so a render checks first.

mod expression;
mod option;

pub use expression::check_class_test;
pub use option::DhcpOption;

use super::{DcId, Name};

text_type! {
    /// The name of a subnet or class on a Kea API, which every dc on that endpoint shares.
    KeaName
}

impl KeaName {
    /// `region-dc-name`, in lower case and with `-` for `_`, since it becomes a Kubernetes object's name.
    pub fn of(dc: &DcId, name: &Name) -> Self {
        Self(dc.qualify(name).to_ascii_lowercase().replace('_', "-").into())
    }

    pub fn is_valid(&self) -> bool {
        self.split('.').all(|part| !part.is_empty() && !part.starts_with('-') && !part.ends_with('-'))
    }
}
