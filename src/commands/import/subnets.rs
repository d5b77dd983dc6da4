//! Prefixes and their ranges, of which those with the role for it are DHCP pools.

use std::{collections::BTreeMap, net::IpAddr};

use ipnet::IpNet;
use rustc_hash::FxHashMap;
use serde_json::json;

use super::{
    fetched::tally,
    homes::scope_site,
    instances,
    networks::{self, TAG_PREFIX},
    pass::status,
    prelude::*,
    vlans::VlanHomes,
};
use crate::{
    kinds::Holds,
    load::without_blanks,
    model::{Subnet, position},
};

/// A subnet that the estate has or will have.
pub struct ImportedSubnet<'a> {
    pub dc: DcId,
    pub name: Name,
    pub is_container: bool,
    pub known: Option<&'a Subnet>,
    /// The networks on it, by their dc.
    pub networks: FxHashMap<DcId, Vec<Name>>,
    /// It has one if NetBox has it at a site that was asked for.
    pub draft: Option<FileDraft<'a>>,
}

#[derive(Default)]
pub struct Subnets<'a> {
    pub all: Vec<ImportedSubnet<'a>>,
    /// Positions in `all`, by the VRF's name and the prefix. The global table's name is empty.
    by_prefix: FxHashMap<(&'a str, IpNet), usize>,
}

impl<'a> Subnets<'a> {
    pub fn draft(pass: &mut Pass<'a>, vlans: &mut VlanHomes) -> Self {
        let (fetched, estate, mut subnets) = (pass.fetched, pass.estate, Self::default());
        for subnet in &estate.subnets {
            let key = (subnet.vrf.as_deref().unwrap_or_default(), **subnet.prefix);
            let new = subnets.add(key, &subnet.origin.dc, subnet.origin.name.clone());
            (new.known, new.is_container) = (Some(subnet), *subnet.status == PrefixStatus::Container);
            for origin in subnet.networks.iter().map(|&network| &estate[network].origin) {
                new.networks.entry(origin.dc.clone()).or_default().push(origin.name.clone());
            }
        }

        let copies = tally(fetched.of(&PREFIX), |prefix| (prefix.id_in("vrf"), prefix.text("/prefix")));
        let mut prefixes: Vec<_> =
            fetched.of(&PREFIX).iter().filter(|prefix| fetched.covers(site_of(fetched, prefix))).collect();
        // A VLAN goes with the first prefix that is on it, which is best one of its own site.
        let vlan_site = |prefix: &Record| fetched.referent(prefix, "vlan", &VLAN).map(|vlan| vlan.id_in("site"));
        prefixes.sort_by_key(|prefix| vlan_site(prefix).is_some_and(|site| site != site_of(fetched, prefix)));
        for prefix in prefixes {
            let part = Part::of(&PREFIX, prefix);
            if copies[&(prefix.id_in("vrf"), prefix.text("/prefix"))] > 1 {
                pass.ledger.pass_over(part, "NetBox has it more than once in its VRF");
            } else if pass.ledger.admits(part) {
                let drafted = subnets.draft_one(pass, vlans, prefix);
                pass.ledger.or_pass_over(part, drafted);
            }
        }
        subnets.draft_ranges(pass);
        subnets
    }

    /// The position of the one that has this address's network and mask.
    pub fn exactly(&self, vrf: &'a str, address: IpNet) -> Option<usize> {
        self.by_prefix.get(&(vrf, address.trunc())).copied()
    }

