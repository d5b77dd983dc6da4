use std::fmt;

use super::{Holds, Key};
use crate::netbox::Kind;

/// One simple kind. With a file, an object is created; without one, looked up.
pub struct Spec {
    pub row: &'static Kind,
    /// A dc's folder of its files. With none, a dc has one such object at most, in a file that is named for the kind.
    pub folder: Option<&'static str>,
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
}

impl Spec {
    pub fn noun(&self) -> &'static str {
        self.row.noun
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
