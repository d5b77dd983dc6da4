//! All that an import reads of NetBox. Requests grow with pages, not with objects.

use std::{hash::Hash, rc::Rc};

use rustc_hash::FxHashMap;

use super::prelude::*;
use crate::{
    Error, Result,
    kinds::SPECS,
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
static LOOKED_UP: [(&Kind, &[&str]); 9] = [
    (&VLAN_GROUP, &["slug", "scope_type", "scope_id"]),
    (&DEVICE_TYPE, &["u_height", "is_full_depth"]),
    (&DEVICE_ROLE, &[]),
    (&IPAM_ROLE, &[]),
    (&PLATFORM, &[]),
    (&TENANT, &[]),
    (&VRF, &[]),
    (&TAG, &[]),
    (&CONFIG_CONTEXT, &[]),
];

fn query(kind: &Kind, further: &[&'static str]) -> Query {
    let mut fields = further.to_vec();
    for attr in kind.attrs.iter().filter(|attr| attr.owner != Owner::People) {
        fields.push(attr.field);
        if matches!(attr.shape, Shape::Scope(_)) {
            fields.extend(["scope_type", "scope_id"]);
        }
    }
    Query::of(kind.api.unwrap_or_default()).fields(fields)
}

pub struct Fetched {
    lists: Lists,
    pub version: Option<Version>,
    /// The IDs of the sites that were asked for; none for all of NetBox.
    sites: Vec<u64>,
    /// Each list that has no key, with its length if the token may read it.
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
        // A site's region gives its dc's, and a rack's first unit says whether a file can describe it.
        let further = |row: &Kind| {
            if *row == SITE {
                &["region"][..]
            } else if *row == RACK {
                &["starting_unit"][..]
            } else {
                &[]
            }
        };
        queries.extend(SPECS.iter().map(|spec| query(spec.row, further(spec.row))));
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
            if !sites.is_empty() && [&DEVICE, &VM, &INTERFACE, &CABLE].contains(&kind) {
                queries.extend(query(kind, further).any_of("site_id", &sites));
            } else {
                queries.push(query(kind, further));
            }
            read.extend(kind.api);
        }
        lists.add(netbox.read(queries).await?);

        // These are parts of other objects, or no list at all.
        let parts = ["-templates", "/cable-terminations", "/connected-device"];
        let is_unread = |list: &String| !read.contains(&list.as_str()) && !parts.iter().any(|end| list.ends_with(end));
        let mut unread = Vec::new();
        for app in APPS {
            unread.extend(netbox.lists_of(app).await?.into_iter().filter(is_unread));
        }
        Ok(Self { lists, version, sites, others: netbox.lengths(unread).await? })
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
