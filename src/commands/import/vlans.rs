//! VLANs: with the prefix that is on one, else in a file of its own.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::{fetched::tally, homes::scope_site, prelude::*};
use crate::{
    load::{Document, without_blanks},
    model::Vlan,
};

#[derive(Default)]
pub struct VlanHomes {
    /// A dc has one VLAN of each 802.1Q ID at a site. This is NetBox's ID for it, or `None` until the estate's is matched.
    slots: FxHashMap<(Home, u64), Option<u64>>,
    /// Where each VLAN is written, by its ID in NetBox, and whether the estate had it.
    homes: FxHashMap<u64, (Home, bool)>,
    /// How many NetBox has in no group, by site and 802.1Q ID.
    ungrouped: FxHashMap<(Option<u64>, u64), usize>,
    /// How many groups have each slug.
    group_slugs: FxHashMap<String, usize>,
}

/// A subnet's `vlan`.
pub struct VlanKey {
    pub value: Value,
    /// Whether this key is what gives the estate the VLAN.
    pub is_new: bool,
}

impl VlanHomes {
    pub fn of(pass: &Pass) -> Self {
        let mut vlans = Self::default();
        for subnet in &pass.estate.subnets {
            if let Some(vlan) = &subnet.vlan {
                vlans.slots.insert((Home { dc: subnet.origin.dc.clone(), site: vlan.site.clone() }, vlan.id), None);
            }
        }
        vlans.slots.extend(pass.config.vlans.iter().filter_map(slot_of).map(|slot| (slot, None)));
        for vlan in pass.fetched.of(&VLAN).iter().filter(|vlan| vlan.id_in("group").is_none()) {
            *vlans.ungrouped.entry((vlan.id_in("site"), vid(vlan))).or_default() += 1;
        }
        vlans.group_slugs = tally(pass.fetched.of(&VLAN_GROUP), |group| group.text("/slug").to_owned());
        vlans
    }

