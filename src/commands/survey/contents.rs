//! Reads the part of NetBox that bears on one unit. Requests grow with pages, not with objects.

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use ipnet::IpNet;
use rustc_hash::FxHashSet;

use super::{HOST_KINDS, Purpose, View, folded_names, is_made_by_us, netbox_names};
use crate::{
    Result,
    base::order::Gather,
    hcl::Block,
    netbox::{
        api::{Lists, NetBox, Query, Record, Records},
        *,
    },
};

#[derive(Default)]
pub struct Contents {
    lists: Lists,
    /// The IDs of the unit's sites.
    sites: BTreeSet<u64>,
    /// The VLANs that each of those may use, its groups' among them.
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
    netbox: &'r mut NetBox,
    views: Vec<&'r View<'r>>,
    purpose: Purpose,
    contents: Contents,
}

impl Contents {
    pub fn is_at_our_site(&self, host: &Record) -> bool {
        host.id_in("site").is_some_and(|site| self.sites.contains(&site))
    }

    /// Only the kinds that the views have are read, so a token needs no more.
    pub async fn read(
        netbox: &mut NetBox,
        view: &View<'_>,
        earlier: Option<&View<'_>>,
        purpose: Purpose,
    ) -> Result<Self> {
        let views = [view].into_iter().chain(earlier).collect();
        let mut reader = Reader { netbox, views, purpose, contents: Self::default() };
        reader.short_lists_and_addresses().await?;
        if reader.has(&VLAN) {
            reader.vlans_at_sites().await?;
        }
        for kind in HOST_KINDS {
            // A dc whose last device has gone has no such resource.
            if reader.has(kind.host) || reader.inspects_dc() && kind.host.api == DEVICE.api {
                reader.hosts(kind).await?;
                reader.parts(kind).await?;
            }
        }
        reader.name_holders().await?;
        Ok(reader.contents)
    }
}

