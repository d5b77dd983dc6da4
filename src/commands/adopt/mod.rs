//! Takes over the objects that NetBox already holds, by writing the imports that Terraform needs.
#![warn(clippy::disallowed_methods)]

mod imports;
pub mod pin;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use self::imports::Imports;
use crate::{
    base::value::{DcId, quoted},
    edit::{Attempt, Edit},
    hcl::header,
    lower::{self, names},
    model::{Assignment, CatalogKind, Estate, Lock, LockEntry, lock},
    output,
    survey::{
        self, Servers,
        compare::{self, Difference},
        prelude::*,
    },
};

/// What an apply would do with one unit. Its fields are the JSON format.
#[derive(Debug, Serialize)]
pub struct Adoption {
    pub unit: String,
    /// Sorted by address.
    pub resources: Vec<Adopted>,
}

#[derive(Debug, Serialize)]
pub struct Adopted {
    #[serde(serialize_with = "as_text")]
    pub resource: TfAddress,
    #[serde(flatten)]
    pub status: Status,
    /// The values of NetBox's that the apply would replace or empty.
    pub overwrites: Vec<Difference>,
}

#[derive(Debug, Serialize)]
#[serde(tag = "status", rename_all = "lowercase")]
pub enum Status {
    Matched {
        id: u64,
    },
    Missing,
    Ambiguous {
        why: String,
    },
    /// A field of another object, which is set and never imported.
    Set,
}

fn as_text<S: serde::Serializer>(at: &TfAddress, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(at)
}

/// Looks for every resource of the wanted dcs and of the catalogue, and writes the imports of those that are found.
pub fn adopt(estate: &Estate, edit: &mut Edit, servers: Servers, dcs: &[DcId]) -> Attempt<Vec<Adoption>> {
    take_over(&View::all(estate, |dc| dcs.contains(dc)), edit, servers, None)
}

/// For an edit that only describes what NetBox has: imports the resources that it has added to the estate `before`, and
/// forgets those that it has taken out. Any other resource may stand for an object that is yet to be made.
pub fn hand_over(before: &Estate, edit: &mut Edit, servers: Servers) -> Attempt<Vec<Adoption>> {
    let mut after = edit.estate()?;
    let new_dcs = after.dcs.iter().filter(|dc| !before.lock.0.contains(&LockEntry::Dc((*dc).clone())));
    let mut entries = Lock::default();
    for dc in new_dcs {
        entries.0.extend(lower::cables::as_imported(&after, dc));
        entries.0.extend(lower::subnet::ranges_as_imported(&after, dc));
    }
    let had = Lock::extended(before);
    for vrf in after.vrfs.iter().filter(|vrf| !had.0.contains(&LockEntry::Catalog(CatalogKind::Vrf, vrf.name.clone())))
    {
        entries.0.insert(LockEntry::ImportedVrf(vrf.name.clone()));
    }
    if !entries.0.is_empty() {
        let text = edit.text(lock::PATH)?;
        let text = if text.is_empty() { header::line("config") } else { text };
        edit.write(lock::PATH, Some(format!("{}\n{entries}", text.trim_end())))?;
        after = edit.estate()?;
    }

    let earlier: BTreeMap<_, _> =
        View::all(before, |_| true).into_iter().map(|view| (view.unit.clone(), view)).collect();
    let (mut views, mut added) = (View::all(&after, |_| true), BTreeMap::new());
    for view in &views {
        let earlier = earlier.get(&view.unit);
        let is_new = |at: &&TfAddress| {
            !view
                .moves
                .history(at)
                .any(|at| earlier.is_some_and(|it| it.declarations.contains_key(at) || it.orderings.contains_key(at)))
        };
        let new: BTreeSet<_> =
            view.resources().map(|it| &it.at).chain(view.orderings.keys()).filter(is_new).cloned().collect();
        if !new.is_empty() {
            added.insert(view.unit.clone(), new);
        }
        if let Some(earlier) = earlier {
            add(edit, &view.unit, &Imports { forgotten: dropped(earlier, view), ..Imports::default() })?;
        }
    }
    views.retain(|view| added.contains_key(&view.unit) || view.is_catalog() && !added.is_empty());
    take_over(&views, edit, servers, Some(&added))
}

/// What the state may have from the `earlier` view, and the later one neither keeps nor forgets.
fn dropped(earlier: &View, later: &View) -> BTreeSet<TfAddress> {
    let declared = later.declarations.keys().chain(later.orderings.keys());
    let kept: BTreeSet<_> = declared.flat_map(|at| later.moves.history(at)).chain(&later.moves.forgotten).collect();
    let released = earlier.estate.released.iter().filter(|it| it.dc == earlier.unit).flat_map(|it| &it.resources);
    let resources = earlier.resources().flat_map(|resource| earlier.moves.history(&resource.at));
    resources
        .chain(released)
        .filter(|at| !kept.contains(at) && output::imports::is_ours(&at.to_string()))
        .cloned()
        .collect()
}