    /// An interface's values of `vlans` and `native_vlan`, from which the mode follows.
    pub fn carried_by(&self, pass: &Pass, port: &Record, home: &Home) -> Result<(Vec<u64>, Option<u64>), &'static str> {
        let vid = |id: u64| match pass.fetched.get(&VLAN, id).and_then(|vlan| vlan.id_at("/vid")) {
            Some(vid) if self.homes.get(&id).is_some_and(|(own, _)| own == home) => Ok(vid),
            _ => Err("one of them is not among its site's imported VLANs"),
        };
        let tagged =
            port.fields["tagged_vlans"].as_array().into_iter().flatten().filter_map(|vlan| vlan["id"].as_u64());
        let mut tagged = tagged.map(vid).collect::<Result<Vec<_>, _>>()?;
        tagged.sort();
        let native = port.id_in("untagged_vlan").map(vid).transpose()?;
        match (port.text("/mode/value"), &tagged[..], native) {
            ("tagged", [_, ..], _) | ("access", [], Some(_)) | ("", [], None) => Ok((tagged, native)),
            _ => Err("they would give it another 802.1Q mode than it has"),
        }
    }

    /// For a prefix at `site`.
    pub fn key(&mut self, pass: &mut Pass, vlan: &Record, home: &Home, site: Option<u64>) -> Result<VlanKey, String> {
        let is_first = !self.homes.contains_key(&vlan.id);
        let was_known = self.settle(pass, vlan, home, site).map_err(|why| format!("its VLAN {why}"))?;
        if was_known {
            return Ok(VlanKey { value: json!({"id": vid(vlan)}), is_new: false });
        }
        let name = if vlan.text("/name") == Vlan::usual_name(vid(vlan)) { "" } else { vlan.text("/name") };
        let value = without_blanks(json!({"id": vid(vlan), "name": name, "group": self.group_key(pass, vlan)}));
        Ok(VlanKey { value, is_new: is_first })
    }

    /// Also fills in the estate's files in `vlans/`.
    pub fn draft_those_without_prefix(&mut self, pass: &mut Pass) {
        let (fetched, config) = (pass.fetched, pass.config);
        let files: FxHashMap<_, _> = config.vlans.iter().filter_map(|file| Some((slot_of(file)?, file))).collect();
        for vlan in fetched.of(&VLAN) {
            let part = Part::of(&VLAN, vlan);
            let site = vlan.id_in("site").or_else(|| scope_site(fetched.referent(vlan, "group", &VLAN_GROUP)?));
            let with_prefix = self.homes.get(&vlan.id).map(|(home, _)| home.clone());
            let home = with_prefix.clone().unwrap_or_else(|| pass.homes.at(site));
            let file = files.get(&(home.clone(), vid(vlan)));
            if !fetched.covers(site) || !pass.scope.wants(part) && !self.slots.contains_key(&(home.clone(), vid(vlan)))
            {
                continue;
            }
            // A subnet's `vlan` has no key for custom fields.
            let is_said_by_subnet =
                with_prefix.is_some() && file.is_none() && pass.custom_values(&VLAN, vlan).is_empty();
            if is_said_by_subnet || !pass.ledger.admits(part) {
                continue;
            }
            let settled = self.settle(pass, vlan, &home, site).map_err(|why| format!("it {why}"));
            let Some(was_known) = pass.ledger.or_pass_over(part, settled) else { continue };
            let mut draft = match file {
                Some(Document { origin, body: Some(file) }) => {
                    pass.over_record(origin, (&**file, &file.custom_fields), part)
                }
                _ if was_known => continue,
                _ => self.new_file(pass, vlan, &home),
            };
            pass.custom_fields(&mut draft, (&VLAN, vlan));
            let filled = pass.plain_keys(&mut draft, &home.dc, (&VLAN, vlan), VlanFile::PLAIN_KEYS);
            pass.out.files.extend(pass.ledger.or_pass_over(part, filled).map(|()| draft));
        }
    }

    fn new_file<'a>(&self, pass: &mut Pass, vlan: &Record, home: &Home) -> FileDraft<'a> {
        let (part, title, group) = (Part::of(&VLAN, vlan), vlan.text("/name"), self.group_key(pass, vlan));
        let namespace = Namespace::Files(Folder::Vlans, home.dc.clone());
        let name = pass.names.pick(namespace, &[title, &format!("{title}-{}", vid(vlan))], vlan.id);
        let mut draft = FileDraft::new(Folder::Vlans.path(&home.dc, &name), Some(part), VlanFile::KEYS);
        pass.ledger.needed(&mut draft, "id", vid(vlan));
        if *title != *name {
            pass.ledger.needed(&mut draft, "name", title);
        }
        // In a group, a VLAN has a site of its own only if its file names one.
        let has_both = group.is_some() && vlan.id_in("site").is_some();
        if let Some(site) = if has_both { home.site.as_deref() } else { home.site_key() } {
            draft.set(&["site"], site, None);
        }
        pass.ledger.needed(&mut draft, "group", group);
        draft
    }

    /// Gives a VLAN its home, and says whether the estate had it there. An error is a phrase whose subject is the VLAN.
    fn settle(&mut self, pass: &Pass, vlan: &Record, home: &Home, site: Option<u64>) -> Result<bool, &'static str> {
        match self.homes.get(&vlan.id) {
            Some((own, was_known)) if own == home => return Ok(*was_known),
            Some(_) => return Err("is in use at another site too, and only one dc can have it"),
            None => {}
        }
        let is_counted = vlan.id_in("group").is_none() && vlan.id_in("site") == site;
        let rivals = self.ungrouped.get(&(site, vid(vlan))).map_or(0, |count| count - usize::from(is_counted));
        if rivals > 0 && !matches!(self.group(pass, vlan), Ok(Some(_))) {
            return Err("cannot be told from another VLAN with that ID at the site");
        }
        let slot = (home.clone(), vid(vlan));
        let was_known = match self.slots.get(&slot) {
            Some(Some(_)) => return Err("has the ID of another VLAN of the dc"),
            known => known.is_some(),
        };
        self.slots.insert(slot, Some(vlan.id));
        self.homes.insert(vlan.id, (home.clone(), was_known));
        Ok(was_known)
    }

    /// The value of `group`. One that cannot be named is passed over.
    fn group_key(&self, pass: &mut Pass, vlan: &Record) -> Option<String> {
        let group = self.group(pass, vlan);
        pass.ledger.or_pass_over(Part::of(&VLAN, vlan).key("group"), group).flatten()
    }

    /// The slug of its group, if it is in one.
    fn group(&self, pass: &Pass, vlan: &Record) -> Result<Option<String>, &'static str> {
        let Some(id) = vlan.id_in("group") else { return Ok(None) };
        let slug = pass.fetched.get(&VLAN_GROUP, id).ok_or("the token may not read its VLAN group")?.text("/slug");
        if self.group_slugs.get(slug) != Some(&1) {
            return Err("NetBox has another VLAN group with that slug, so it cannot be looked up");
        }
        Ok(Some(slug.into()))
    }
}

fn vid(vlan: &Record) -> u64 {
    vlan.id_at("/vid").unwrap_or_default()
}

fn slot_of(Document { origin, body }: &Document<VlanFile>) -> Option<(Home, u64)> {
    let file = body.as_ref()?;
    let site = file.site.get().map_or_else(|| origin.dc.name.parse::<Slug>().ok(), |site| site.0.clone());
    Some((Home { dc: origin.dc.clone(), site }, file.id.get()?.0))
}
