//! The dc of each site.

use rustc_hash::FxHashMap;

use super::{
    names::{Among, Names, tidy},
    stock::Stock,
};
use crate::{
    base::value::{DcId, Name, Slug},
    load::Folder,
    model::Estate,
    netbox::{CONFIG_CONTEXT, SITE, api::Record},
};

/// The region of a site that NetBox puts in none.
const NO_REGION: &str = "global";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub dc: DcId,
    pub site: Option<Slug>,
}

impl Place {
    /// The value of `site` in a file where it defaults to the dc's name; `None` if that default is right.
    pub fn site_key(&self) -> Option<&str> {
        Some(self.site.as_deref().unwrap_or_default()).filter(|slug| *slug != &*self.dc.name)
    }
}

pub struct Places {
    sites: FxHashMap<u64, Place>,
    nowhere: Place,
}

impl Places {
    pub fn of(stock: &Stock, estate: &Estate, shared: &DcId, names: &mut Names) -> Self {
        // Of the dcs that have something at a site, the one that is named for it wins.
        let hosts = estate.hosts.iter().filter_map(|host| Some((&**host.site.as_ref()?, &host.origin.dc)));
        let subnets = estate.subnets.iter().filter_map(|subnet| Some((&**subnet.site.as_ref()?, &subnet.origin.dc)));
        let vlans = estate.vlans.files.iter().filter_map(|file| Some((&**file.vlan.site.as_ref()?, &file.origin.dc)));
        let known: FxHashMap<_, _> =
            vlans.chain(subnets).chain(hosts).chain(estate.dcs.iter().map(|dc| (&*dc.name, dc))).collect();
        estate.dcs.iter().chain([shared, &DcId::catalog()]).for_each(|dc| _ = names.take(Among::Dcs, &dc.name));
        // Folders whose names differ only in case are one folder on some file systems.
        let mut regions: FxHashMap<_, _> =
            estate.dcs.iter().map(|dc| (dc.region.folded(), dc.region.clone())).collect();

        let mut sites = FxHashMap::default();
        for site in stock.of(&SITE) {
            let slug = site.text("/slug");
            let dc = known.get(slug).map(|&dc| dc.clone()).unwrap_or_else(|| {
                let region = region_of(stock, site);
                let region = regions.entry(region.folded()).or_insert(region).clone();
                let wish = tidy(slug).filter(|name| !Folder::is_never_a_dc(name));
                let wish = wish.map_or_else(|| format!("site {slug}"), |name| name.to_string());
                DcId { region, name: names.pick(Among::Dcs, &[&wish], site.id) }
            });
            sites.insert(site.id, Place { dc, site: slug.parse().ok() });
        }
        Self { sites, nowhere: Place { dc: shared.clone(), site: None } }
    }

    pub fn at(&self, site: Option<u64>) -> Place {
        site.and_then(|id| self.sites.get(&id)).unwrap_or(&self.nowhere).clone()
    }
}

/// NetBox's, else the one that an estate which has been applied here named its config contexts for.
fn region_of(stock: &Stock, site: &Record) -> Name {
    let from_context = |context: &std::rc::Rc<Record>| {
        let network = context.fields["data"]["networks"].as_object()?.keys().next()?;
        tidy(context.text("/name").strip_suffix(&format!("-{}-{network}", site.text("/slug")))?)
    };
    let region = tidy(site.text("/region/slug")).or_else(|| stock.of(&CONFIG_CONTEXT).iter().find_map(from_context));
    region.or_else(|| tidy(NO_REGION)).unwrap_or_default()
}

/// The site that a prefix or a VLAN group is scoped to.
pub fn scope_site(record: &Record) -> Option<u64> {
    record.id_at("/scope_id").filter(|_| record.text("/scope_type") == SITE.object_type)
}
