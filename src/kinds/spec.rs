use std::fmt;

use super::{Holds, Key};
use crate::netbox::Kind;

/// One simple kind. With a file, an object is created; without one, looked up.
pub struct Spec {
    pub row: &'static Kind,
    /// A dc's folder of its files. With none, a dc has one such object at most, in a file that is named for the kind.
    pub folder: Option<&'static str>,
    /// The row of a second object that its file describes, as a circuit's does its termination. A key whose attribute
    /// `row` lacks is this one's.
    pub end: Option<&'static Kind>,
    /// What editors say of its file.
    pub about: &'static str,
    /// A file in a folder also takes `renamed_from`.
    pub keys: &'static [Key],
    pub lookup: Lookup,
    /// Whether `import` writes a file for each one. Otherwise it leaves them to be looked up, and only fills files in.
    pub is_imported: bool,
}

/// How Terraform finds an object that is named, and has no file.
#[derive(Clone, Copy)]
pub enum Lookup {
    ByName,
    /// By its name, within the site of whatever names it.
    AtSite,
    /// The same, where the provider can only filter a list. `id` is the path to the ID of that list's first item.
    InList {
        row: &'static Kind,
        id: &'static str,
    },
    /// The provider has no way, so it must have a file.
    Never,
    /// It has no files, and its row [is shared](Kind::is_shared): each dc that names one has a resource for it.
    Shared,
}

impl Spec {
    pub(super) const fn shared(row: &'static Kind) -> Self {
        Self { row, folder: None, end: None, about: "", keys: &[], lookup: Lookup::Shared, is_imported: false }
    }

    pub fn noun(&self) -> &'static str {
        self.row.noun
    }

    /// Whether one with no file is known only within the site of whatever names it.
    pub fn is_known_by_site(&self) -> bool {
        !matches!(self.lookup, Lookup::ByName) && self.row.attr("site_id").is_some()
    }

    /// The key that gives its name in NetBox.
    pub fn title_key(&self) -> &'static str {
        self.keys.iter().find(|key| key.is_title).map_or("name", |key| key.name)
    }

    /// The row of what a cable to one is plugged into.
    pub fn socket(&self) -> &'static Kind {
        self.end.unwrap_or(self.row)
    }

    /// Whether a provider has an attribute for a key.
    pub fn can_send(&self, key: &Key) -> bool {
        key.holds == Holds::Site || self.row.attr(key.attribute).or(self.socket().attr(key.attribute)).is_some()
    }

    /// The key that names another of its own kind, where they nest.
    pub fn parent_key(&self) -> Option<&'static Key> {
        self.keys.iter().find(|key| matches!(key.holds, Holds::Reference(other) if other == self))
    }
}

impl PartialEq for Spec {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Spec {}

impl std::hash::Hash for Spec {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

/// Only its noun, since a key may lead back to its own spec.
impl fmt::Debug for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.noun())
    }
}
