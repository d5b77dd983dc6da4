//! VLANs. One is known by its dc, its ID and its site, and by its group where several groups have that ID.
//! Any number of files may give it.

use std::{collections::BTreeMap, ops::RangeInclusive};

use super::*;

/// The IDs that 802.1Q permits.
pub const VLAN_IDS: RangeInclusive<u64> = 1..=4094;

/// What one file says of a VLAN.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vlan {
    pub id: u64,
    pub site: Option<Slug>,
    pub name: Option<Line<64>>,
    pub group: Option<Slug>,
    /// Its group, if that is needed to tell it from another with its ID and site. It is then part of its label.
    pub apart: Option<Slug>,
}

impl Vlan {
    /// For one that has neither a `name` nor a file.
    pub fn usual_name(id: u64) -> String {
        format!("vlan{id}")
    }
}

/// A dc, an ID and a site.
pub type VlanPlace = (DcId, u64, Option<Slug>);

/// A file in `vlans/`.
#[derive(Debug)]
pub struct LoneVlan {
    pub origin: Origin,
    pub vlan: Spanned<Vlan>,
    /// Whether its group stands for its site in NetBox, so that it has none of its own there.
    pub is_placed_by_group: bool,
    pub plain: PlainValues,
    pub custom_fields: CustomValues,
}

impl LoneVlan {
    /// The site that it has of its own in NetBox.
    pub fn netbox_site(&self) -> Option<&Slug> {
        if self.is_placed_by_group { None } else { self.vlan.site.as_ref() }
    }
}

#[derive(Debug, Default)]
pub struct Vlans {
    pub files: Vec<LoneVlan>,
    /// The VLANs that have each ID at each site, one for each group. One that no file gives a group has none.
    pub all: BTreeMap<VlanPlace, Vec<Vlan>>,
    /// Whether a file that may give one could not be read.
    pub has_broken: bool,
}

impl Model {
    /// The slugs of the sites that a dc's objects are at, and its own name.
    pub fn sites_of<'m>(&'m self, dc: &'m DcId) -> BTreeSet<&'m str> {
        let of_objects = self.declarations(dc).filter_map(|object| object.site);
        let of_vlans = self.vlans_of(dc).filter_map(|(_, vlan)| vlan.site.as_ref());
        of_objects.chain(of_vlans).map(|site| &**site).chain([&*dc.name]).collect()
    }

    /// What each of a dc's files says of a VLAN.
    pub fn vlans_of(&self, dc: &DcId) -> impl Iterator<Item = (&Origin, &Spanned<Vlan>)> {
        let lone = in_dc(&self.vlans.files, dc).iter().map(|file| (&file.origin, &file.vlan));
        lone.chain(in_dc(&self.subnets, dc).iter().filter_map(|it| Some((&it.origin, it.vlan.as_ref()?))))
    }

    /// What a name stands for: the VLAN of the file in `vlans/`, and that of the subnet.
    pub fn vlans_named(&self, dc: &DcId, name: &Name) -> impl Iterator<Item = &Spanned<Vlan>> + use<'_> {
        let of_file = position(&self.vlans.files, dc, name).map(|at| &self.vlans.files[at].vlan);
        of_file.into_iter().chain(position(&self.subnets, dc, name).and_then(|at| self.subnets[at].vlan.as_ref()))
    }

    /// The ID that a host may write in place of `name`, if the name is clear and that ID gives it the same VLAN.
    pub fn vlan_id_for(&self, host: &Host, name: &Name) -> Option<u64> {
        let mut named = self.vlans_named(&host.origin.dc, name);
        let vlan = named.next()?;
        let is_clear = named.all(|other| other.id == vlan.id);
        (is_clear && self.vlans_for(host, vlan.id).first()?.site == vlan.site).then_some(vlan.id)
    }

    /// The VLANs that a host may mean by `id`: those at its own site, else those at none. NetBox allows it no other.
    pub fn vlans_for(&self, host: &Host, id: u64) -> &[Vlan] {
        let at = |site| self.vlans.all.get(&(host.origin.dc.clone(), id, site));
        at(host.site.clone()).or_else(|| at(None)).map_or(&[], Vec::as_slice)
    }
}
