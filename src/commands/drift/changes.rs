//! The blocks that the estate has: those that are changed or missing, and those that cannot be applied.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{DriftCode, DriftEntry};
use crate::{
    lower::names,
    output::imports::Waiting,
    survey::{
        compare::{self, Difference},
        owners::Owners,
        ownership,
        prelude::*,
        renames::Renames,
        wording,
    },
};

const UNSEEN_ADVICE: &str = "; once that has been applied the provider does not notice, so set it by hand";

pub fn entries<'e>(survey: &Survey<'e>, waiting: &Waiting, renames: &Renames, owners: &Owners<'e>) -> Vec<DriftEntry> {
    let mut entries = Vec::new();
    for declaration in survey.view.declarations.values() {
        if declaration.is_lookup() {
            let why = why_lookup_fails(survey, declaration);
            entries.extend(why.map(|why| entry(survey, declaration, DriftCode::NotFound, why)));
            continue;
        }
        let mut own = match renames.get(&declaration.at) {
            Some(record) => vec![renamed(survey, declaration, record)],
            None if touches_a_renamed_host(survey, declaration, renames) => continue,
            None => of_resource(survey, declaration, waiting),
        };
        own.retain(|entry| !follows_from_a_rename(survey, declaration, entry, renames));
        // A field that has never had our value waits for an apply, and is no edit of anyone's.
        for entry in own.iter_mut().filter(|entry| !entry.applied.is_empty() && declaration.kind.api.is_some()) {
            if let (Some(owner), Some(difference)) = (owners.owner(&survey.view.unit, declaration), &entry.difference) {
                let words = ["infragen", "import", "--update", &owners.spelling(owner), "--field", &difference.field];
                entry.command = shlex::try_join(words).ok();
            }
        }
        entries.append(&mut own);
    }
    entries
}

/// Its parts, and the cables that lead to them, are not compared until the rename is settled.
fn touches_a_renamed_host(survey: &Survey, resource: &Declaration, renames: &Renames) -> bool {
    let far_end = resource.block.referent("b_termination").and_then(|port| survey.view.declarations.get(port));
    let mut hosts = [Some(resource), far_end].into_iter().filter_map(|it| it?.host);
    !renames.is_empty() && hosts.any(|host| renames.contains_key(&names::host(host)))
}

/// Whether the field still leads to the same rack, location or cluster, which only has another name.
fn follows_from_a_rename(survey: &Survey, resource: &Declaration, entry: &DriftEntry, renames: &Renames) -> bool {
    let (Some(difference), Some(record)) = (&entry.difference, survey.matches.record(&resource.at)) else {
        return false;
    };
    let mut attrs = resource.kind.attrs.iter().filter(|attr| attr.field == difference.field);
    attrs.any(|attr| {
        let renamed = resource.block.referent(attr.name).and_then(|at| renames.get(at));
        renamed.is_some_and(|renamed| record.value(attr) == renamed.id)
    })
}

/// A host that has kept its name has been moved to another site.
fn renamed(survey: &Survey, resource: &Declaration, record: &Record) -> DriftEntry {
    let ours = resource.block.title().unwrap_or_default();
    let field = resource.kind.title_field();
    let difference = if record.fields[field] == ours {
        let site = resource.host.and_then(|host| host.site.as_ref()).map(ToString::to_string);
        Difference::new("site", record.shown("site"), site, None)
    } else {
        Difference::new(field, record.shown(field), Some(ours.clone()), Some(ours.into()))
    };
    let entry = entry(survey, resource, DriftCode::Changed, describe(&difference)).in_netbox(resource.kind, record.id);
    DriftEntry { applied: vec![difference.wanted.clone().unwrap_or_default()], difference: Some(difference), ..entry }
}

fn entry(survey: &Survey, declaration: &Declaration, code: DriftCode, message: impl Into<String>) -> DriftEntry {
    DriftEntry::new(code, wording::subject(survey, declaration), message).in_terraform(Some(&declaration.at))
}

fn of_resource(survey: &Survey, resource: &Declaration, waiting: &Waiting) -> Vec<DriftEntry> {
    let is_foreign = |at: &TfAddress| !waiting.imported.contains(&at.to_string()) && ownership::is_foreign(survey, at);
    // The entry for a host that is missing, or is someone else's, speaks for its parts.
    let host = resource.part_of().map(names::host);
    let lacks_host = host.as_ref().is_some_and(|host| survey.matches.record(host).is_none());
    let is_on_foreign_host = host.as_ref().is_some_and(is_foreign);
    let entry = |code, message: &str| entry(survey, resource, code, message);
    match survey.matches.by_address.get(&resource.at) {
        Some(Match::Taken(why)) => vec![entry(DriftCode::Taken, why)],
        _ if is_on_foreign_host => Vec::new(),
        Some(Match::Found(record)) if is_foreign(&resource.at) => {
            let id = record.id;
            let why =
                format!("NetBox has one already (ID {id}) that infragen did not make; `infragen adopt` takes it over");
            vec![entry(DriftCode::Taken, &why).in_netbox(resource.kind, id)]
        }
        _ if lacks_host => Vec::new(),
        Some(Match::Missing) => vec![entry(DriftCode::Missing, "it is not in NetBox; the apply creates it")],
        Some(Match::Ambiguous(why)) => vec![entry(DriftCode::Unclear, why)],
        Some(Match::Found(record)) => {
            let mut entries = changed_fields(survey, resource, record);
            entries.extend(in_pool(survey, resource, record).map(|why| entry(DriftCode::InPool, &why)));
            entries
        }
        None => {
            let Some((owner, record, difference)) = compare::field_of_owner(survey, resource) else {
                return Vec::new();
            };
            vec![changed(survey, owner, record, difference, None).in_terraform(Some(&resource.at))]
        }
    }
}

