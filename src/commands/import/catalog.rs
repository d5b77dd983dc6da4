//! How the YAML names NetBox's roles, tags and the like. They are looked up, so each goes under `existing`.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::prelude::*;
use crate::model::lock::Lock;

const KINDS: [CatalogKind; 7] = [
    CatalogKind::DeviceType,
    CatalogKind::IpamRole,
    CatalogKind::Platform,
    CatalogKind::Role,
    CatalogKind::Tag,
    CatalogKind::Tenant,
    CatalogKind::Vrf,
];

pub struct Catalog<'a> {
    fetched: &'a Fetched,
    estate: &'a Estate,
    /// NetBox's entries, by what a lookup finds them by.
    found_by: FxHashMap<(CatalogKind, &'a str), Vec<&'a Record>>,
    /// An estate has one entry for each slug that a name gives.
    spellings: FxHashMap<(CatalogKind, Slug), Title>,
    /// The estate's device types, by their slug in NetBox.
    models: FxHashMap<Slug, Title>,
    existing: BTreeMap<(CatalogKind, Title), Value>,
}

impl<'a> Catalog<'a> {
    pub fn of(fetched: &'a Fetched, estate: &'a Estate) -> Self {
        let mut found_by = FxHashMap::<_, Vec<_>>::default();
        for kind in KINDS {
            for entry in fetched.of(kind.row()) {
                found_by.entry((kind, key_of(kind, entry))).or_default().push(&**entry);
            }
        }
        let (lock, listed) = (Lock::extended(estate), estate.settings.existing.keys());
        let known: Vec<_> = lock.catalog().chain(listed.map(|(kind, name)| (*kind, name))).collect();
        let spellings = known.iter().map(|&(kind, name)| ((kind, Slug::of(name)), name.clone())).collect();
        let models = known.iter().filter(|(kind, _)| *kind == CatalogKind::DeviceType);
        let models = models.map(|&(kind, name)| (estate.settings.slug_of(kind, name), name.clone())).collect();
        Self { fetched, estate, found_by, spellings, models, existing: BTreeMap::new() }
    }

    /// The name of the entry that a field refers to, if it is set; else why the YAML cannot name it.
    pub fn name_in(&mut self, record: &Record, field: &str, kind: CatalogKind) -> Result<Option<String>, String> {
        record.id_in(field).map(|id| self.name(kind, id)).transpose()
    }

    /// Whether a network can have this tag without taking over one of people's.
    pub fn claim_tag(&mut self, name: &str) -> bool {
        let (kind, slug) = (CatalogKind::Tag, Slug::of(name));
        match (self.found_by.get(&(kind, name)).and_then(|tags| tags.first().copied()), name.parse::<Title>()) {
            (Some(tag), _) => self.name(kind, tag.id).is_ok(),
            (None, Ok(title)) if self.fetched.of(&TAG).iter().all(|tag| tag.text("/slug") != &*slug) => {
                **self.spellings.entry((kind, slug)).or_insert(title) == *name
            }
            _ => false,
        }
    }

    /// Keeps an entry out of `existing`, since a file of the catalogue describes it. Gives its name.
    pub fn own(&mut self, kind: CatalogKind, id: u64) -> Result<String, String> {
        let name = self.name(kind, id)?;
        self.existing.retain(|(of, listed), _| (*of, &**listed) != (kind, &*name));
        Ok(name)
    }

    /// Whether the entry is under `existing`, or will be.
    pub fn is_looked_up(&self, kind: CatalogKind, name: &str) -> bool {
        let Ok(name) = name.parse::<Title>() else { return false };
        self.estate.settings.is_existing(kind, &name) || self.existing.contains_key(&(kind, name))
    }

    pub fn list_existing(&self, settings: &mut FileDraft) {
        for kind in KINDS {
            for (_, item) in self.existing.iter().filter(|((of, _), _)| *of == kind) {
                settings.push(&["existing", &kind.existing_key()], item.clone(), None);
            }
        }
    }

    pub fn name(&mut self, kind: CatalogKind, id: u64) -> Result<String, String> {
        let noun = kind.row().noun;
        let entry = self.fetched.get(kind.row(), id).ok_or_else(|| format!("the token may not read its {noun}"))?;
        let key = key_of(kind, entry);
        if self.found_by.get(&(kind, key)).is_some_and(|alike| alike.len() > 1) {
            return Err(format!("its {noun} cannot be looked up, since NetBox has several that go by {}", quoted(key)));
        }
        let is_model = kind == CatalogKind::DeviceType;
        if is_model
            && let Ok(slug) = key.parse::<Slug>()
            && let Some(name) = self.models.get(&slug)
        {
            return Ok(name.to_string());
        }
        let name: Title = key.parse().map_err(|why| format!("its {noun} cannot be named: {why}"))?;
        let slug = Slug::of(&name);
        match self.spellings.get(&(kind, slug.clone())) {
            Some(spelling) if *spelling != name => {
                return Err(format!("its {noun} {} is too like {} for one estate", quoted(key), quoted(spelling)));
            }
            Some(_) => {}
            None => {
                let item = if is_model && *slug != *key { json!({"name": key, "slug": key}) } else { json!(key) };
                self.existing.insert((kind, name.clone()), item);
                self.spellings.insert((kind, slug), name);
            }
        }
        Ok(key.into())
    }
}

fn key_of(kind: CatalogKind, entry: &Record) -> &str {
    entry.fields[kind.row().looked_up_by.unwrap_or("name")].as_str().unwrap_or_default()
}
