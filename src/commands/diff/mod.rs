//! What a change to an estate means: a pure function of two trees, with no git and no state.
//!
//! [`plan`] works out what Terraform would do. The other modules put that in the operator's words, and each danger
//! accounts for the resources that it explains. Whatever is destroyed and left unexplained is a danger of its own.

mod addresses;
mod asset_tags;
mod attachments;
mod comment;
mod fields;
mod hazard;
mod hosts;
mod imports;
mod interfaces;
mod kea;
mod managed;
mod networks;
mod pairs;
mod places;
mod print;
mod races;
mod racking;
mod reality;
mod report;
mod routes;
mod servers;
mod settings;
mod state;
mod subnets;
mod targets;
mod units;
mod vlans;

use std::sync::Arc;

use rustc_hash::FxHashSet;

use self::pairs::Pairs;
pub use self::{
    comment::markdown,
    hazard::Hazard,
    print::{dangers, human},
    report::{Change, Danger, Mark, Report},
};
use crate::{
    Result,
    base::{
        tree::Tree,
        value::{DcId, Slug},
    },
    compile::{Compilation, compile},
    hcl::TfAddress,
    kea::KeaMode,
    model::{
        Cluster, Estate, Host, Network, Origin, Rack, Subnet, in_dc,
        lock::{Entry, Lock},
    },
    plan::{Plan, Resource, Side},
};

/// How a comparison came out.
#[derive(Debug)]
pub enum Compared {
    Report(Report),
    InvalidBefore(Box<Compilation>),
    InvalidAfter(Box<Compilation>),
}

/// Compares two estates, taking it that `before` has been applied.
pub fn compare(before: &dyn Tree, after: &dyn Tree) -> Result<Compared> {
    let (old, new) = rayon::join(|| compile(before), || compile(after));
    let (old, new) = (old?, new?);
    Ok(match (&old.estate, &new.estate) {
        (_, None) => Compared::InvalidAfter(Box::new(new)),
        (None, _) => Compared::InvalidBefore(Box::new(old)),
        (Some(old_estate), Some(new_estate)) => {
            let report = review(old_estate, new_estate, before, after)?;
            // Freeing two large estates need not hold up the report.
            rayon::spawn(move || drop((old, new)));
            Compared::Report(report)
        }
    })
}

/// The same for estates that have been compiled from the two trees.
pub fn review(old: &Estate, new: &Estate, before: &dyn Tree, after: &dyn Tree) -> Result<Report> {
    let (old_lock, mut new_lock) = (Lock::extended(old), Lock::extended(new));
    if old.lock.0.is_empty() && new.lock.0.is_empty() {
        // Neither side was rendered, so nothing was pruned.
        let slugs: FxHashSet<_> = new_lock.catalog().map(|(kind, name)| (kind, Slug::of(name))).collect();
        let is_respelt = |entry: &&Entry| matches!(entry, Entry::Catalog(kind, name) if slugs.contains(&(*kind, Slug::of(new.settings.entry(*kind, name)))));
        new_lock.0.extend(old_lock.0.iter().filter(|entry| !is_respelt(entry)).cloned());
    }
    let (old, new) = (Side { estate: old, lock: &old_lock }, Side { estate: new, lock: &new_lock });
    let imports = imports::read(after, new.lock)?;
    let plan = Plan::between(old, new, &imports);
    let review = Review {
        old,
        new,
        plan: &plan,
        hosts: Pairs::of(&old.hosts, &new.hosts, |host| &host.renamed_from),
        subnets: Pairs::of(&old.subnets, &new.subnets, |subnet| &subnet.renamed_from),
        networks: Pairs::of(&old.networks, &new.networks, |network| &network.renamed_from),
        racks: Pairs::of(&old.racks, &new.racks, |rack| &rack.renamed_from),
        clusters: Pairs::of(&old.clusters, &new.clusters, |cluster| &cluster.renamed_from),
        catalog_grows: plan.adds_to(&DcId::catalog()),
        gone: old.estate.dcs.iter().filter(|dc| new.estate.dcs.binary_search(dc).is_err()).collect(),
    };
    let mut notes = Notes::default();
    settings::review(&review, [settings::written(before)?, settings::written(after)?], &mut notes);
    units::review(&review, &mut notes);
    places::review(&review, &mut notes);
    vlans::review(&review, &mut notes);
    subnets::review(&review, &mut notes);
    networks::review(&review, &mut notes);
    routes::review(&review, &mut notes);
    hosts::review(&review, &mut notes);
    reality::without_hosts(&review, &mut notes);
    managed::review(&review, &mut notes);
    addresses::review(&review, &mut notes);
    asset_tags::review(&review, &mut notes);
    kea::review(&review, &mut notes);
    racking::review(&review, &mut notes);
    races::review(&review, &mut notes);
    servers::review(&review, &mut notes);
    units::unexplained(&review, &mut notes);
    let mut units = plan.by_unit();
    targets::review(&review, &mut notes, &mut units);
    imports::review(&imports, &mut notes, &mut units);
    let idle: FxHashSet<_> = old.lock.dcs().filter(|dc| !review.makes_anything(dc)).map(DcId::to_string).collect();
    notes.dangers.retain(|danger| danger.unit.as_ref().is_none_or(|unit| !idle.contains(unit)));
    Ok(Report::new(notes.dangers, notes.changes, units))
}

