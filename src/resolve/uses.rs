//! Which catalogue entries the estate uses, and where.

use rustc_hash::FxHashSet;

use crate::{
    base::{
        source::{Span, Spanned},
        value::Title,
    },
    load::{Config, Document},
    model::{CatalogKind, Declared, Model, Origin, Uses},
};

pub fn collect(config: &Config, model: &Model) -> Uses {
    let mut uses = Collector::default();
    let in_netbox = |origin: &Origin| model.settings.dc(&origin.dc).netbox;
    fn files<T>(documents: &[Document<T>], wanted: impl Fn(&Origin) -> bool) -> impl Iterator<Item = &T> {
        documents
            .iter()
            .filter(move |document| wanted(&document.origin))
            .filter_map(|document| document.body.as_deref())
    }

    fn ours<T: Declared>(objects: &[T], wanted: impl Fn(&Origin) -> bool) -> impl Iterator<Item = &T> {
        objects.iter().filter(move |object| wanted(object.origin()))
    }

    for host in ours(&model.hosts, in_netbox) {
        uses.each(CatalogKind::DeviceType, &host.model);
        uses.each(CatalogKind::Tenant, host.tenant.given());
    }
    for subnet in ours(&model.subnets, in_netbox) {
        uses.each(CatalogKind::IpamRole, subnet.role.given());
        uses.each(CatalogKind::Tenant, subnet.tenant.given());
    }
    uses.each(CatalogKind::Tenant, ours(&model.sites, in_netbox).filter_map(|it| it.tenant.given()));
    uses.each(CatalogKind::Tenant, ours(&model.racks, in_netbox).filter_map(|it| it.tenant.given()));
    uses.each(CatalogKind::Tenant, ours(&model.vlans.files, in_netbox).filter_map(|it| it.tenant.given()));
    uses.each(
        CatalogKind::ClusterType,
        ours(&model.clusters, in_netbox).map(|it| &it.kind).filter(|it| !it.is_empty()),
    );
    for file in files(&config.devices, in_netbox).chain(files(&config.vms, in_netbox)) {
        uses.each(CatalogKind::Role, file.role.given());
        uses.each(CatalogKind::Platform, file.provision.get().and_then(|provision| provision.platform.given()));
        uses.each(CatalogKind::Tag, file.tags.items());
    }
    for file in files(&config.subnets, in_netbox) {
        uses.each(CatalogKind::Vrf, file.vrf.given());
        uses.each(CatalogKind::Tag, file.tags.items());
    }
    for entry in files(&config.managed, in_netbox).flat_map(|list| &list.0) {
        uses.each(CatalogKind::Vrf, entry.vrf.given());
    }
    for network in &model.networks {
        let subnet = &model[network.subnet];
        if in_netbox(&subnet.origin) || in_netbox(&network.origin) {
            uses.one(CatalogKind::Tag, &network.tag, network.origin.span);
            subnet.vrf.iter().for_each(|vrf| uses.one(CatalogKind::Vrf, vrf, subnet.prefix.span));
        }
    }

    let mut uses = uses.first;
    if let Some(pool) =
        model.subnets.iter().filter(|subnet| in_netbox(&subnet.origin)).find_map(|subnet| subnet.pools().first())
    {
        uses.insert((CatalogKind::IpamRole, model.settings.dhcp_role.clone()), pool.span);
    }
    let created = |(kind, name): &(CatalogKind, Title)| {
        *kind == CatalogKind::DeviceType && !model.settings.is_existing(*kind, name)
    };
    for ((_, device_type), span) in uses.clone().into_iter().filter(|(entry, _)| created(entry)) {
        let span = model.settings.named_maker(&device_type).map_or(span, |maker| maker.span);
        uses.entry((CatalogKind::Manufacturer, model.settings.manufacturer_of(&device_type))).or_insert(span);
    }
    uses
}

#[derive(Default)]
struct Collector<'a> {
    /// Spares ten thousand devices of one role a clone and a tree search each.
    seen: FxHashSet<(CatalogKind, &'a Title)>,
    first: Uses,
}

impl<'a> Collector<'a> {
    fn each(&mut self, kind: CatalogKind, names: impl IntoIterator<Item = &'a Spanned<Title>>) {
        names.into_iter().for_each(|name| self.one(kind, name, name.span));
    }

    fn one(&mut self, kind: CatalogKind, name: &'a Title, span: Span) {
        if self.seen.insert((kind, name)) {
            self.first.insert((kind, name.clone()), span);
        }
    }
}
