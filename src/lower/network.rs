//! A network's constants, as a config context that NetBox merges into each of its devices.

use super::{TfFile, family::Family, names};
use crate::{
    hcl::Expr,
    model::{CatalogKind, Estate, Network, Origin},
    netbox::{CONFIG_CONTEXT, Object},
};

pub fn file(estate: &Estate, network: &Network) -> TfFile {
    let Origin { dc, name, .. } = &network.origin;
    let mut family = Family::new(estate, &network.origin, &network.renamed_from);
    // With no site to select by, the context would reach every dc's devices.
    if let Some(sites) = Expr::list(network.sites.iter().map(|site| names::site(site).id())) {
        let constants = Expr::object([
            ("prefix", Some(Expr::text(*estate[network.subnet].prefix))),
            ("gateway", network.gateway.map(|gateway| Expr::text(*gateway))),
            ("dns", Expr::texts(&network.dns)),
            ("search", Expr::texts(&network.search)),
        ]);
        let data = Expr::object([("networks", Expr::object([(&**name, constants)]))]);
        family.add(
            Object::new(&CONFIG_CONTEXT, family.label.clone())
                .set("name", Expr::Text(dc.qualify(name)))
                .set("sites", sites)
                .maybe("tags", Expr::list([names::lookup(CatalogKind::Tag, &network.tag).get("slug")]))
                .maybe("data", data.map(Expr::jsonencode)),
        );
    }
    family.into_file("network")
}
