//! What hangs on objects that are about to be deleted. `drift` and the gate both ask.

use std::{collections::BTreeSet, rc::Rc};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Result,
    netbox::{
        Dependent, Kind, TAG,
        api::{NetBox, Query, Record, Records},
    },
};

/// An object, by its kind and its ID.
type Parent = (&'static Kind, u64);

pub struct Attached {
    pub parent: Parent,
    pub dependent: Dependent,
    pub record: Rc<Record>,
}

#[derive(Default)]
pub struct Attachments {
    /// Without what a device's type has made and nobody has touched.
    pub objects: Vec<Attached>,
    /// What could not be listed, in words.
    pub unseen: Vec<(Parent, String)>,
}

/// `doomed` have every field. An object that hangs on several of them is given once, with the first.
pub async fn attached_to(netbox: &mut NetBox, doomed: &[(&'static Kind, Rc<Record>)]) -> Result<Attachments> {
    let mut searches = Vec::new();
    for of_kind in doomed.chunk_by(|a, b| a.0 == b.0) {
        let kind = of_kind[0].0;
        for &dependent in kind.dependents {
            let has_none = |parent: &Record| dependent.counted_in.is_some_and(|count| parent.fields[count] == 0);
            let parents: Records = of_kind.iter().map(|(_, it)| it.clone()).filter(|it| !has_none(it)).collect();
            searches.push((kind, dependent, queries(kind, dependent, &parents), parents));
        }
    }
    // All at once, for speed. If that fails, the search that is to blame is found below.
    _ = netbox.read(searches.iter().flat_map(|(_, _, queries, _)| queries.clone()).collect()).await;

    let (mut found, mut told) = (Attachments::default(), FxHashSet::default());
    let mut counts = FxHashMap::<_, u64>::default();
    for (kind, dependent, queries, parents) in searches {
        let records = match netbox.read(queries).await {
            Ok(lists) => Vec::from_iter(lists.into_values().flatten()),
            Err(_) if netbox.newest(&Query::of(dependent.list).fields([]).with("id", 0)).await?.is_none() => {
                let words = format!("any {} (the token may not read them)", dependent.noun);
                found.unseen.extend(parents.iter().map(|parent| ((kind, parent.id), words.clone())));
                continue;
            }
            Err(error) => return Err(error),
        };
        let templates = templates(netbox, dependent, &parents, &records).await?;
        let parents: FxHashMap<_, _> = parents.iter().map(|parent| (parent.id, parent)).collect();
        for record in records {
            // Held against what it refers to, since NetBox ignores a filter that its version lacks.
            let mentioned = BTreeSet::from_iter(record.mentions(kind.api.unwrap_or_default()));
            for parent in mentioned.iter().filter_map(|id| parents.get(id)) {
                *counts.entry((kind.api, parent.id)).or_default() += 1;
                let is_told = !told.insert((dependent.list, record.id)) && kind != &TAG;
                if !is_told && !templates.iter().any(|template| is_as_made(&record, template, parent)) {
                    found.objects.push(Attached { parent: (kind, parent.id), dependent, record: record.clone() });
                }
            }
        }
    }
    // Almost anything can have a tag, and NetBox counts them all.
    for (kind, tag) in doomed.iter().filter(|(kind, _)| *kind == &TAG) {
        let listed = counts.get(&(kind.api, tag.id)).copied().unwrap_or(0);
        if let Some(rest @ 1..) = tag.fields["tagged_items"].as_u64().map(|all| all.saturating_sub(listed)) {
            found.unseen.push(((kind, tag.id), format!("{rest} of other kinds of object")));
        }
    }
    Ok(found)
}

fn queries(kind: &Kind, dependent: Dependent, parents: &[Rc<Record>]) -> Vec<Query> {
    let mut query = Query::of(dependent.list);
    if dependent.is_single {
        let value = |parent: &Record| if kind == &TAG { parent.text("/slug").into() } else { parent.id.to_string() };
        return parents.iter().map(|parent| query.clone().with(dependent.filter, value(parent))).collect();
    }
    if let Some(filter) = dependent.type_filter {
        query = query.with(filter, kind.object_type);
    }
    query.any_of(dependent.filter, parents.iter().map(|parent| parent.id))
}

/// The templates that may have made some of a device's `parts`.
async fn templates(
    netbox: &mut NetBox,
    dependent: Dependent,
    devices: &[Rc<Record>],
    parts: &[Rc<Record>],
) -> Result<Records> {
    let (Some(list), false) = (dependent.templates, parts.is_empty()) else { return Ok(Vec::new()) };
    let types = devices.iter().filter_map(|device| device.id_in("device_type"));
    Ok(netbox.read(Query::of(list).any_of("device_type_id", types)).await?.into_values().flatten().collect())
}

/// What is plugged into a part, or assigned to it, is found by a search of its own.
fn is_as_made(part: &Record, template: &Record, device: &Record) -> bool {
    let is_kept = |field| part.shown(field).is_none() || part.shown(field) == template.shown(field);
    template.id_in("device_type") == device.id_in("device_type")
        && template.fields["name"] == part.fields["name"]
        && ["description", "label", "tags", "serial", "asset_tag", "installed_device"].into_iter().all(is_kept)
}
