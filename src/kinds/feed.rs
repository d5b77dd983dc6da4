use super::{Holds, Key, Lookup, Spec, rack};
use crate::netbox::{FEED, POWER_PANEL};

pub static SPEC: Spec = Spec {
    row: &FEED,
    folder: Some("feeds"),
    end: None,
    about: "A power feed. A power port is cabled to it as feed/NAME.",
    keys: &[
        Key::NAME,
        Key::SITE,
        Key::new("power_panel_id", Holds::Reference(&PANEL))
            .named("panel", "The name of the power panel that it comes from, which is created if its site lacks it.")
            .required(),
        Key::new("rack_id", Holds::Reference(&rack::SPEC)).named("rack", "The rack that it supplies.").clearable(),
        Key::new("voltage", Holds::Number { min: 1, max: 32767 })
            .named("voltage", "Its volts. Default: 120, as in NetBox.")
            .at_first("120"),
        Key::new("amperage", Holds::Number { min: 1, max: 32767 })
            .named("amperage", "Its amperes. Default: 20, as in NetBox.")
            .at_first("20"),
        Key::new("max_percent_utilization", Holds::Number { min: 1, max: 100 })
            .named("max_utilization", "The percentage of that power which may be drawn. Default: 80.")
            .at_first("80"),
        Key::new("phase", Holds::Choice(&["single-phase", "three-phase"]))
            .named("phase", "Its phases. Default: single-phase.")
            .at_first("single-phase"),
        Key::new("supply", Holds::Choice(&["ac", "dc"])).named("supply", "Its current. Default: ac.").at_first("ac"),
        Key::new("type", Holds::Choice(&["primary", "redundant"]))
            .named("type", "Its part in a pair. Default: primary.")
            .at_first("primary"),
        Key::status(&["active", "planned", "offline", "failed"]).at_first("active"),
        Key::DESCRIPTION,
    ],
    lookup: Lookup::Never,
    is_imported: true,
};

pub static PANEL: Spec = Spec::shared(&POWER_PANEL);
