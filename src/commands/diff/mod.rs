//! What a change to an estate means: a pure function of two trees, with no git and no state.
//!
//! [`crate::plan`] works out what Terraform would do. Each module here then reviews one topic, and adds to [`Notes`]:
//! the changes in the operator's words, and the dangers. A danger *explains* the resources whose destruction it
//! accounts for. Whatever is destroyed and still unexplained at the end becomes a danger of its own.

#![warn(clippy::disallowed_methods)]

mod addresses;
mod alike;
mod asset_tags;
mod attachments;
mod cables;
mod catalog_files;
mod comment;
mod connectors;
mod fields;
mod hazard;
mod hosts;
mod imports;
mod interfaces;
mod kea;
mod managed;
mod networks;
mod notes;
mod pairs;
mod pictures;
mod places;
mod port_cuts;
mod power;
mod prelude;
mod print;
mod races;
mod racking;
mod reality;
mod released;
mod renumbering;
mod report;
mod routes;
mod routing;
mod servers;
mod settings;
mod stacks;
mod state;
mod subnets;
mod targets;
mod units;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::{
    comment::markdown,
    hazard::Hazard,
    print::{dangers, human},
    report::{Danger, Diff, Mark, ObjectChange},
};
use self::{
    notes::{Notes, Subject},
    pairs::Pairs,
    pictures::Pictures,
};
use crate::{
    Result,
    base::{
        tree::Tree,
        value::{DcId, Slug},
    },
    compile::{Compilation, compile},
    kea::KeaMode,
    kinds::{SPECS, Spec},
    model::{
        Estate, HasOrigin, Host, HostId, Instance, Network, Released, Subnet, in_dc,
        lock::{Lock, LockEntry},
    },
    plan::{EstatePlan, LockedEstate},
};

/// How a comparison came out.
#[derive(Debug)]
pub enum Compared {
    Diff(Diff),
    InvalidBefore(Box<Compilation>),
    InvalidAfter(Box<Compilation>),
}

/// Compares two estates, taking it that `before` has been applied.
pub fn compare(before: &dyn Tree, after: &dyn Tree) -> Result<Compared> {
    let (old, new) = rayon::join(|| compile(before), || compile(after));
    let (old, new) = (old?, new?);
    let Some(new_estate) = &new.estate else { return Ok(Compared::InvalidAfter(Box::new(new))) };
    let Some(old_estate) = &old.estate else { return Ok(Compared::InvalidBefore(Box::new(old))) };
    let diff = review_with((old_estate, before), (new_estate, after), pictures::of)?;
    // Freeing two large estates need not hold up the output.
    rayon::spawn(move || drop((old, new)));
    Ok(Compared::Diff(diff))
}

/// The same for estates that have been compiled, each with its tree. It draws no racks or cables, as the hook shows none.
pub fn review(old: (&Estate, &dyn Tree), new: (&Estate, &dyn Tree)) -> Result<Diff> {
    review_with(old, new, |_| Pictures::default())
}

fn review_with(
    (old, before): (&Estate, &dyn Tree),
    (new, after): (&Estate, &dyn Tree),
    draw: fn(&Review) -> Pictures,
) -> Result<Diff> {
    let (old_lock, new_lock) = locks(old, new);
    let (old, new) = (LockedEstate { estate: old, lock: &old_lock }, LockedEstate { estate: new, lock: &new_lock });
    let imports = imports::added(before, after, new.lock)?;
    let mut plan = EstatePlan::between(old, new, &imports);
    let mut units = std::mem::take(&mut plan.units);
    let catalog = units.of(&DcId::catalog());
    let instances = |spec| Pairs::of(old.estate.instances(spec), new.estate.instances(spec), |it| &it.renamed_from);
    let mut review = Review {
        old,
        new,
        plan: &plan,
        hosts: Pairs::of(&old.hosts, &new.hosts, |host| &host.renamed_from),
        subnets: Pairs::of(&old.subnets, &new.subnets, |subnet| &subnet.renamed_from),
        networks: Pairs::of(&old.networks, &new.networks, |network| &network.renamed_from),
        instances: SPECS.iter().map(|&spec| (spec, instances(spec))).collect(),
        catalog_grows: !catalog.add.is_empty() || !catalog.import.is_empty(),
        removed_dcs: old.estate.dcs.iter().filter(|dc| new.estate.dcs.binary_search(dc).is_err()).collect(),
        released: new.estate.released.iter().map(Released::key).collect(),
    };
    released::set_aside(&mut review);
    // Wide causes come before their effects: once a subnet's danger has explained an address, its host raises none.
    let mut notes = Notes::default();
    settings::review(&review, &mut notes);
    units::review(&review, &mut notes);
    released::review(&review, &mut notes);
    places::review(&review, &mut notes);
    catalog_files::review(&review, &mut notes);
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
    power::review(&review, &mut notes);
    races::review(&review, &mut notes);
    servers::review(&review, &mut notes);
    units::unexplained(&review, &mut notes);
    targets::review(&review, &mut notes, &mut units);
    imports::review(&imports, &mut notes, &mut units);
    // Where an apply does nothing, nothing is a danger.
    let idle: FxHashSet<_> = old.lock.dcs().filter(|dc| !review.has_output(dc)).map(DcId::to_string).collect();
    notes.dangers.retain(|danger| danger.unit.as_ref().is_none_or(|unit| !idle.contains(unit)));
    Ok(Diff::new(notes.dangers, notes.changes, units.into_sorted(), draw(&review)))
}