/// `only` has the resources of each unit that are wanted, where not all are.
fn take_over(
    views: &[View],
    edit: &mut Edit,
    mut servers: Servers,
    only: Option<&BTreeMap<DcId, BTreeSet<TfAddress>>>,
) -> Attempt<Vec<Adoption>> {
    let surveys = edit.wait_for(survey::survey(&mut servers, views, &[], Purpose::Import))?;
    edit.notes.extend(servers.notes);
    let mut adoptions = Vec::new();
    for survey in &surveys {
        let (unit, mut adoption) = (&survey.view.unit, adoption(survey));
        let is_wanted = |at: &TfAddress| only.is_none_or(|only| only.get(unit).is_some_and(|new| new.contains(at)));
        adoption.resources.retain(|it| is_wanted(&it.resource));
        if only.is_none() {
            note_missing(survey, &mut edit.notes);
        }
        let mut imports = Imports { is_whole: only.is_none(), ..Imports::default() };
        for Adopted { resource, status, .. } in &adoption.resources {
            match status {
                Status::Matched { id } => _ = imports.imported.insert(resource.clone(), *id),
                Status::Ambiguous { .. } => imports.ambiguous += 1,
                Status::Missing | Status::Set => {}
            }
        }
        if !imports.imported.is_empty() {
            imports.imported.extend(plumbing(survey).filter(|(at, _)| is_wanted(at)));
        }
        add(edit, unit, &imports)?;
        if !adoption.resources.is_empty() {
            adoptions.push(adoption);
        }
    }
    Ok(adoptions)
}

/// The resources that are no objects, and that can be imported as they are wanted, so that no plan shows them as new.
///
/// A primary address cannot: the provider reads it by its IP version, which an import does not give.
fn plumbing<'s>(survey: &'s Survey) -> impl Iterator<Item = (TfAddress, u64)> + 's {
    let links = survey.view.resources().filter(|link| *link.kind == OOB_IP || *link.kind == PRIMARY_MAC);
    let links = links.filter(|link| compare::field_of_owner(survey, link).is_none()).filter_map(|link| {
        let owner = survey.matches.record(link.block.referent(link.kind.field_of?)?)?;
        survey.matches.record(link.block.referent("ip_address_id").or(link.block.referent("mac_address_id"))?)?;
        Some((link.at.clone(), owner.id))
    });
    // Terraform takes any ID for these.
    let orderings = survey.view.orderings.iter().filter(|(_, has_input)| !**has_input).map(|(at, _)| (at.clone(), 0));
    links.chain(orderings)
}

fn adoption(survey: &Survey) -> Adoption {
    let mut resources = Vec::new();
    for resource in survey.view.resources() {
        let (status, mut overwrites) = match survey.matches.by_address.get(&resource.at) {
            None => (Status::Set, Vec::from_iter(compare::field_of_owner(survey, resource).map(|(.., it)| it))),
            Some(Match::Missing) => (Status::Missing, Vec::new()),
            Some(Match::Taken(why) | Match::Ambiguous(why)) => (Status::Ambiguous { why: why.clone() }, Vec::new()),
            Some(Match::Found(record)) => match slug_mismatch(resource, record) {
                Some(why) => (Status::Ambiguous { why }, Vec::new()),
                None => (Status::Matched { id: record.id }, compare::differences(survey, resource, record)),
            },
        };
        overwrites.retain(|difference| difference.overwrites);
        if !(matches!(status, Status::Set) && overwrites.is_empty()) {
            resources.push(Adopted { resource: resource.at.clone(), status, overwrites });
        }
    }
    Adoption { unit: survey.view.unit.to_string(), resources }
}

/// A device type keeps its slug, and a dc looks it up by the one that we derive.
fn slug_mismatch(Declaration { kind, block, .. }: &Declaration, record: &Record) -> Option<String> {
    let slug = record.text("/slug");
    if **kind != DEVICE_TYPE || block.attribute("slug") == Some(&slug.into()) {
        return None;
    }
    let (model, shown) = (serde_json::Value::from(block.title()?), quoted(slug));
    Some(format!("its slug is {shown}, so list it under `existing.device_types` as `{{name: {model}, slug: {slug}}}`"))
}

fn note_missing(Survey { view, matches, .. }: &Survey, notes: &mut Vec<String>) {
    let View { estate, unit, .. } = view;
    let mut failing: Vec<_> = matches.failing_lookups.iter().filter_map(|at| view.declarations.get(at)).collect();
    // A site comes before the rack that is missing because of it.
    failing.sort_by_key(|lookup| KINDS.iter().position(|kind| *kind == lookup.kind));
    for Declaration { at, kind, .. } in failing.into_iter().filter(|lookup| !lookup.is_catalog_entry()) {
        let why = matches.by_address.get(at).and_then(Match::doubt).map(|why| format!(": {why}"));
        let (noun, single, why) = (kind.noun, if why.is_some() { "single " } else { "" }, why.unwrap_or_default());
        notes.push(format!("NetBox has no {single}{noun} for {at}, which {unit} needs before it can apply{why}."));
    }
    // An address that sits on no interface cannot be traced to its host, which the apply would then re-address.
    for (host, attachment, at) in view.attachments() {
        if *attachment.address == Assignment::NextAvailable
            && matches.record(&names::host(host)).is_some()
            && let Some(Match::Missing) = matches.by_address.get(&at)
        {
            let (host, network) = (&host.origin.name, &estate[attachment.network].origin.name);
            notes.push(format!(
                "{host} is in NetBox with no address on {network}, so the apply allocates one. \
                 If it has one already, write that in its file and adopt again."
            ));
        }
    }
}

fn add(edit: &mut Edit, unit: &DcId, imports: &Imports) -> Attempt {
    if imports.imported.is_empty() && imports.forgotten.is_empty() && imports.ambiguous == 0 && !imports.is_whole {
        return Ok(());
    }
    let before = output::imports::read(&edit.tree(), unit)?;
    let after = imports.merged(edit.disk(), unit, before.as_deref())?;
    if after == before { Ok(()) } else { edit.write(&output::imports::path(unit), after) }
}
