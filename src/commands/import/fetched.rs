//! All that an import reads of NetBox. Requests grow with pages, not with objects.

use std::{collections::BTreeSet, hash::Hash, rc::Rc};

use rustc_hash::FxHashMap;

use super::prelude::*;
use crate::{
    Error, Result,
    kinds::{SPECS, Spec},
    netbox::api::{Lists, NetBox, Query},
};

/// The parts of NetBox that describe infrastructure. What import has no key for in them is counted.
const APPS: [&str; 7] = ["circuits", "dcim", "ipam", "tenancy", "virtualization", "vpn", "wireless"];

/// What is written. The fields that its row says can be ours are read, and those named here.
static WRITTEN: [(&Kind, &[&str]); 10] = [
    (&DEVICE, &["primary_ip4", "primary_ip6", "oob_ip"]),
    (&VM, &["primary_ip4", "primary_ip6", "virtual_disk_count"]),
    (&INTERFACE, &["primary_mac_address", "module"]),
    (&VM_INTERFACE, &["primary_mac_address", "parent"]),
    (&CABLE, &[]),
    (&MAC, &[]),
    (&VLAN, &["group"]),
    (&PREFIX, &[]),
    (&RANGE, &["role"]),
    (&ADDRESS, &["role", "dns_name", "description"]),
];

/// What is only looked up. The simple kinds are read too.
static LOOKED_UP: [(&Kind, &[&str]); 8] = [
    (&VLAN_GROUP, &["slug", "scope_type", "scope_id"]),
    (&DEVICE_TYPE, &["u_height", "is_full_depth"]),
    (&DEVICE_ROLE, &[]),
    (&IPAM_ROLE, &[]),
    (&PLATFORM, &[]),
    (&TENANT, &[]),
    (&VRF, &["import_targets", "export_targets"]),
    (&TAG, &[]),
];

/// An import does without these where the token may not read them, as it does without a device's other ports.
static DISPENSABLE: [&Kind; 11] = [
    &POWER_PANEL,
    &FEED,
    &CIRCUIT_PROVIDER,
    &CIRCUIT_TYPE,
    &CIRCUIT,
    &CIRCUIT_END,
    &STACK,
    &SERVICE,
    &DISK,
    &ROUTER_GROUP,
    &ROUTER_MEMBER,
];

