//! A model file for each device type that is not one unit high, so that what stands in a rack is judged by its real size.

use super::{pass::whole, prelude::*};
use crate::load::CATALOG;

pub fn draft_that_of(pass: &mut Pass, device: &Record) {
    let Some(model) = pass.fetched.referent(device, "device_type", &DEVICE_TYPE) else { return };
    let (slug, height, part) = (model.text("/slug"), whole(&model.fields["u_height"]), Part::of(&DEVICE_TYPE, model));
    if !height.is_number() || height == 1 || pass.estate.settings.models.candidates(slug).next().is_some() {
        return;
    }
    // A file would change a device type that the estate owns.
    let name = pass.catalog.name_in(device, "device_type", CatalogKind::DeviceType).ok().flatten();
    let is_looked_up = name.as_deref() == Some(slug) && pass.catalog.is_looked_up(CatalogKind::DeviceType, slug);
    if !is_looked_up || !pass.ledger.admits(part) {
        return;
    }
    let file = pass.names.pick(Namespace::Models, &[slug], model.id);
    let mut draft = FileDraft::new(format!("{CATALOG}/models/{file}.yaml"), Some(part), ModelFile::KEYS);
    draft.set(&["manufacturer"], model.text("/manufacturer/name"), None);
    draft.set(&["model"], model.text("/model"), None);
    draft.set(&["slug"], slug, None);
    draft.set(&["u_height"], height, None);
    draft.set(&["is_full_depth"], model.fields["is_full_depth"] == true, None);
    pass.out.files.push(draft);
}
