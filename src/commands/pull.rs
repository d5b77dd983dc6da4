//! Records the addresses that only NetBox knows, so that offline checks can see them.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    base::{
        tree::{Entry, Tree},
        value::DcId,
    },
    load::PULLED,
    model::{Estate, in_dc},
    survey::{self, Servers, prelude::*, pulled::PulledDc, ranges},
};

/// What to record for each of `dcs` that has a subnet in NetBox, and notes for the user.
pub async fn pull(estate: &Estate, mut servers: Servers, dcs: &[DcId]) -> Result<(Vec<PulledDc>, BTreeSet<String>)> {
    let has_subnets = |dc: &DcId| estate.settings.dc(dc).netbox && !in_dc(&estate.subnets, dc).is_empty();
    let mut views = View::all(estate, |dc| dcs.contains(dc) && has_subnets(dc));
    views.retain(|view| !view.is_catalog());
    for view in &mut views {
        // Addresses, and the prefixes, hosts and interfaces that they are found by.
        view.narrow(|it| {
            [&ADDRESS, &ALLOCATION, &PREFIX].contains(&it.kind)
                || HOST_KINDS.iter().any(|host| [host.host, host.interface].contains(&it.kind))
        });
    }
    let (mut pulled, mut notes, mut ranges_by_server) = (Vec::new(), BTreeSet::new(), BTreeMap::new());
    for survey in survey::survey(&mut servers, &views, &[], Purpose::Inspect).await? {
        let unit = &survey.view.unit;
        let url = servers.url_of(&estate.settings, unit)?;
        if !ranges_by_server.contains_key(&url) {
            let records = read_ranges(servers.at(&url)?, &mut notes).await?;
            ranges_by_server.insert(url.clone(), ranges::by_dc(estate, &records));
        }
        let ranges = ranges_by_server.get_mut(&url).and_then(|by_dc| by_dc.remove(unit)).unwrap_or_default();
        pulled.push(PulledDc { ranges, ..PulledDc::of(&survey) });
    }
    Ok((pulled, notes))
}

async fn read_ranges(netbox: &mut NetBox, notes: &mut BTreeSet<String>) -> Result<Records> {
    let list = RANGE.api.unwrap_or_default();
    if netbox.lengths(vec![list.into()]).await?.iter().any(|(_, length)| length.is_none()) {
        notes.insert(format!("The token may not read {list}, so `ips --next` may offer an address in one."));
        return Ok(Vec::new());
    }
    Ok(netbox.read(vec![Query::of(list).fields(ranges::FIELDS)]).await?.into_values().flatten().collect())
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
