//! Sites, locations and racks.

use super::{
    dependents::*,
    kind::{Shape::*, *},
};

/// Each comes after those that its keys refer to.
pub(super) static PLACES: &[&Kind] = &[&SITE, &LOCATION, &RACK, &RACKS];

pub static SITE: Kind = Kind {
    resource: "netbox_site",
    api: Some("dcim/sites"),
    object_type: "dcim.site",
    noun: "site",
    attrs: &[
        NAME.claimed_if_set(),
        SLUG,
        STATUS.unset("active").if_set(),
        DESCRIPTION.if_set(),
        Attr::text("facility").if_set(),
        Attr::text("timezone").field("time_zone").nullable().if_set(),
        TENANT_ID.if_set(),
        Attr::new("asn_ids", Refs).field("asns").people(),
        COMMENTS,
        CUSTOM_FIELDS,
        Attr::reference("group_id", "group").people(),
        Attr::new("latitude", Number).people(),
        Attr::new("longitude", Number).people(),
        Attr::text("physical_address").people(),
        Attr::reference("region_id", "region").people(),
        Attr::text("shipping_address").people(),
        TAGS.people(),
    ],
    keys: &[&["slug"]],
    looked_up_by: Some("slug"),
    dependents: &[
        JOURNAL,
        CONTACTS,
        IMAGES,
        deleted(("circuit termination", "circuits/circuit-terminations"), "site_id"),
        blocks(DEVICES, "site_id"),
        blocks(RACK_LIST, "site_id"),
        blocks(VLANS, "site_id"),
        blocks(VMS, "site_id"),
        blocks(("power panel", "dcim/power-panels"), "site_id"),
        deleted(("location", "dcim/locations"), "site_id"),
        deleted(CLUSTERS, "site_id"),
        deleted(PREFIXES, "site_id"),
    ],
    ..Kind::PLAIN
};

pub static LOCATION: Kind = Kind {
    resource: "netbox_location",
    api: Some("dcim/locations"),
    object_type: "dcim.location",
    noun: "location",
    attrs: &[
        NAME,
        SLUG.create_only(),
        SITE_ID,
        Attr::reference("parent_id", "parent"),
        DESCRIPTION.if_set(),
        CUSTOM_FIELDS,
        Attr::text("facility").people(),
        TAGS.people(),
        TENANT_ID,
    ],
    keys: &[&["site_id", "parent_id", "name"], &["site_id", "parent_id", "slug"]],
    looked_up_by: Some("name"),
    // NetBox deletes a location's prefixes with it, so they must move on first.
    create_before_destroy: true,
    dependents: &[
        blocks(DEVICES, "location_id"),
        blocks(("power panel", "dcim/power-panels"), "location_id"),
        detached(RACK_LIST, "location_id"),
        deleted(("location", "dcim/locations"), "parent_id"),
        deleted(PREFIXES, "location_id"),
        deleted(CLUSTERS, "location_id"),
        deleted(("VLAN group", "ipam/vlan-groups"), "location"),
        deleted(("wireless LAN", "wireless/wireless-lans"), "location_id"),
        deleted(("circuit termination", "circuits/circuit-terminations"), "location_id"),
        JOURNAL,
        CONTACTS,
        IMAGES,
    ],
    ..Kind::PLAIN
};

pub static RACK: Kind = Kind {
    resource: "netbox_rack",
    api: Some("dcim/racks"),
    object_type: "dcim.rack",
    noun: "rack",
    attrs: &[
        NAME,
        SITE_ID,
        LOCATION_ID,
        STATUS.claimed_if_set(),
        Attr::new("u_height", Number).unset("42").if_set(),
        DESCRIPTION.if_set(),
        TENANT_ID.if_set(),
        Attr::text("asset_tag").people(),
        COMMENTS,
        CUSTOM_FIELDS,
        flag("desc_units").if_set(),
        Attr::text("facility_id").people(),
        Attr::new("form_factor", Choice).people(),
        Attr::new("max_weight", Number).people(),
        Attr::new("mounting_depth", Number).people(),
        Attr::new("outer_depth", Number).people(),
        Attr::new("outer_unit", Choice).people(),
        Attr::new("outer_width", Number).people(),
        Attr::reference("rack_type_id", "rack_type").since(5, 7).people(),
        ROLE_ID.people(),
        Attr::text("serial").people(),
        TAGS.people(),
        Attr::new("weight", Number).people(),
        Attr::new("weight_unit", Choice).people(),
        Attr::new("width", Choice).unset("19").people(),
    ],
    keys: &[&["site_id", "name"]],
    // NetBox will not delete a rack until its devices have moved on.
    create_before_destroy: true,
    dependents: &[
        blocks(DEVICES, "rack_id"),
        blocks(("power feed", "dcim/power-feeds"), "rack_id"),
        deleted(("rack reservation", "dcim/rack-reservations"), "rack_id"),
        JOURNAL,
        CONTACTS,
        IMAGES,
    ],
    ..Kind::PLAIN
};

/// The only way to look a rack up: a list, filtered by `name` and `site_id`.
pub static RACKS: Kind = Kind { resource: "netbox_racks", api: RACK.api, noun: "rack", ..Kind::PLAIN };
