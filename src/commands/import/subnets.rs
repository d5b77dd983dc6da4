//! Prefixes, and the ranges that are their DHCP pools.

use std::{collections::BTreeMap, net::IpAddr};

use ipnet::IpNet;
use rustc_hash::FxHashMap;
use serde_json::json;

use super::{
    describer::{Describer, tally},
    draft::Draft,
    names::Among,
    places::{Place, scope_site},
    report::Part,
};
use crate::{
    base::value::{DcId, IpRange, Name, PrefixStatus, Slug},
    load::{Document, Folder, Record as _, documents::SubnetFile},
    model::{CatalogKind, Subnet},
    netbox::{IPAM_ROLE, PREFIX, RANGE, VLAN, api::Record},
};

/// A subnet that the estate has or will have.
pub struct Described<'a> {
    pub dc: DcId,
    pub name: Name,
    pub is_container: bool,
    pub known: Option<&'a Subnet>,
    /// A position in [`Subnets::drafts`], if NetBox has it at a site that was asked for.
    pub draft: Option<usize>,
}

#[derive(Default)]
pub struct Subnets<'a> {
    pub all: Vec<Described<'a>>,
    /// Positions in `all`, by the VRF's name and the prefix. The global table's name is empty.
    by_prefix: FxHashMap<(&'a str, IpNet), usize>,
    pub drafts: Vec<Draft<'a>>,
}

impl<'a> Subnets<'a> {
    /// The one that has this address's network and mask.
    pub fn exactly(&self, vrf: &'a str, address: IpNet) -> Option<usize> {
        self.by_prefix.get(&(vrf, address.trunc())).copied()
    }

    pub fn smallest_holding(&self, vrf: &'a str, ip: IpAddr) -> Option<usize> {
        (0..=IpNet::from(ip).prefix_len()).rev().find_map(|mask| self.exactly(vrf, IpNet::new(ip, mask).ok()?))
    }

    fn add(&mut self, vrf: &'a str, prefix: IpNet, subnet: Described<'a>) -> usize {
        self.by_prefix.insert((vrf, prefix), self.all.len());
        self.all.push(subnet);
        self.all.len() - 1
    }
}

impl<'a> Describer<'a> {
    pub(super) fn describe_subnets(&mut self) {
        let (stock, estate) = (self.stock, self.estate);
        self.index_vlans();
        for subnet in &estate.subnets {
            let (dc, name) = (subnet.origin.dc.clone(), subnet.origin.name.clone());
            let is_container = *subnet.status == PrefixStatus::Container;
            let described = Described { dc, name, is_container, known: Some(subnet), draft: None };
            self.subnets.add(subnet.vrf.as_deref().unwrap_or_default(), **subnet.prefix, described);
        }
        self.index_networks();

        let copies = tally(stock.of(&PREFIX), |prefix| (prefix.id_in("vrf"), prefix.text("/prefix")));
        let mut prefixes: Vec<_> = stock.of(&PREFIX).iter().filter(|prefix| stock.covers(scope_site(prefix))).collect();
        // A VLAN goes with the first prefix that is on it, which is best one of its own site.
        let vlan_site = |prefix: &Record| stock.referent(prefix, "vlan", &VLAN).map(|vlan| vlan.id_in("site"));
        prefixes.sort_by_key(|prefix| vlan_site(prefix).is_some_and(|site| site != scope_site(prefix)));
        for prefix in prefixes {
            let part = Part::of(&PREFIX, prefix);
            if copies[&(prefix.id_in("vrf"), prefix.text("/prefix"))] > 1 {
                self.pass_over(part, "NetBox has it more than once in its VRF");
            } else if self.admits(part) {
                let described = self.subnet(prefix);
                self.or_pass_over(part, described);
            }
        }
    }

    fn subnet(&mut self, record: &'a Record) -> Result<(), String> {
        let (part, site) = (Part::of(&PREFIX, record), scope_site(record));
        let prefix: IpNet = record.text("/prefix").parse().map_err(|_| "it is not a prefix")?;
        let (vrf, mut tags) = (self.catalog.name_in(record, "vrf", CatalogKind::Vrf)?, self.tags_of(record, part));
        let position = self.subnets.exactly(record.text("/vrf/name"), prefix);
        let known = position.and_then(|at| self.subnets.all[at].known);
        let mut place = self.places.at(site);
        if let Some(known) = known {
            place = Place { dc: known.origin.dc.clone(), site: known.site.clone().or(place.site) };
        }
        let vlan = match record.id_in("vlan").map(|id| self.stock.get(&VLAN, id)) {
            Some(None) => return Err("the token may not read its VLAN".into()),
            Some(Some(vlan)) => {
                // The estate may have it at another site than its prefix.
                let at = known.and_then(|known| known.vlan.as_ref()).map_or(&place.site, |vlan| &vlan.site).clone();
                Some((vlan, self.vlan_key(vlan, &Place { dc: place.dc.clone(), site: at }, site)?))
            }
            None => None,
        };

        let (position, mut draft) = match position.zip(known.and_then(|known| self.file_of(known))) {
            Some((position, (origin, file))) => (position, self.over_record(origin, file, part)),
            None => {
                let name = self.name_subnet(record, &place.dc, prefix);
                let draft = Draft::new(Folder::Subnets.path(&place.dc, &name), Some(part), SubnetFile::KEYS);
                let is_container = record.text("/status/value") == PrefixStatus::Container.as_str();
                let described = Described { dc: place.dc.clone(), name, is_container, known: None, draft: None };
                (self.subnets.add(record.text("/vrf/name"), prefix, described), draft)
            }
        };
        match known {
            Some(known) => tags.retain(|tag| !known.tags.iter().any(|own| **own == **tag)),
            None => tags.retain(|tag| self.network_for_tag(&place.dc, position, tag, part).is_none()),
        }
        self.needed(&mut draft, "prefix", prefix.to_string());
        self.needed(&mut draft, "site", place.site.as_deref());
        self.needed(&mut draft, "vrf", vrf);
        match vlan {
            Some((vlan, (key, true))) if draft.is_new() && self.admits(Part::of(&VLAN, vlan)) => {
                draft.set(&["vlan"], key, Some(Part::of(&VLAN, vlan)))
            }
            Some((_, (key, _))) => self.needed(&mut draft, "vlan", key),
            None => {}
        }
        self.needed(&mut draft, "tags", Vec::from_iter(tags));
        self.common_keys(&mut draft, record, PrefixStatus::WORDS);
        self.optional_entry(&mut draft, record, "role", CatalogKind::IpamRole);
        self.optional(&mut draft, "is_pool", Ok(record.fields["is_pool"].as_bool().filter(|is_pool| *is_pool)));
        self.subnets.all[position].draft = Some(self.subnets.drafts.len());
        self.subnets.drafts.push(draft);
        Ok(())
    }

