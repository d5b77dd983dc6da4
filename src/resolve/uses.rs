//! Which catalogue entries the estate uses, and where. The catalogue creates them, and each dc looks up its own.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::*;
use crate::{kinds::Holds, model::CatalogKind::*};

pub fn collect(config: &Config, model: &mut Model) {
    let (mut first, mut by_dc) = (BTreeMap::new(), BTreeMap::new());
    let in_netbox = |dc: &DcId| model.settings.dc(dc).netbox;
    for dc in model.dcs.iter().filter(|dc| in_netbox(dc)) {
        let mut uses = Uses { of_dc: FxHashSet::default(), first: &mut first };
        uses.written(config, model, dc);
        uses.implied(model, dc);
        by_dc.insert(dc.clone(), uses.of_dc.into_iter().map(|(kind, name)| (kind, name.clone())).collect());
    }
    for (network, id) in model.networks.iter().flat_map(|it| it.subnets().map(move |id| (it, id))) {
        let subnet = &model[id];
        if in_netbox(&subnet.origin.dc) || in_netbox(&network.origin.dc) {
            if model.settings.annotate {
                first.entry((Tag, network.tag.clone())).or_insert(network.origin.span);
            }
            if let Some(vrf) = &subnet.vrf {
                first.entry((Vrf, vrf.clone())).or_insert(subnet.prefix.span);
            }
        }
    }
    for context in &model.contexts {
        for (entry, span) in &context.selectors {
            first.entry(entry.clone()).or_insert(*span);
        }
    }
    for vrf in &model.vrfs {
        first.entry((Vrf, vrf.name.clone())).or_insert(vrf.origin.span);
        if let Some(given) = vrf.plain.get("tenant")
            && let Plain::Title(tenant) = &given.value
        {
            first.entry((Tenant, tenant.clone())).or_insert(given.span);
        }
    }
    for ((kind, name), span) in first.clone() {
        if kind == DeviceType && !model.settings.is_existing(kind, &name) {
            let span = model.settings.named_maker(&name).map_or(span, |maker| maker.span);
            first.entry((Manufacturer, model.settings.manufacturer_of(&name))).or_insert(span);
        }
    }
    (model.uses, model.uses_by_dc) = (first, by_dc);
}

struct Uses<'m, 'f> {
    of_dc: FxHashSet<(CatalogKind, &'m Title)>,
    /// The first use of each entry in the whole estate.
    first: &'f mut BTreeMap<(CatalogKind, Title), Span>,
}

impl<'m> Uses<'m, '_> {
    /// What the dc's own files name.
    fn written(&mut self, config: &'m Config, model: &'m Model, dc: &'m DcId) {
        for declaration in model.declarations(dc) {
            for (key, given) in declaration.plain.given() {
                if let (Holds::Catalog(kind), Plain::Title(name)) = (key.holds, &given.value) {
                    self.one(kind, name, given.span);
                }
            }
        }
        self.each(DeviceType, in_dc(&model.hosts, dc).iter().flat_map(|host| &host.model));
        for (_, file) in readable(in_dc(&config.devices, dc)).chain(readable(in_dc(&config.vms, dc))) {
            self.each(Role, file.role.given());
            self.each(Platform, file.provision.get().and_then(|provision| provision.platform.given()));
            self.each(Tag, file.tags.items());
        }
        for (_, file) in readable(in_dc(&config.subnets, dc)) {
            self.each(Vrf, file.vrf.given());
            self.each(Tag, file.tags.items());
        }
        for entry in readable(in_dc(&config.managed, dc)).flat_map(|(_, list)| &list.0) {
            self.each(Vrf, entry.vrf.given());
        }
        if let Some(pool) = in_dc(&model.subnets, dc).iter().find_map(|subnet| subnet.pools().first()) {
            self.one(IpamRole, &model.settings.dhcp_role, pool.span);
        }
    }

    /// The tags and the VRFs that its objects take from a network or a subnet, which may be another dc's.
    fn implied(&mut self, model: &'m Model, dc: &DcId) {
        let mut vrfs = Vec::from_iter(in_dc(&model.managed, dc).iter().flat_map(|managed| &managed.vrf));
        for host in in_dc(&model.hosts, dc) {
            self.of_dc.extend(host.tags.iter().map(|name| (Tag, name)));
            vrfs.extend(host.attachments.iter().flat_map(|attachment| &model.subnet_of(attachment).vrf));
            vrfs.extend(host.loose_addresses().flat_map(|address| &address.vrf));
        }
        self.of_dc.extend(in_dc(&model.subnets, dc).iter().flat_map(|subnet| &subnet.tags).map(|name| (Tag, name)));
        self.of_dc.extend(vrfs.into_iter().map(|name| (Vrf, name)));
        for context in model.contexts.iter().filter(|it| it.sites.iter().any(|site| **site == *dc.name)) {
            if model.own_site(dc).is_some() {
                self.of_dc.extend(context.selectors.keys().map(|(kind, name)| (*kind, name)));
            }
        }
    }

    fn each(&mut self, kind: CatalogKind, names: impl IntoIterator<Item = &'m Spanned<Title>>) {
        for name in names {
            self.one(kind, name, name.span);
        }
    }

    fn one(&mut self, kind: CatalogKind, name: &'m Title, span: Span) {
        if self.of_dc.insert((kind, name)) {
            self.first.entry((kind, name.clone())).or_insert(span);
        }
    }
}