/// The locks that a render of each estate leaves.
fn locks(old: &Estate, new: &Estate) -> (Lock, Lock) {
    let (old_lock, mut new_lock) = (Lock::extended(old), Lock::extended(new));
    if old.lock.0.is_empty() && new.lock.0.is_empty() {
        // Neither was rendered, so nothing was pruned: the new lock keeps each old entry that it does not spell anew.
        let slugs: FxHashSet<_> = new_lock.catalog().map(|(kind, name)| (kind, Slug::of(name))).collect();
        let is_respelt = |entry: &LockEntry| match entry {
            LockEntry::Catalog(kind, name) => slugs.contains(&(*kind, Slug::of(new.settings.entry(*kind, name)))),
            _ => false,
        };
        new_lock.0.extend(old_lock.0.iter().filter(|entry| !is_respelt(entry)).cloned());
    }
    (old_lock, new_lock)
}

/// The two estates, the plan between them, and which object of one is which of the other.
struct Review<'e> {
    old: LockedEstate<'e>,
    new: LockedEstate<'e>,
    plan: &'e EstatePlan,
    hosts: Pairs<'e, Host>,
    subnets: Pairs<'e, Subnet>,
    networks: Pairs<'e, Network>,
    instances: FxHashMap<&'static Spec, Pairs<'e, Instance>>,
    /// Whether the catalogue's unit creates or imports anything.
    catalog_grows: bool,
    /// Each is one danger, so their objects go unmentioned.
    removed_dcs: FxHashSet<&'e DcId>,
    /// What the new estate lists as released.
    released: FxHashSet<(&'e DcId, &'e str, String)>,
}

impl Review<'_> {
    fn is_in_removed_dc(&self, object: &impl HasOrigin) -> bool {
        self.removed_dcs.contains(&object.origin().dc)
    }

    /// The removed objects whose dcs stay.
    fn removed<'p, T: HasOrigin>(&self, pairs: &Pairs<'p, T>) -> Vec<&'p T> {
        pairs.removed.iter().copied().filter(|object| !self.is_in_removed_dc(*object)).collect()
    }

    /// An old host as the new estate has it, perhaps under another name. One that is removed stays as it was.
    fn host_afterwards(&self, old: HostId) -> &Host {
        self.hosts.successor(old.0).map_or(&self.old.estate[old], |at| &self.new.estate.hosts[at])
    }

    /// Whether NetBox has the dc's hosts and prefixes before the change.
    fn was_in_netbox(&self, dc: &DcId) -> bool {
        self.old.settings.dc(dc).netbox
    }

    /// The same after it.
    fn is_in_netbox(&self, dc: &DcId) -> bool {
        self.new.settings.dc(dc).netbox
    }

    /// Whether an edit of one of the dc's hosts reaches NetBox, a target or a reservation in Kea.
    fn hosts_take_effect(&self, dc: &DcId) -> bool {
        let reserves = |subnet: &Subnet| self.old.scope_of(subnet).is_some_and(|dhcp| dhcp.reservations.is_some());
        self.was_in_netbox(dc) || self.old.targets.contains_key(dc) || in_dc(&self.old.subnets, dc).iter().any(reserves)
    }

    /// Whether an edit of an old subnet reaches any of those, or a scope in Kea.
    fn subnet_takes_effect(&self, old: &Subnet) -> bool {
        self.hosts_take_effect(&old.origin.dc) || self.old.scope_of(old).is_some()
    }

    /// Whether the dc renders to resources or to Kea's file before the change, or to NetBox's resources after it.
    fn has_output(&self, dc: &DcId) -> bool {
        let had_kea =
            self.old.settings.dc(dc).kea == KeaMode::File || self.old.lock.0.contains(&LockEntry::Kea(dc.clone()));
        had_kea || self.hosts_take_effect(dc) || !self.removed_dcs.contains(dc) && self.is_in_netbox(dc)
    }
}
