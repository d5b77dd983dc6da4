use super::{CatalogKind, Spec};

/// A plain key: one whose value goes to one attribute of NetBox's object, and is ours from then on.
///
/// Decoding, the editor schema, the HCL, `diff`'s words, `import`, `rename`, sheets and templates all follow from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key {
    pub name: &'static str,
    /// What editors and the manual say of it.
    pub about: &'static str,
    /// Its attribute in the kind's row. Where that has none, the key serves only rules and templates.
    pub attribute: &'static str,
    pub holds: Holds,
    pub blank: Blank,
    pub is_required: bool,
    /// Whether it gives the object's name in NetBox, which is otherwise the file's.
    pub is_title: bool,
    /// The word that a silent file means.
    pub default: Option<&'static str>,
    /// The word that a silent file's object is created with. After that, the attribute is people's.
    pub at_first: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Holds {
    /// Any text of up to this many characters.
    Text(usize),
    /// The same on one line, and not empty.
    Line(usize),
    Number {
        min: u64,
        max: u64,
    },
    Vcpus,
    Bool,
    TimeZone,
    /// Six hex digits.
    Color,
    Choice(&'static [&'static str]),
    /// A site's slug. A silent file means the dc's name.
    Site,
    /// The name of an entry in the catalogue.
    Catalog(CatalogKind),
    /// The name of a file of that kind in the same dc, else of an object to look up.
    Reference(&'static Spec),
}

/// What `""` means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blank {
    /// It is read like any other text.
    IsText,
    Clears,
    /// It is an error, since the provider cannot clear the attribute.
    IsRefused,
}

impl Key {
    pub const NAME: Self = Self::new("name", Holds::Line(100))
        .named("name", "Its name in NetBox, where that cannot be a file's. Default: the file's name.")
        .title();
    pub const SITE: Self =
        Self::new("site_id", Holds::Site).named("site", "The slug of its NetBox site. Default: the dc's name.");
    pub const DESCRIPTION: Self =
        Self::new("description", Holds::Text(200)).named("description", "Its description in NetBox.");
    pub const TENANT: Self =
        Self::new("tenant_id", Holds::Catalog(CatalogKind::Tenant)).named("tenant", "Its tenant's name.");

    /// A key for an attribute. Unless it stands in a `record!`, it must then be [`named`](Self::named).
    pub const fn new(attribute: &'static str, holds: Holds) -> Self {
        Self {
            name: "",
            about: "",
            attribute,
            holds,
            blank: Blank::IsText,
            is_required: false,
            is_title: false,
            default: None,
            at_first: None,
        }
    }

    pub const fn status(words: &'static [&'static str]) -> Self {
        Self::new("status", Holds::Choice(words)).named("status", "Its status. Default: active.")
    }

    pub const fn named(self, name: &'static str, about: &'static str) -> Self {
        Self { name, about, ..self }
    }

    pub const fn clearable(self) -> Self {
        Self { blank: Blank::Clears, ..self }
    }

    pub const fn unclearable(self) -> Self {
        Self { blank: Blank::IsRefused, ..self }
    }

    pub const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    pub const fn title(self) -> Self {
        Self { is_title: true, ..self }
    }

    pub const fn or(self, word: &'static str) -> Self {
        Self { default: Some(word), ..self }
    }

    pub const fn at_first(self, word: &'static str) -> Self {
        Self { at_first: Some(word), ..self }
    }

    pub fn is_reference(&self) -> bool {
        matches!(self.holds, Holds::Reference(_))
    }

    /// Whether it may hold any text, line breaks too.
    pub fn is_prose(&self) -> bool {
        matches!(self.holds, Holds::Text(_))
    }
}
