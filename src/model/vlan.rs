//! VLANs. One is known by its dc, its ID and its site, and any number of files may give it.

use std::collections::BTreeSet;

use super::{Host, IfSet, Model, Origin, in_dc};
use crate::{
    base::{
        source::Spanned,
        value::{DcId, Line, Slug, Title},
    },
    load::PlainValues,
};

/// What one file says of a VLAN.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vlan {
    pub id: u64,
    pub site: Option<Slug>,
    pub name: Option<Line<64>>,
    pub group: Option<Slug>,
}

/// A file in `vlans/`.
#[derive(Debug)]
pub struct LoneVlan {
    pub origin: Origin,
    pub vlan: Spanned<Vlan>,
    /// Whether its group stands for its site in NetBox, so that it has none of its own there.
    pub is_placed_by_group: bool,
    pub plain: PlainValues,
    pub tenant: IfSet<Title>,
}

#[derive(Debug, Default)]
pub struct Vlans {
    pub files: Vec<LoneVlan>,
    pub all: BTreeSet<(DcId, u64, Option<Slug>)>,
    /// Whether a file that may give one could not be read.
    pub has_broken: bool,
}

impl Model {
    /// What each of a dc's files says of a VLAN.
    pub fn vlans_of(&self, dc: &DcId) -> impl Iterator<Item = (&Origin, &Spanned<Vlan>)> {
        let lone = in_dc(&self.vlans.files, dc).iter().map(|file| (&file.origin, &file.vlan));
        lone.chain(in_dc(&self.subnets, dc).iter().filter_map(|it| Some((&it.origin, it.vlan.as_ref()?))))
    }

    /// The site of the VLAN that a host means by `id`: its own, else none. NetBox allows it no other.
    pub fn vlan_site(&self, host: &Host, id: u64) -> Option<&Option<Slug>> {
        let at = |site| self.vlans.all.get(&(host.origin.dc.clone(), id, site));
        at(host.site.clone()).or_else(|| at(None)).map(|(.., site)| site)
    }
}
