//! The catalogue's contexts and VRFs.

use super::*;

pub fn resolve(config: &Config, model: &mut Model, found: &mut Vec<Diagnostic>) {
    rename_conflict::check_documents(&config.contexts, |file| &file.renamed_from, found);
    for (origin, file) in readable(&config.contexts) {
        let lists = [
            (CatalogKind::Role, &file.roles),
            (CatalogKind::Platform, &file.platforms),
            (CatalogKind::Tag, &file.tags),
        ];
        let selectors = lists
            .into_iter()
            .flat_map(|(kind, list)| list.items().iter().map(move |it| ((kind, it.value.clone()), it.span)));
        model.contexts.push(ConfigContext {
            origin: origin.clone(),
            renamed_from: file.renamed_from.values(),
            name: file.name.spanned().unwrap_or(origin.span.holding(Line::composed(&origin.name))),
            plain: file.plain(),
            sites: file.sites.values().into_iter().collect(),
            selectors: selectors.collect(),
            data: file.data.value().map(|data| data.0).unwrap_or_default(),
        });
    }
    for (origin, file) in readable(&config.vrfs) {
        model.vrfs.push(VrfDetails {
            origin: origin.clone(),
            name: file.name.value().unwrap_or(Title::composed(&origin.name)),
            plain: file.plain(),
            import_targets: file.import_targets.items().to_vec(),
            export_targets: file.export_targets.items().to_vec(),
        });
    }
}
