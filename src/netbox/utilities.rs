//! What comes into a site from outside: power feeds and circuits.

use super::{
    dependents::*,
    kind::{Shape::*, *},
};

use crate::base::value::Version;

/// Each comes after those that its keys refer to.
pub(super) static UTILITIES: &[&Kind] =
    &[&POWER_PANEL, &FEED, &CIRCUIT_PROVIDER, &CIRCUIT_TYPE, &CIRCUIT, &CIRCUIT_END];

const SHARED: Kind = Kind { is_shared: true, is_plumbing: true, ..Kind::PLAIN };

pub static POWER_PANEL: Kind = Kind {
    resource: "netbox_power_panel",
    api: Some("dcim/power-panels"),
    object_type: "dcim.powerpanel",
    noun: "power panel",
    attrs: &[
        NAME,
        SITE_ID,
        COMMENTS,
        CUSTOM_FIELDS.people(),
        DESCRIPTION.people(),
        LOCATION_ID.people(),
        TAGS.people(),
    ],
    keys: &[&["name", "site_id"]],
    dependents: &[blocks(("power feed", "dcim/power-feeds"), "power_panel_id"), JOURNAL, CONTACTS, IMAGES],
    // NetBox will not delete a panel until its feeds have moved on.
    create_before_destroy: true,
    ..SHARED
};

pub static FEED: Kind = Kind {
    resource: "netbox_power_feed",
    api: Some("dcim/power-feeds"),
    object_type: "dcim.powerfeed",
    noun: "feed",
    attrs: &[
        NAME,
        Attr::reference("power_panel_id", "power_panel"),
        Attr::reference("rack_id", "rack").if_set(),
        STATUS.claimed_if_set(),
        Attr::new("type", Choice).claimed_if_set(),
        Attr::new("supply", Choice).claimed_if_set(),
        Attr::new("phase", Choice).claimed_if_set(),
        Attr::new("voltage", Number).claimed_if_set(),
        Attr::new("amperage", Number).claimed_if_set(),
        Attr::new("max_percent_utilization", Number).field("max_utilization").unset("80").claimed_if_set(),
        DESCRIPTION.if_set(),
        CUSTOM_FIELDS,
        COMMENTS,
        MARK_CONNECTED,
        TAGS.people(),
    ],
    keys: &[&["name", "power_panel_id"]],
    dependents: &[detached(CABLES, "powerfeed_id"), JOURNAL],
    ..Kind::PLAIN
};

pub static CIRCUIT_PROVIDER: Kind = Kind {
    resource: "netbox_circuit_provider",
    api: Some("circuits/providers"),
    object_type: "circuits.provider",
    noun: "circuit provider",
    attrs: &[NAME, SLUG.create_only(), CIRCUITS_NOTE.people()],
    keys: &[&["name"], &["slug"]],
    create_before_destroy: true,
    ..SHARED
};

pub static CIRCUIT_TYPE: Kind = Kind {
    resource: "netbox_circuit_type",
    api: Some("circuits/circuit-types"),
    object_type: "circuits.circuittype",
    noun: "circuit type",
    ..CIRCUIT_PROVIDER
};

const CIRCUITS_NOTE: Attr = Attr { since: Version(5, 0, 1), ..DESCRIPTION };

pub static CIRCUIT: Kind = Kind {
    resource: "netbox_circuit",
    api: Some("circuits/circuits"),
    object_type: "circuits.circuit",
    noun: "circuit",
    attrs: &[
        Attr::text("cid"),
        Attr::reference("provider_id", "provider"),
        Attr::reference("type_id", "type"),
        STATUS.claimed_if_set(),
        CIRCUITS_NOTE.if_set(),
        TENANT_ID.if_set(),
    ],
    keys: &[&["cid", "provider_id"]],
    dependents: &[
        deleted(("circuit termination", "circuits/circuit-terminations"), "circuit_id"),
        JOURNAL,
        CONTACTS,
        IMAGES,
    ],
    ..Kind::PLAIN
};

const fn ends_at(name: &'static str, of: &'static str) -> Attr {
    scope(name, of).field("termination")
}

pub static CIRCUIT_END: Kind = Kind {
    resource: "netbox_circuit_termination",
    api: Some("circuits/circuit-terminations"),
    object_type: "circuits.circuittermination",
    noun: "circuit termination",
    attrs: &[
        Attr::text("term_side"),
        Attr::reference("circuit_id", "circuit"),
        ends_at("site_id", "dcim.site"),
        Attr::new("port_speed", Number).if_set(),
        CUSTOM_FIELDS.people(),
        CIRCUITS_NOTE.people(),
        ends_at("location_id", "dcim.location").people(),
        ends_at("provider_network_id", "circuits.providernetwork").people(),
        ends_at("region_id", "dcim.region").people(),
        ends_at("site_group_id", "dcim.sitegroup").people(),
        TAGS.people(),
        Attr::new("upstream_speed", Number).people(),
    ],
    keys: &[&["circuit_id", "term_side"]],
    dependents: &[detached(CABLES, "circuittermination_id"), JOURNAL],
    ..Kind::PLAIN
};
