//! What the model files say of device types.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::*;
use crate::{load::documents::ConnectorSpec, netbox::PortKind};

#[derive(Debug)]
pub struct DeviceModel {
    pub origin: Origin,
    /// Its name in the catalogue and the lock, however hosts spell it: its slug.
    pub entry: Title,
    pub slug: Spanned<Slug>,
    pub model: Title,
    pub manufacturer: Spanned<Title>,
    pub part_number: Option<Text<50>>,
    pub height: Height,
    pub is_full_depth: bool,
    pub custom_fields: CustomValues,
    /// Each port's type, by its name.
    pub ports: FxHashMap<String, Spanned<Line<50>>>,
    /// The names of those that are only for management.
    pub management_ports: BTreeSet<String>,
    /// Its other ports.
    pub connectors: BTreeMap<(PortKind, InterfaceName), Arc<ConnectorSpec>>,
}

#[derive(Debug, Default)]
pub struct DeviceModels {
    all: Vec<DeviceModel>,
    /// Positions in `all`, by the slug that a slug or a model's name gives.
    by_name: FxHashMap<Slug, Vec<usize>>,
    /// Whether some file could not be read. Rules that turn on a model's ports stay quiet then.
    pub has_broken: bool,
}

impl DeviceModels {
    pub fn new(all: Vec<DeviceModel>, has_broken: bool) -> Self {
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        for (at, file) in all.iter().enumerate() {
            by_name.entry(Slug::of(&file.model)).or_default().push(at);
        }
        // A slug names its own file, whatever another's model is called.
        by_name.extend(all.iter().enumerate().map(|(at, it)| (Slug::of(&it.slug), vec![at])));
        Self { all, by_name, has_broken }
    }

    pub fn all(&self) -> &[DeviceModel] {
        &self.all
    }

    /// The files that a `model_hint` may mean. Case and punctuation do not count.
    pub fn candidates(&self, hint: &str) -> impl Iterator<Item = &DeviceModel> {
        let found = (!self.all.is_empty()).then(|| self.by_name.get(&Slug::of(hint))).flatten();
        found.into_iter().flatten().map(|&at| &self.all[at])
    }

    pub fn get(&self, hint: &str) -> Option<&DeviceModel> {
        sole(self.candidates(hint))
    }

    /// The catalogue's name for the device type that `hint` means.
    pub fn entry<'a>(&'a self, hint: &'a Title) -> &'a Title {
        self.get(hint).map_or(hint, |file| &file.entry)
    }
}
