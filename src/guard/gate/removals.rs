//! Removals that NetBox would refuse, or that take other people's objects with them.

use std::collections::{BTreeMap, BTreeSet};

use super::{Gate, Refusal};
use crate::{
    Result,
    base::value::{Acceptable, printable},
    guard::{
        plan::{Action, PlannedChange, Side},
        protocol::ObjectId,
    },
    netbox::{Fate, KINDS, Kind, SITE, STACK, Shape},
    survey::{Attached, attached_to},
};

/// Objects that a subject names. It counts the rest, so that an acceptance does not cover one more.
const NAMED: usize = 5;

impl Gate<'_> {
    /// Other units may use these too. Only a panel goes, with its site, which NetBox would not delete otherwise.
    pub(super) fn shared_to_keep(&self) -> Vec<ObjectId> {
        let mut kept = Vec::new();
        for shared in self.plan.changes.iter().filter(|it| it.kind.is_shared && it.deletes()) {
            if !self.plan.of_object(&SITE, &shared.old_value("site_id")).is_some_and(PlannedChange::deletes) {
                kept.extend(shared.object());
            }
        }
        kept
    }

    pub(super) async fn removals(&mut self, kept: &BTreeSet<ObjectId>) -> Result<()> {
        let plan = self.plan;
        let goes = |change: &PlannedChange| change.deletes() && change.object().is_some_and(|it| !kept.contains(&it));
        let mut doomed = Vec::new();
        for kind in KINDS.iter().filter(|kind| !kind.dependents.is_empty()) {
            let ids = plan.of_kind(kind).filter(|it| goes(it)).map(PlannedChange::old_id);
            doomed
                .extend(self.by_id(kind, &[], Vec::from_iter(ids)).await?.into_values().map(|record| (*kind, record)));
        }
        let found = attached_to(self.netbox, &doomed).await?;

        let mut lost = BTreeMap::<&str, (&PlannedChange, Vec<String>)>::new();
        let mut lose = |parent, what: String| {
            let host = plan.host_of(parent, Side::Old).filter(|host| host.deletes()).unwrap_or(parent);
            lost.entry(&host.address).or_insert((host, Vec::new())).1.push(what);
        };
        for Attached { parent: (kind, id), dependent, record } in &found.objects {
            let Some(parent) = plan.of_object(kind, &(*id).into()) else { continue };
            let own = Kind::of_list(dependent.list).and_then(|kind| plan.of_object(kind, &record.id.into()));
            let leaves = |it: &PlannedChange| it.changed_attrs().any(|attr| it.old_value(attr.name) == *id);
            let what = format!("{} {}", dependent.noun, record.full_title());
            match (dependent.fate, own) {
                (_, Some(own)) if goes(own) => {}
                // A stack lets go of its members, and the provider takes a master's rank before it deletes that.
                (_, Some(own)) if own.kind == &STACK || parent.kind == &STACK => {}
                // NetBox deletes what is scoped to it, so that must be sure to have moved first.
                (_, Some(own)) if is_scoped_to(own, parent) => {
                    if !own.changed_attrs().any(|attr| own.kind.is_scope(attr.name)) {
                        lose(parent, what);
                    } else if !self.is_deleted_after(parent, own) {
                        let message = format!("Terraform may delete it before {what} has left, and that would go too");
                        self.refuse("order", parent, message, "Move that in one change, and remove this in the next.");
                    }
                }
                (_, Some(own)) if leaves(own) => {}
                (Fate::Deleted | Fate::Detached, Some(own)) if own.action == Action::Update => {}
                (Fate::Blocks, _) => {
                    let message = format!("NetBox will not delete it while {what} is on it");
                    self.refuse(
                        "blocked",
                        parent,
                        message,
                        "Move or remove what is on it first, or keep it in the estate.",
                    );
                }
                (Fate::Deleted | Fate::Detached, _) => lose(parent, what),
            }
        }
        for ((kind, id), what) in found.unseen {
            if let Some(parent) = plan.of_object(kind, &id.into()) {
                lose(parent, what);
            }
        }

        for (parent, mut objects) in lost.into_values() {
            let rest = objects.len().saturating_sub(NAMED);
            objects.sort();
            objects.truncate(NAMED);
            let more = if rest > 0 { format!(" and {rest} more") } else { String::new() };
            let subject = printable(&format!("{} with {}{more}", plan.subject(parent), objects.join(", "))).to_string();
            let message = "the removal deletes those objects, or cuts them off from it, and they are not the estate's";
            let help = "To keep them, put it back, and use `infragen release` or `status: decommissioning`.";
            self.refusals.push(Refusal::acceptable(
                &self.module.unit,
                Acceptable::TakesOthers,
                &subject,
                message,
                help,
            ));
        }
        Ok(())
    }

    /// Whether `create_before_destroy` has the delete wait for the update of a resource that depended on it.
    fn is_deleted_after(&self, deleted: &PlannedChange, updated: &PlannedChange) -> bool {
        let recorded = |change: &PlannedChange| self.plan.state.get(&change.address);
        recorded(deleted).is_some_and(|it| it.is_destroyed_last)
            && recorded(updated).is_some_and(|it| it.dependencies.contains(&deleted.address))
    }
}

fn is_scoped_to(object: &PlannedChange, parent: &PlannedChange) -> bool {
    let scope = Shape::Scope(parent.kind.object_type);
    object.kind.attrs.iter().any(|attr| attr.shape == scope && object.old_value(attr.name) == parent.old_id())
}
