//! A model file for each device type, so that offline checks know its height and its ports.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::{connectors, prelude::*};
use crate::load::{CATALOG, readable, without_blanks};

/// The ports that NetBox gives each device of a type.
#[derive(Default)]
pub struct Templates<'a> {
    by_type: FxHashMap<(Option<u64>, PortKind), Vec<&'a Record>>,
    by_name: FxHashMap<(Option<u64>, PortKind, &'a str), &'a Record>,
    /// The lists that this pass gives a type's model file.
    drafted: FxHashSet<(Option<u64>, PortKind)>,
}

impl<'a> Templates<'a> {
    pub fn of(fetched: &'a Fetched) -> Self {
        let mut all = Self::default();
        for kind in PortKind::ALL {
            for template in fetched.named(kind.templates()) {
                let model = template.id_in("device_type");
                all.by_type.entry((model, kind)).or_default().push(template);
                all.by_name.insert((model, kind, template.text("/name")), template);
            }
        }
        all
    }

    pub fn get(&self, device: &Record, kind: PortKind, name: &'a str) -> Option<&'a Record> {
        self.by_name.get(&(device.id_in("device_type"), kind, name)).copied()
    }

    pub fn are_drafted(&self, device: &Record, kind: PortKind) -> bool {
        self.drafted.contains(&(device.id_in("device_type"), kind))
    }
}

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
    for kind in PortKind::ALL {
        let (key, mut ports) = (kind.model_key(), Vec::new());
        for &template in pass.templates.by_type.get(&(Some(model.id), kind)).into_iter().flatten() {
            let mut port = json!({"name": template.text("/name"), "type": template.text("/type/value")});
            if kind != PortKind::Interface {
                for (key, value) in connectors::of_template(pass.fetched, kind, template) {
                    if !connectors::OF_ONE_PORT.contains(&key) {
                        port[key] = value;
                    }
                }
            }
            ports.push(without_blanks(port));
        }
        if !ports.is_empty() && !draft.has(&[key]) && pass.ledger.admits(part.key(key)) {
            draft.set(&[key], Value::from(ports), Some(part.key(key)));
            pass.templates.drafted.insert((Some(model.id), kind));
        }
    }
    pass.out.files.push(draft);
}
