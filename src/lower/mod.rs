//! An [`Estate`] to Terraform's blocks. The estate is valid, so nothing here can fail.

mod address;
mod cables;
mod catalog;
mod dhcp;
mod family;
mod host;
mod interface;
mod inventory;
mod keys;
mod lookups;
mod managed;
pub mod names;
mod network;
mod places;
mod providers;
mod subnet;
mod vlans;

use std::sync::Arc;

use rayon::prelude::*;

use crate::{
    base::value::DcId,
    hcl::{self, Block, File, header},
    model::{
        Estate, in_dc,
        lock::{Entry, Lock},
    },
};

/// One `.tf` file of a unit's module.
#[derive(Debug)]
pub struct TfFile {
    pub unit: DcId,
    pub name: String,
    /// What it is made from, for its header.
    pub source: Arc<str>,
    pub blocks: Vec<Block>,
}

impl TfFile {
    pub fn print(&self) -> File {
        let mut text = String::with_capacity(4096);
        text.push_str(&header::line(&self.source));
        text.push('\n');
        hcl::print(&self.blocks, &mut text);
        File { path: ["generated", &self.unit.region, &self.unit.name, &self.name].join("/"), text }
    }
}

/// A module with a state of its own: a dc, or the catalogue.
#[derive(Clone, Debug)]
pub struct Unit {
    pub id: DcId,
    /// Whether it needs each provider, if only to destroy what it made.
    pub netbox: bool,
    pub kea: bool,
}

impl Unit {
    pub fn is_catalog(&self) -> bool {
        self.id == DcId::catalog()
    }

    /// The folder that its files are made from.
    pub fn source(&self) -> String {
        if self.is_catalog() { "config".into() } else { format!("config/{}", self.id) }
    }

    fn file(&self, name: &str, blocks: Vec<Block>) -> TfFile {
        TfFile { unit: self.id.clone(), name: name.into(), source: self.source().into(), blocks }
    }
}

/// The catalogue, if anything uses NetBox, then every dc in the lock.
pub fn units(lock: &Lock) -> Vec<Unit> {
    let has = |entry| lock.0.contains(&entry);
    let dcs = lock.dcs().map(|dc| Unit {
        id: dc.clone(),
        netbox: has(Entry::Netbox(dc.clone())),
        kea: has(Entry::Kea(dc.clone())),
    });
    let mut units: Vec<_> = dcs.collect();
    if units.iter().any(|unit| unit.netbox) || lock.catalog().next().is_some() {
        units.insert(0, Unit { id: DcId::catalog(), netbox: true, kea: false });
    }
    units
}

/// Every `.tf` file of every unit. They are made as they are asked for, so a large estate is never all in memory.
pub fn files<'e>(estate: &'e Estate, lock: &'e Lock) -> impl ParallelIterator<Item = TfFile> {
    let in_netbox = |dc: &DcId| estate.settings.dc(dc).netbox;
    let shared = units(lock).into_par_iter().flat_map_iter(move |unit| {
        let mut files = providers::files(estate, lock, &unit);
        if unit.is_catalog() {
            files.extend(catalog::files(estate, lock, &unit));
        } else if in_netbox(&unit.id) {
            files.push(unit.file("lookups.tf", lookups::blocks(estate, &unit.id)));
            files.push(unit.file("vlans.tf", vlans::blocks(estate, &unit.id)));
            files.push(unit.file("cables.tf", cables::list(estate, &unit.id)));
            files.extend(places::files(estate, lock, &unit));
            files.extend(managed::file(estate, in_dc(&estate.managed, &unit.id)));
        }
        files
    });
    let subnets = estate.subnets.par_iter().map(|subnet| subnet::file(estate, lock, subnet));
    let classes = estate.classes.par_iter().filter_map(|class| dhcp::class_file(estate, class));
    let networks =
        estate.networks.par_iter().filter(move |it| in_netbox(&it.origin.dc)).map(|it| network::file(estate, it));
    let hosts = estate.hosts.par_iter().filter(move |it| in_netbox(&it.origin.dc)).map(|it| host::file(estate, it));
    shared.chain(subnets).chain(classes).chain(networks).chain(hosts).filter(|file| !file.blocks.is_empty())
}
