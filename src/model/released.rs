//! `config/released.yaml`: the objects that NetBox keeps, and that the estate has let go of.

use super::*;
use crate::hcl::TfAddress;

/// The kind of an entry for a whole dc.
pub const WHOLE_DC: &str = "dc";

#[derive(Clone, Debug)]
pub struct Released {
    pub dc: DcId,
    pub kind: String,
    pub name: String,
    /// With `within`, what tells it from the others of its kind in NetBox.
    pub known_as: String,
    pub within: String,
    pub resources: Vec<TfAddress>,
    pub span: Span,
}

impl Released {
    /// What the estate knew it by.
    pub fn key(&self) -> (&DcId, &str, String) {
        (&self.dc, &self.kind, self.name.clone())
    }

    pub fn spellings(&self) -> [String; 4] {
        let mut spellings = spellings(&self.dc, &self.kind, &self.name);
        if self.kind == WHOLE_DC {
            spellings[3] = self.dc.to_string();
        }
        spellings
    }
}

impl<'m> EstateObject<'m> {
    /// The same as [`Released::key`].
    pub fn key(self) -> (&'m DcId, &'m str, String) {
        (&self.origin().dc, self.kind(), self.name())
    }
}
