//! What the estate already says about its hosts. Only the files' names need be sound.

use std::collections::{BTreeMap, BTreeSet};

use super::{reality::Part, summary::Skip};
use crate::{
    Error, Result,
    base::{
        source::Sources,
        tree::{Entry, Tree},
        value::{DcId, Name},
    },
    load::{
        Field, Folder,
        documents::{RealityFile, SettingsFile},
        load,
    },
};

/// The estate's dcs, and the hosts that have a device or reality file.
#[derive(Debug, Default)]
pub struct Known {
    dcs: BTreeSet<DcId>,
    /// By folded name.
    hosts: BTreeMap<Name, BTreeMap<DcId, RealityPlace>>,
}

/// Where a host's reality goes, and what can be read of the file that is there.
#[derive(Clone, Debug)]
pub struct RealityPlace {
    pub path: String,
    pub certname: Option<String>,
    pub memory_bytes: Option<u64>,
    pub parts: Vec<Part>,
}

impl RealityPlace {
    fn new(dc: &DcId, host: &Name) -> Self {
        Self { path: Folder::Reality.path(dc, host), certname: None, memory_bytes: None, parts: Vec::new() }
    }
}

impl Known {
    /// Also gives the settings. Mistakes are for `check` to report: some are what this run will mend.
    pub fn load(tree: &dyn Tree) -> Result<(Self, Field<SettingsFile>)> {
        let config = load(&WithoutIntent(tree), &mut Sources::default(), &mut Vec::new())?;
        let mut hosts = BTreeMap::<_, BTreeMap<_, _>>::new();
        for device in config.devices.iter().chain(&config.vms) {
            let (dc, host) = (&device.origin.dc, device.origin.name.folded());
            hosts.entry(host.clone()).or_default().insert(dc.clone(), RealityPlace::new(dc, &host));
        }
        for file in &config.reality {
            let body = file.body.as_deref();
            let place = RealityPlace {
                path: file.origin.path.to_string(),
                certname: body.and_then(|body| body.certname.value()),
                memory_bytes: body.and_then(|body| Some(body.inventory.get()?.memory_bytes.get()?.0)),
                parts: body.map(parts).unwrap_or_default(),
            };
            hosts.entry(file.origin.name.folded()).or_default().insert(file.origin.dc.clone(), place);
        }
        Ok((Self { dcs: dc_folders(tree)?, hosts }, config.settings))
    }

    /// Refuses a `--site` that would start a new dc beside the others, which is most likely a slip.
    pub fn check_site(&self, site: &DcId) -> Result<()> {
        if self.dcs.is_empty() || self.dcs.contains(site) {
            return Ok(());
        }
        let dcs: Vec<_> = self.dcs.iter().map(DcId::to_string).collect();
        let dcs = dcs.join(", ");
        Err(Error::new(format!("there is no dc {site}; the estate has {dcs}. To start one, create config/{site}/")))
    }

    pub fn has(&self, host: &Name) -> bool {
        self.hosts.contains_key(host)
    }

    /// The hosts that have files in `site`, or in any dc.
    pub fn hosts(&self, site: Option<&DcId>) -> impl Iterator<Item = &Name> {
        self.hosts.iter().filter(move |(_, dcs)| site.is_none_or(|site| dcs.contains_key(site))).map(|(host, _)| host)
    }

    /// A host's dc is that of its files, else `site`, else the only one.
    pub fn place(&self, host: &Name, site: Option<&DcId>) -> Result<RealityPlace, Skip> {
        let Some(places) = self.hosts.get(host) else {
            return site.or(only(&self.dcs)).map(|dc| RealityPlace::new(dc, host)).ok_or(Skip::NoDc);
        };
        let place = only(places.values()).or_else(|| places.get(site?));
        place.cloned().ok_or_else(|| Skip::SeveralDcs(places.keys().map(DcId::to_string).collect()))
    }
}

fn parts(file: &RealityFile) -> Vec<Part> {
    let (identity, inventory) = (file.identity.get(), file.inventory.get());
    let has = |part: &Part| match part {
        Part::Model => identity.is_some_and(|it| it.manufacturer.get().is_some() || it.model.get().is_some()),
        Part::Serial => identity.is_some_and(|it| it.serial.get().is_some() || it.uuid.get().is_some()),
        Part::Cpu => inventory.is_some_and(|it| it.cpu.get().is_some()),
        Part::Memory => inventory.is_some_and(|it| it.memory_bytes.get().is_some()),
        Part::Disks => inventory.is_some_and(|it| it.disks.get().is_some()),
    };
    [Part::Model, Part::Serial, Part::Cpu, Part::Memory, Part::Disks].into_iter().filter(has).collect()
}

/// An estate whose files are all empty but the settings and reality, so that no other can stop a run.
struct WithoutIntent<'t>(&'t dyn Tree);

impl Tree for WithoutIntent<'_> {
    fn list(&self, folder: &str) -> Result<Vec<Entry>> {
        self.0.list(folder)
    }

    fn read(&self, path: &str, limit: usize) -> Result<Option<Vec<u8>>> {
        let is_needed = path.starts_with("config/infragen.") || path.split('/').nth(3) == Some(Folder::Reality.name());
        let bytes = if is_needed { self.0.read(path, limit)? } else { None };
        Ok(Some(bytes.unwrap_or_default()))
    }
}

fn only<T>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items = items.into_iter();
    let first = items.next();
    if items.next().is_none() { first } else { None }
}

/// A dc counts from when its folder is made: backfill may write its first file.
fn dc_folders(tree: &dyn Tree) -> Result<BTreeSet<DcId>> {
    let mut dcs = BTreeSet::new();
    for region in tree.list("config")?.into_iter().filter(|entry| entry.is_folder) {
        for dc in tree.list(&format!("config/{}", region.name))? {
            if dc.is_folder && !Folder::is_never_a_dc(&dc.name) {
                dcs.extend(format!("{}/{}", region.name, dc.name).parse::<DcId>());
            }
        }
    }
    Ok(dcs)
}
