//! Reads the part of NetBox that bears on one unit. Requests grow with pages, not with objects.

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use ipnet::IpNet;

use super::{Purpose, View, folded_names};
use crate::{
    Result,
    hcl::Block,
    netbox::{
        ADDRESS, ALLOCATION, Attr, DEVICE, INTERFACE, KINDS, Kind, MAC, Owner, PREFIX, SITE, Shape, VLAN,
        api::{NetBox, Query, Record, Records},
    },
};

#[derive(Default)]
pub struct Contents {
    lists: BTreeMap<&'static str, Records>,
    /// The IDs of the unit's sites.
    sites: BTreeSet<u64>,
    /// The VLANs that each of those may use, its groups' among them.
    pub vlans_at_site: BTreeSet<(u64, u64)>,
}

impl Contents {
    pub fn of(&self, kind: &Kind) -> &[Rc<Record>] {
        kind.api.and_then(|list| self.lists.get(list)).map_or(&[], Vec::as_slice)
    }

    pub fn get(&self, kind: &Kind, id: u64) -> Option<&Rc<Record>> {
        let records = self.of(kind);
        records.binary_search_by_key(&id, |record| record.id).ok().map(|at| &records[at])
    }

    pub fn is_at_our_site(&self, device: &Record) -> bool {
        device.id_at("/site/id").is_some_and(|site| self.sites.contains(&site))
    }

    /// Only the kinds that the views have are read, so a token needs no more.
    pub async fn read(
        netbox: &mut NetBox,
        view: &View<'_>,
        earlier: Option<&View<'_>>,
        purpose: Purpose,
    ) -> Result<Self> {
        let views: Vec<_> = [view].into_iter().chain(earlier).collect();
        let blocks = |kind| views.iter().flat_map(move |view| view.of_kind(kind)).map(|(_, resource)| &resource.block);
        let has = |kind| blocks(kind).next().is_some();
        let titles = |kind| blocks(kind).filter_map(Block::title).collect::<BTreeSet<_>>();
        let inspects_dc = purpose == Purpose::Inspect && !view.is_catalog();
        let any_of = |kind, filter, values: Vec<String>| {
            query(kind, &views).map(|query| query.any_of(filter, values)).unwrap_or_default()
        };
        let mut contents = Self::default();

        let is_short = |kind: &&&Kind| kind.within.is_none() && kind.api != ADDRESS.api;
        let short = KINDS.iter().filter(is_short).filter(|kind| has(kind) || inspects_dc && kind.api == SITE.api);
        let prefixes: BTreeSet<IpNet> = titles(&PREFIX).iter().filter_map(|prefix| prefix.parse().ok()).collect();
        let is_in_prefix = |address: &IpNet| {
            (0..=address.max_prefix_len())
                .filter_map(|mask| IpNet::new(address.addr(), mask).ok())
                .any(|net| prefixes.contains(&net.trunc()))
        };
        let fixed = titles(&ADDRESS).into_iter().filter_map(|address| address.parse().ok());
        let outside = fixed.filter(|address| !is_in_prefix(address)).map(|address: IpNet| address.addr());
        let mut queries = any_of(&ADDRESS, "parent", texts(&prefixes));
        queries.extend(any_of(&ADDRESS, "address", texts(outside)));
        queries.extend(short.filter_map(|kind| query(kind, &views)));
        contents.add(netbox, queries).await?;

        // A dc whose last device has gone no longer names its site.
        let mut slugs = titles(&SITE);
        slugs.extend(inspects_dc.then(|| view.unit.name.to_string()));
        let sites = contents.of(&SITE).iter().filter(|site| slugs.contains(site.text("/slug")));
        contents.sites = sites.map(|site| site.id).collect();
        if has(&DEVICE) || inspects_dc {
            contents.add(netbox, any_of(&DEVICE, "site_id", texts(&contents.sites))).await?;
        }
        if has(&VLAN) {
            contents.read_vlans_at_sites(netbox).await?;
        }

        let hosts = || views.iter().flat_map(|view| view.hosts());
        let names = folded_names(hosts());
        if purpose == Purpose::Inspect {
            let present: BTreeSet<_> = contents.of(&DEVICE).iter().map(|device| device.folded_name()).collect();
            let absent = hosts().map(|host| &host.origin.name).filter(|name| !present.contains(&name.to_lowercase()));
            contents.add(netbox, any_of(&DEVICE, "name", texts(absent))).await?;
        }

        let is_ours =
            |device: &Rc<Record>| names.contains(&device.folded_name()) || inspects_dc && is_made_by_us(device);
        let (devices, others): (Records, Records) = contents.of(&DEVICE).iter().cloned().partition(is_ours);
        let ids = || texts(devices.iter().map(|device| device.id));
        // One site is much less work for NetBox than a list of its devices.
        let is_all_ours = others.is_empty() && devices.iter().all(|device| contents.is_at_our_site(device));
        let parts = KINDS.iter().filter(|kind| kind.attr("device_id").is_some() && kind.within.is_some() && has(kind));
        let mut queries: Vec<_> = (parts.filter(|_| !devices.is_empty()))
            .flat_map(|kind| match is_all_ours {
                true => any_of(kind, "site_id", texts(&contents.sites)),
                false => any_of(kind, "device_id", ids()),
            })
            .collect();
        if has(&ALLOCATION) && prefixes.is_empty() {
            queries.extend(any_of(&ADDRESS, "device_id", ids()));
        } else if has(&ALLOCATION) && purpose == Purpose::Inspect {
            // An allocation stays where it is when its subnet is renumbered.
            let primaries =
                devices.iter().flat_map(|device| ["/primary_ip4/id", "/primary_ip6/id"].map(|at| device.id_at(at)));
            let unread = primaries.flatten().filter(|&id| contents.get(&ADDRESS, id).is_none());
            queries.extend(any_of(&ADDRESS, "id", texts(unread)));
        }
        contents.add(netbox, queries).await?;
        if has(&MAC) {
            // For `device_id`, NetBox would ask its database once for each device.
            let interfaces = texts(contents.of(&INTERFACE).iter().map(|interface| interface.id));
            contents.add(netbox, any_of(&MAC, "interface_id", interfaces)).await?;
        }
        contents.name_holders(netbox).await?;
        Ok(contents)
    }