fn changed_fields(survey: &Survey, resource: &Declaration, record: &Record) -> Vec<DriftEntry> {
    let differences = compare::differences(survey, resource, record);
    if differences.is_empty() {
        return Vec::new();
    }
    let earlier = survey.earlier_version(&resource.at);
    let earlier = earlier.map(|(survey, resource)| compare::differences(survey, resource, record));
    differences.into_iter().map(|it| changed(survey, resource, record, it, earlier.as_deref())).collect()
}

/// `earlier` is how the object differs from the earlier estate, if that has the resource.
fn changed(
    survey: &Survey,
    resource: &Declaration,
    record: &Record,
    difference: Difference,
    earlier: Option<&[Difference]>,
) -> DriftEntry {
    let applied = applied_values(&difference, earlier);
    // The state lacks a value that was never applied, so a plan does show it.
    let is_applied = difference.wanted.is_some() && applied.first() == difference.wanted.as_ref();
    let entry = if difference.is_unseen && is_applied {
        entry(survey, resource, DriftCode::Unseen, describe(&difference) + UNSEEN_ADVICE)
    } else {
        entry(survey, resource, DriftCode::Changed, describe(&difference))
    };
    DriftEntry { applied, difference: Some(difference), ..entry.in_netbox(resource.kind, record.id) }
}

fn describe(Difference { field, netbox, estate, .. }: &Difference) -> String {
    let [netbox, estate] = [netbox, estate].map(|side| side.as_ref().map_or("empty".into(), |it| format!("`{it}`")));
    format!("{field} is {netbox} in NetBox, and {estate} here")
}

/// The values that an apply may have given a field that differs, the likeliest first.
fn applied_values(difference: &Difference, earlier: Option<&[Difference]>) -> Vec<Value> {
    let Some(earlier) = earlier else { return Vec::from_iter(difference.wanted.clone()) };
    match earlier.iter().find(|it| it.field == difference.field) {
        Some(before) => before.wanted.iter().chain(&difference.wanted).cloned().collect(),
        // NetBox agrees with the earlier estate, so this is an edit of ours that waits for its apply.
        None => Vec::new(),
    }
}

/// If nobody is known to have emptied a field, and its object has another to change, then both are one edit of ours
/// that waits for its apply, and a plan does show it.
pub fn reclassify_unseen(entries: &mut [DriftEntry]) {
    let changed = entries.iter().filter(|entry| entry.code == DriftCode::Changed);
    let changed: BTreeSet<_> = changed.map(|entry| (entry.list, entry.id)).collect();
    for entry in entries.iter_mut().filter(|entry| entry.code == DriftCode::Unseen && entry.changed_by.is_none()) {
        if changed.contains(&(entry.list, entry.id)) {
            entry.code = DriftCode::Changed;
            entry.message.truncate(entry.message.len() - UNSEEN_ADVICE.len());
        }
    }
}

/// A lookup that finds nothing fails the plan, unless the catalogue is about to create its object.
fn why_lookup_fails(Survey { matches, .. }: &Survey, lookup: &Declaration) -> Option<String> {
    if !matches.failing_lookups.contains(&lookup.at) {
        return None;
    }
    let (noun, key) = (lookup.kind.noun, lookup.kind.looked_up_by.unwrap_or("name"));
    Some(match matches.by_address.get(&lookup.at)? {
        Match::Found(record) if key == "slug" => {
            let slug = record.text("/slug");
            format!("its slug is now `{slug}`; put that back, or give it under `existing.device_types`")
        }
        Match::Found(record) => {
            format!("it is now named `{}`; apply the catalogue first, which names it back", record.title())
        }
        Match::Missing if !matches.fails_the_plan(&lookup.at) => return None,
        Match::Missing if lookup.is_catalog_entry() => {
            format!("it is listed under `existing`, but NetBox has none with this {key}")
        }
        Match::Missing if key == "slug" => format!("NetBox has no {noun} with this slug; create it there"),
        Match::Missing => format!("NetBox has no such {noun}; create it there, or give it a file"),
        Match::Taken(why) | Match::Ambiguous(why) => format!("its lookup needs one match, and {why}"),
    })
}

fn in_pool(survey: &Survey, resource: &Declaration, record: &Record) -> Option<String> {
    if *resource.kind != ALLOCATION {
        return None;
    }
    let (estate, host) = (survey.view.estate, resource.host?);
    let attachment = host.attachments.iter().find(|it| names::attachment(estate, host, it) == resource.at)?;
    let pool = estate.addresses.pool_holding(&estate.subnet_of(attachment).vrf, record.address()?.addr())?;
    Some(format!("it lies in the DHCP pool {}, so Kea may lease it too", pool.range.value))
}
