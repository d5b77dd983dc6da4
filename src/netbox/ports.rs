//! The ports of a device that are no interfaces, and which kinds of port a cable may join.

use super::{
    dcim::{INTERFACE, OF_DEVICE},
    dependents::*,
    kind::{Shape::*, *},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum PortKind {
    Interface,
    Rear,
    Front,
    Power,
    Outlet,
    Console,
    ConsoleServer,
}

impl PortKind {
    pub const ALL: [Self; 7] =
        [Self::Interface, Self::Rear, Self::Front, Self::Power, Self::Outlet, Self::Console, Self::ConsoleServer];
    /// All but interfaces, which have addresses and so are a matter of their own.
    pub const CONNECTORS: [Self; 6] =
        [Self::Rear, Self::Front, Self::Power, Self::Outlet, Self::Console, Self::ConsoleServer];

    pub fn of(row: &Kind) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.row() == row)
    }

    pub fn row(self) -> &'static Kind {
        match self {
            Self::Interface => &INTERFACE,
            Self::Rear => &REAR_PORT,
            Self::Front => &FRONT_PORT,
            Self::Power => &POWER_PORT,
            Self::Outlet => &OUTLET,
            Self::Console => &CONSOLE_PORT,
            Self::ConsoleServer => &CONSOLE_SERVER_PORT,
        }
    }

    pub fn noun(self) -> &'static str {
        self.row().noun
    }

    /// Its mapping in a host's file.
    pub fn key(self) -> &'static str {
        match self {
            Self::Interface => "interfaces",
            Self::Rear => "rear_ports",
            Self::Front => "front_ports",
            Self::Power => "power",
            Self::Outlet => "outlets",
            Self::Console => "console",
            Self::ConsoleServer => "console_server_ports",
        }
    }

    /// Its list in a model file.
    pub fn model_key(self) -> &'static str {
        self.row().api.unwrap_or_default().trim_start_matches("dcim/")
    }

    /// What `release` and its record call it, such as `power-port`.
    pub fn slug(self) -> &'static str {
        self.model_key().trim_end_matches('s')
    }

    /// What stands before its name in a cable's label, so a stored format.
    pub fn word(self) -> Option<&'static str> {
        match self {
            Self::Interface => None,
            Self::Rear => Some("rear"),
            Self::Front => Some("front"),
            Self::Power => Some("power"),
            Self::Outlet => Some("outlet"),
            Self::Console => Some("console"),
            Self::ConsoleServer => Some("serial"),
        }
    }

    /// The list of the templates by which a device type makes such ports.
    pub const fn templates(self) -> &'static str {
        match self {
            Self::Interface => "dcim/interface-templates",
            Self::Rear => "dcim/rear-port-templates",
            Self::Front => "dcim/front-port-templates",
            Self::Power => "dcim/power-port-templates",
            Self::Outlet => "dcim/power-outlet-templates",
            Self::Console => "dcim/console-port-templates",
            Self::ConsoleServer => "dcim/console-server-port-templates",
        }
    }

    /// The kinds that NetBox lets a cable join it to. Of a device's ports that share a name, the first is meant.
    pub fn joins(self) -> &'static [Self] {
        match self {
            Self::Interface => &[Self::Interface, Self::Front, Self::Rear],
            Self::Rear => &[Self::Rear, Self::Interface, Self::Front, Self::Console, Self::ConsoleServer],
            Self::Front => &[Self::Interface, Self::Front, Self::Rear, Self::Console, Self::ConsoleServer],
            Self::Power => &[Self::Outlet],
            Self::Outlet => &[Self::Power],
            Self::Console => &[Self::ConsoleServer, Self::Front, Self::Rear],
            Self::ConsoleServer => &[Self::Console, Self::Front, Self::Rear],
        }
    }

    /// The key by which it names the port behind it on its own device, and that port's kind.
    pub fn behind(self) -> Option<(&'static str, Self)> {
        match self {
            Self::Front => Some(("rear_port", Self::Rear)),
            Self::Outlet => Some(("power_port", Self::Power)),
            _ => None,
        }
    }
}

