//! Records what only NetBox knows, so that offline checks and `next` can see it.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    base::{
        tree::{Entry, Tree},
        value::{DcId, PrefixStatus},
    },
    load::PULLED,
    model::{Estate, in_dc},
    survey::{self, Servers, prefixes, prelude::*, pulled::PulledDc, ranges, vlans::NetBoxVlans},
};

/// What to record for each of `dcs` that has a subnet or a VLAN in NetBox, and notes for the user.
pub async fn pull(estate: &Estate, mut servers: Servers, dcs: &[DcId]) -> Result<(Vec<PulledDc>, BTreeSet<String>)> {
    let has_numbers = |dc: &DcId| !in_dc(&estate.subnets, dc).is_empty() || estate.vlans_of(dc).next().is_some();
    let mut views = View::all(estate, |dc| dcs.contains(dc) && estate.settings.dc(dc).netbox && has_numbers(dc));
    views.retain(|view| !view.is_catalog());
    for view in &mut views {
        // Addresses, and the prefixes, hosts and interfaces that they are found by.
        view.narrow(|it| {
            [&ADDRESS, &ALLOCATION, &PREFIX].contains(&it.kind)
                || HOST_KINDS.iter().any(|host| [host.host, host.interface].contains(&it.kind))
        });
    }
    let mut by_server = BTreeMap::<_, Vec<_>>::new();
    for survey in survey::survey(&mut servers, &views, &[], Purpose::Inspect).await? {
        let url = servers.url_of(&estate.settings, &survey.view.unit)?;
        by_server.entry(url).or_default().push((&survey.view.unit, PulledDc::of(&survey)));
    }
    let (mut pulled, mut notes) = (BTreeMap::new(), BTreeSet::new());
    for (url, of_server) in by_server {
        let netbox = servers.at(&url)?;
        let mut ranges = ranges::by_dc(estate, &read_ranges(netbox, &mut notes).await?);
        let mut prefixes = prefixes::by_dc(estate, &read_prefixes(netbox, estate).await?);
        let vlans = read_vlans(netbox, estate, &mut notes).await?;
        for (dc, mut record) in of_server {
            record.ranges = ranges.remove(dc).unwrap_or_default();
            record.prefixes = prefixes.remove(dc).unwrap_or_default();
            if let Some(vlans) = &vlans {
                record.vlans = Some(vlans.of_dc(netbox, estate, dc).await?);
            }
            pulled.insert(dc, record);
        }
    }
    Ok((pulled.into_values().collect(), notes))
}

async fn read_ranges(netbox: &mut NetBox, notes: &mut BTreeSet<String>) -> Result<Records> {
    let list = RANGE.api.unwrap_or_default();
    if !forbidden(netbox, &[list]).await?.is_empty() {
        notes.insert(format!("The token may not read {list}, so `ips --next` may offer an address in one."));
        return Ok(Vec::new());
    }
    Ok(netbox.read(vec![Query::of(list).fields(ranges::FIELDS)]).await?.into_values().flatten().collect())
}

async fn read_prefixes(netbox: &mut NetBox, estate: &Estate) -> Result<Records> {
    if estate.subnets.iter().all(|subnet| *subnet.status != PrefixStatus::Container) {
        return Ok(Vec::new());
    }
    let query = Query::of(PREFIX.api.unwrap_or_default()).fields(prefixes::FIELDS);
    Ok(netbox.read(vec![query]).await?.into_values().flatten().collect())
}

async fn read_vlans(netbox: &mut NetBox, estate: &Estate, notes: &mut BTreeSet<String>) -> Result<Option<NetBoxVlans>> {
    let lists = forbidden(netbox, &NetBoxVlans::lists()).await?.join(" or ");
    if !lists.is_empty() {
        notes.insert(format!("The token may not read {lists}, so `next vlan` may offer an ID that is taken."));
        return Ok(None);
    }
    NetBoxVlans::read(netbox, estate).await.map(Some)
}

/// Those of `lists` that the token may not read.
async fn forbidden(netbox: &NetBox, lists: &[&str]) -> Result<Vec<String>> {
    let mut lengths = netbox.lengths(lists.iter().map(|list| list.to_string()).collect()).await?;
    lengths.sort();
    Ok(lengths.into_iter().filter(|(_, length)| length.is_none()).map(|(list, _)| list).collect())
}

/// An estate without what was last pulled. A stale or conflicted file must not stop the commands that ask NetBox itself.
pub struct WithoutPulled<'t>(pub &'t dyn Tree);

impl Tree for WithoutPulled<'_> {
    fn list(&self, folder: &str) -> Result<Vec<Entry>> {
        let mut entries = self.0.list(folder)?;
        if folder.starts_with("config/") && folder.split('/').count() == 3 {
            entries.retain(|entry| entry.name != format!("{PULLED}.yaml"));
        }
        Ok(entries)
    }

    fn read(&self, path: &str, limit: usize) -> Result<Option<Vec<u8>>> {
        self.0.read(path, limit)
    }
}
