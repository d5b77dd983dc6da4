//! One unit's blocks, as the commands that read NetBox need them.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::{
    base::value::DcId,
    hcl::{Block, Expr, Head, TfAddress},
    lower::{self, names},
    model::{
        Estate, Host, in_dc,
        lock::{Lock, Setter},
    },
    netbox::{self, CABLE, Kind},
};

pub struct View<'e> {
    pub estate: &'e Estate,
    pub unit: DcId,
    /// NetBox's resources, and its lookups.
    pub resources: BTreeMap<TfAddress, Resource<'e>>,
    /// Where each `moved` block comes from, by where it goes.
    moves: BTreeMap<TfAddress, TfAddress>,
    /// What Terraform is told to forget.
    pub released: Vec<TfAddress>,
}

pub struct Resource<'e> {
    pub kind: &'static Kind,
    pub block: Block,
    /// The host whose file makes it.
    pub host: Option<&'e Host>,
    /// The custom fields that the lock knows its file to have set, now or earlier.
    pub(super) recorded_fields: Vec<String>,
}

impl<'e> View<'e> {
    /// The units that use NetBox, the catalogue first. Of the dcs, only those that `is_wanted` picks.
    pub fn all(estate: &'e Estate, is_wanted: impl Fn(&DcId) -> bool + Sync) -> Vec<Self> {
        let lock = Lock::extended(estate);
        let units =
            lower::units(&lock).into_iter().filter(|unit| unit.netbox && (unit.is_catalog() || is_wanted(&unit.id)));
        let empty =
            |unit| Self { estate, unit, resources: BTreeMap::new(), moves: BTreeMap::new(), released: Vec::new() };
        let mut views: Vec<_> = units.map(|unit| empty(unit.id)).collect();
        let hosts: FxHashMap<_, _> = estate.hosts.iter().map(|host| (&host.origin.path, host)).collect();
        let subnets: FxHashMap<_, _> = estate.subnets.iter().map(|subnet| (&subnet.origin.path, subnet)).collect();
        let positions: FxHashMap<_, _> = views.iter().enumerate().map(|(at, view)| (view.unit.clone(), at)).collect();
        for file in lower::files(estate, &lock, |file| positions.contains_key(&file.unit).then_some(file)).flatten() {
            if let Some(view) = positions.get(&file.unit).map(|&at| &mut views[at]) {
                let host = hosts.get(&file.source).copied();
                let recorded = match (host, subnets.get(&file.source)) {
                    (Some(host), _) => lock.custom_fields(&host.origin, &host.renamed_from, Setter::Host),
                    (_, Some(subnet)) => lock.custom_fields(&subnet.origin, &subnet.renamed_from, Setter::Subnet),
                    (None, None) => Vec::new(),
                };
                for block in file.blocks {
                    view.add(block, host, recorded.iter().map(ToString::to_string).collect());
                }
            }
        }
        views
    }

    fn add(&mut self, block: Block, host: Option<&'e Host>, recorded_fields: Vec<String>) {
        match (&block.head, block.referent("from"), block.referent("to")) {
            (Head::Object(at), ..) => {
                if let Some(kind) = Kind::of(at).filter(|kind| netbox::is_of_provider(kind.resource)) {
                    self.resources.insert(at.clone(), Resource { kind, block, host, recorded_fields });
                }
            }
            (_, Some(from), Some(to)) => _ = self.moves.insert(to.clone(), from.clone()),
            (_, Some(from), None) => self.released.push(from.clone()),
            _ => {}
        }
    }

    pub fn is_catalog(&self) -> bool {
        self.unit == DcId::catalog()
    }

    pub fn of_kind(&self, kind: &Kind) -> impl Iterator<Item = (&TfAddress, &Resource<'e>)> {
        self.resources.iter().filter(|(at, _)| kind.is(at))
    }

    /// Its hosts that it has a resource for.
    pub fn hosts(&self) -> impl Iterator<Item = &'e Host> {
        in_dc(&self.estate.hosts, &self.unit).iter().filter(|host| self.resources.contains_key(&names::host(host)))
    }

    /// An address, then those that it has had. Until a rename is applied, the state has one of the latter.
    pub fn spellings<'a>(&'a self, at: &'a TfAddress) -> impl Iterator<Item = &'a TfAddress> {
        std::iter::successors(Some(at), |to| self.moves.get(to)).take(self.moves.len() + 1)
    }
}

impl Resource<'_> {
    /// What its block gives an attribute. A cable's end is a block of its own.
    pub fn given(&self, attribute: &str) -> Option<&Expr> {
        self.block.argument(attribute)
    }

    /// What an operator calls it, such as `interface eth0 of web1`. `title` is its name where the block has none.
    pub fn subject(&self, title: Option<String>) -> String {
        // A cable's block starts with its status.
        let own = self.block.title().filter(|_| self.kind.resource != CABLE.resource);
        let title = own.or(title).map(|title| format!(" {title}")).unwrap_or_default();
        match self.host.filter(|host| ![host.kind.host.resource, CABLE.resource].contains(&self.kind.resource)) {
            Some(host) => format!("{}{title} of {}", self.kind.noun, host.origin.name),
            None => format!("{}{title}", self.kind.noun),
        }
    }
}
