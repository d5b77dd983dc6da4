//! Which NetBox a unit is read from.

use std::collections::{BTreeMap, BTreeSet, btree_map::Entry};

use indicatif::ProgressBar;

use crate::{
    Error, Result,
    base::value::{DcId, Endpoint},
    model::Settings,
    netbox::api::NetBox,
};

/// The NetBox of each unit.
pub struct Servers {
    given: Option<Endpoint>,
    open: BTreeMap<Endpoint, NetBox>,
    progress: ProgressBar,
    pub notes: BTreeSet<String>,
}

impl Servers {
    /// `given` comes before the settings. `progress` counts pages, and is cleared when this is dropped.
    pub fn new(given: Option<Endpoint>, progress: ProgressBar) -> Self {
        Self { given, open: BTreeMap::new(), progress, notes: BTreeSet::new() }
    }

    pub fn url_of(&mut self, settings: &Settings, unit: &DcId) -> Result<Endpoint> {
        let set = settings.dc(unit).netbox_endpoint.as_ref();
        let url = self.given.as_ref().or(set).ok_or_else(|| {
            Error::new(
                "NetBox's URL is not known; give `--url`, NETBOX_SERVER_URL or `endpoints.netbox` in the settings",
            )
        })?;
        if let Some(set) = set.filter(|&set| set != url) {
            self.notes.insert(format!("The IDs are from {url}, but the apply goes to {set}: they must be one NetBox."));
        }
        Ok(url.clone())
    }

    pub fn of(&mut self, settings: &Settings, unit: &DcId) -> Result<&mut NetBox> {
        let url = self.url_of(settings, unit)?;
        self.at(&url)
    }

    pub fn at(&mut self, url: &Endpoint) -> Result<&mut NetBox> {
        Ok(match self.open.entry(url.clone()) {
            Entry::Occupied(open) => open.into_mut(),
            Entry::Vacant(slot) => slot.insert(NetBox::connect(url, self.progress.clone())?),
        })
    }
}