    /// Gives each address its `assigned_object`. That field costs NetBox more than all the rest, so it is asked for
    /// only where the address is not on an interface that has been read.
    async fn name_holders(&mut self, netbox: &mut NetBox) -> Result<()> {
        const FIELD: &str = "assigned_object";
        let Some(list) = ADDRESS.api else { return Ok(()) };
        let mut addresses = self.lists.remove(list).unwrap_or_default();
        let interface = |address: &Record| {
            let id = address.id_at("/assigned_object_id")?;
            self.get(&INTERFACE, id).filter(|_| address.text("/assigned_object_type") == INTERFACE.object_type)
        };
        let unknown =
            addresses.iter().filter(|it| it.id_at("/assigned_object_id").is_some() && interface(it).is_none());
        let told = netbox.read(Query::of(list).fields([FIELD]).any_of("id", unknown.map(|it| it.id))).await?;
        let told: BTreeMap<_, _> = told.values().flatten().map(|it| (it.id, &it.fields[FIELD])).collect();
        for address in &mut addresses {
            if let Some(holder) = interface(address).map(|it| &it.fields).or(told.get(&address.id).copied()) {
                *address = Rc::new(address.with(FIELD, holder.clone()));
            }
        }
        self.lists.insert(list, addresses);
        Ok(())
    }

    /// Only NetBox knows which regions and groups a site lies in.
    async fn read_vlans_at_sites(&mut self, netbox: &mut NetBox) -> Result<()> {
        for &site in &self.sites {
            let query = VLAN.api.map(|list| Query::of(list).fields([]).with("available_at_site", site));
            let vlans = netbox.read(Vec::from_iter(query)).await?.into_values().flatten();
            self.vlans_at_site.extend(vlans.map(|vlan| (site, vlan.id)));
        }
        Ok(())
    }

    async fn add(&mut self, netbox: &mut NetBox, queries: Vec<Query>) -> Result<()> {
        for (list, more) in netbox.read(queries).await? {
            let records = self.lists.entry(list).or_default();
            records.extend(more);
            records.sort_by_key(|record| record.id);
            records.dedup_by_key(|record| record.id);
        }
        Ok(())
    }
}

/// Whether a device bears the context that every device of ours has, and no other.
pub fn is_made_by_us(device: &Record) -> bool {
    let context = &device.fields["local_context_data"];
    let mut keys = context.as_object().into_iter().flat_map(|context| context.keys());
    context["pxe"].is_boolean() && keys.all(|key| ["pxe", "provision", "hardware"].contains(&key.as_str()))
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

/// A kind's list, with the fields that can be ours, those of its keys, and those that tell whose an object is.
///
/// A field that holds other objects is slow to serve, so a long list has it only if one of the views compares it.
/// A short list is asked for alike by every unit, and so is read once.
fn query(kind: &Kind, views: &[&View]) -> Option<Query> {
    let keys = kind.keys.concat();
    let is_long = kind.within.is_some() || kind.api == ADDRESS.api;
    let resources = || views.iter().flat_map(|view| view.resources.values()).filter(|it| it.kind.api == kind.api);
    let is_compared = |attr: &Attr| {
        resources().any(|it| it.kind.attr(attr.name).is_some() && !it.block.ignored_changes().contains(&attr.name))
    };
    let is_needed = |attr: &&Attr| {
        let can_be_ours = matches!(attr.owner, Owner::Ours | Owner::OursIfSet) || !attr.exception.is_empty();
        let is_slow = is_long && matches!(attr.shape, Shape::Ref | Shape::Refs | Shape::Tags | Shape::Json);
        keys.contains(&attr.name) || can_be_ours && (!is_slow || is_compared(attr))
    };
    let further: [(&Kind, &[&str]); 5] = [
        (&ADDRESS, &["assigned_object_id", "description"]),
        (&DEVICE, &["local_context_data", "primary_ip4", "primary_ip6"]),
        (&INTERFACE, &["cable", "mgmt_only", "primary_mac_address", "type"]),
        (&PREFIX, &["scope_type"]),
        (&VLAN, &["group"]),
    ];
    let further =
        further.into_iter().filter(|(of, _)| of.api == kind.api).flat_map(|(_, fields)| fields.iter().copied());
    let name = kind.attrs.is_empty().then_some("name");
    Some(
        Query::of(kind.api?)
            .fields(kind.attrs.iter().filter(is_needed).map(|attr| attr.field).chain(further).chain(name)),
    )
}

fn texts(values: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    values.into_iter().map(|value| value.to_string()).collect()
}
