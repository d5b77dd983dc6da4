//! The dc of each site.

use rustc_hash::FxHashMap;

use super::{
    names::{Names, tidy},
    prelude::*,
};

/// The region of a site that NetBox puts in none.
const NO_REGION: &str = "global";

/// The dc that an object is written in, and the site that it is at.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Home {
    pub dc: DcId,
    pub site: Option<Slug>,
}

impl Home {
    /// The value of `site` in a file where it defaults to the dc's name; `None` if that default is right.
    pub fn site_key(&self) -> Option<&str> {
        let slug = self.site.as_deref().unwrap_or_default();
        (*slug != *self.dc.name).then_some(slug)
    }
}

pub struct Homes {
    sites: FxHashMap<u64, Home>,
    nowhere: Home,
}

impl Homes {
    pub fn of(fetched: &Fetched, estate: &Estate, shared: &DcId, names: &mut Names) -> Self {
        // Of the dcs that have something at a site, the one that is named for it wins.
        let mut known = FxHashMap::default();
        for declaration in estate.dcs.iter().flat_map(|dc| estate.declarations(dc)) {
            known.extend(declaration.site.map(|site| (&**site, &declaration.origin.dc)));
        }
        known.extend(estate.dcs.iter().map(|dc| (&*dc.name, dc)));
        for dc in estate.dcs.iter().chain([shared, &DcId::catalog()]) {
            names.take(Namespace::Dcs, &dc.name);
        }
        // Folders whose names differ only in case are one folder on some file systems.
        let mut regions: FxHashMap<_, _> =
            estate.dcs.iter().map(|dc| (dc.region.folded(), dc.region.clone())).collect();

        let mut sites = FxHashMap::default();
        for site in fetched.of(&SITE) {
            let slug = site.text("/slug");
            let dc = known.get(slug).map(|&dc| dc.clone()).unwrap_or_else(|| {
                let region = region_of(fetched, site);
                let region = regions.entry(region.folded()).or_insert(region).clone();
                let wish = match tidy(slug) {
                    Some(name) if !Folder::is_never_a_dc(&name) => name.to_string(),
                    _ => format!("site {slug}"),
                };
                DcId { region, name: names.pick(Namespace::Dcs, &[&wish], site.id) }
            });
            sites.insert(site.id, Home { dc, site: slug.parse().ok() });
        }
        Self { sites, nowhere: Home { dc: shared.clone(), site: None } }
    }

    pub fn at(&self, site: Option<u64>) -> Home {
        site.and_then(|id| self.sites.get(&id)).unwrap_or(&self.nowhere).clone()
    }
}

/// NetBox's, else the one that an estate which has been applied here named its config contexts for.
fn region_of(fetched: &Fetched, site: &Record) -> Name {
    let from_context = |context: &std::rc::Rc<Record>| {
        let network = context.fields["data"]["networks"].as_object()?.keys().next()?;
        tidy(context.text("/name").strip_suffix(&format!("-{}-{network}", site.text("/slug")))?)
    };
    let region = tidy(site.text("/region/slug")).or_else(|| fetched.of(&CONFIG_CONTEXT).iter().find_map(from_context));
    region.or_else(|| tidy(NO_REGION)).unwrap_or_default()
}

/// The site that a prefix or a VLAN group is scoped to.
pub fn scope_site(record: &Record) -> Option<u64> {
    if record.text("/scope_type") == SITE.object_type { record.id_at("/scope_id") } else { None }
}