/// Both sides, and which object of one is which of the other.
struct Review<'e> {
    old: Side<'e>,
    new: Side<'e>,
    plan: &'e Plan,
    hosts: Pairs<'e, Host>,
    subnets: Pairs<'e, Subnet>,
    networks: Pairs<'e, Network>,
    racks: Pairs<'e, Rack>,
    clusters: Pairs<'e, Cluster>,
    catalog_grows: bool,
    /// The dcs that were removed. Each is one danger, so their objects go unmentioned.
    gone: FxHashSet<&'e DcId>,
}

impl Review<'_> {
    /// Whether NetBox has the dc's hosts and prefixes before the change.
    fn was_in_netbox(&self, dc: &DcId) -> bool {
        self.old.settings.dc(dc).netbox
    }

    /// Whether an edit of one of the dc's hosts reaches NetBox, a target or a reservation.
    fn applies_hosts(&self, dc: &DcId) -> bool {
        let reserves = |subnet: &Subnet| self.old.scope_of(subnet).is_some_and(|dhcp| dhcp.reservations.is_some());
        self.was_in_netbox(dc) || self.old.targets.contains_key(dc) || in_dc(&self.old.subnets, dc).iter().any(reserves)
    }

    /// The same for a subnet of the old side, which Kea may serve too.
    fn applies(&self, old: &Subnet) -> bool {
        self.applies_hosts(&old.origin.dc) || self.old.scope_of(old).is_some()
    }

    /// Whether the dc has resources on either side. Where the apply does nothing, nothing is a danger.
    fn makes_anything(&self, dc: &DcId) -> bool {
        let enters_netbox = !self.gone.contains(dc) && self.new.settings.dc(dc).netbox;
        let has_file = self.old.settings.dc(dc).kea == KeaMode::File;
        self.applies_hosts(dc) || enters_netbox || has_file || self.old.lock.0.contains(&Entry::Kea(dc.clone()))
    }
}

/// What there is to say so far.
#[derive(Default)]
struct Notes {
    dangers: Vec<Danger>,
    changes: Vec<Change>,
    /// What the dangers and changes account for: whole units, all that an old input file made, or single resources.
    units: FxHashSet<DcId>,
    files: FxHashSet<Arc<str>>,
    resources: FxHashSet<Resource>,
    /// Old and new files that a danger already says are one object.
    handovers: FxHashSet<(Arc<str>, Arc<str>)>,
    /// New files of hosts that were pinned by hand, which is danger enough.
    pinners: FxHashSet<Arc<str>>,
}

impl Notes {
    /// A change with nothing to say of it is none.
    fn change(&mut self, mark: Mark, dc: Option<&DcId>, subject: impl ToString, details: Vec<String>) {
        if mark != Mark::Changed || !details.is_empty() {
            self.changes.push(Change { unit: dc.map(DcId::to_string), mark, subject: subject.to_string(), details });
        }
    }

    fn explain_file(&mut self, origin: &Origin) {
        self.files.insert(origin.path.clone());
    }

    fn explain(&mut self, dc: &DcId, address: TfAddress) {
        self.resources.insert((dc.clone(), address));
    }
}
