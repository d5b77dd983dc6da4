use super::{Holds, Key, Lookup, Spec};
use crate::netbox::STACK;

/// Its file also has `members` and `master`, which are fields of those devices.
pub static SPEC: Spec = Spec {
    row: &STACK,
    folder: Some("stacks"),
    end: None,
    about: "Switches that act as one: a virtual chassis.",
    keys: &[
        Key::new("name", Holds::Line(64)).named("name", Key::NAME.about).title(),
        Key::new("domain", Holds::Line(30)).named("domain", "Its stacking domain.").unclearable(),
        Key::DESCRIPTION,
    ],
    lookup: Lookup::Never,
    is_imported: true,
};
