//! Reads the part of NetBox that bears on each unit. Requests grow with pages, not with objects or units.

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use ipnet::IpNet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    HOST_KINDS, Purpose, View,
    batch::{self, Mark, Want},
    folded_names, is_made_by_us, netbox_names,
    short_lists::ShortLists,
};
use crate::{
    Result,
    hcl::Block,
    netbox::{
        api::{Lists, NetBox, Query, Record, Records},
        *,
    },
};

const HOLDER: &str = "assigned_object";

#[derive(Default)]
pub struct Contents {
    lists: Lists,
    /// The IDs of the unit's sites.
    sites: BTreeSet<u64>,
    /// The VLANs that those may use through their groups, where that is in doubt.
    pub vlans_at_site: FxHashSet<(u64, u64)>,
}

impl std::ops::Deref for Contents {
    type Target = Lists;
    fn deref(&self) -> &Lists {
        &self.lists
    }
}

/// A unit, and the same in an earlier estate.
struct Reader<'r> {
    views: Vec<&'r View<'r>>,
    purpose: Purpose,
    contents: Contents,
}

impl Contents {
    pub fn is_at_our_site(&self, host: &Record) -> bool {
        host.id_in("site").is_some_and(|site| self.sites.contains(&site))
    }

    /// The contents of each unit, which comes with its earlier self if it has one. All are in one NetBox.
    ///
    /// Only the kinds that the views have are read, so a token needs no more.
    pub async fn read(
        netbox: &mut NetBox,
        units: &[(&View<'_>, Option<&View<'_>>)],
        purpose: Purpose,
    ) -> Result<Vec<Self>> {
        let (mut readers, mut short) = (Vec::new(), ShortLists::default());
        for &(view, earlier) in units {
            let mut reader =
                Reader { views: [view].into_iter().chain(earlier).collect(), purpose, contents: Self::default() };
            reader.short_lists(netbox, &mut short).await?;
            readers.push(reader);
        }
        vlans_at_sites(netbox, &mut readers).await?;
        // Each round needs the answers of the one before.
        for round in [Reader::addresses_and_hosts, Reader::hosts_elsewhere, Reader::parts, Reader::parts_of_interfaces]
        {
            let answers = batch::read(netbox, readers.iter().map(round).collect()).await?;
            for (reader, lists) in readers.iter_mut().zip(answers) {
                reader.contents.lists.add(lists);
            }
        }
        let mut all: Vec<_> = readers.into_iter().map(|reader| reader.contents).collect();
        name_holders(netbox, &mut all).await?;
        Ok(all)
    }

    /// The interface that an address is on, if that has been read.
    fn interface_of(&self, address: &Record) -> Option<&Rc<Record>> {
        let kind = HOST_KINDS.iter().find(|kind| kind.object_type == address.text("/assigned_object_type"))?;
        self.get(kind.interface, address.id_at("/assigned_object_id")?)
    }

    fn assigned_addresses(&self) -> impl Iterator<Item = &Rc<Record>> {
        self.of(&ADDRESS).iter().filter(|address| address.id_at("/assigned_object_id").is_some())
    }
}