    pub fn smallest_holding(&self, vrf: &'a str, ip: IpAddr) -> Option<&ImportedSubnet<'a>> {
        let mut masks = (0..=IpNet::from(ip).prefix_len()).rev();
        Some(&self.all[masks.find_map(|mask| self.exactly(vrf, IpNet::new(ip, mask).ok()?))?])
    }

    fn add(&mut self, key: (&'a str, IpNet), dc: &DcId, name: Name) -> &mut ImportedSubnet<'a> {
        let (at, networks) = (self.all.len(), FxHashMap::default());
        self.by_prefix.insert(key, at);
        self.all.push(ImportedSubnet { dc: dc.clone(), name, is_container: false, known: None, networks, draft: None });
        &mut self.all[at]
    }

    fn draft_one(&mut self, pass: &mut Pass<'a>, vlans: &mut VlanHomes, record: &'a Record) -> Result<(), String> {
        let (part, files) = (Part::of(&PREFIX, record), &pass.config.subnets);
        let prefix: IpNet = record.text("/prefix").parse().map_err(|_| "it is not a prefix")?;
        let at = self.exactly(record.text("/vrf/name"), prefix);
        let known = at.and_then(|at| self.all[at].known);
        if known.is_none() && !pass.scope.wants(part) {
            return Ok(());
        }
        let (vrf, mut tags) = (pass.catalog.name_in(record, "vrf", CatalogKind::Vrf)?, pass.tags_of(record, part));

        // A subnet of the estate's gains a `site` only if that is its scope, since a site gives its VLAN another label.
        let site = if known.is_some() { scope_site(record) } else { site_of(pass.fetched, record) };
        let mut home = pass.homes.at(site);
        if let Some(known) = known {
            home = Home { dc: known.origin.dc.clone(), site: known.site.clone().or(home.site) };
        }
        let mut vlan = None;
        if let Some(id) = record.id_in("vlan") {
            let record = pass.fetched.get(&VLAN, id).ok_or("the token may not read its VLAN")?;
            // The estate may have it at another site than its prefix.
            let at = known.and_then(|known| known.vlan.as_ref()).map_or(&home.site, |vlan| &vlan.site).clone();
            let key = vlans.key(pass, record, &Home { dc: home.dc.clone(), site: at }, site)?;
            vlan = Some((Part::of(&VLAN, record), key));
        }

        let file = known.and_then(|known| files.get(position(files, &known.origin.dc, &known.origin.name)?));
        let (name, mut draft) = match file.and_then(|file| Some((&file.origin, file.body.as_deref()?))) {
            Some((origin, file)) => (origin.name.clone(), pass.over_record(origin, (file, &file.custom_fields), part)),
            None => {
                let name = name_for(pass, record, &home.dc, prefix);
                (name.clone(), FileDraft::new(Folder::Subnets.path(&home.dc, &name), Some(part), SubnetFile::KEYS))
            }
        };
        // What it refers to is looked for at its site, or with none at its dc's.
        let own_site = pass.homes.at(site_of(pass.fetched, record)).site;
        let is_at_own_site = own_site.as_deref() == Some(home.site.as_deref().unwrap_or(&home.dc.name));
        let is_wanted = |key: &&Key| is_at_own_site || !key.is_reference();
        pass.plain_keys(&mut draft, &home.dc, (&PREFIX, record), SubnetFile::PLAIN_KEYS.iter().filter(is_wanted))?;
        pass.custom_fields(&mut draft, (&PREFIX, record));
        pass.ledger.needed(&mut draft, "prefix", prefix.to_string());
        pass.ledger.needed(&mut draft, "site", home.site.as_deref());
        pass.ledger.needed(&mut draft, "vrf", vrf);
        pass.ledger.needed(&mut draft, "status", status(record, PrefixStatus::WORDS));
        if let Some((vlan, key)) = vlan {
            if key.is_new && draft.is_new() && pass.ledger.admits(vlan) {
                draft.set(&["vlan"], key.value, Some(vlan));
            } else {
                pass.ledger.needed(&mut draft, "vlan", key.value);
            }
        }

        let subnet = match at {
            Some(at) => &mut self.all[at],
            None => self.add((record.text("/vrf/name"), prefix), &home.dc, name),
        };
        if let Some(known) = known {
            tags.retain(|tag| !known.tags.iter().any(|own| **own == **tag));
        } else {
            subnet.is_container = record.text("/status/value") == PrefixStatus::Container.as_str();
            // A network's tag becomes that network, which gives it the tag only where the estate annotates.
            let annotates = pass.estate.settings.annotate;
            let network = |tag: &str| tag.strip_prefix(TAG_PREFIX)?.parse().ok();
            tags.retain(|tag| {
                !network(tag).is_some_and(|name| networks::draft(pass, subnet, &home.dc, &name, part)) || !annotates
            });
        }
        pass.ledger.needed(&mut draft, "tags", Vec::from_iter(tags));
        subnet.draft = Some(draft);
        Ok(())
    }

    /// A scope is written as off: whether Kea should serve it is for a person to say.
    fn draft_ranges(&mut self, pass: &mut Pass<'a>) {
        let mut pools = BTreeMap::<_, Vec<_>>::new();
        let mut records: Vec<_> = pass.fetched.of(&RANGE).iter().collect();
        records.sort_by_cached_key(|record| record.text("/start_address").parse::<IpNet>().ok().map(|it| it.addr()));
        for record in records {
            let part = Part::of(&RANGE, record);
            let Some(Some((at, range))) = pass.ledger.or_pass_over(part, self.new_range(pass, record)) else {
                continue;
            };
            let (Some(draft), true) = (&mut self.all[at].draft, pass.ledger.admits(part)) else { continue };
            if is_pool(pass, record) {
                // Its role is looked up once the scope is turned on.
                _ = pass.catalog.name_in(record, "role", CatalogKind::IpamRole);
                pools.entry(at).or_default().push((range, part));
                continue;
            }
            let entry = json!({"start": range.first, "stop": range.last, "description": record.text("/description")});
            draft.push(&["ranges"], without_blanks(entry), Some(part));
        }
        for (at, mut ranges) in pools {
            let Some(draft) = &mut self.all[at].draft else { continue };
            if let [(IpRange { first, last }, part)] = ranges[..] {
                draft.set(&["dhcp"], json!({"enabled": false, "start": first, "stop": last}), Some(part));
                continue;
            }
            ranges.sort();
            draft.set(&["dhcp", "enabled"], false, None);
            for (IpRange { first, last }, part) in ranges {
                draft.push(&["dhcp", "pools"], json!({"start": first, "stop": last}), Some(part));
            }
        }
    }

    /// A range, and the position of its subnet. `None` if the estate has it, or it was not asked for.
    fn new_range(&self, pass: &Pass, record: &'a Record) -> Result<Option<(usize, IpRange)>, &'static str> {
        let ends = ["/start_address", "/end_address"].map(|at| record.text(at).parse::<IpNet>());
        let [Ok(start), Ok(end)] = ends else { return Ok(None) };
        let range = IpRange { first: start.addr(), last: end.addr() };
        let at = self.exactly(record.text("/vrf/name"), start);
        let (known, draft) = at.map_or((None, None), |at| (self.all[at].known, self.all[at].draft.as_ref()));
        let is_ours = known.is_some_and(|known| {
            let others = pass.estate.ranges(known).iter().map(|own| &own.range);
            known.pools().iter().chain(&known.allocate).chain(others).any(|own| **own == range)
        });
        let is_asked_for = match draft.and_then(|draft| draft.subject) {
            Some(subnet) => pass.scope.wants(subnet) || pass.scope.wants(Part::of(&RANGE, record)),
            None => pass.fetched.is_all() && !pass.scope.is_by_name(),
        };
        if is_ours || !is_asked_for {
            return Ok(None);
        }
        let (Some(at), Some(draft)) = (at, draft) else { return Err("no subnet has its network and mask") };
        if !is_pool(pass, record) || !draft.has(&["dhcp"]) {
            Ok(Some((at, range)))
        } else if known.is_some_and(|known| known.dhcp.is_some()) {
            Err("its subnet's file gives other pools")
        } else {
            Ok(None)
        }
    }
}

fn is_pool(pass: &Pass, range: &Record) -> bool {
    let role = pass.fetched.referent(range, "role", &IPAM_ROLE);
    role.is_some_and(|role| Slug::of(role.text("/name")) == Slug::of(&pass.estate.settings.dhcp_role))
}

/// The site that a prefix is scoped to, or that its scope is at, if a subnet has a key for such a scope.
fn site_of(fetched: &Fetched, prefix: &Record) -> Option<u64> {
    for key in SubnetFile::PLAIN_KEYS {
        if let Holds::Reference(spec) = key.holds
            && prefix.text("/scope_type") == spec.row.object_type
        {
            return instances::site_of(spec, fetched.get(spec.row, prefix.id_at("/scope_id")?)?);
        }
    }
    scope_site(prefix)
}

/// A new subnet is named for its network, its VLAN or its role, else for its prefix.
fn name_for(pass: &mut Pass, record: &Record, dc: &DcId, prefix: IpNet) -> Name {
    let mut tags = record.fields["tags"].as_array().into_iter().flatten();
    let network = tags.find_map(|tag| tag["name"].as_str()?.strip_prefix(TAG_PREFIX)).unwrap_or_default();
    let numbered = format!("net {} {prefix}", record.text("/vrf/name"));
    let wishes = [network, record.text("/vlan/name"), record.text("/role/name"), &numbered].map(str::to_lowercase);
    pass.names.pick(Namespace::Files(Folder::Subnets, dc.clone()), &wishes.each_ref().map(String::as_str), record.id)
}
