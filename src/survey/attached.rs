//! What hangs on objects that are about to be deleted. `drift` and the gate both ask.

use std::{collections::BTreeSet, rc::Rc};

use rustc_hash::{FxHashMap, FxHashSet};

use super::prelude::*;

/// An object that is to be deleted, by its kind and its ID.
type Parent = (&'static Kind, u64);

pub struct Attached {
    pub parent: Parent,
    pub dependent: Dependent,
    pub record: Rc<Record>,
}

#[derive(Default)]
pub struct AllAttached {
    /// Without what a device's type has made and nobody has touched.
    pub objects: Vec<Attached>,
    /// What could not be listed, in words.
    pub unseen: Vec<(Parent, String)>,
}

/// `doomed` have every field. An object that hangs on several of them is given with the first, and with every tag.
pub async fn attached_to(netbox: &mut NetBox, doomed: &[(&'static Kind, Rc<Record>)]) -> Result<AllAttached> {
    let mut searches = Vec::new();
    for of_kind in doomed.chunk_by(|a, b| a.0 == b.0) {
        let kind = of_kind[0].0;
        for &dependent in kind.dependents {
            let has_none = |parent: &Record| dependent.counted_in.is_some_and(|count| parent.fields[count] == 0);
            let parents = of_kind.iter().map(|(_, parent)| parent.clone()).filter(|parent| !has_none(parent));
            searches.push(Search { kind, dependent, parents: parents.collect() });
        }
    }
    // All at once, for speed. If that fails, the search that is to blame is found below.
    _ = netbox.read(searches.iter().flat_map(Search::queries).collect()).await;

    let (mut found, mut given) = (AllAttached::default(), FxHashSet::default());
    let mut counts = FxHashMap::<_, u64>::default();
    for search @ &Search { kind, dependent, .. } in &searches {
        let Some(records) = search.run(netbox).await? else {
            let words = format!("any {} (the token may not read them)", dependent.noun);
            found.unseen.extend(search.parents.iter().map(|parent| ((kind, parent.id), words.clone())));
            continue;
        };
        let templates = if records.is_empty() { Vec::new() } else { search.templates(netbox).await? };
        let parents: FxHashMap<_, _> = search.parents.iter().map(|parent| (parent.id, parent)).collect();
        for record in records {
            // NetBox ignores a filter that its version lacks, so each answer must be seen to refer to a parent.
            let mentioned = BTreeSet::from_iter(record.mentions(kind.api.unwrap_or_default()));
            for parent in mentioned.iter().filter_map(|id| parents.get(id)) {
                *counts.entry((kind.api, parent.id)).or_default() += 1;
                let is_due = given.insert((dependent.list, record.id)) || *kind == TAG;
                if is_due && !templates.iter().any(|template| is_as_made(&record, template, parent)) {
                    found.objects.push(Attached { parent: (kind, parent.id), dependent, record: record.clone() });
                }
            }
        }
    }
    // Almost anything can have a tag, and NetBox counts them all.
    for (kind, tag) in doomed.iter().filter(|(kind, _)| **kind == TAG) {
        let listed = counts.get(&(kind.api, tag.id)).copied().unwrap_or(0);
        let rest = tag.fields["tagged_items"].as_u64().unwrap_or(0).saturating_sub(listed);
        if rest > 0 {
            found.unseen.push(((kind, tag.id), format!("{rest} of other kinds of object")));
        }
    }
    Ok(found)
}

/// The search of one list for what hangs on some objects of one kind.
struct Search {
    kind: &'static Kind,
    dependent: Dependent,
    parents: Records,
}

impl Search {
    fn queries(&self) -> Vec<Query> {
        let Self { kind, dependent, parents } = self;
        let mut query = Query::of(dependent.list);
        if dependent.is_single {
            let value =
                |parent: &Record| if **kind == TAG { parent.text("/slug").into() } else { parent.id.to_string() };
            return parents.iter().map(|parent| query.clone().with(dependent.filter, value(parent))).collect();
        }
        if let Some(filter) = dependent.type_filter {
            query = query.with(filter, kind.object_type);
        }
        query.any_of(dependent.filter, parents.iter().map(|parent| parent.id))
    }

    /// `None` if the token may not read the list.
    async fn run(&self, netbox: &mut NetBox) -> Result<Option<Records>> {
        let probe = Query::of(self.dependent.list).fields([]).with("id", 0);
        match netbox.read(self.queries()).await {
            Ok(lists) => Ok(Some(lists.into_values().flatten().collect())),
            Err(_) if netbox.newest(&probe).await?.is_none() => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Where the parents are devices, the templates by which their types make such parts.
    async fn templates(&self, netbox: &mut NetBox) -> Result<Records> {
        let Some(list) = self.dependent.templates else { return Ok(Vec::new()) };
        let types = self.parents.iter().filter_map(|device| device.id_in("device_type"));
        Ok(netbox.read(Query::of(list).any_of("device_type_id", types)).await?.into_values().flatten().collect())
    }
}

/// Whether a part is still as its template made it. What is plugged into it is found by a search of its own.
fn is_as_made(part: &Record, template: &Record, device: &Record) -> bool {
    let is_kept = |field| part.shown(field).is_none() || part.shown(field) == template.shown(field);
    template.id_in("device_type") == device.id_in("device_type")
        && template.fields["name"] == part.fields["name"]
        && ["description", "label", "tags", "serial", "asset_tag", "installed_device"].into_iter().all(is_kept)
}
