//! One unit's blocks, as the commands that read NetBox need them.

use std::{collections::BTreeMap, sync::Arc};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{hosts::CLUSTER_ID, prelude::*};
use crate::{
    base::value::DcId,
    hcl::{Block, Mode, Moves},
    lower::{self, names},
    model::{Attachment, CatalogKind, Estate, Host, Lock, in_dc},
    netbox,
};

pub struct View<'e> {
    pub estate: &'e Estate,
    pub unit: DcId,
    pub declarations: BTreeMap<TfAddress, Declaration<'e>>,
    /// Its `terraform_data`, and whether each has an `input`.
    pub orderings: BTreeMap<TfAddress, bool>,
    pub moves: Moves,
}

/// A resource or a lookup of NetBox's provider.
pub struct Declaration<'e> {
    pub at: TfAddress,
    pub kind: &'static Kind,
    pub block: Block,
    /// The host whose file makes it.
    pub host: Option<&'e Host>,
    /// The path of the input that it is made from.
    pub source: Arc<str>,
}

impl<'e> View<'e> {
    /// The units that use NetBox, the catalogue first. Of the dcs, only those that `is_wanted` picks.
    pub fn all(estate: &'e Estate, is_wanted: impl Fn(&DcId) -> bool + Sync) -> Vec<Self> {
        let (lock, mut views) = (Lock::extended(estate), Vec::new());
        for unit in lower::units(&lock) {
            if unit.netbox && (unit.is_catalog() || is_wanted(&unit.id)) {
                let (declarations, orderings, moves) = Default::default();
                views.push(Self { estate, unit: unit.id, declarations, orderings, moves });
            }
        }
        let hosts: FxHashMap<_, _> = estate.hosts.iter().map(|host| (&host.origin.path, host)).collect();
        let positions: FxHashMap<_, _> = views.iter().enumerate().map(|(at, view)| (view.unit.clone(), at)).collect();
        for (position, file) in lower::files(estate, &lock, |file| Some((*positions.get(&file.unit)?, file))).flatten()
        {
            let host = hosts.get(&file.source).copied();
            for block in file.blocks {
                views[position].add(block, host, file.source.clone());
            }
        }
        views
    }

    fn add(&mut self, block: Block, host: Option<&'e Host>, source: Arc<str>) {
        let Some(at) = block.address().cloned() else { return self.moves.read(&block) };
        if TERRAFORM_DATA.is(&at) {
            self.orderings.insert(at, block.attribute("input").is_some());
        } else if let Some(kind) = Kind::of(&at)
            && netbox::is_of_provider(kind.resource)
        {
            self.declarations.insert(at.clone(), Declaration { at, kind, block, host, source });
        }
    }

    /// Keeps the blocks that are wanted, and those that it takes to match them. No more of NetBox is then read.
    pub fn narrow(&mut self, is_wanted: impl Fn(&Declaration) -> bool) {
        let mut needed: Vec<_> = self.declarations.values().filter(|declaration| is_wanted(declaration)).collect();
        let mut kept = FxHashSet::default();
        while let Some(declaration) = needed.pop() {
            if kept.insert(declaration.at.clone()) {
                needed.extend(self.identifiers(declaration));
            }
        }
        self.declarations.retain(|at, _| kept.contains(at));
    }

    /// The blocks whose objects tell a block's object from others of its kind, such as a rack's site.
    pub(super) fn identifiers(&self, declaration: &Declaration) -> impl Iterator<Item = &Declaration<'e>> {
        let (block, keys) = (&declaration.block, declaration.row().keys.concat());
        let referents = if declaration.is_lookup() {
            block.references()
        } else {
            keys.into_iter().chain([CLUSTER_ID]).filter_map(|name| block.referent(name)).collect()
        };
        referents.into_iter().filter_map(|at| self.declarations.get(at))
    }

    pub fn is_catalog(&self) -> bool {
        self.unit == DcId::catalog()
    }

    pub fn resources(&self) -> impl Iterator<Item = &Declaration<'e>> {
        self.declarations.values().filter(|declaration| !declaration.is_lookup())
    }

    pub fn resources_of(&self, kind: &Kind) -> impl Iterator<Item = &Declaration<'e>> {
        self.resources().filter(move |resource| resource.kind == kind)
    }

    /// Both resources and lookups.
    pub(super) fn of_kind(&self, kind: &Kind) -> impl Iterator<Item = &Declaration<'e>> {
        self.declarations.values().filter(move |declaration| declaration.kind == kind)
    }

    /// Its hosts that it has a resource for.
    pub(super) fn hosts(&self) -> impl Iterator<Item = &'e Host> {
        in_dc(&self.estate.hosts, &self.unit).iter().filter(|host| self.declarations.contains_key(&names::host(host)))
    }

    /// Each of its hosts' attachments, with the resource of its address.
    pub fn attachments(&self) -> impl Iterator<Item = (&'e Host, &'e Attachment, TfAddress)> {
        let attachments = self.hosts().flat_map(|host| host.attachments.iter().map(move |it| (host, it)));
        attachments.map(|(host, attachment)| (host, attachment, names::attachment(self.estate, host, attachment)))
    }
}

impl<'e> Declaration<'e> {
    pub fn is_lookup(&self) -> bool {
        self.at.mode == Mode::Data
    }

    pub fn is_host(&self) -> bool {
        self.host.is_some_and(|host| host.kind.host == self.kind)
    }

    pub fn is_catalog_entry(&self) -> bool {
        CatalogKind::ALL.iter().any(|kind| kind.row() == self.row())
    }

    /// The host that it is an interface, an address or another part of.
    pub fn part_of(&self) -> Option<&'e Host> {
        if self.is_host() { None } else { self.host }
    }

    /// The row that describes its list. For an allocation, or a lookup by filters, that is another than its own.
    pub(super) fn row(&self) -> &'static Kind {
        self.kind.api.and_then(Kind::of_list).unwrap_or(self.kind)
    }

    /// What a lookup asks of an attribute, as an argument or in a filter.
    pub(super) fn condition(&self, name: &str) -> Option<&Expr> {
        let filter = || self.block.nested().find(|filter| filter.attribute("name") == Some(&name.into()));
        self.block.attribute(name).or_else(|| filter()?.attribute("value"))
    }
}
