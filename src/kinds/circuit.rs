use super::{Holds, Key, Lookup, Spec};
use crate::netbox::{CIRCUIT, CIRCUIT_END, CIRCUIT_PROVIDER, CIRCUIT_TYPE};

const KBPS: Holds = Holds::Number { min: 1, max: i32::MAX as u64 };

pub static SPEC: Spec = Spec {
    row: &CIRCUIT,
    folder: Some("circuits"),
    end: Some(&CIRCUIT_END),
    about: "A circuit, and its termination at this site. A port is cabled to it as circuit/NAME.",
    keys: &[
        Key::new("provider_id", Holds::Reference(&PROVIDER))
            .named("provider", "The name of its provider, which is created if NetBox lacks it.")
            .required(),
        Key::new("type_id", Holds::Reference(&TYPE))
            .named("type", "The name of its type, such as Transit, which is created if NetBox lacks it.")
            .required(),
        Key::new("cid", Holds::Line(100)).named("id", "What its provider calls it. Default: the file's name.").title(),
        Key::SITE
            .named("site", "The slug of the site that it ends at, or \"\" for no termination. Default: the dc's name.")
            .clearable(),
        Key::new("term_side", Holds::Choice(&["A", "Z"]))
            .named("side", "Which of its ends that is. Default: A.")
            .or("A"),
        Key::new("port_speed", KBPS).named("port_kbps", "The speed of that end's port.").unclearable(),
        Key::new("commit_rate", KBPS)
            .named("commit_kbps", "Its committed rate. No provider can set it, so NetBox must be told by hand."),
        Key::status(&["active", "planned", "provisioning", "offline", "deprovisioning", "decommissioning"])
            .at_first("active"),
        Key::DESCRIPTION.unclearable(),
        Key::TENANT.unclearable(),
    ],
    lookup: Lookup::Never,
    is_imported: true,
};

pub static PROVIDER: Spec = Spec::shared(&CIRCUIT_PROVIDER);
pub static TYPE: Spec = Spec::shared(&CIRCUIT_TYPE);