    fn file_of(&self, subnet: &Subnet) -> Option<(&'a crate::load::Origin, &'a SubnetFile)> {
        let (files, key) = (&self.config.subnets, (&subnet.origin.dc, &subnet.origin.name));
        let at = files.binary_search_by(|file| (&file.origin.dc, &file.origin.name).cmp(&key)).ok()?;
        let Document { origin, body } = &files[at];
        Some((origin, body.as_deref()?))
    }

    /// For its network, its VLAN or its role, else for its prefix.
    fn name_subnet(&mut self, record: &Record, dc: &DcId, prefix: IpNet) -> Name {
        let tags = record.fields["tags"].as_array().into_iter().flatten();
        let network = tags.filter_map(|tag| tag["name"].as_str()?.strip_prefix("net:")).next().unwrap_or_default();
        let numbered = format!("net {} {prefix}", record.text("/vrf/name"));
        let wishes = [network, record.text("/vlan/name"), record.text("/role/name"), &numbered].map(str::to_lowercase);
        self.names.pick(Among::Files(Folder::Subnets, dc.clone()), &wishes.each_ref().map(String::as_str), record.id)
    }

    /// A scope is written as off: whether Kea should serve it is for a person to say.
    pub(super) fn describe_ranges(&mut self) {
        let mut pools = BTreeMap::<_, Vec<_>>::new();
        for record in self.stock.of(&RANGE) {
            let (part, vrf) = (Part::of(&RANGE, record), record.text("/vrf/name"));
            let [start, end] = ["/start_address", "/end_address"].map(|at| record.text(at).parse::<IpNet>().ok());
            let Some((start, end)) = start.zip(end) else { continue };
            let range = IpRange { first: start.addr(), last: end.addr() };
            let subnet = self.subnets.exactly(vrf, start).map(|at| &self.subnets.all[at]);
            let is_ours = |known: &Subnet| known.pools().iter().chain(&known.allocate).any(|own| **own == range);
            let is_dhcp = (self.stock.referent(record, "role", &IPAM_ROLE))
                .is_some_and(|role| Slug::of(role.text("/name")) == Slug::of(&self.estate.settings.dhcp_role));
            match subnet.map(|subnet| (subnet.known, subnet.draft)) {
                Some((Some(known), _)) if is_ours(known) => {}
                None | Some((_, None)) if !self.stock.covers(None) => {}
                _ if !is_dhcp => self.pass_over(part, "it is no DHCP pool, since its role is not `dhcp`"),
                Some((known, Some(at))) if start.addr().is_ipv4() => {
                    if !(self.subnets.drafts[at].is_written)(&["dhcp"]) {
                        pools.entry(at).or_default().extend(self.admits(part).then_some((range, record)));
                    } else if known.is_some_and(|known| known.dhcp.is_some()) {
                        self.pass_over(part, "its subnet's file gives other pools");
                    }
                }
                _ => self.pass_over(part, "no IPv4 subnet has its network and mask"),
            }
        }
        for (at, mut ranges) in pools {
            ranges.sort_by_key(|(range, _)| *range);
            let draft = &mut self.subnets.drafts[at];
            match &ranges[..] {
                [] => continue,
                [(IpRange { first, last }, record)] => {
                    let scope = json!({"enabled": false, "start": first, "stop": last});
                    draft.set(&["dhcp"], scope, Some(Part::of(&RANGE, record)));
                }
                several => {
                    draft.set(&["dhcp", "enabled"], false, None);
                    for (IpRange { first, last }, record) in several {
                        let pool = json!({"start": first, "stop": last});
                        draft.push(&["dhcp", "pools"], pool, Some(Part::of(&RANGE, record)));
                    }
                }
            }
            // Its role is looked up once the scope is turned on.
            _ = self.catalog.name_in(ranges[0].1, "role", CatalogKind::IpamRole);
        }
    }
}