fn query(kind: &Kind, further: &[&'static str]) -> Query {
    Query::of(kind.api.unwrap_or_default()).fields(fields(kind, further))
}

fn fields(kind: &Kind, further: &[&'static str]) -> Vec<&'static str> {
    let mut fields = further.to_vec();
    for attr in kind.attrs.iter().filter(|attr| attr.owner != Owner::People) {
        fields.push(attr.field);
        if matches!(attr.shape, Shape::Scope(_)) {
            fields.extend(attr.scope_fields());
        }
    }
    fields
}

/// The objects of a simple kind. A key that no provider can send has its field's name for an attribute.
fn query_of(spec: &Spec) -> Query {
    let mut further = Vec::from_iter(spec.keys.iter().filter(|key| !spec.can_send(key)).map(|key| key.attribute));
    // A site's region gives its dc's.
    further.extend((*spec.row == SITE).then_some("region"));
    further.extend((*spec.row == STACK).then_some("master"));
    query(spec.row, &further)
}

/// The lists that an import can do without.
fn dispensable(sites: &[u64]) -> Vec<Query> {
    let mut queries = Vec::new();
    for kind in DISPENSABLE {
        queries.push(match SPECS.iter().find(|spec| spec.row == kind) {
            Some(spec) => query_of(spec),
            None if *kind == CIRCUIT_END => query(kind, &["cable"]),
            None if *kind == ROUTER_GROUP => query(kind, &["ip_addresses"]),
            None => query(kind, &[]),
        });
    }
    for kind in PortKind::CONNECTORS {
        queries.extend(at_sites(query(kind.row(), &["module"]), sites));
        let mut fields = fields(kind.row(), &["device_type"]);
        fields.retain(|field| *field != "device");
        queries.push(Query::of(kind.templates()).fields(fields));
    }
    queries
}

fn at_sites(query: Query, sites: &[u64]) -> Vec<Query> {
    if sites.is_empty() { vec![query] } else { query.any_of("site_id", sites) }
}

pub struct Fetched {
    lists: Lists,
    pub version: Option<Version>,
    /// The IDs of the sites that were asked for; none for all of NetBox.
    sites: Vec<u64>,
    /// Each list that has no key, with its length; and each that the token may not read.
    pub others: Vec<(String, Option<usize>)>,
}

impl std::ops::Deref for Fetched {
    type Target = Lists;
    fn deref(&self) -> &Lists {
        &self.lists
    }
}

impl Fetched {
    pub async fn read(netbox: &mut NetBox, slugs: &[Slug]) -> Result<Self> {
        let (mut lists, version) = (Lists::default(), netbox.version().await?);
        let mut queries: Vec<_> = LOOKED_UP.iter().map(|(kind, further)| query(kind, further)).collect();
        queries.extend(SPECS.iter().filter(|spec| !DISPENSABLE.contains(&spec.row)).map(|spec| query_of(spec)));
        // A context is written only if all that selects its hosts can be said, so every field counts.
        queries.push(Query::of(CONFIG_CONTEXT.api.unwrap_or_default()));
        let mut read: Vec<_> = queries.iter().map(|query| query.list).collect();
        lists.add(netbox.read(queries).await?);
        let site = |slug: &Slug| {
            let site = lists.of(&SITE).iter().find(|site| site.text("/slug") == &**slug);
            site.map(|site| site.id)
                .ok_or_else(|| Error::new(format!("NetBox has no site with the slug {}", quoted(slug))))
        };
        let sites = slugs.iter().map(site).collect::<Result<Vec<_>>>()?;

        let mut queries = vec![Query::of(PortKind::Interface.templates()).fields(["name", "type", "device_type"])];
        for (kind, further) in WRITTEN {
            let is_at_a_site = [&DEVICE, &VM, &INTERFACE, &CABLE].contains(&kind);
            queries.extend(at_sites(query(kind, further), if is_at_a_site { &sites } else { &[] }));
            read.extend(kind.api);
        }
        let mut further = dispensable(&sites);
        let names = BTreeSet::from_iter(further.iter().map(|query| query.list));
        let mut others = netbox.lengths(names.iter().map(ToString::to_string).collect()).await?;
        further.retain(|query| others.iter().any(|(list, length)| list == query.list && *length > Some(0)));
        others.retain(|(_, length)| length.is_none());
        read.extend(names);
        queries.extend(further);
        lists.add(netbox.read(queries).await?);

        // These are parts of other objects, or no list at all.
        let parts = ["-templates", "/cable-terminations", "/connected-device"];
        let is_unread = |list: &String| !read.contains(&list.as_str()) && !parts.iter().any(|end| list.ends_with(end));
        let mut unread = Vec::new();
        for app in APPS {
            unread.extend(netbox.lists_of(app).await?.into_iter().filter(is_unread));
        }
        others.extend(netbox.lengths(unread).await?);
        Ok(Self { lists, version, sites, others })
    }

    /// Whether what is at this site, or at none, was asked for.
    pub fn covers(&self, site: Option<u64>) -> bool {
        self.is_all() || site.is_some_and(|site| self.sites.contains(&site))
    }

    /// Whether all of NetBox was asked for.
    pub fn is_all(&self) -> bool {
        self.sites.is_empty()
    }

    /// The kinds that are looked up, with how many NetBox has.
    pub fn looked_up(&self) -> impl Iterator<Item = (&'static Kind, usize)> {
        let simple = SPECS.iter().filter(|spec| !spec.is_imported).map(|spec| spec.row);
        LOOKED_UP.iter().map(|(kind, _)| *kind).chain(simple).map(|kind| (kind, self.of(kind).len()))
    }
}

/// How many records have each key.
pub fn tally<'r, K: Hash + Eq>(records: &'r [Rc<Record>], key: impl Fn(&'r Record) -> K) -> FxHashMap<K, usize> {
    let mut counts = FxHashMap::default();
    for record in records {
        *counts.entry(key(record)).or_default() += 1;
    }
    counts
}
