//! A new subnet's file, on the next free prefix of a container.

use std::{collections::BTreeSet, str::FromStr};

use serde_json::{Value, json};

use crate::{
    base::value::{DcId, Invalid, PrefixStatus, Slug, Title},
    edit::{Attempt, Edit, EditRefusal, Qualified, names},
    free::{Container, PrefixLength, VlanSearch},
    load::{FixedKeys, Folder, as_block, documents::SubnetFile, in_key_order, without_blanks},
    model::{Estate, Subnet, VLAN_IDS, in_dc, sole},
};

/// What is known of a new subnet.
pub struct SubnetDraft {
    pub name: Qualified,
    /// As `region/dc`, or by its own name.
    pub dc: Option<String>,
    /// A subnet's name, or a prefix.
    pub within: String,
    pub length: Option<PrefixLength>,
    pub vrf: Option<Title>,
    pub site: Option<Slug>,
    pub vlan: Option<VlanRequest>,
    pub vlan_group: Option<Slug>,
    /// A mapping of its file's other keys. Blank ones are left out of the file.
    pub keys: Value,
}

/// An ID, or `next`.
#[derive(Clone, Copy, Debug)]
pub enum VlanRequest {
    Id(u64),
    Next,
}

impl FromStr for VlanRequest {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        match text.parse() {
            Ok(id) if VLAN_IDS.contains(&id) => Ok(Self::Id(id)),
            _ if text.eq_ignore_ascii_case("next") => Ok(Self::Next),
            _ => Err(Invalid::not(text, "a VLAN's ID")
                .help("write a number from 1 to 4094, or `next` for the lowest free one")),
        }
    }
}

impl SubnetDraft {
    /// Adds its file, and says what it got.
    pub fn add(&self, estate: &Estate, edit: &mut Edit) -> Attempt<String> {
        let of_container = self.within.parse::<Qualified>().ok().and_then(|container| container.dc);
        let named = self.name.dc.as_ref().map(DcId::to_string).or(self.dc.clone());
        let dc = names::dc(&estate.dcs, named.or(of_container.as_ref().map(DcId::to_string)).as_deref())?;
        let container = Container::find(estate, &self.within, Some(dc), self.vrf.as_ref())?;
        let length = container.length(self.length)?;
        let offer = container.offer(length, 1);
        let Some(prefix) = offer.free.first() else {
            return Err(EditRefusal::Because(format!("{} has no free /{length}", container.prefix)));
        };
        edit.notes.extend(offer.notes);

        let (mut keys, mut got) = (self.keys.clone(), prefix.to_string());
        keys["prefix"] = prefix.to_string().into();
        keys["vrf"] = json!(container.vrf);
        keys["site"] = json!(self.site.as_ref().or_else(|| usual_site(estate, dc, container.subnet)));
        if let Some(request) = self.vlan {
            let id = self.vlan_id(estate, edit, dc, request)?;
            // One that the dc has already keeps its name.
            let is_new = estate.vlans_of(dc).all(|(_, vlan)| vlan.id != id);
            let name = if is_new { Some(&self.name.name) } else { None };
            keys["vlan"] = without_blanks(json!({"id": id, "name": name, "group": self.vlan_group}));
            got += &format!(", on VLAN {id}");
        }
        let text = as_block(&in_key_order(without_blanks(keys), SubnetFile::KEYS), 0);
        edit.create(Folder::Subnets.path(dc, &self.name.name), text)?;
        Ok(got)
    }

    fn vlan_id(&self, estate: &Estate, edit: &mut Edit, dc: &DcId, request: VlanRequest) -> Attempt<u64> {
        if let VlanRequest::Id(id) = request {
            return Ok(id);
        }
        let offer = VlanSearch { dc, group: self.vlan_group.as_ref(), from: VlanSearch::LOWEST }.offer(estate, 1);
        edit.notes.extend(offer.notes);
        offer.free.first().copied().ok_or_else(|| EditRefusal::Because(format!("{dc} has no free VLAN ID")))
    }
}

/// That of a container of the same dc, else the one that all of the dc's other subnets have.
fn usual_site<'e>(estate: &'e Estate, dc: &DcId, container: Option<&'e Subnet>) -> Option<&'e Slug> {
    if let Some(Subnet { origin, site: Some(site), .. }) = container
        && origin.dc == *dc
    {
        return Some(site);
    }
    let others = in_dc(&estate.subnets, dc).iter().filter(|subnet| *subnet.status != PrefixStatus::Container);
    sole(others.map(|subnet| subnet.site.as_ref()).collect::<BTreeSet<_>>().into_iter())?
}
