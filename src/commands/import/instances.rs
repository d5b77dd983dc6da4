//! The objects of the simple kinds. All that is written of one follows from its spec.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::prelude::*;
use crate::{
    kinds::{Holds, Lookup, SPECS, Spec},
    model::Instance,
};

/// How files name these objects.
pub struct Instances<'a> {
    fetched: &'a Fetched,
    /// The file that the estate has or will have for an object, by the object's ID.
    files: FxHashMap<(&'static Spec, u64), (DcId, Name)>,
    /// How many objects each lookup would find.
    namesakes: FxHashMap<(&'static Spec, Option<u64>, &'a str), usize>,
}

impl<'a> Instances<'a> {
    pub fn of(fetched: &'a Fetched) -> Self {
        let mut namesakes = FxHashMap::default();
        for &spec in SPECS {
            for record in fetched.of(spec.row) {
                *namesakes.entry(lookup(spec, record)).or_default() += 1;
            }
        }
        Self { fetched, files: FxHashMap::default(), namesakes }
    }

    /// What a file of `dc` calls the object with this ID, if there is an ID.
    pub fn name(&self, spec: &'static Spec, id: Option<u64>, dc: &DcId) -> Result<Option<String>, String> {
        let Some(id) = id else { return Ok(None) };
        if let Some((home, file)) = self.files.get(&(spec, id))
            && home == dc
        {
            return Ok(Some(file.to_string()));
        }
        let record =
            self.fetched.get(spec.row, id).ok_or_else(|| format!("the token may not read its {}", spec.noun()))?;
        if self.namesakes.get(&lookup(spec, record)) != Some(&1) {
            return Err(format!("NetBox has another {} of that name, so it cannot be looked up", spec.noun()));
        }
        Ok(Some(record.text("/name").into()))
    }
}

/// What a lookup of the object asks for.
fn lookup<'r>(spec: &'static Spec, record: &'r Record) -> (&'static Spec, Option<u64>, &'r str) {
    let site = if matches!(spec.lookup, Lookup::ByName) { None } else { site_of(spec, record) };
    (spec, site, record.text("/name"))
}

/// The ID of the site that it is at, or that it is.
pub fn site_of(spec: &Spec, record: &Record) -> Option<u64> {
    match spec.row.attr("site_id") {
        Some(attr) => record.value(attr).as_u64(),
        None => Some(record.id),
    }
}

pub fn draft(pass: &mut Pass) {
    let (fetched, estate) = (pass.fetched, pass.estate);
    for &spec in SPECS {
        // By their site's slug, and by their name unless they are sites themselves.
        let mut known = FxHashMap::<_, Vec<_>>::default();
        for instance in estate.instances(spec) {
            let site = if spec.folder.is_some() { instance.site() } else { Some(&instance.slug) };
            known.entry((site.cloned(), spec.folder.and(Some(instance.netbox_name())))).or_default().push(instance);
        }
        let mut records: Vec<_> = fetched.of(spec.row).iter().collect();
        records.sort_by_cached_key(|record| ancestors(fetched, spec, record).count());
        for record in records {
            let (site, part) = (site_of(spec, record), Part::of(spec.row, record));
            let home = pass.homes.at(site);
            let namesakes = known.get(&(home.site.clone(), spec.folder.and(Some(record.text("/name")))));
            let own = namesakes.into_iter().flatten().find(|own| has_same_parent(pass, spec, own, record));
            if let Some(Instance { origin, .. }) = own {
                pass.instances.files.insert((spec, record.id), (origin.dc.clone(), origin.name.clone()));
            }
            if fetched.covers(site)
                && (own.is_some() || spec.is_imported && pass.scope.wants(part))
                && pass.ledger.admits(part)
            {
                let drafted = draft_one(pass, spec, record, &home, own.copied());
                pass.ledger.or_pass_over(part, drafted);
            }
        }
    }
}

fn draft_one<'a>(
    pass: &mut Pass<'a>,
    spec: &'static Spec,
    record: &Record,
    home: &Home,
    own: Option<&'a Instance>,
) -> Result<(), String> {
    let (part, title, order) = (Part::of(spec.row, record), record.text("/name"), InstanceFile::keys(spec));
    let (dc, name, mut draft) = match own {
        Some(Instance { origin, plain, custom_fields, .. }) => {
            let has = |path: &[&str]| match path {
                ["custom_fields", name] => custom_fields.get(name).is_some(),
                _ => path.first().is_some_and(|key| plain.get(key).is_some()),
            };
            (origin.dc.clone(), origin.name.clone(), pass.over(origin.span, Some(part), &order, has))
        }
        None => {
            if spec.parent_key().is_none() && pass.instances.namesakes.get(&lookup(spec, record)) != Some(&1) {
                return Err("another at its site has the same name".into());
            }
            if record.id_at("/starting_unit").is_some_and(|unit| unit != 1) {
                return Err("its units do not start at 1, so it is looked up, and only the gate knows its size".into());
            }
            let folder = Folder::Of(spec);
            let name =
                pass.names.pick(Namespace::Files(folder, home.dc.clone()), &[record.text("/slug"), title], record.id);
            let mut draft = FileDraft::new(folder.path(&home.dc, &name), Some(part), &order);
            if let Some(site) = home.site_key() {
                draft.set(&["site"], site, None);
            }
            (home.dc.clone(), name, draft)
        }
    };
    let is_wanted = |key: &&Key| key.holds != Holds::Site && (key.name != "name" || *title != *name);
    pass.plain_keys(&mut draft, &dc, (spec.row, record), spec.keys.iter().filter(is_wanted))?;
    pass.custom_fields(&mut draft, (spec.row, record));
    pass.instances.files.insert((spec, record.id), (dc, name));
    pass.out.files.push(draft);
    Ok(())
}

/// Its parent, that one's parent, and so on. A broken NetBox may have a loop, so there are no more than it has objects.
fn ancestors<'f>(fetched: &'f Fetched, spec: &Spec, record: &Record) -> impl Iterator<Item = &'f Rc<Record>> {
    let attr = spec.parent_key().and_then(|key| spec.row.attr(key.attribute));
    let parent = move |child: &Record| fetched.get(spec.row, child.value(attr?).as_u64()?);
    std::iter::successors(parent(record), move |child| parent(child)).take(fetched.of(spec.row).len())
}

/// Objects of one name at one site are told apart by their parents.
fn has_same_parent(pass: &Pass, spec: &'static Spec, own: &Instance, record: &Record) -> bool {
    let Some(key) = spec.parent_key() else { return true };
    let parent = ancestors(pass.fetched, spec, record).next().map(|parent| parent.id);
    pass.instances.name(spec, parent, &own.origin.dc).is_ok_and(|name| name.as_deref() == own.plain.text(key.name))
}