/// Only NetBox knows which regions and groups a site lies in, and it answers for one site at a time. So a site is asked
/// about only if it does not itself have one VLAN of each ID, and some group has a VLAN of that ID.
async fn vlans_at_sites(netbox: &mut NetBox, readers: &mut [Reader<'_>]) -> Result<()> {
    let vlans = readers.iter().map(|reader| reader.contents.of(&VLAN)).find(|vlans| !vlans.is_empty());
    let (mut grouped, mut own) = (FxHashSet::default(), FxHashMap::<_, usize>::default());
    for vlan in vlans.unwrap_or_default() {
        let vid = vlan.id_at("/vid").unwrap_or_default();
        grouped.extend(vlan.id_in("group").map(|_| vid));
        *own.entry((vlan.id_in("site"), vid)).or_default() += 1;
    }
    let query = |site| Query::of(VLAN.api.unwrap_or_default()).fields([]).with("available_at_site", site);
    let mut unclear = Vec::new();
    for (at, reader) in readers.iter().enumerate() {
        let without_group = reader.blocks(&VLAN).filter(|block| block.attribute("group_id").is_none());
        let vids: Vec<u64> =
            without_group.filter_map(|block| block.attribute("vid")?.to_string().parse().ok()).collect();
        for &site in &reader.contents.sites {
            if vids.iter().any(|&vid| grouped.contains(&vid) && own.get(&(Some(site), vid)) != Some(&1)) {
                unclear.push((at, site));
            }
        }
    }
    netbox.read(unclear.iter().map(|&(_, site)| query(site)).collect()).await?;
    for (at, site) in unclear {
        let vlans = netbox.read(vec![query(site)]).await?.into_values().flatten();
        readers[at].contents.vlans_at_site.extend(vlans.map(|vlan| (site, vlan.id)));
    }
    Ok(())
}

/// Gives each address its `assigned_object`. That field costs NetBox more than all the rest, so it is asked for only
/// where the address is not on an interface that has been read.
async fn name_holders(netbox: &mut NetBox, all: &mut [Contents]) -> Result<()> {
    let (list, mut unknown) = (ADDRESS.api.unwrap_or_default(), Vec::new());
    for contents in all.iter() {
        let unnamed = contents
            .assigned_addresses()
            .filter(|it| contents.interface_of(it).is_none() && it.fields[HOLDER].is_null());
        unknown.extend(unnamed.map(|address| address.id));
    }
    let mut told = Lists::default();
    told.add(netbox.read(Query::of(list).fields([HOLDER]).any_of("id", unknown)).await?);
    for contents in all {
        let named = contents.assigned_addresses().filter_map(|address| {
            let interface = contents.interface_of(address).map(|it| &it.fields);
            let holder = interface.or_else(|| Some(&told.find(list, address.id)?.fields[HOLDER]))?;
            Some(Rc::new(address.with(HOLDER, holder.clone())))
        });
        let named = named.collect();
        contents.lists.add([(list, named)]);
    }
    Ok(())
}

impl Reader<'_> {
    async fn short_lists(&mut self, netbox: &mut NetBox, short: &mut ShortLists) -> Result<()> {
        let is_short = |kind: &Kind| kind.within.is_none() && kind.api != ADDRESS.api;
        let is_wanted = |kind: &Kind| self.has(kind) || self.inspects_dc() && *kind == SITE;
        let kinds = KINDS.iter().filter(|kind| is_short(kind) && is_wanted(kind));
        let kinds: Vec<_> = kinds.filter_map(|kind| Some((kind.api?, *kind))).collect();
        let queries = kinds.iter().map(|&(list, kind)| (list, Query::of(list).fields(self.fields(kind))));
        short.read(netbox, queries.collect()).await?;

        // A dc whose last device has gone no longer names its site.
        let own_site = self.inspects_dc().then(|| Block::new("site").set("slug", &*self.views[0].unit.name));
        for (list, kind) in kinds {
            let records = short.candidates(kind, self.blocks(kind).chain(own_site.iter().filter(|_| *kind == SITE)));
            self.contents.lists.add([(list, records)]);
        }
        self.contents.sites = self.contents.of(&SITE).iter().map(|site| site.id).collect();
        Ok(())
    }

    /// The addresses in its prefixes and those that it has outside them, and the hosts at its sites.
    fn addresses_and_hosts(&self) -> Vec<Want> {
        let prefixes: BTreeSet<IpNet> = self.titles(&PREFIX).filter_map(|prefix| prefix.parse().ok()).collect();
        let is_in_prefix = |address: &IpNet| {
            (0..=address.max_prefix_len())
                .filter_map(|mask| IpNet::new(address.addr(), mask).ok())
                .any(|net| prefixes.contains(&net.trunc()))
        };
        let fixed = self.titles(&ADDRESS).filter_map(|address| address.parse().ok());
        let outside = fixed.filter(|address| !is_in_prefix(address)).map(|address: IpNet| address.addr());
        let mut wants = vec![
            self.want(&ADDRESS, "address", outside, Mark::Address),
            self.want(&ADDRESS, "parent", prefixes.iter().copied(), Mark::Within),
        ];
        wants.extend(self.host_kinds().map(|kind| self.want(kind.host, "site_id", self.sites(), Mark::Site)));
        wants
    }

    /// By name, those that have no site or have left theirs.
    fn hosts_elsewhere(&self) -> Vec<Want> {
        let mut wants = Vec::new();
        for kind in self.host_kinds().filter(|kind| self.purpose == Purpose::Inspect || kind.host.api == VM.api) {
            let present: FxHashSet<_> = self.contents.of(kind.host).iter().map(|host| host.folded_name()).collect();
            let hosts =
                self.views.iter().flat_map(|view| view.hosts()).filter(|host| host.kind.host.api == kind.host.api);
            let has_no_site = self.blocks(kind.host).any(|block| block.attribute("site_id").is_none());
            let names =
                hosts.flat_map(netbox_names).filter(|name| has_no_site || !present.contains(&name.to_lowercase()));
            wants.push(self.want(kind.host, "name", names, |name| Mark::Name(name.to_lowercase())));
        }
        wants
    }

    /// What our hosts have.
    fn parts(&self) -> Vec<Want> {
        let mut wants = Vec::new();
        for kind in self.host_kinds() {
            let hosts = self.our_hosts(kind);
            let parts = KINDS.iter().filter(|part| part.within == Some(kind.parent) && self.has(part));
            for part in parts.filter(|part| ![MAC.api, CABLE.api].contains(&part.api)) {
                wants.push(self.want_of_hosts(part, kind, &hosts));
            }
            if self.has(&ALLOCATION) && !self.has(&PREFIX) {
                let ids = hosts.iter().map(|host| host.id);
                let mut want = self.want(&ADDRESS, kind.parent, ids, |id| Mark::Host(kind.object_type, id));
                want.fields.insert(HOLDER);
                wants.push(want);
            } else if self.has(&ALLOCATION) && self.purpose == Purpose::Inspect {
                // An allocation stays where it is when its subnet is renumbered.
                let primaries = hosts.iter().flat_map(|host| ["primary_ip4", "primary_ip6"].map(|it| host.id_in(it)));
                let unread = primaries.flatten().filter(|&id| self.contents.get(&ADDRESS, id).is_none());
                wants.push(self.want(&ADDRESS, "id", unread, Mark::Id));
            }
        }
        wants
    }

    /// MACs and cables, which are known by their interfaces.
    fn parts_of_interfaces(&self) -> Vec<Want> {
        let mut wants = Vec::new();
        for kind in self.host_kinds() {
            let ports = || self.contents.of(kind.interface).iter().map(|port| port.id);
            let mark = |id| Mark::Interface(kind.object_type, id);
            if self.has(&MAC) {
                // For a list of hosts, NetBox would ask its database once for each.
                let filter = if kind.host.api == DEVICE.api { "interface_id" } else { "vminterface_id" };
                wants.push(self.want(&MAC, filter, ports(), mark));
            }
            if self.has(&CABLE) && CABLE.within == Some(kind.parent) {
                let want = self.want_of_hosts(&CABLE, kind, &self.our_hosts(kind));
                wants.push(Want { marks: ports().map(mark).collect(), ..want });
            }
        }
        wants
    }

    fn host_kinds(&self) -> impl Iterator<Item = &'static HostKind> {
        // A dc whose last device has gone has no such resource.
        HOST_KINDS.into_iter().filter(|kind| self.has(kind.host) || self.inspects_dc() && kind.host.api == DEVICE.api)
    }

    fn our_hosts(&self, kind: &HostKind) -> Records {
        let names = folded_names(kind, self.views.iter().flat_map(|view| view.hosts()));
        let is_ours =
            |host: &&Rc<Record>| names.contains(&host.folded_name()) || self.inspects_dc() && is_made_by_us(host);
        self.contents.of(kind.host).iter().filter(is_ours).cloned().collect()
    }

    fn want_of_hosts(&self, part: &Kind, kind: &HostKind, hosts: &[Rc<Record>]) -> Want {
        let want =
            self.want(part, kind.parent, hosts.iter().map(|host| host.id), |id| Mark::Host(kind.object_type, id));
        // One site is much less work for NetBox than a list of its devices.
        let is_whole_site = kind.host.api == DEVICE.api
            && !hosts.is_empty()
            && hosts.len() == self.contents.of(kind.host).len()
            && hosts.iter().all(|host| self.contents.is_at_our_site(host));
        if is_whole_site {
            return Want { filter: "site_id", values: self.sites().map(|site| site.to_string()).collect(), ..want };
        }
        want
    }

    fn want<V: ToString>(
        &self,
        kind: &Kind,
        filter: &'static str,
        values: impl Iterator<Item = V>,
        mark: impl Fn(V) -> Mark,
    ) -> Want {
        let (values, marks) = values.map(|value| (value.to_string(), mark(value))).unzip();
        Want { list: kind.api.unwrap_or_default(), fields: self.fields(kind), filter, values, marks }
    }

    fn sites(&self) -> impl Iterator<Item = u64> {
        self.contents.sites.iter().copied()
    }

    fn inspects_dc(&self) -> bool {
        self.purpose == Purpose::Inspect && !self.views[0].is_catalog()
    }

    fn blocks(&self, kind: &Kind) -> impl Iterator<Item = &Block> {
        self.views.iter().flat_map(move |view| view.of_kind(kind)).map(|(_, resource)| &resource.block)
    }

    fn has(&self, kind: &Kind) -> bool {
        self.blocks(kind).next().is_some()
    }

    fn titles(&self, kind: &Kind) -> impl Iterator<Item = String> {
        self.blocks(kind).filter_map(Block::title)
    }

    /// The fields that can be ours, those of its keys, and those that tell whose an object is.
    ///
    /// A field that holds other objects is slow to serve, so a long list has it only if one of the views compares it.
    /// A short list is asked for alike by every unit, and so is read once.
    fn fields(&self, kind: &Kind) -> BTreeSet<&'static str> {
        let sharers = || KINDS.iter().filter(|other| other.api == kind.api);
        let Some(row) = sharers().next() else { return BTreeSet::new() };
        let (keys, is_long) = (row.keys.concat(), row.within.is_some() || row.api == ADDRESS.api);
        let is_compared = |attr: &Attr| {
            let mut blocks = sharers().filter(|it| it.attr(attr.name).is_some()).flat_map(|it| self.blocks(it));
            blocks.any(|block| !block.ignored_changes().contains(&attr.name))
        };
        let is_needed = |attr: &&Attr| {
            let can_be_ours = matches!(attr.owner, Owner::Ours | Owner::OursIfSet) || !attr.exception.is_empty();
            let is_slow = is_long && matches!(attr.shape, Shape::Ref | Shape::Refs | Shape::Tags | Shape::Json);
            keys.contains(&attr.name) || can_be_ours && (!is_slow || is_compared(attr))
        };
        let further: [(&Kind, &[&str]); 7] = [
            (&ADDRESS, &["assigned_object_id", "description"]),
            (&DEVICE, &["local_context_data", "oob_ip", "primary_ip4", "primary_ip6"]),
            (&VM, &["local_context_data", "primary_ip4", "primary_ip6"]),
            (&INTERFACE, &["cable", "primary_mac_address"]),
            (&VM_INTERFACE, &["primary_mac_address"]),
            (&PREFIX, &["scope_type"]),
            (&CLUSTER, &["scope_type"]),
        ];
        let further =
            further.into_iter().filter(|(of, _)| of.api == row.api).flat_map(|(_, fields)| fields.iter().copied());
        row.attrs.iter().filter(is_needed).map(|attr| attr.field).chain(further).collect()
    }
}

/// The same objects with every field, by list and ID. Whole objects are slow to serve, so this is for the few that change.
pub async fn in_full(
    netbox: &mut NetBox,
    wanted: impl IntoIterator<Item = (&'static Kind, u64)>,
) -> Result<BTreeMap<(&'static str, u64), Rc<Record>>> {
    let mut ids = BTreeMap::<_, Vec<_>>::new();
    for (list, id) in wanted.into_iter().filter_map(|(kind, id)| Some((kind.api?, id))) {
        ids.entry(list).or_default().push(id);
    }
    let queries = ids.into_iter().flat_map(|(list, ids)| Query::of(list).any_of("id", ids));
    let lists = netbox.read(queries.collect()).await?.into_iter();
    Ok(lists.flat_map(|(list, records)| records.into_iter().map(move |record| ((list, record.id), record))).collect())
}
