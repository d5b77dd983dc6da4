//! Finds the object of each block. Most resources are found by their kind's keys; the rest have a file each.

mod addresses;
mod allocations;
mod cables;
mod keys;
mod lookups;
mod router_groups;
mod stacks;
mod vlans;

use super::prelude::*;

/// Goes in the table's order, so that whatever a key refers to has been matched already.
pub fn match_all(survey: &mut Survey, catalog: Option<&Survey>) {
    for &kind in KINDS.iter().filter(|kind| kind.api.is_some()) {
        lookups::match_kind(survey, kind, catalog);
        if *kind == ALLOCATION {
            allocations::match_all(survey);
        } else if *kind == CABLE {
            cables::match_all(survey);
        } else if *kind == ROUTER_GROUP {
            router_groups::match_all(survey);
        } else {
            keys::match_kind(survey, kind);
        }
    }
}

/// Records a resource's match. If its key has just been edited, it takes the object that it had in the earlier estate.
fn settle(survey: &mut Survey, resource: &Declaration, mut found: Match) {
    if matches!(found, Match::Missing | Match::Ambiguous(_))
        && let Some(record) = survey.earlier_record(&resource.at)
        && survey.matches.is_unclaimed(resource.kind, record.id)
    {
        found = Match::Found(record.clone());
    }
    survey.matches.claim(resource, found);
}

/// The records that are better, or all of them if none is.
fn preferring(mut records: Records, is_better: impl Fn(&Record) -> bool) -> Records {
    if records.iter().any(|record| is_better(record)) {
        records.retain(|record| is_better(record));
    }
    records
}