impl Reader<'_> {
    async fn short_lists_and_addresses(&mut self) -> Result<()> {
        let is_short = |kind: &&&Kind| kind.within.is_none() && kind.api != ADDRESS.api;
        let short =
            KINDS.iter().filter(is_short).filter(|kind| self.has(kind) || self.inspects_dc() && kind.api == SITE.api);
        let prefixes: BTreeSet<IpNet> = self.titles(&PREFIX).filter_map(|prefix| prefix.parse().ok()).gather();
        let is_in_prefix = |address: &IpNet| {
            (0..=address.max_prefix_len())
                .filter_map(|mask| IpNet::new(address.addr(), mask).ok())
                .any(|net| prefixes.contains(&net.trunc()))
        };
        let fixed = self.titles(&ADDRESS).filter_map(|address| address.parse().ok());
        let outside = fixed.filter(|address| !is_in_prefix(address)).map(|address: IpNet| address.addr());
        let mut queries = self.any_of(&ADDRESS, "parent", &prefixes);
        queries.extend(self.any_of(&ADDRESS, "address", outside));
        queries.extend(short.filter_map(|kind| self.query(kind)));
        self.add(queries).await?;

        let given = self.blocks(&SITE).filter_map(|block| block.attribute("slug"));
        // A dc whose last device has gone no longer names its site.
        let own = self.inspects_dc().then(|| (*self.views[0].unit.name).into());
        let slugs: Vec<_> = given.cloned().chain(own).collect();
        let sites = self.contents.of(&SITE).iter().filter(|site| slugs.contains(&site.text("/slug").into()));
        self.contents.sites = sites.map(|site| site.id).gather();
        Ok(())
    }

    /// Only NetBox knows which regions and groups a site lies in.
    async fn vlans_at_sites(&mut self) -> Result<()> {
        for &site in &self.contents.sites {
            let query = VLAN.api.map(|list| Query::of(list).fields([]).with("available_at_site", site));
            let vlans = self.netbox.read(Vec::from_iter(query)).await?.into_values().flatten();
            self.contents.vlans_at_site.extend(vlans.map(|vlan| (site, vlan.id)));
        }
        Ok(())
    }

    /// Those at the unit's sites, then by name those that have no site or have left theirs.
    async fn hosts(&mut self, kind: &HostKind) -> Result<()> {
        self.add(self.any_of(kind.host, "site_id", &self.contents.sites)).await?;
        if self.purpose == Purpose::Inspect || kind.host.api == VM.api {
            let present: FxHashSet<_> = self.contents.of(kind.host).iter().map(|host| host.folded_name()).collect();
            let hosts =
                self.views.iter().flat_map(|view| view.hosts()).filter(|host| host.kind.host.api == kind.host.api);
            let has_no_site = self.blocks(kind.host).any(|block| block.attribute("site_id").is_none());
            let names =
                hosts.flat_map(netbox_names).filter(|name| has_no_site || !present.contains(&name.to_lowercase()));
            self.add(self.any_of(kind.host, "name", names)).await?;
        }
        Ok(())
    }

    /// What our hosts of one kind have.
    async fn parts(&mut self, kind: &HostKind) -> Result<()> {
        let (contents, names) = (&self.contents, folded_names(kind, self.views.iter().flat_map(|view| view.hosts())));
        let is_ours =
            |host: &Rc<Record>| names.contains(&host.folded_name()) || self.inspects_dc() && is_made_by_us(host);
        let (hosts, others): (Records, Records) = contents.of(kind.host).iter().cloned().partition(is_ours);
        let ids = || hosts.iter().map(|host| host.id);
        // One site is much less work for NetBox than a list of its devices.
        let is_whole_site = kind.host.api == DEVICE.api
            && others.is_empty()
            && !hosts.is_empty()
            && hosts.iter().all(|host| contents.is_at_our_site(host));
        let parts =
            KINDS.iter().filter(|part| part.within == Some(kind.parent) && part.api != MAC.api && self.has(part));
        let mut queries: Vec<_> = parts
            .flat_map(|part| match is_whole_site {
                true => self.any_of(part, "site_id", &contents.sites),
                false => self.any_of(part, kind.parent, ids()),
            })
            .collect();
        if self.has(&ALLOCATION) && !self.has(&PREFIX) {
            queries.extend(self.any_of(&ADDRESS, kind.parent, ids()));
        } else if self.has(&ALLOCATION) && self.purpose == Purpose::Inspect {
            // An allocation stays where it is when its subnet is renumbered.
            let primaries = hosts.iter().flat_map(|host| ["primary_ip4", "primary_ip6"].map(|field| host.id_in(field)));
            queries.extend(self.any_of(
                &ADDRESS,
                "id",
                primaries.flatten().filter(|&id| contents.get(&ADDRESS, id).is_none()),
            ));
        }
        self.add(queries).await?;
        if self.has(&MAC) {
            // For a list of hosts, NetBox would ask its database once for each.
            let filter = if kind.host.api == DEVICE.api { "interface_id" } else { "vminterface_id" };
            self.add(self.any_of(&MAC, filter, self.contents.of(kind.interface).iter().map(|port| port.id))).await?;
        }
        Ok(())
    }

    /// Gives each address its `assigned_object`. That field costs NetBox more than all the rest, so it is asked for
    /// only where the address is not on an interface that has been read.
    async fn name_holders(&mut self) -> Result<()> {
        const FIELD: &str = "assigned_object";
        let (Some(list), contents) = (ADDRESS.api, &self.contents) else { return Ok(()) };
        let interface = |address: &Record| {
            let kind = HOST_KINDS.iter().find(|kind| kind.object_type == address.text("/assigned_object_type"))?;
            contents.get(kind.interface, address.id_at("/assigned_object_id")?)
        };
        let assigned = || contents.of(&ADDRESS).iter().filter(|address| address.id_at("/assigned_object_id").is_some());
        let unknown = assigned().filter(|address| interface(address).is_none()).map(|address| address.id);
        let mut told = Lists::default();
        told.add(self.netbox.read(Query::of(list).fields([FIELD]).any_of("id", unknown)).await?);
        let named = assigned().filter_map(|address| {
            let holder =
                interface(address).map(|it| &it.fields).or_else(|| Some(&told.find(list, address.id)?.fields[FIELD]));
            Some(Rc::new(address.with(FIELD, holder?.clone())))
        });
        let named = named.collect();
        self.contents.lists.add([(list, named)]);
        Ok(())
    }

    async fn add(&mut self, queries: Vec<Query>) -> Result<()> {
        self.contents.lists.add(self.netbox.read(queries).await?);
        Ok(())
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

    fn any_of(&self, kind: &Kind, filter: &'static str, values: impl IntoIterator<Item = impl ToString>) -> Vec<Query> {
        self.query(kind).map(|query| query.any_of(filter, values)).unwrap_or_default()
    }

    /// A kind's list, with the fields that can be ours, those of its keys, and those that tell whose an object is.
    ///
    /// A field that holds other objects is slow to serve, so a long list has it only if one of the views compares it.
    /// A short list is asked for alike by every unit, and so is read once.
    fn query(&self, kind: &Kind) -> Option<Query> {
        let sharers = || KINDS.iter().filter(|other| other.api == kind.api);
        let row = sharers().next()?;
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
        Some(Query::of(row.api?).fields(row.attrs.iter().filter(is_needed).map(|attr| attr.field).chain(further)))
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
    Ok(lists.flat_map(|(list, records)| records.into_iter().map(move |record| ((list, record.id), record))).gather())
}
