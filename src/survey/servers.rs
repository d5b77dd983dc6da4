//! Which NetBox a unit is read from.

use std::collections::{BTreeMap, BTreeSet, btree_map::Entry};

use crate::{
    Error, Result,
    base::value::{DcId, Endpoint},
    model::Settings,
    netbox::api::NetBox,
};

type Connect = Box<dyn Fn(&Endpoint) -> Result<NetBox>>;

/// The NetBox of each unit.
pub struct Servers {
    given: Option<Endpoint>,
    open: BTreeMap<Endpoint, NetBox>,
    connect: Connect,
    pub notes: BTreeSet<String>,
}

impl Servers {
    /// `given` comes before the URLs in the settings.
    pub fn new(given: Option<Endpoint>, connect: Connect) -> Self {
        Self { given, open: BTreeMap::new(), connect, notes: BTreeSet::new() }
    }

    pub fn url_of(&mut self, settings: &Settings, unit: &DcId) -> Result<Endpoint> {
        let set = settings.dc(unit).netbox_endpoint.as_ref();
        let Some(url) = self.given.as_ref().or(set) else {
            let advice = "give `--url`, NETBOX_SERVER_URL or `endpoints.netbox` in the settings";
            return Err(Error::new(format!("NetBox's URL is not known; {advice}")));
        };
        if let Some(set) = set
            && set != url
        {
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
            Entry::Vacant(slot) => slot.insert((self.connect)(url)?),
        })
    }
}
