use super::{Holds, Key, Lookup, Spec};
use crate::netbox::LOCATION;

pub static SPEC: Spec = Spec {
    row: &LOCATION,
    folder: Some("locations"),
    end: None,
    about: "A part of a site, such as a hall, a cage or a row. With this file it is created; without it, looked up.",
    keys: &[
        Key::NAME,
        Key::SITE,
        Key::new("parent_id", Holds::Reference(&SPEC)).named("parent", "The location that it lies in. Default: none."),
        Key::DESCRIPTION,
    ],
    lookup: Lookup::AtSite,
    is_imported: true,
};

/// For whatever can be in one.
pub const KEY: Key = Key::new("location_id", Holds::Reference(&SPEC)).clearable();
