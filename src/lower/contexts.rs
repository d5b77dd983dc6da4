//! The config contexts that the catalogue's files describe.

use super::*;

pub fn files(estate: &Estate, unit: &Unit) -> Vec<TfFile> {
    let mut files = Vec::new();
    for context in &estate.contexts {
        for copy in estate.copies(context).into_iter().filter(|copy| copy.unit == unit.id) {
            let object = object(estate, context, &copy);
            let chain: Vec<_> =
                context.renamed_from.iter().chain([&context.origin.name]).map(|it| names::context(it)).collect();
            let mut family = Family::new(estate, &context.origin, &[]);
            family.add_moved(object, &chain);
            files.push(TfFile { unit: unit.id.clone(), ..family.into_file("context") });
        }
    }
    files
}

fn object(estate: &Estate, context: &ConfigContext, copy: &ContextCopy) -> Object {
    let entry = |kind, name| names::entry_from(estate, &copy.unit, kind, name);
    let ids = |kind| Expr::list(context.selected(kind).map(|name| entry(kind, name).id()));
    // The provider cannot update a context whose tags are unknown at plan time, as a deferred lookup's slug is.
    let (mut slugs, mut deferred) = (Vec::new(), Vec::new());
    for name in context.selected(CatalogKind::Tag) {
        let tag = entry(CatalogKind::Tag, name);
        if copy.unit == DcId::catalog() || estate.settings.is_existing(CatalogKind::Tag, name) {
            slugs.push(tag.get("slug"));
        } else {
            slugs.push(Expr::from(&*Slug::of(name)));
            deferred.push(tag.into());
        }
    }
    Object::new(&CONFIG_CONTEXT, names::context(&context.origin.name).label)
        .set("name", &*copy.name)
        .plain(estate, &copy.unit, &context.plain)
        .maybe("sites", Expr::list(copy.sites.iter().map(|site| names::site(estate, &copy.unit, site).id())))
        .maybe("roles", ids(CatalogKind::Role))
        .maybe("platforms", ids(CatalogKind::Platform))
        .maybe("tags", Expr::list(slugs))
        .claim(&["roles", "platforms"])
        .set("data", Expr::from(&context.data).jsonencode())
        .after(Expr::list(deferred))
}
