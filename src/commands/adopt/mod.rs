//! Takes over the objects that NetBox already holds, by writing the imports that Terraform needs.
#![warn(clippy::disallowed_methods)]

mod imports;
pub mod pin;

use serde::Serialize;

use self::imports::Imports;
use crate::{
    base::value::{DcId, quoted},
    edit::{Attempt, Edit},
    lower::names,
    model::{Assignment, Estate},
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
pub fn adopt(estate: &Estate, edit: &mut Edit, mut servers: Servers, dcs: &[DcId]) -> Attempt<Vec<Adoption>> {
    let views = View::all(estate, |dc| dcs.contains(dc));
    let surveys = edit.wait_for(survey::survey(&mut servers, &views, &[], Purpose::Import))?;
    let mut adoptions: Vec<_> = surveys.iter().map(adoption).collect();
    edit.notes.extend(servers.notes);
    for (survey, Adoption { resources, .. }) in surveys.iter().zip(&adoptions) {
        note_missing(survey, &mut edit.notes);
        let mut imports = Imports::default();
        for Adopted { resource, status, .. } in resources {
            if let Status::Matched { id } = status {
                imports.imported.insert(resource.clone(), *id);
            }
        }
        imports.ambiguous = Some(resources.iter().filter(|it| matches!(it.status, Status::Ambiguous { .. })).count());
        add(edit, &survey.view.unit, &imports)?;
    }
    adoptions.retain(|adoption| !adoption.resources.is_empty());
    Ok(adoptions)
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
    let before = output::imports::read(edit.disk(), unit)?;
    let after = imports.merged(edit.disk(), unit, before.as_deref())?;
    if after == before { Ok(()) } else { edit.write(&output::imports::path(unit), after) }
}
