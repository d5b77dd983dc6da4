use super::{Holds, Key, Lookup, Spec, location};
use crate::netbox::{RACK, RACKS};

pub static SPEC: Spec = Spec {
    row: &RACK,
    folder: Some("racks"),
    end: None,
    about: "A rack. With this file it is created; without it, looked up.",
    keys: &[
        Key::NAME,
        Key::SITE,
        location::KEY.named("location", "Its location, which its devices then have too."),
        Key::new("u_height", Holds::Number { min: 1, max: 100 })
            .named("height", "Its height in rack units. Default: 42.")
            .unclearable(),
        Key::new("starting_unit", Holds::Number { min: 1, max: 100 }).named(
            "starting_unit",
            "The number of its lowest unit. No provider can set it, so NetBox must be told by hand. Default: 1.",
        ),
        Key::new("desc_units", Holds::Bool)
            .named("descending", "Whether its units are numbered from the top. Default: false."),
        Key::status(&["active", "planned", "reserved", "available", "deprecated"]).at_first("active"),
        Key::DESCRIPTION,
        Key::TENANT.clearable(),
    ],
    // Unlike `one`, an index fails the plan when NetBox has no such rack.
    lookup: Lookup::InList { row: &RACKS, id: "racks[0].id" },
    is_imported: true,
};
