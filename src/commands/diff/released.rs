//! Objects that are released, and taken back. Neither is a removal.

use rustc_hash::FxHashSet;

use super::prelude::*;

impl Review<'_> {
    pub fn is_released(&self, object: EstateObject) -> bool {
        self.released.contains(&object.key())
    }

    pub fn is_released_dc(&self, dc: &DcId) -> bool {
        self.released.contains(&(dc, WHOLE_DC, dc.name.to_string()))
    }
}

/// Takes the released objects out of those that are removed. A released subnet takes its networks along.
pub fn set_aside(review: &mut Review) {
    if review.released.is_empty() {
        return;
    }
    let old = review.old.estate;
    // A host that was renamed and then released is listed under its new name, with the resources of both.
    let forgotten: FxHashSet<_> =
        review.new.released.iter().flat_map(|entry| entry.resources.iter().map(|at| (&entry.dc, at))).collect();
    let is_released = |object: &EstateObject| match *object {
        EstateObject::Host(host) if forgotten.contains(&(&host.origin.dc, &names::host(host))) => true,
        EstateObject::Network(network) if review.is_released(EstateObject::Subnet(&old[network.subnet])) => true,
        object => review.is_released(object),
    };
    let files: FxHashSet<_> = old.objects().filter(is_released).map(|object| &object.origin().path).collect();
    review.hosts.removed.retain(|it| !files.contains(&it.origin.path));
    review.subnets.removed.retain(|it| !files.contains(&it.origin.path));
    review.networks.removed.retain(|it| !files.contains(&it.origin.path));
    for pairs in review.instances.values_mut() {
        pairs.removed.retain(|it| !files.contains(&it.origin.path));
    }
}

pub fn review(review: &Review, notes: &mut Notes) {
    let before: FxHashSet<_> = review.old.estate.released.iter().map(Released::key).collect();
    for entry in review.new.released.iter().filter(|entry| !before.contains(&entry.key())) {
        if entry.kind == WHOLE_DC || !review.is_released_dc(&entry.dc) {
            let details = vec!["released: forgotten by Terraform, and kept in NetBox".into()];
            notes.change(Mark::Removed, Some(&entry.dc), format!("{} {}", entry.kind, entry.name), details);
        }
    }
    let taken_back = review.old.released.iter().filter(|entry| !review.released.contains(&entry.key()));
    for Released { dc, kind, name, .. } in taken_back {
        notes.change(Mark::Changed, Some(dc), format!("{kind} {name}"), vec!["no longer released".into()]);
    }
}