// A model file gives these their first values, as a template does in NetBox.
const TYPE: Attr = Attr::new("type", Choice).claimed_if_set();
const fn number(name: &'static str) -> Attr {
    Attr::new(name, Number).claimed_if_set()
}

const LABEL: Attr = Attr::text("label").if_set();
const NOTE: Attr = DESCRIPTION.if_set();
const MODULE_ID: Attr = Attr::reference("module_id", "module").people();
const COLOR: Attr = Attr::text("color_hex").field("color").people();
const FIELDS: Attr = CUSTOM_FIELDS.people();

pub static REAR_PORT: Kind = Kind {
    resource: "netbox_device_rear_port",
    api: Some("dcim/rear-ports"),
    object_type: "dcim.rearport",
    noun: "rear port",
    attrs: &[
        NAME,
        DEVICE_ID,
        TYPE,
        number("positions").unset("1"),
        LABEL,
        NOTE,
        COLOR,
        FIELDS,
        MARK_CONNECTED,
        MODULE_ID,
        TAGS.people(),
    ],
    dependents: &[
        detached(CABLES, "rearport_id"),
        deleted(("front port", "dcim/front-ports"), "rear_port_id"),
        JOURNAL,
    ],
    ..OF_DEVICE
};

pub static FRONT_PORT: Kind = Kind {
    resource: "netbox_device_front_port",
    api: Some("dcim/front-ports"),
    object_type: "dcim.frontport",
    noun: "front port",
    attrs: &[
        NAME,
        DEVICE_ID,
        TYPE,
        Attr::reference("rear_port_id", "rear_port").claimed_if_set(),
        number("rear_port_position").unset("1"),
        LABEL,
        NOTE,
        COLOR,
        FIELDS,
        MARK_CONNECTED,
        MODULE_ID,
        TAGS.people(),
    ],
    dependents: &[detached(CABLES, "frontport_id"), JOURNAL],
    ..OF_DEVICE
};

pub static POWER_PORT: Kind = Kind {
    resource: "netbox_device_power_port",
    api: Some("dcim/power-ports"),
    object_type: "dcim.powerport",
    noun: "power port",
    attrs: &[
        NAME,
        DEVICE_ID,
        TYPE,
        number("maximum_draw"),
        number("allocated_draw"),
        LABEL,
        NOTE,
        FIELDS,
        MARK_CONNECTED,
        MODULE_ID,
        TAGS.people(),
    ],
    dependents: &[
        detached(CABLES, "powerport_id"),
        detached(("outlet", "dcim/power-outlets"), "power_port_id"),
        JOURNAL,
    ],
    ..OF_DEVICE
};

pub static OUTLET: Kind = Kind {
    resource: "netbox_device_power_outlet",
    api: Some("dcim/power-outlets"),
    object_type: "dcim.poweroutlet",
    noun: "outlet",
    attrs: &[
        NAME,
        DEVICE_ID,
        TYPE,
        Attr::reference("power_port_id", "power_port").claimed_if_set(),
        Attr::new("feed_leg", Choice).claimed_if_set(),
        LABEL,
        NOTE,
        FIELDS,
        MARK_CONNECTED,
        MODULE_ID,
        TAGS.people(),
    ],
    dependents: &[detached(CABLES, "poweroutlet_id"), JOURNAL],
    ..OF_DEVICE
};

pub static CONSOLE_PORT: Kind = Kind {
    resource: "netbox_device_console_port",
    api: Some("dcim/console-ports"),
    object_type: "dcim.consoleport",
    noun: "console port",
    attrs: &[
        NAME,
        DEVICE_ID,
        TYPE,
        LABEL,
        NOTE,
        FIELDS,
        MARK_CONNECTED,
        MODULE_ID,
        Attr::new("speed", Choice).people(),
        TAGS.people(),
    ],
    dependents: &[detached(CABLES, "consoleport_id"), JOURNAL],
    ..OF_DEVICE
};

pub static CONSOLE_SERVER_PORT: Kind = Kind {
    resource: "netbox_device_console_server_port",
    api: Some("dcim/console-server-ports"),
    object_type: "dcim.consoleserverport",
    noun: "console server port",
    dependents: &[detached(CABLES, "consoleserverport_id"), JOURNAL],
    ..CONSOLE_PORT
};
