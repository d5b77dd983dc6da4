//! An [`Estate`] to Terraform's blocks. The estate is valid, so nothing here can fail.

mod address;
pub mod cables;
mod catalog;
mod connectors;
mod contexts;
mod dhcp;
mod family;
mod host;
mod instances;
mod interface;
mod inventory;
mod keys;
mod lookups;
mod managed;
pub mod names;
mod network;
mod providers;
mod released;
mod routing;
pub mod subnet;
mod vlans;

use std::sync::Arc;

use rayon::prelude::*;

// What this layer's files share, by `use super::*`.
use self::family::Family;
use crate::{
    base::value::*,
    hcl::{self, Block, Expr, File, Label, TfAddress, header},
    model::*,
    netbox::*,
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
        netbox: has(LockEntry::Netbox(dc.clone())),
        kea: has(LockEntry::Kea(dc.clone())),
    });
    let mut units: Vec<_> = dcs.collect();
    if units.iter().any(|unit| unit.netbox) || lock.catalog().next().is_some() {
        units.insert(0, Unit { id: DcId::catalog(), netbox: true, kea: false });
    }
    units
}

/// What `then` makes of every `.tf` file of every unit. It gets each file as that is made, so a large estate is never
/// all in memory.
pub fn files<R: Send>(estate: &Estate, lock: &Lock, then: impl Fn(TfFile) -> R + Sync) -> impl Iterator<Item = R> {
    files_of(estate, lock, &units(lock), then).into_iter()
}

/// The same for some of the units.
pub fn files_of<R: Send>(estate: &Estate, lock: &Lock, units: &[Unit], then: impl Fn(TfFile) -> R + Sync) -> Vec<R> {
    let mut parts = Vec::new();
    for unit in units {
        parts.push(Job::Unit(unit.clone()));
        parts.extend(in_dc(&estate.subnets, &unit.id).iter().map(Job::Subnet));
        parts.extend(in_dc(&estate.classes, &unit.id).iter().map(Job::Class));
        if estate.settings.dc(&unit.id).netbox {
            parts.extend(in_dc(&estate.networks, &unit.id).iter().map(Job::Network));
            parts.extend(in_dc(&estate.hosts, &unit.id).iter().map(Job::Host));
        }
    }
    let to_forget = released::ToForget::of(estate);
    let made = |part: Job| -> Vec<_> {
        let files = part.files(estate, lock).into_iter().filter(|file| !file.blocks.is_empty());
        files.inspect(|file| to_forget.strike(file)).map(&then).collect()
    };
    let mut results: Vec<_> = parts.into_par_iter().flat_map_iter(made).collect();
    results.extend(units.iter().filter_map(|unit| to_forget.file(unit)).map(&then));
    results
}

/// One job for a thread.
enum Job<'e> {
    Unit(Unit),
    Subnet(&'e Subnet),
    Class(&'e Class),
    Network(&'e Network),
    Host(&'e Host),
}

impl Job<'_> {
    fn files(self, estate: &Estate, lock: &Lock) -> Vec<TfFile> {
        match self {
            Self::Unit(unit) => shared_files(estate, lock, &unit),
            Self::Subnet(subnet) => vec![subnet::file(estate, lock, subnet)],
            Self::Class(class) => dhcp::class_file(estate, class).into_iter().collect(),
            Self::Network(network) => vec![network::file(estate, network)],
            Self::Host(host) => vec![host::file(estate, lock, host)],
        }
    }
}

/// The files of a unit that belong to no one subnet, class, network or host.
fn shared_files(estate: &Estate, lock: &Lock, unit: &Unit) -> Vec<TfFile> {
    let mut files = providers::files(estate, lock, unit);
    if unit.is_catalog() {
        files.extend(catalog::files(estate, lock, unit));
        files.extend(contexts::files(estate, unit));
    } else if estate.settings.dc(&unit.id).netbox {
        files.push(unit.file("lookups.tf", lookups::blocks(estate, &unit.id)));
        files.push(unit.file("vlans.tf", vlans::blocks(estate, lock, &unit.id)));
        files.push(unit.file("cables.tf", cables::list(estate, lock, &unit.id)));
        files.extend(instances::files(estate, lock, unit));
        files.extend(contexts::files(estate, unit));
        files.extend(managed::file(estate, lock, in_dc(&estate.managed, &unit.id)));
    }
    files
}
