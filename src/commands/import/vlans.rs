//! VLANs: with the prefix that is on one, else in a file of its own.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::{
    describer::{Describer, mapping, tally, unless_active},
    draft::Draft,
    names::Among,
    places::{Place, scope_site},
    report::Part,
};
use crate::{
    base::value::Slug,
    load::{Document, Folder, Record as _, documents::VlanFile},
    model::CatalogKind,
    netbox::{VLAN, VLAN_GROUP, api::Record},
};

#[derive(Default)]
pub struct Vlans {
    /// A dc has one VLAN of each ID at a site. `None` is one of the estate's that is not yet matched.
    slots: FxHashMap<(Place, u64), Option<u64>>,
    /// Where each VLAN is described, by its ID in NetBox, and whether the estate had it.
    homes: FxHashMap<u64, (Place, bool)>,
    /// How many NetBox has in no group, by site and VLAN ID.
    ungrouped: FxHashMap<(Option<u64>, u64), usize>,
    group_slugs: FxHashMap<String, usize>,
}

impl Vlans {
    pub fn is_at(&self, id: u64, place: &Place) -> bool {
        self.homes.get(&id).is_some_and(|(home, _)| home == place)
    }
}

impl<'a> Describer<'a> {
    pub(super) fn index_vlans(&mut self) {
        let of_subnets = self.estate.subnets.iter().filter_map(|subnet| {
            let vlan = subnet.vlan.as_ref()?;
            Some((Place { dc: subnet.origin.dc.clone(), site: vlan.site.clone() }, vlan.id))
        });
        let slots = of_subnets.chain(self.config.vlans.iter().filter_map(slot_of));
        self.vlans.slots = slots.map(|slot| (slot, None)).collect();
        for vlan in self.stock.of(&VLAN).iter().filter(|vlan| vlan.id_in("group").is_none()) {
            *self.vlans.ungrouped.entry((vlan.id_in("site"), vid(vlan))).or_default() += 1;
        }
        self.vlans.group_slugs = tally(self.stock.of(&VLAN_GROUP), |group| group.text("/slug").to_owned());
    }

    /// The `vlan` of a prefix at `site`. The last of the result says whether the VLAN is new to the estate.
    pub(super) fn vlan_key(
        &mut self,
        vlan: &Record,
        place: &Place,
        site: Option<u64>,
    ) -> Result<(Value, bool), String> {
        let is_first = !self.vlans.homes.contains_key(&vlan.id);
        Ok(match self.settle_vlan(vlan, place, site).map_err(|why| format!("its VLAN {why}"))? {
            true => (json!({"id": vid(vlan)}), false),
            false => {
                let name = Some(vlan.text("/name")).filter(|name| *name != format!("vlan{}", vid(vlan)));
                self.note_unnamed_group(vlan);
                let block = [("id", vid(vlan).into()), ("name", name.into()), ("group", self.group_of(vlan).into())];
                (mapping(block), is_first)
            }
        })
    }

    pub(super) fn describe_lone_vlans(&mut self) {
        let (stock, config) = (self.stock, self.config);
        let files: FxHashMap<_, _> = config.vlans.iter().filter_map(|file| Some((slot_of(file)?, file))).collect();
        for vlan in stock.of(&VLAN) {
            let (part, own_site) = (Part::of(&VLAN, vlan), vlan.id_in("site"));
            let site = own_site.or_else(|| scope_site(stock.referent(vlan, "group", &VLAN_GROUP)?));
            let home = self.vlans.homes.get(&vlan.id).map(|(home, _)| home.clone());
            let place = home.clone().unwrap_or_else(|| self.places.at(site));
            let file = files.get(&(place.clone(), vid(vlan)));
            if home.is_some() && file.is_none() || !stock.covers(site) || !self.admits(part) {
                continue;
            }
            let settled = self.settle_vlan(vlan, &place, site).map_err(|why| format!("it {why}"));
            let mut draft = match (self.or_pass_over(part, settled), file) {
                (Some(_), Some(Document { origin, body: Some(file) })) => self.over_record(origin, &**file, part),
                (Some(false), _) => self.new_vlan_file(vlan, &place),
                _ => continue,
            };
            self.optional(&mut draft, "status", Ok(unless_active(vlan)));
            self.optional(&mut draft, "description", Ok(vlan.text("/description")));
            self.optional_entry(&mut draft, vlan, "tenant", CatalogKind::Tenant);
            self.out.drafts.push(draft);
        }
    }

