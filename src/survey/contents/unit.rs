//! What to ask NetBox for, on behalf of one unit.

use std::{collections::BTreeSet, rc::Rc};

use ipnet::IpNet;
use rustc_hash::FxHashSet;

use super::{
    Contents, HOLDER,
    batch::{Criterion, UnitQuery},
    short_lists::ShortLists,
};
use crate::{
    hcl::Block,
    model::Host,
    survey::{HostNames, netbox_names, ownership::HostMarks, prelude::*},
};

pub struct UnitReader<'r> {
    /// The unit, then the same in an earlier estate if there is one.
    pub views: Vec<&'r View<'r>>,
    pub purpose: Purpose,
    pub contents: Contents,
}

/// The queries that follow the short lists. Each round needs the answers to the one before.
pub fn rounds<'r>() -> [fn(&UnitReader<'r>) -> Vec<UnitQuery>; 4] {
    [UnitReader::in_prefixes_and_sites, UnitReader::hosts_by_name, UnitReader::on_hosts, UnitReader::on_interfaces]
}

impl UnitReader<'_> {
    pub async fn read_short_lists(&mut self, netbox: &mut NetBox, short_lists: &mut ShortLists) -> Result<()> {
        let kinds = KINDS.iter().filter(|kind| !is_long(kind) && self.reads(kind));
        let kinds: Vec<_> = kinds.filter_map(|kind| Some((kind.api?, *kind))).collect();
        let queries = kinds.iter().map(|&(list, kind)| Query::of(list).fields(self.fields(kind)));
        short_lists.read(netbox, queries.collect()).await?;

        let own_site = Block::new("site").set("slug", &*self.views[0].unit.name);
        for (list, kind) in kinds {
            let mut blocks: Vec<_> = self.blocks(kind).collect();
            if *kind == SITE && self.inspects_dc() {
                blocks.push(&own_site);
            }
            self.contents.lists.add([(list, short_lists.candidates(list, &blocks))]);
        }
        self.contents.sites = self.contents.lists.of(&SITE).iter().map(|site| site.id).collect();
        Ok(())
    }

    /// The addresses in its prefixes, its own addresses outside them, and what stands at its sites.
    fn in_prefixes_and_sites(&self) -> Vec<UnitQuery> {
        let networks = |kind| self.blocks(kind).filter_map(|block| block.title()?.parse::<IpNet>().ok());
        let prefixes: BTreeSet<_> = networks(&PREFIX).collect();
        let is_in_prefix = |address: &IpNet| {
            let mut around = (0..=address.max_prefix_len()).filter_map(|mask| IpNet::new(address.addr(), mask).ok());
            around.any(|network| prefixes.contains(&network.trunc()))
        };
        let outside = networks(&ADDRESS).filter(|address| !is_in_prefix(address)).map(|address| address.addr());
        let mut queries = vec![
            self.query(&ADDRESS, "address", outside, Criterion::Address),
            self.query(&ADDRESS, "parent", prefixes.iter().copied(), Criterion::Within),
        ];
        for kind in KINDS.iter().filter(|kind| kind.within == Some("site_id") && self.reads(kind)) {
            queries.push(self.query(kind, "site_id", self.contents.sites.iter().copied(), Criterion::Site));
        }
        queries
    }

    /// The hosts that have no site, as a VM may, or that someone has moved to another.
    fn hosts_by_name(&self) -> Vec<UnitQuery> {
        let mut queries = Vec::new();
        for kind in self.host_kinds().filter(|kind| self.purpose == Purpose::Inspect || *kind.host == VM) {
            let at_sites: FxHashSet<_> = self.contents.lists.of(kind.host).iter().map(|it| it.folded_name()).collect();
            let any_lacks_site = self.blocks(kind.host).any(|block| block.attribute("site_id").is_none());
            let names = self.hosts().filter(|host| host.kind.host == kind.host).flat_map(netbox_names);
            let names =
                names.filter(|name| !name.is_empty() && (any_lacks_site || !at_sites.contains(&name.to_lowercase())));
            queries.push(self.query(kind.host, "name", names, |name| Criterion::Name(name.to_lowercase())));
        }
        queries
    }

    /// Our hosts' ports, cables and other parts, and those of their allocations that no prefix has brought in.
    fn on_hosts(&self) -> Vec<UnitQuery> {
        let mut queries = Vec::new();
        for kind in self.host_kinds() {
            let hosts = self.our_hosts(kind);
            for &part in &*KINDS {
                if part.within == Some(kind.parent) && self.has(part) && *part != MAC {
                    queries.push(self.query_parts(part, kind, &hosts));
                }
            }
            if self.has(&ALLOCATION) && !self.has(&PREFIX) {
                let mut query = self.query_by_hosts(&ADDRESS, kind, &hosts);
                query.fields.insert(HOLDER);
                queries.push(query);
            } else if self.has(&ALLOCATION) && self.purpose == Purpose::Inspect {
                // An allocation stays where it is when its subnet is renumbered.
                let primaries = hosts.iter().flat_map(|host| ["primary_ip4", "primary_ip6"].map(|it| host.id_in(it)));
                let unread = primaries.flatten().filter(|&id| self.contents.lists.get(&ADDRESS, id).is_none());
                queries.push(self.query(&ADDRESS, "id", unread, Criterion::Id));
            }
        }
        queries
    }

    /// MACs, which are known by their interfaces.
    fn on_interfaces(&self) -> Vec<UnitQuery> {
        let mut queries = Vec::new();
        for kind in self.host_kinds() {
            let ids = self.contents.lists.of(kind.interface).iter().map(|interface| interface.id);
            let criterion = |id| Criterion::Interface(kind.object_type, id);
            if self.has(&MAC) {
                // For a list of hosts, NetBox would ask its database once for each.
                let filter = if *kind.host == DEVICE { "interface_id" } else { "vminterface_id" };
                queries.push(self.query(&MAC, filter, ids, criterion));
            }
        }
        queries
    }

    /// The hosts that the unit names, and those that it may have named once.
    fn our_hosts(&self, kind: &HostKind) -> Vec<&Record> {
        let names = HostNames::of(self.hosts());
        let looks_ours = |host: &Record| self.inspects_dc() && HostMarks::of(host) == HostMarks::OnlyOurs;
        let hosts = self.contents.lists.of(kind.host).iter().map(Rc::as_ref);
        hosts.filter(|host| names.contains(kind, host) || looks_ours(host)).collect()
    }

    /// Asks by site if `hosts` are all the devices there, which is much less work for NetBox than a list of them.
    fn query_parts(&self, part: &Kind, kind: &HostKind, hosts: &[&Record]) -> UnitQuery {
        let mut query = self.query_by_hosts(part, kind, hosts);
        if *kind.host == DEVICE
            && !hosts.is_empty()
            && hosts.len() == self.contents.lists.of(kind.host).len()
            && hosts.iter().all(|host| self.contents.is_at_our_site(host))
        {
            query.filter = "site_id";
            query.values = self.contents.sites.iter().map(u64::to_string).collect();
        }
        query
    }

    fn query_by_hosts(&self, part: &Kind, kind: &HostKind, hosts: &[&Record]) -> UnitQuery {
        self.query(part, kind.parent, hosts.iter().map(|host| host.id), |id| Criterion::Host(kind.object_type, id))
    }

    fn query<V: ToString>(
        &self,
        kind: &Kind,
        filter: &'static str,
        values: impl Iterator<Item = V>,
        criterion: impl Fn(V) -> Criterion,
    ) -> UnitQuery {
        let (values, criteria) = values.map(|value| (value.to_string(), criterion(value))).unzip();
        UnitQuery { list: kind.api.unwrap_or_default(), fields: self.fields(kind), filter, values, criteria }
    }

    /// The fields that can be ours, those of its keys, and those that tell whose an object is.
    ///
    /// A field that holds other objects is slow to serve, so a long list has it only if one of the views compares it.
    /// A short list is asked for alike by every unit, and so is read once.
    fn fields(&self, kind: &Kind) -> BTreeSet<&'static str> {
        let row = kind.api.and_then(Kind::of_list).unwrap_or(kind);
        let (keys, mut fields) = (row.keys.concat(), BTreeSet::new());
        for attr in row.attrs {
            let can_be_ours = matches!(attr.owner, Owner::Ours | Owner::OursIfSet) || !attr.exception.is_empty();
            let is_slow = is_long(row) && matches!(attr.shape, Shape::Ref | Shape::Refs | Shape::Tags | Shape::Json);
            if keys.contains(&attr.name) || can_be_ours && (!is_slow || self.compares(row, attr)) {
                fields.insert(attr.field);
            }
            if matches!(attr.shape, Shape::Scope(_)) {
                fields.insert(attr.scope_fields()[0]);
            }
        }
        if *row == DEVICE && self.has(&STACK) {
            fields.insert("virtual_chassis");
        }
        if PortKind::of(row).is_some() {
            fields.insert("cable");
        }
        let beyond_attrs: [(&Kind, &[&str]); 6] = [
            (&STACK, &["member_count"]),
            (&ADDRESS, &["assigned_object_id", "description"]),
            (&DEVICE, &["local_context_data", "oob_ip", "primary_ip4", "primary_ip6"]),
            (&VM, &["local_context_data", "primary_ip4", "primary_ip6"]),
            (&INTERFACE, &["primary_mac_address"]),
            (&VM_INTERFACE, &["primary_mac_address"]),
        ];
        fields.extend(beyond_attrs.into_iter().filter(|(of, _)| *of == row).flat_map(|(_, fields)| fields));
        fields
    }

    /// Whether any block for `row`'s list has the attribute and does not ignore it.
    fn compares(&self, row: &Kind, attr: &Attr) -> bool {
        let kinds = KINDS.iter().filter(|kind| kind.api == row.api && kind.attr(attr.name).is_some());
        kinds.flat_map(|kind| self.blocks(kind)).any(|block| !block.ignored_changes().contains(&attr.name))
    }

    fn host_kinds(&self) -> impl Iterator<Item = &'static HostKind> {
        HOST_KINDS.into_iter().filter(|kind| self.reads(kind.host))
    }

    /// A dc whose last device has been removed names no device and no site, but NetBox may still have them.
    fn reads(&self, kind: &Kind) -> bool {
        self.has(kind) || self.inspects_dc() && (*kind == SITE || *kind == DEVICE)
    }

    fn inspects_dc(&self) -> bool {
        self.purpose == Purpose::Inspect && !self.views[0].is_catalog()
    }

    fn hosts(&self) -> impl Iterator<Item = &Host> {
        self.views.iter().flat_map(|view| view.hosts())
    }

    pub fn blocks(&self, kind: &Kind) -> impl Iterator<Item = &Block> {
        self.views.iter().flat_map(move |view| view.of_kind(kind)).map(|declaration| &declaration.block)
    }

    fn has(&self, kind: &Kind) -> bool {
        self.blocks(kind).next().is_some()
    }
}

/// Whether its list is too long to be read whole.
fn is_long(kind: &Kind) -> bool {
    kind.within.is_some() || kind.api == ADDRESS.api
}
