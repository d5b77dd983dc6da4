//! Takes over the objects that NetBox already holds, by writing the imports that Terraform needs.

mod imports;
pub mod pin;

use serde::Serialize;

use self::imports::Imports;
use crate::{
    Result,
    base::value::{DcId, quoted},
    edit::{Attempt, Edit},
    hcl::{Mode, TfAddress},
    lower::names,
    model::{Assignment, Estate},
    netbox::{CLUSTER, DEVICE_TYPE, RACKS, SITE, VLAN_GROUP, api::Record},
    output,
    survey::{self, Difference, Purpose, Servers, Survey, Verdict, View},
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
    let (view, mut resources) = (survey.view, Vec::new());
    for (at, resource) in view.resources.iter().filter(|(at, _)| at.mode == Mode::Resource) {
        let (status, mut overwrites) = match survey.verdicts.get(at) {
            None => (Status::Set, survey.field_difference(resource).into_iter().map(|(_, it)| it).collect()),
            Some(Verdict::Missing) => (Status::Missing, Vec::new()),
            Some(Verdict::Taken(why) | Verdict::Ambiguous(why)) => (Status::Ambiguous { why: why.clone() }, Vec::new()),
            Some(Verdict::Matched(record)) => match doubt(survey, at, record) {
                Some(why) => (Status::Ambiguous { why }, Vec::new()),
                None => (Status::Matched { id: record.id }, survey.differences(at, resource, record)),
            },
        };
        overwrites.retain(|difference: &Difference| difference.overwrites);
        if !(matches!(status, Status::Set) && overwrites.is_empty()) {
            resources.push(Adopted { resource: at.clone(), status, overwrites });
        }
    }
    Adoption { unit: view.unit.to_string(), resources }
}

/// A device type keeps its slug, and a dc looks it up by the one that we derive.
fn doubt(survey: &Survey, at: &TfAddress, record: &Record) -> Option<String> {
    let block = &survey.view.resources.get(at).filter(|_| DEVICE_TYPE.is(at))?.block;
    let (model, slug) = (serde_json::Value::from(block.title()?), record.text("/slug"));
    (block.attribute("slug") != Some(&slug.into())).then(|| {
        format!(
            "its slug is {}, so list it under `existing.device_types` as `{{name: {model}, slug: {slug}}}`",
            quoted(slug)
        )
    })
}

fn note_missing(survey: &Survey, notes: &mut Vec<String>) {
    let View { estate, unit, .. } = survey.view;
    for kind in [&SITE, &RACKS, &CLUSTER, &VLAN_GROUP] {
        for lookup in survey.failing_lookups.iter().filter(|at| kind.is(at)) {
            let why = survey.verdicts.get(lookup).and_then(Verdict::doubt).map(|why| format!(": {why}"));
            let (noun, single, why) = (kind.noun, if why.is_some() { "single " } else { "" }, why.unwrap_or_default());
            notes.push(format!(
                "NetBox has no {single}{noun} for {lookup}, which {unit} needs before it can apply{why}."
            ));
        }
    }
    // An address that sits on no interface cannot be traced to its host, which the apply would then re-address.
    for host in survey.view.hosts().filter(|host| survey.record(&names::host(host)).is_some()) {
        for own in host.attachments.iter().filter(|own| *own.address == Assignment::NextAvailable) {
            if matches!(survey.verdicts.get(&names::attachment(estate, host, own)), Some(Verdict::Missing)) {
                let (host, network) = (&host.origin.name, &estate[own.network].origin.name);
                notes.push(format!(
                    "{host} is in NetBox with no address on {network}, so the apply allocates one. \
                     If it has one already, write that in its file and adopt again."
                ));
            }
        }
    }
}

fn add(edit: &mut Edit, unit: &DcId, imports: &Imports) -> Attempt {
    let before = output::imports::read(edit.disk(), unit)?;
    let after = imports.merged(edit.disk(), unit, before.as_deref())?;
    if after == before { Ok(()) } else { edit.write(&output::imports::path(unit), after) }
}