    fn new_vlan_file(&mut self, vlan: &Record, place: &Place) -> Draft<'a> {
        let (title, group) = (vlan.text("/name"), self.group_of(vlan));
        let among = Among::Files(Folder::Vlans, place.dc.clone());
        let name = self.names.pick(among, &[title, &format!("{title}-{}", vid(vlan))], vlan.id);
        let mut draft = Draft::new(Folder::Vlans.path(&place.dc, &name), Some(Part::of(&VLAN, vlan)), VlanFile::KEYS);
        self.needed(&mut draft, "id", vid(vlan));
        self.needed(&mut draft, "name", Some(title).filter(|title| *title != &*name));
        self.needed(&mut draft, "group", group);
        self.note_unnamed_group(vlan);
        // In a group, a VLAN has a site of its own only if its file names one.
        let has_both = group.is_some() && vlan.id_in("site").is_some();
        if let Some(site) = if has_both { place.site.as_deref() } else { place.site_key() } {
            draft.set(&["site"], site, None);
        }
        draft
    }

    /// Gives a VLAN its place, and says whether the estate has it there. An error goes on from "it".
    fn settle_vlan(&mut self, vlan: &Record, place: &Place, site: Option<u64>) -> Result<bool, &'static str> {
        match self.vlans.homes.get(&vlan.id) {
            Some((home, was_known)) if home == place => return Ok(*was_known),
            Some(_) => return Err("is in use at another site too, and only one dc can have it"),
            None => {}
        }
        let is_plain = vlan.id_in("group").is_none() && vlan.id_in("site") == site;
        let rivals = self.vlans.ungrouped.get(&(site, vid(vlan))).map_or(0, |count| count - usize::from(is_plain));
        if self.group_of(vlan).is_none() && rivals > 0 {
            return Err("cannot be told from another VLAN with that ID at the site");
        }
        let slot = (place.clone(), vid(vlan));
        let was_known = match self.vlans.slots.get(&slot) {
            Some(Some(_)) => return Err("has the ID of another VLAN of the dc"),
            known => known.is_some(),
        };
        self.vlans.slots.insert(slot, Some(vlan.id));
        self.vlans.homes.insert(vlan.id, (place.clone(), was_known));
        Ok(was_known)
    }

    fn note_unnamed_group(&mut self, vlan: &Record) {
        let why = match self.stock.referent(vlan, "group", &VLAN_GROUP) {
            Some(_) => "NetBox has another VLAN group with that slug, so it cannot be looked up",
            None => "the token may not read its VLAN group",
        };
        if vlan.id_in("group").is_some() && self.group_of(vlan).is_none() {
            self.pass_over(Part::of(&VLAN, vlan).key("group"), why);
        }
    }

    /// The slug of its group, if a lookup finds that alone.
    fn group_of(&self, vlan: &Record) -> Option<&'a str> {
        let slug = self.stock.referent(vlan, "group", &VLAN_GROUP)?.text("/slug");
        (self.vlans.group_slugs.get(slug) == Some(&1)).then_some(slug)
    }
}

fn vid(vlan: &Record) -> u64 {
    vlan.id_at("/vid").unwrap_or_default()
}

fn slot_of(Document { origin, body }: &Document<VlanFile>) -> Option<(Place, u64)> {
    let file = body.as_ref()?;
    let site = file.site.get().map_or_else(|| origin.dc.name.parse::<Slug>().ok(), |site| site.0.clone());
    Some((Place { dc: origin.dc.clone(), site }, file.id.get()?.0))
}
