//! A network's constants, as a config context that NetBox merges into each of its devices.

use super::*;

pub fn file(estate: &Estate, network: &Network) -> TfFile {
    let Origin { dc, name, .. } = &network.origin;
    let mut family = Family::new(estate, &network.origin, &network.renamed_from);
    // With no site to select by, the context would reach every dc's devices.
    if let Some(sites) = Expr::list(network.sites.iter().map(|site| names::site(estate, dc, site).id())) {
        let constants = Expr::object([
            ("prefix", Some(Expr::text(*estate[network.subnet].prefix))),
            ("gateway", network.gateway.map(|gateway| Expr::text(*gateway))),
            ("prefix6", network.subnet6.map(|id| Expr::text(*estate[id].prefix))),
            ("gateway6", network.gateway6.map(|gateway| Expr::text(*gateway))),
            ("dns", Expr::texts(&network.dns)),
            ("search", Expr::texts(&network.search)),
        ]);
        let data = Expr::object([("networks", Expr::object([(&**name, constants)]))]);
        // The provider cannot update a context whose tags are unknown at plan time, as a deferred lookup's slug is.
        // An existing tag's lookup is never deferred, and its slug may be any.
        let tag = names::lookup(CatalogKind::Tag, &network.tag);
        let (slug, after) = if estate.settings.is_existing(CatalogKind::Tag, &network.tag) {
            (tag.get("slug"), None)
        } else {
            (Expr::from(&*Slug::of(&network.tag)), Expr::list([tag.into()]))
        };
        let context = Object::new(&CONFIG_CONTEXT, family.label.clone())
            .set("name", Expr::Text(dc.qualify(name)))
            .set("sites", sites)
            .maybe("tags", Expr::list([slug]))
            .maybe("data", data.map(Expr::jsonencode));
        family.add(context.after(after));
    }
    family.into_file("network")
}
