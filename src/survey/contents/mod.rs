//! Reads the part of NetBox that bears on each unit. Requests grow with pages, not with objects or units.

mod batch;
mod short_lists;
mod unit;

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use rustc_hash::{FxHashMap, FxHashSet};

use self::{short_lists::ShortLists, unit::UnitReader};
use super::{RecordKey, interface_of, prelude::*};
use crate::netbox::api::Lists;

/// The field that has the interface that an address is on.
const HOLDER: &str = "assigned_object";

#[derive(Default)]
pub struct Contents {
    pub lists: Lists,
    /// The IDs of the unit's sites.
    sites: BTreeSet<u64>,
    /// A site's ID and a VLAN's, for each VLAN that the site may use. It has only the sites where that is in doubt.
    pub vlans_at_site: FxHashSet<(u64, u64)>,
}

impl Contents {
    /// The contents of each unit, given as its view and then its earlier view if it has one. All are in one NetBox.
    ///
    /// Only the kinds that the views have are read, so a token needs no more.
    pub async fn read(netbox: &mut NetBox, units: &[Vec<&View<'_>>], purpose: Purpose) -> Result<Vec<Self>> {
        let (mut readers, mut short_lists) = (Vec::new(), ShortLists::default());
        for views in units {
            let mut reader = UnitReader { views: views.clone(), purpose, contents: Self::default() };
            reader.read_short_lists(netbox, &mut short_lists).await?;
            readers.push(reader);
        }
        read_vlans_at_sites(netbox, &mut readers).await?;
        for round in unit::rounds() {
            let answers = batch::read(netbox, readers.iter().map(round).collect()).await?;
            for (reader, lists) in readers.iter_mut().zip(answers) {
                reader.contents.lists.add(lists);
            }
        }
        let mut all: Vec<_> = readers.into_iter().map(|reader| reader.contents).collect();
        add_holders(netbox, &mut all).await?;
        Ok(all)
    }

    pub fn is_at_our_site(&self, host: &Record) -> bool {
        host.id_in("site").is_some_and(|site| self.sites.contains(&site))
    }

    fn assigned_addresses(&self) -> impl Iterator<Item = &Rc<Record>> {
        self.lists.of(&ADDRESS).iter().filter(|address| address.id_at("/assigned_object_id").is_some())
    }
}

/// Only NetBox knows which regions and groups a site lies in, and it answers for one site at a time. So a site is asked
/// about only if it does not itself have exactly one VLAN with a VID that the unit uses, and some group has one.
async fn read_vlans_at_sites(netbox: &mut NetBox, readers: &mut [UnitReader<'_>]) -> Result<()> {
    // A unit that has any VLAN is given them all.
    let vlans = readers.iter().map(|reader| reader.contents.lists.of(&VLAN)).find(|vlans| !vlans.is_empty());
    let (mut in_groups, mut counts_at_sites) = (FxHashSet::default(), FxHashMap::<_, usize>::default());
    for vlan in vlans.unwrap_or_default() {
        let vid = vlan.id_at("/vid").unwrap_or_default();
        if vlan.id_in("group").is_some() {
            in_groups.insert(vid);
        }
        *counts_at_sites.entry((vlan.id_in("site"), vid)).or_default() += 1;
    }
    let mut in_doubt = Vec::new();
    for reader in readers {
        let without_group = reader.blocks(&VLAN).filter(|block| block.attribute("group_id").is_none());
        let vids: Vec<u64> = without_group.filter_map(|block| block.title()?.parse().ok()).collect();
        let Contents { sites, vlans_at_site, .. } = &mut reader.contents;
        let is_in_doubt = |site, vid| in_groups.contains(&vid) && counts_at_sites.get(&(Some(site), vid)) != Some(&1);
        let sites = sites.iter().copied().filter(|&site| vids.iter().any(|&vid| is_in_doubt(site, vid)));
        in_doubt.push((Vec::from_iter(sites), vlans_at_site));
    }
    let query = |&site: &u64| Query::of(VLAN.api.unwrap_or_default()).fields([]).with("available_at_site", site);
    // All go out together, and each is then answered from what `netbox` remembers.
    netbox.read(in_doubt.iter().flat_map(|(sites, _)| sites).map(query).collect()).await?;
    for (sites, vlans_at_site) in in_doubt {
        for site in sites {
            let vlans = netbox.read(vec![query(&site)]).await?.into_values().flatten();
            vlans_at_site.extend(vlans.map(|vlan| (site, vlan.id)));
        }
    }
    Ok(())
}

/// Gives each address its [`HOLDER`]. That field costs NetBox more than all the rest, so it is asked for only where
/// the address is not on an interface that has been read.
async fn add_holders(netbox: &mut NetBox, all: &mut [Contents]) -> Result<()> {
    let (list, mut unknown) = (ADDRESS.api.unwrap_or_default(), Vec::new());
    for contents in all.iter() {
        for address in contents.assigned_addresses() {
            if interface_of(&contents.lists, address).is_none() && address.fields[HOLDER].is_null() {
                unknown.push(address.id);
            }
        }
    }
    let mut fetched = Lists::default();
    fetched.add(netbox.read(Query::of(list).fields([HOLDER]).any_of("id", unknown)).await?);
    for contents in all {
        let mut completed = Vec::new();
        for address in contents.assigned_addresses() {
            if let Some(interface) = interface_of(&contents.lists, address) {
                completed.push(Rc::new(address.with(HOLDER, interface.fields.clone())));
            } else if let Some(again) = fetched.find(list, address.id) {
                completed.push(Rc::new(address.with(HOLDER, again.fields[HOLDER].clone())));
            }
        }
        contents.lists.add([(list, completed)]);
    }
    Ok(())
}

/// Reads objects again, whole. That is slow to serve, so it is for the few that are to be deleted.
pub async fn with_every_field(netbox: &mut NetBox, keys: impl Iterator<Item = &RecordKey>) -> Result<Lists> {
    let mut ids = BTreeMap::<_, Vec<_>>::new();
    for &(list, id) in keys {
        ids.entry(list).or_default().push(id);
    }
    let mut lists = Lists::default();
    lists.add(netbox.read(ids.into_iter().flat_map(|(list, ids)| Query::of(list).any_of("id", ids)).collect()).await?);
    Ok(lists)
}
