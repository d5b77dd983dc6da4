//! What the catalogue's `contexts/` and `vrfs/` describe.

use super::*;

#[derive(Debug)]
pub struct ConfigContext {
    pub origin: Origin,
    pub renamed_from: Vec<Name>,
    /// Its name in NetBox.
    pub name: Spanned<Line<100>>,
    pub plain: PlainValues,
    pub sites: BTreeSet<Slug>,
    /// Its roles, platforms and tags.
    pub selectors: BTreeMap<(CatalogKind, Title), Span>,
    pub data: serde_json::Value,
}

/// The part of a context that one unit makes.
pub struct ContextCopy<'m> {
    pub unit: DcId,
    pub name: String,
    pub sites: Vec<&'m Slug>,
}

impl ConfigContext {
    pub fn selected(&self, kind: CatalogKind) -> impl Iterator<Item = &Title> {
        self.selectors.keys().filter(move |(of, _)| *of == kind).map(|(_, name)| name)
    }
}

#[derive(Debug)]
pub struct VrfDetails {
    pub origin: Origin,
    pub name: Title,
    pub plain: PlainValues,
    pub import_targets: Vec<Spanned<Line<21>>>,
    pub export_targets: Vec<Spanned<Line<21>>>,
}

impl Model {
    /// The catalogue is applied first, so it cannot name a site that a dc creates. Such a dc makes a copy for its site.
    pub fn copies<'m>(&self, context: &'m ConfigContext) -> Vec<ContextCopy<'m>> {
        let (mut copies, mut looked_up) = (Vec::new(), Vec::new());
        for site in &context.sites {
            let is_its = |dc: &&DcId| *dc.name == **site && self.own_site(dc).is_some() && self.settings.dc(dc).netbox;
            let Some(dc) = self.dcs.iter().find(is_its) else {
                looked_up.push(site);
                continue;
            };
            let name =
                if context.sites.len() == 1 { context.name.to_string() } else { format!("{} ({site})", *context.name) };
            copies.push(ContextCopy { unit: dc.clone(), name, sites: vec![site] });
        }
        if copies.is_empty() || !looked_up.is_empty() {
            copies.push(ContextCopy { unit: DcId::catalog(), name: context.name.to_string(), sites: looked_up });
        }
        copies
    }

    pub fn vrf_details(&self, name: &str) -> Option<&VrfDetails> {
        self.vrfs.iter().find(|vrf| *vrf.name == *name)
    }
}
