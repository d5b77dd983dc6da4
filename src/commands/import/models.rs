//! A model file for each device type, so that offline checks know its height and its ports.

use serde_json::{Value, json};

use super::prelude::*;
use crate::load::{CATALOG, readable};

pub fn draft_that_of(pass: &mut Pass, device: &Record) {
    let Some(model) = pass.fetched.referent(device, "device_type", &DEVICE_TYPE) else { return };
    let (slug, part) = (model.text("/slug"), Part::of(&DEVICE_TYPE, model));
    // A file would change a device type that the estate owns.
    let name = pass.catalog.name_in(device, "device_type", CatalogKind::DeviceType).ok().flatten();
    let is_looked_up = name.as_deref() == Some(slug) && pass.catalog.is_looked_up(CatalogKind::DeviceType, slug);
    if !is_looked_up || !pass.ledger.admits(part) {
        return;
    }
    let known = readable(&pass.config.models).find(|(_, file)| file.slug.get().is_some_and(|own| **own == *slug));
    let mut draft = match known {
        Some((origin, file)) => pass.over_record(origin, (file, &file.custom_fields), part),
        None if pass.estate.settings.models.candidates(slug).next().is_some() => return,
        None => {
            let file = pass.names.pick(Namespace::Models, &[slug], model.id);
            let mut draft = FileDraft::new(format!("{CATALOG}/models/{file}.yaml"), Some(part), ModelFile::KEYS);
            draft.set(&["manufacturer"], model.text("/manufacturer/name"), None);
            draft.set(&["model"], model.text("/model"), None);
            draft.set(&["slug"], slug, None);
            draft.set(&["u_height"], whole(&model.fields["u_height"]), None);
            draft.set(&["is_full_depth"], model.fields["is_full_depth"] == true, None);
            draft
        }
    };
    let templates = pass
        .fetched
        .named(PortKind::Interface.templates())
        .iter()
        .filter(|it| it.id_in("device_type") == Some(model.id));
    let ports: Value = templates.map(|it| json!({"name": it.text("/name"), "type": it.text("/type/value")})).collect();
    pass.ledger.offer(&mut draft, part.key("interfaces"), &["interfaces"], ports);
    pass.out.files.push(draft);
}
