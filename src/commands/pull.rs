//! Records the addresses that only NetBox knows, so that offline checks can see them.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    Result,
    base::{
        tree::{Entry, Tree},
        value::DcId,
    },
    load::PULLED,
    model::{Estate, in_dc},
    netbox::{ADDRESS, ALLOCATION, CLUSTER, DEVICE, INTERFACE, PREFIX, RANGE, SITE, VM, VM_INTERFACE, VRF, api::Query},
    survey::{self, Purpose, Servers, View, pulled::Pulled, ranges},
};

/// What to record for each of `dcs` that has a subnet in NetBox, and notes for the user.
pub async fn pull(estate: &Estate, mut servers: Servers, dcs: &[DcId]) -> Result<(Vec<Pulled>, BTreeSet<String>)> {
    let has_subnets = |dc: &DcId| estate.settings.dc(dc).netbox && !in_dc(&estate.subnets, dc).is_empty();
    let mut views = View::all(estate, |dc| dcs.contains(dc) && has_subnets(dc));
    views.retain(|view| !view.is_catalog());
    let needed = [&SITE, &VRF, &PREFIX, &DEVICE, &INTERFACE, &CLUSTER, &VM, &VM_INTERFACE, &ADDRESS, &ALLOCATION];
    views.iter_mut().for_each(|view| view.resources.retain(|at, _| needed.iter().any(|kind| kind.is(at))));
    let (mut pulled, mut notes, mut ranges) = (Vec::new(), BTreeSet::new(), BTreeMap::new());
    for survey in survey::survey(&mut servers, &views, &[], Purpose::Inspect).await? {
        let unit = &survey.view.unit;
        let url = servers.url_of(&estate.settings, unit)?;
        if !ranges.contains_key(&url) {
            let (netbox, list) = (servers.of(&estate.settings, unit)?, RANGE.api.unwrap_or_default());
            let mut records = Vec::new();
            if netbox.lengths(vec![list.into()]).await?.iter().all(|(_, length)| length.is_some()) {
                records
                    .extend(netbox.read(vec![Query::of(list).fields(ranges::FIELDS)]).await?.into_values().flatten());
            } else {
                notes.insert(format!("The token may not read {list}, so `ips --next` may offer an address in one."));
            }
            ranges.insert(url.clone(), ranges::by_dc(estate, &records));
        }
        let ranges = ranges.get_mut(&url).and_then(|by_dc| by_dc.remove(unit)).unwrap_or_default();
        pulled.push(Pulled { ranges, ..Pulled::of(&survey) });
    }
    Ok((pulled, notes))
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
