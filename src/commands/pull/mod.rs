//! Records the addresses that only NetBox knows, so that offline checks can see them.

pub mod ranges;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::json;

use self::ranges::Range;
use super::survey::{self, Purpose, Servers, Survey, View};
use crate::{
    Error, Result,
    base::{
        source::Sources,
        tree::{Entry, Memory, Tree},
        value::{DcId, Name, Title, printable},
    },
    hcl::File,
    load::{self, PULLED, inline},
    lower::names,
    model::{Estate, Vrf, in_dc},
    netbox::{
        ADDRESS, ALLOCATION, CLUSTER, DEVICE, INTERFACE, PREFIX, RANGE, SITE, VM, VM_INTERFACE, VRF,
        api::{Query, Record},
    },
};

const HEADER: &str = "# Written by `infragen pull` from NetBox. Do not edit: pull again after each apply.\n";

/// One dc's file. Its fields are the JSON format.
#[derive(Debug, Serialize)]
pub struct Pulled {
    pub dc: String,
    pub path: String,
    pub allocations: Vec<Allocation>,
    pub others: Vec<Other>,
    pub ranges: Vec<Range>,
}

#[derive(Debug, Serialize)]
pub struct Allocation {
    host: Name,
    network: Name,
    address: String,
}

#[derive(Debug, Serialize)]
pub struct Other {
    address: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    vrf: Option<Title>,
    #[serde(skip_serializing_if = "Option::is_none")]
    holder: Option<String>,
}

impl Other {
    pub fn of(record: &Record, vrf: &Vrf) -> Option<Self> {
        let holder = record.holder().or_else(|| record.shown("dns_name")).or_else(|| record.shown("description"));
        let holder = holder.map(|holder| printable(&holder).to_string());
        Some(Self { address: record.address()?.to_string(), vrf: vrf.clone(), holder })
    }
}

pub fn path(dc: &DcId) -> String {
    format!("config/{dc}/{PULLED}.yaml")
}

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

impl Pulled {
    pub fn empty(dc: &DcId) -> Self {
        Self { dc: dc.to_string(), path: path(dc), allocations: Vec::new(), others: Vec::new(), ranges: Vec::new() }
    }

    fn of(survey: &Survey) -> Self {
        let View { estate, unit, .. } = survey.view;
        let attachments = survey.view.hosts().flat_map(|host| host.attachments.iter().map(move |own| (host, own)));
        let allocations = attachments.filter(|(_, own)| own.address.fixed().is_none()).filter_map(|(host, own)| {
            let address = survey.record(&names::attachment(estate, host, own))?.address()?.to_string();
            Some(Allocation {
                host: host.origin.name.clone(),
                network: estate[own.network].origin.name.clone(),
                address,
            })
        });
        let others = survey.foreign_addresses().into_iter().filter_map(|(subnet, it)| Other::of(it, &subnet.vrf));
        Self { allocations: allocations.collect(), others: others.collect(), ..Self::empty(unit) }
    }

    /// One line for each address, so that a change to one is a one-line diff.
    pub fn file(&self) -> Result<File> {
        let mut lists = vec![("allocations", json!(self.allocations)), ("others", json!(self.others))];
        if !self.ranges.is_empty() {
            lists.push(("ranges", json!(self.ranges)));
        }
        let mut text = HEADER.to_owned();
        for (key, list) in lists {
            let items = list.as_array().map_or(&[][..], Vec::as_slice);
            text.extend([key, if items.is_empty() { ": []\n" } else { ":\n" }]);
            text.extend(items.iter().map(|item| format!("  - {}\n", inline(item))));
        }

        // What a machine wrote must not stop a render, so it is read back first.
        let mut mistakes = Vec::new();
        load::load(
            &Memory([(self.path.clone(), text.clone().into_bytes())].into()),
            &mut Sources::default(),
            &mut mistakes,
        )?;
        match mistakes.into_iter().find(|mistake| mistake.is_error()) {
            Some(mistake) => Err(Error::new(format!("cannot record {}: {}", self.dc, mistake.message))),
            None => Ok(File { path: self.path.clone(), text }),
        }
    }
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
