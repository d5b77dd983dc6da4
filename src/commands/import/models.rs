//! A model file for each device type that is not one unit high, so that what stands in a rack is judged by its real size.

use super::{describer::Describer, draft::Draft, hosts::whole, names::Among, report::Part};
use crate::{
    load::{CATALOG, Record as _, documents::ModelFile},
    model::CatalogKind,
    netbox::{DEVICE_TYPE, api::Record},
};

impl Describer<'_> {
    pub(super) fn describe_model_of(&mut self, device: &Record) {
        let Some(model) = self.stock.referent(device, "device_type", &DEVICE_TYPE) else { return };
        let (slug, height, settings) = (model.text("/slug"), whole(&model.fields["u_height"]), &self.estate.settings);
        if !height.is_number() || height == 1 || settings.models.candidates(slug).next().is_some() {
            return;
        }
        // A file would change a device type that the estate owns.
        let name = self.catalog.name_in(device, "device_type", CatalogKind::DeviceType).ok().flatten();
        let part = Part::of(&DEVICE_TYPE, model);
        if name.as_deref() != Some(slug) || !self.catalog.is_looked_up(CatalogKind::DeviceType, slug) {
            return;
        }
        if !self.hosts.modelled.insert(model.id) || !self.admits(part) {
            return;
        }
        let file = self.names.pick(Among::Models, &[slug], model.id);
        let mut draft = Draft::new(format!("{CATALOG}/models/{file}.yaml"), Some(part), ModelFile::KEYS);
        draft.set(&["manufacturer"], model.text("/manufacturer/name"), None);
        draft.set(&["model"], model.text("/model"), None);
        draft.set(&["slug"], slug, None);
        draft.set(&["u_height"], height, None);
        draft.set(&["is_full_depth"], model.fields["is_full_depth"] == true, None);
        self.out.drafts.push(draft);
    }
}
