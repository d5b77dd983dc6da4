//! Sites, racks and clusters, and the names by which hosts refer to them.

use rustc_hash::FxHashMap;

use super::rules::looked_up;
use crate::{
    base::{
        diagnostic::{Diagnostic, Guesses},
        source::{Span, Spanned},
        value::{DcId, Invalid, Name, Slug, Title},
    },
    load::{Clearable, Config, Document, Field, PlainValues, rules::invalid_name},
    model::{Cluster, Model, Origin, Place, Rack, Site, in_dc, netbox_name},
};

pub fn resolve(config: &Config, model: &mut Model, found: &mut Vec<Diagnostic>) {
    for (origin, file) in readable(&config.sites) {
        let slug = origin.dc.name.parse().map_err(|why: Invalid| {
            found.push(invalid_name::RULE.invalid(origin.span, why.help("the site's slug is the dc's name")));
        });
        let (plain, tenant) = (file.plain(), (&file.tenant).into());
        model.sites.push(Site { origin: origin.clone(), slug: slug.unwrap_or_default(), plain, tenant });
    }
    for (origin, file) in readable(&config.racks) {
        model.racks.push(Rack {
            origin: origin.clone(),
            renamed_from: file.renamed_from.values(),
            site: match file.site.is_absent() {
                true => own_site(origin, "rack", found),
                false => file.site.value().unwrap_or_default(),
            },
            plain: file.plain(),
            height: match file.height.is_broken() {
                true => Some(origin.span.holding(u64::MAX)),
                false => file.height.set().map(|height| height.span.holding(height.0)),
            },
            tenant: (&file.tenant).into(),
        });
    }
    for (origin, file) in readable(&config.clusters) {
        model.clusters.push(Cluster {
            origin: origin.clone(),
            renamed_from: file.renamed_from.values(),
            site: site(origin, &file.site, "cluster", found),
            plain: file.plain(),
            kind: file.r#type.spanned().unwrap_or_default(),
        });
    }
}

pub fn readable<T>(documents: &[Document<T>]) -> impl Iterator<Item = (&Origin, &T)> {
    documents.iter().filter_map(|document| Some((&document.origin, document.body.as_deref()?)))
}

/// The site of an object that may have none. After a mistake it is the empty slug, about which rules stay quiet.
pub fn site(origin: &Origin, given: &Field<Clearable<Slug>>, noun: &str, found: &mut Vec<Diagnostic>) -> Option<Slug> {
    match given {
        Field::Absent => Some(own_site(origin, noun, found)),
        Field::Broken => Some(Slug::default()),
        Field::Given(given) => given.0.clone(),
    }
}

fn own_site(origin: &Origin, noun: &str, found: &mut Vec<Diagnostic>) -> Slug {
    let slug = origin.dc.name.parse().map_err(|why: Invalid| {
        let why = why.help(format!("the site defaults to the dc's name, so give this {noun} a `site`"));
        found.push(invalid_name::RULE.invalid(origin.span, why));
    });
    slug.unwrap_or_default()
}

/// Finds a dc's racks or clusters by their files' names or NetBox's. Any other name is one to look up.
pub struct Finder {
    noun: &'static str,
    positions: FxHashMap<DcId, FxHashMap<String, usize>>,
    /// The names that are looked up, each with where it first stands.
    others: FxHashMap<(DcId, Title), Span>,
}

impl Finder {
    pub fn new<'m>(noun: &'static str, places: impl Iterator<Item = (&'m Origin, &'m PlainValues)>) -> Self {
        let mut positions = FxHashMap::<_, FxHashMap<_, _>>::default();
        for (at, (origin, plain)) in places.enumerate() {
            let of_dc = positions.entry(origin.dc.clone()).or_default();
            of_dc.entry(netbox_name(origin, plain).to_owned()).or_insert(at);
            of_dc.insert(origin.name.to_string(), at);
        }
        Self { noun, positions, others: FxHashMap::default() }
    }

    pub fn find<Id>(&mut self, dc: &DcId, name: Spanned<&Title>, id: fn(usize) -> Id) -> Spanned<Place<Id>> {
        let declared = self.positions.get(dc).and_then(|of_dc| of_dc.get(&**name.value));
        name.span.holding(declared.map_or_else(
            || {
                self.others.entry((dc.clone(), name.value.clone())).or_insert(name.span);
                Place::LookedUp(name.value.clone())
            },
            |&at| Place::Declared(id(at)),
        ))
    }

    /// Speaks of the names that are looked up though they seem meant for a file.
    pub fn report<T>(
        self,
        config: &Config,
        documents: &[Document<T>],
        earlier_names: impl Fn(&T) -> Vec<Name>,
        found: &mut Vec<Diagnostic>,
    ) {
        let mut renamed = FxHashMap::default();
        for (origin, file) in readable(documents) {
            renamed.extend(earlier_names(file).iter().map(|name| ((&origin.dc, name.to_string()), &origin.name)));
        }
        let mut guesses = Guesses::default();
        for ((dc, name), span) in self.others.iter().filter(|((_, name), _)| !config.unread.contains(&**name)) {
            let files = in_dc(documents, dc);
            let is_expected = !files.is_empty() || !in_dc(&config.sites, dc).is_empty();
            let has_broken_file = files.binary_search_by(|file| (*file.origin.name).cmp(name)).is_ok();
            if let Some(present) = renamed.get(&(dc, name.to_string())) {
                found.push(looked_up::under_old_name(*span, self.noun, name, present));
            } else if is_expected && !has_broken_file {
                let names = files.iter().map(|file| &*file.origin.name);
                found.push(guesses.suggest(looked_up::found(*span, self.noun, name), name, names));
            }
        }
    }
}
