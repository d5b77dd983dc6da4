//! The networks that hosts' addresses need. NetBox has no such object, unless an estate has tagged a prefix with one.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{describer::Describer, draft::Draft, names::Among, report::Part};
use crate::{
    base::value::{DcId, Name},
    load::{Folder, Record as _, documents::NetworkFile},
    netbox::CONFIG_CONTEXT,
};

const TAG_PREFIX: &str = "net:";

/// The networks of a dc that are on one subnet, which is known by its position.
pub type Networks = FxHashMap<(DcId, usize), Vec<Name>>;

pub fn tag_of(network: &Name) -> String {
    format!("{TAG_PREFIX}{network}")
}

impl Describer<'_> {
    /// The estate's subnets have the same positions here.
    pub(super) fn index_networks(&mut self) {
        for network in &self.estate.networks {
            let names = self.networks.entry((network.origin.dc.clone(), network.subnet.0)).or_default();
            names.push(network.origin.name.clone());
        }
    }

    /// The network that a tag stands for, if it is such a tag and the dc can have one of that name.
    pub(super) fn network_for_tag(&mut self, dc: &DcId, subnet: usize, tag: &str, cause: Part) -> Option<Name> {
        self.new_network(dc, subnet, tag.strip_prefix(TAG_PREFIX)?.parse().ok()?, cause)
    }

    /// A network on a subnet for a host that has `tags` and is on those in `joined` already.
    pub(super) fn network_on(
        &mut self,
        dc: &DcId,
        subnet: usize,
        tags: &BTreeSet<String>,
        joined: &[Name],
        cause: Part,
    ) -> Option<Name> {
        if let Some(names) = self.networks.get(&(dc.clone(), subnet)) {
            let free = names.iter().filter(|name| !joined.contains(name));
            return free.min_by_key(|name| !tags.contains(&tag_of(name))).cloned();
        }
        let home = &self.subnets.all[subnet];
        let at_home = self.networks.get(&(home.dc.clone(), subnet)).into_iter().flatten().cloned();
        let numbered = (2..10).filter_map(|number| format!("{}-{number}", home.name).parse().ok());
        let wishes: Vec<_> = at_home.chain([home.name.clone()]).chain(numbered).collect();
        wishes.into_iter().find_map(|name| self.new_network(dc, subnet, name, cause))
    }

    fn new_network(&mut self, dc: &DcId, subnet: usize, name: Name, cause: Part) -> Option<Name> {
        let (part, among) = (cause.key("network"), Among::Files(Folder::Networks, dc.clone()));
        if !(self.admits(part) && self.catalog.claim_tag(&tag_of(&name)) && self.names.take(among, &name)) {
            return None;
        }
        let home = &self.subnets.all[subnet];
        let path = if home.dc == *dc { home.name.to_string() } else { format!("{}/{}", home.dc, home.name) };
        let mut draft = Draft::new(Folder::Networks.path(dc, &name), Some(part), NetworkFile::KEYS);
        draft.set(&["subnet"], path, None);
        // `adopt` takes over the config context of this name, whose values must then be the network's.
        let qualified = dc.qualify(&name);
        if let Some(context) = self.stock.of(&CONFIG_CONTEXT).iter().find(|it| it.text("/name") == qualified) {
            for key in ["gateway", "dns", "search"] {
                self.offer(&mut draft, part, &[key], context.fields["data"]["networks"][&*name][key].clone());
            }
        }
        self.out.drafts.push(draft);
        self.networks.entry((dc.clone(), subnet)).or_default().push(name.clone());
        Some(name)
    }
}
