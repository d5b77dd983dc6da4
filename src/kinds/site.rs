use super::{Holds, Key, Lookup, Spec};
use crate::netbox::SITE;

pub static SPEC: Spec = Spec {
    row: &SITE,
    folder: None,
    end: None,
    about: "The dc's site, whose slug is the dc's name. With this file the site is created; without it, looked up.",
    keys: &[
        Key::NAME.named("name", "Its name. Default: the dc's name.").unclearable(),
        Key::status(&["active", "planned", "staging", "decommissioning", "retired"]),
        Key::DESCRIPTION,
        Key::new("facility", Holds::Line(50))
            .named("facility", "The building or cage, in the landlord's words.")
            .unclearable(),
        Key::new("timezone", Holds::TimeZone)
            .named("time_zone", "Its time zone, such as Australia/Sydney.")
            .unclearable(),
        Key::TENANT.unclearable(),
    ],
    lookup: Lookup::ByName,
    is_imported: false,
};
