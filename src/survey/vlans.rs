//! Other people's VLANs that a dc could use. Their IDs are not ours to offer.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::prelude::*;
use crate::{
    base::value::{DcId, Slug, printable},
    model::{Model, VLAN_IDS},
};

/// One dc's, as `netbox-ips.yaml` lists them.
#[derive(Debug, Default, Serialize)]
pub struct ListedVlans {
    pub vlans: BTreeSet<ListedVlan>,
    pub vlan_groups: BTreeSet<ListedGroup>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct ListedVlan {
    id: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    group: Option<Slug>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct ListedGroup {
    slug: Slug,
    /// Empty if it permits all.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    ids: Vec<ListedIds>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct ListedIds {
    start: u64,
    stop: u64,
}

/// What one NetBox has.
pub struct NetBoxVlans {
    /// Those that are no dc's.
    foreign: Records,
    groups: Records,
    sites: Records,
}

impl NetBoxVlans {
    /// The lists that a token must be able to read.
    pub fn lists() -> [&'static str; 2] {
        [&VLAN, &VLAN_GROUP].map(|kind| kind.api.unwrap_or_default())
    }

    pub async fn read(netbox: &mut NetBox, model: &Model) -> Result<Self> {
        let ([vlans, groups], sites) = (Self::lists(), SITE.api.unwrap_or_default());
        let queries = vec![
            Query::of(vlans).fields(["vid", "name", "site", "group"]),
            Query::of(groups).fields(["slug", "scope_type", "scope_id", "vid_ranges"]),
            Query::of(sites).fields(["slug"]),
        ];
        let mut lists = netbox.read(queries).await?;
        let [mut foreign, groups, sites] = [vlans, groups, sites].map(|list| lists.remove(list).unwrap_or_default());

        // A VLAN is known by its group, or else by its site.
        let mut ours = BTreeSet::new();
        for vlan in model.vlans.all.values().flatten() {
            match &vlan.group {
                Some(group) => ours.insert((vlan.id, &**group, "")),
                None => ours.insert((vlan.id, "", vlan.site.as_deref().unwrap_or_default())),
            };
        }
        foreign.retain(|record| {
            let (id, group, site) = (vid(record), record.text("/group/slug"), record.text("/site/slug"));
            let is_ours_by_site = (group.is_empty() || !site.is_empty()) && ours.contains(&(id, "", site));
            let is_ours_by_group = !group.is_empty() && ours.contains(&(id, group, ""));
            VLAN_IDS.contains(&id) && !is_ours_by_site && !is_ours_by_group
        });
        Ok(Self { foreign, groups, sites })
    }

    /// Those that NetBox offers at the dc's sites, and those of the groups that its files name.
    pub async fn of_dc(&self, netbox: &mut NetBox, model: &Model, dc: &DcId) -> Result<ListedVlans> {
        let slugs = model.sites_of(dc);
        let sites = self.sites.iter().filter(|site| slugs.contains(site.text("/slug")));
        let sites: BTreeSet<_> = sites.map(|site| site.id).collect();
        let named: BTreeSet<_> = model.vlans_of(dc).filter_map(|(_, vlan)| vlan.group.as_deref()).collect();
        let from_above = self.groups_above(netbox, &sites).await?;

        let mut groups = BTreeMap::new();
        for group in &self.groups {
            let is_in_scope = match group.id_at("/scope_id") {
                Some(scope) => group.text("/scope_type") == SITE.object_type && sites.contains(&scope),
                None => true,
            };
            if is_in_scope || from_above.contains(&group.id) || named.contains(group.text("/slug")) {
                groups.insert(group.id, group);
            }
        }
        let mut listed = ListedVlans::default();
        for vlan in &self.foreign {
            let group = vlan.id_in("group");
            let is_near = match (group, vlan.id_in("site")) {
                (_, Some(site)) if sites.contains(&site) => true,
                (Some(group), _) => groups.contains_key(&group),
                (None, site) => site.is_none(),
            };
            if is_near {
                let name = vlan.shown("name").map(|name| printable(&name).to_string());
                listed.vlans.insert(ListedVlan { id: vid(vlan), group: vlan.text("/group/slug").parse().ok(), name });
            }
        }
        for group in groups.into_values() {
            if let Ok(slug) = group.text("/slug").parse() {
                listed.vlan_groups.insert(ListedGroup { slug, ids: permitted_ids(group) });
            }
        }
        Ok(listed)
    }

    /// The groups of the regions and site groups that `sites` lie in. NetBox tells them only by their VLANs.
    async fn groups_above(&self, netbox: &mut NetBox, sites: &BTreeSet<u64>) -> Result<BTreeSet<u64>> {
        let is_above_sites = |group: &Record| ["dcim.region", "dcim.sitegroup"].contains(&group.text("/scope_type"));
        let above: BTreeSet<_> = self.groups.iter().filter(|it| is_above_sites(it)).map(|it| it.id).collect();
        if above.is_empty() {
            return Ok(above);
        }
        let query = |site| Query::of(VLAN.api.unwrap_or_default()).fields(["group"]).with("available_at_site", site);
        let vlans = netbox.read(sites.iter().map(query).collect()).await?.into_values().flatten();
        Ok(vlans.filter_map(|vlan| vlan.id_in("group")).filter(|group| above.contains(group)).collect())
    }
}

fn vid(vlan: &Record) -> u64 {
    vlan.id_at("/vid").unwrap_or_default()
}

fn permitted_ids(group: &Record) -> Vec<ListedIds> {
    let mut ranges = Vec::new();
    for range in group.fields["vid_ranges"].as_array().into_iter().flatten() {
        let end = |at: usize| Some(range[at].as_u64()?.clamp(*VLAN_IDS.start(), *VLAN_IDS.end()));
        let (Some(start), Some(stop)) = (end(0), end(1)) else { continue };
        if (start..=stop) == VLAN_IDS {
            return Vec::new();
        }
        ranges.push(ListedIds { start, stop });
    }
    ranges
}
