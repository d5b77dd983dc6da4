//! Device types that NetBox takes for one, though their slugs differ.

pub use crate::resolve::rules::duplicate_model::RULE;
use crate::{base::diagnostic::prelude::*, model::*};

pub fn check(model: &Model, found: &mut Vec<Diagnostic>) {
    let (settings, kind) = (&model.settings, CatalogKind::DeviceType);
    if settings.models.all().len() < 2 {
        return;
    }
    // The catalogue keeps a type that hosts used before, so that counts too.
    let lock = Lock::extended(model);
    let ours = lock.catalog().filter(|&(of_kind, name)| of_kind == kind && !settings.is_existing(kind, name));
    let existing = settings.existing.keys().filter(|(of_kind, _)| *of_kind == kind).map(|(_, name)| name);
    let files = ours.map(|(_, name)| name).chain(existing).filter_map(|name| settings.models.get(name));
    for twins in repeats(files.map(|file| ((Slug::of(&file.manufacturer), composed(&file.model)), file))) {
        if twins.iter().any(|file| !settings.is_existing(kind, &file.entry)) {
            let (maker, name) = (quoted(&twins[0].manufacturer), quoted(&twins[0].model));
            let message = format!("{} device types are the model {name} of {maker}", twins.len());
            let mistake = RULE.repeated(twins.iter().map(|file| file.slug.span), message);
            found.push(mistake.help("give one of the files another `model`"));
        }
    }
}
