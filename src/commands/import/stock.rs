//! All that an import reads of NetBox. Requests grow with pages, not with objects.

use crate::{
    Error, Result,
    base::value::{Slug, Version, quoted},
    netbox::{
        api::{Lists, NetBox, Query},
        *,
    },
};

pub const TEMPLATES: &str = "dcim/interface-templates";
/// The parts of NetBox that describe infrastructure. What import has no key for in them is counted.
const APPS: [&str; 7] = ["circuits", "dcim", "ipam", "tenancy", "virtualization", "vpn", "wireless"];

const HOST: &str = "name site role platform status description tenant tags local_context_data custom_fields cluster \
                    primary_ip4 primary_ip6";
const PORT: &str = "name description enabled mtu parent mode untagged_vlan tagged_vlans primary_mac_address";

/// What is written, with the fields that are read.
static DESCRIBED: [(&Kind, &[&str]); 10] = [
    (&DEVICE, &[HOST, "device_type serial asset_tag rack position face oob_ip"]),
    (&VM, &[HOST, "device vcpus memory disk virtual_disk_count"]),
    (&INTERFACE, &[PORT, "device type lag mgmt_only module"]),
    (&VM_INTERFACE, &[PORT, "virtual_machine"]),
    (&CABLE, &["a_terminations b_terminations"]),
    (&MAC, &["mac_address assigned_object_type assigned_object_id"]),
    (&VLAN, &["vid name site group status description tenant"]),
    (&PREFIX, &["prefix vrf scope_type scope_id vlan status description role tenant is_pool tags custom_fields"]),
    (&RANGE, &["start_address end_address vrf role description"]),
    (&ADDRESS, &["address vrf status role dns_name description assigned_object_type assigned_object_id"]),
];

/// What is only looked up.
static LOOKED_UP: [(&Kind, &[&str]); 12] = [
    (&SITE, &["slug region"]),
    (&RACK, &["name site"]),
    (&CLUSTER, &["name"]),
    (&VLAN_GROUP, &["slug scope_type scope_id"]),
    (&DEVICE_TYPE, &["model slug manufacturer u_height is_full_depth"]),
    (&DEVICE_ROLE, &["name"]),
    (&IPAM_ROLE, &["name"]),
    (&PLATFORM, &["name"]),
    (&TENANT, &["name"]),
    (&VRF, &["name"]),
    (&TAG, &["name slug"]),
    (&CONFIG_CONTEXT, &["name data"]),
];

pub struct Stock {
    lists: Lists,
    pub version: Option<Version>,
    /// The IDs of the sites that were asked for; `None` for all of NetBox.
    sites: Option<Vec<u64>>,
    /// Each list that has no key, with its length if the token may read it.
    pub others: Vec<(String, Option<usize>)>,
}

impl std::ops::Deref for Stock {
    type Target = Lists;
    fn deref(&self) -> &Lists {
        &self.lists
    }
}

impl Stock {
    pub async fn read(netbox: &mut NetBox, slugs: &[Slug]) -> Result<Self> {
        let query = |(kind, fields): &(&Kind, &[&str])| {
            Query::of(kind.api.unwrap_or_default()).fields(fields.iter().flat_map(|fields| fields.split(' ')))
        };
        let (mut lists, version) = (Lists::default(), netbox.version().await?);
        lists.add(netbox.read(LOOKED_UP.iter().map(query).collect()).await?);
        let site = |slug: &Slug| {
            let site = lists.of(&SITE).iter().find(|site| site.text("/slug") == &**slug);
            site.map(|site| site.id)
                .ok_or_else(|| Error::new(format!("NetBox has no site with the slug {}", quoted(slug))))
        };
        let sites = (!slugs.is_empty()).then(|| slugs.iter().map(site).collect::<Result<Vec<_>>>()).transpose()?;

        let narrowed = |row @ (kind, _): &(&Kind, &[&str])| match &sites {
            Some(sites) if [DEVICE.api, VM.api, INTERFACE.api, CABLE.api].contains(&kind.api) => {
                query(row).any_of("site_id", sites)
            }
            _ => vec![query(row)],
        };
        let templates = Query::of(TEMPLATES).fields(["name", "device_type"]);
        lists.add(netbox.read(DESCRIBED.iter().flat_map(narrowed).chain([templates]).collect()).await?);

        let is_read = |list: &str| DESCRIBED.iter().chain(&LOOKED_UP).any(|(kind, _)| kind.api == Some(list));
        // These are parts of other objects, or no list at all.
        let is_part = |list: &str| {
            ["-templates", "/cable-terminations", "/connected-device"].iter().any(|end| list.ends_with(end))
        };
        let mut unread = Vec::new();
        for app in APPS {
            unread.extend(netbox.lists_of(app).await?.into_iter().filter(|list| !is_read(list) && !is_part(list)));
        }
        Ok(Self { lists, version, sites, others: netbox.lengths(unread).await? })
    }

    /// Whether what is at this site, or at none, was asked for.
    pub fn covers(&self, site: Option<u64>) -> bool {
        self.sites.as_ref().is_none_or(|sites| site.is_some_and(|site| sites.contains(&site)))
    }

    /// The kinds that are looked up, with how many NetBox has.
    pub fn looked_up(&self) -> impl Iterator<Item = (&'static Kind, usize)> {
        LOOKED_UP.iter().map(|(kind, _)| (*kind, self.of(kind).len()))
    }
}
