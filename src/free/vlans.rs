//! Free VLAN IDs of a dc.

use std::collections::BTreeSet;

use super::*;
use crate::lower::names;

pub struct VlanSearch<'s> {
    pub dc: &'s DcId,
    /// The group that the new VLAN is for.
    pub group: Option<&'s Slug>,
    /// The lowest ID to offer.
    pub from: u64,
}

impl VlanSearch<'_> {
    /// Every switch has VLAN 1 already.
    pub const LOWEST: u64 = 2;

    pub fn offer(&self, model: &Model, count: usize) -> Offer<u64> {
        let (taken, pulled) = (self.taken(model), model.pulled.vlans.get(self.dc));
        let permitted = self.group.and_then(|group| pulled?.groups.get(group));
        let is_permitted =
            |id: &u64| permitted.is_none_or(|ranges| ranges.is_empty() || ranges.iter().any(|ids| ids.contains(id)));
        let free = VLAN_IDS.filter(|id| *id >= self.from && is_permitted(id) && !taken.contains(id));
        let free: Vec<_> = free.take(count).collect();

        let note = match (pulled, self.group) {
            (None, _) => {
                "NetBox may have other people's VLANs, which are not counted. `infragen pull` records them.".into()
            }
            (_, Some(group)) if permitted.is_none() => format!(
                "The last `infragen pull` found no group `{group}` for {}, so its VLANs and the IDs that it permits are not known.",
                self.dc
            ),
            _ => "Other people's VLANs are counted as of the last `infragen pull`.".into(),
        };
        let is_in_doubt = !free.is_empty() && model.settings.dc(self.dc).netbox;
        Offer { free, notes: if is_in_doubt { vec![note] } else { Vec::new() } }
    }

    fn taken(&self, model: &Model) -> BTreeSet<u64> {
        // An interface names a VLAN by its ID alone, so the dc's own count whatever their group.
        let mut taken: BTreeSet<_> = model.vlans_of(self.dc).map(|(_, vlan)| vlan.id).collect();
        let (sites, pulled) = (model.sites_of(self.dc), model.pulled.vlans.get(self.dc));
        let groups: BTreeSet<&str> = match self.group {
            Some(group) => [&**group].into(),
            None => {
                let named = model.vlans_of(self.dc).filter_map(|(_, vlan)| vlan.group.as_ref());
                named.chain(pulled.into_iter().flat_map(|pulled| pulled.groups.keys())).map(|it| &**it).collect()
            }
        };
        for vlan in model.vlans.all.values().flatten() {
            if vlan.site.as_deref().is_some_and(|site| sites.contains(site))
                || vlan.group.as_deref().is_some_and(|group| groups.contains(group))
            {
                taken.insert(vlan.id);
            }
        }
        for (id, group) in pulled.into_iter().flat_map(|pulled| &pulled.ids) {
            if self.group.is_none() || group.is_none() || group.as_ref() == self.group {
                taken.insert(*id);
            }
        }
        for entry in &model.released {
            // A subnet is released with its VLAN.
            if entry.dc == *self.dc {
                taken.extend(entry.resources.iter().filter_map(names::vlan_id_in));
            } else if entry.kind == "vlan" && (sites.contains(&*entry.within) || groups.contains(&*entry.within)) {
                taken.extend(entry.known_as.parse::<u64>());
            }
        }
        taken
    }
}
